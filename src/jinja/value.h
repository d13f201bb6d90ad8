/* The values of a template, which behave as Python's do.  Only a namespace can be changed. */
#ifndef JINJA_VALUE_H
#define JINJA_VALUE_H

#include "base/json.h"
#include "jinja/text.h"

enum value_type {
	JINJA_UNDEFINED, /* its text is the name that was looked for, or NULL */
	JINJA_ABSENT,    /* an argument that was not given */
	JINJA_NONE,
	JINJA_BOOL,
	JINJA_INT,
	JINJA_FLOAT,
	JINJA_HUGE, /* an integer of JSON's beyond 64 bits; its text can only be printed */
	JINJA_TEXT,
	JINJA_LIST,
	JINJA_DICT,
	JINJA_NAMESPACE,
	JINJA_LOOP,
	JINJA_MACRO,
	JINJA_FUNCTION
};

struct value {
	enum value_type type;

	/* `safe` marks a text, so + escapes what joins it.  A number is marked if it is data. */
	uint32_t is_marked;
	union {
		int64_t integer; /* also of a bool */
		double real;
		const struct text *text;
		struct list *list;
		struct dict *dict; /* also of a namespace */
		struct loop *loop;
		const struct node *macro;
		const struct function *function;
	};
};

/* A view is what dict.items() gives.  A generator has no length, and can be read once. */
enum list_kind { LIST_PLAIN, LIST_TUPLE, LIST_RANGE, LIST_VIEW, LIST_GENERATOR };

struct list {
	enum list_kind kind;
	struct value *items;
	size_t count, cap;
	int64_t start, step; /* of a range, which has no items */
	bool may_grow;       /* for operators.c */
};

/* Its entries are in the order of their arrival. */
struct dict {
	struct dict_entry {
		struct value key, value;
	} * entries;
	size_t count, cap;
	uint32_t *index;  /* of a large one: twice `cap` slots, each an entry's number plus one */
	uint64_t lengths; /* a bit for the length of each key that is a text, modulo 64 */
};

#define VALUE(kind, member, ...) ((struct value){JINJA_##kind, .member = (__VA_ARGS__)})
#define UNDEFINED ((struct value){JINJA_UNDEFINED})
#define NONE ((struct value){JINJA_NONE})

static inline struct value
value_bool(bool b)
{
	return VALUE(BOOL, integer, b);
}

static inline struct value
value_size(size_t n)
{
	return VALUE(INT, integer, (int64_t)n);
}

/* One of the template's own texts, from a string that lasts. */
static inline struct value
value_word(struct jinja *j, const char *word)
{
	return VALUE(TEXT, text, text_of(j, span_of(word), ORIGIN_TEMPLATE));
}

static inline bool
value_is_whole(struct value v)
{
	return v.type == JINJA_BOOL || v.type == JINJA_INT;
}

static inline bool
value_is_number(struct value v)
{
	return value_is_whole(v) || v.type == JINJA_FLOAT;
}

static inline double
value_real(struct value v)
{
	return v.type == JINJA_FLOAT ? v.real : (double)v.integer;
}

/* Whether an argument was given, and is not None. */
static inline bool
value_is_given(struct value v)
{
	return v.type != JINJA_ABSENT && v.type != JINJA_NONE;
}

static inline bool
value_is_true(struct value v)
{
	if (likely(v.type <= JINJA_INT))
		return v.type >= JINJA_BOOL && v.integer != 0;
	return v.type == JINJA_TEXT ? v.text->bytes.len > 0 :
	    v.type == JINJA_LIST    ? v.list->count > 0 || v.list->kind == LIST_GENERATOR :
	    v.type == JINJA_DICT    ? v.dict->count > 0 :
				      v.type != JINJA_FLOAT || v.real != 0;
}

/* Fail since the value is not what was wanted, as in "a number". */
_Noreturn void value_refuse(struct jinja *j, struct value v, const char *wanted);

/* These fail for a value of another type. */
const struct text *value_need_text(struct jinja *j, struct value v);
int64_t value_need_whole(struct jinja *j, struct value v);

bool value_equal(struct jinja *j, struct value a, struct value b);
bool value_less(struct jinja *j, struct value a, struct value b);
bool value_contains(struct jinja *j, struct value whole, struct value part);
size_t value_length(struct jinja *j, struct value v);

/* What iterating over the value gives.  This uses a generator up. */
struct list *value_items(struct jinja *j, struct value v);

/* v[key], which is undefined if there is none; and v[start:end:step], where each may be None. */
struct value value_subscript(struct jinja *j, struct value v, struct value key);
struct value value_slice(struct jinja *j, struct value v, const struct value bounds[3]);

struct list *list_new(struct jinja *j, enum list_kind kind);
struct value list_pair(struct jinja *j, struct value first, struct value second);

static inline void
list_add(struct jinja *j, struct list *l, struct value v)
{
	*JINJA_APPEND(j, l->items, l->count, l->cap) = v;
}

static inline struct value
list_at(const struct list *l, size_t i)
{
	return l->kind != LIST_RANGE ? l->items[i] :
				       VALUE(INT, integer, l->start + (int64_t)i * l->step);
}

/* The rest are in dict.c. */
struct dict *dict_new(struct jinja *j);
void dict_set(struct jinja *j, struct dict *d, struct value key, struct value value);

/* The key's value, or NULL. */
struct value *dict_find(struct jinja *j, const struct dict *d, struct value key);
struct value *dict_find_any_text(struct jinja *j, const struct dict *d, struct span key);

/* Templates mostly ask for keys that a message lacks, and their lengths alone show that. */
static inline bool
dict_lacks(const struct dict *d, struct span key)
{
	return (d->lengths >> key.len % 64 & 1) == 0;
}

/* The value of a short key in a dict with no index; or NULL, as for any other key or dict. */
static ALWAYS_INLINE struct value *
dict_find_short(const struct dict *d, struct span key)
{
	if (likely(d->index == NULL && text_is_short(key)))
		for (struct dict_entry *e = d->entries, *end = e + d->count; e < end; e++)
			if (e->key.type == JINJA_TEXT && text_same_short(e->key.text->bytes, key))
				return &e->value;
	return NULL;
}

static ALWAYS_INLINE struct value *
dict_find_text(struct jinja *j, const struct dict *d, struct span key)
{
	if (dict_lacks(d, key))
		return NULL;

	struct value *found = dict_find_short(d, key);

	return likely(found != NULL) ? found : dict_find_any_text(j, d, key);
}

/* A list of the keys, of the values, or of pairs of both. */
struct list *dict_list(
    struct jinja *j, const struct dict *d, bool keys, bool values, enum list_kind kind);

/* In json.c.  Objects may lose their null members, and a lone surrogate may be read as U+FFFD. */
struct json_reading {
	uint32_t origin;
	bool drops_nulls, replaces_invalid;
};

/* The JSON must last as long as the value.  Text that is not JSON gives an undefined one. */
struct value value_from_json(struct jinja *j, struct span json, struct json_reading how);

/* The same for a reader's next value.  It means nothing if the reader then has a problem. */
struct value value_from_reader(struct jinja *j, struct json *json, struct json_reading how);

#endif
