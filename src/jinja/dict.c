#include "jinja/value.h"

/* A dict with no more entries has no index. */
#define DICT_SMALL 16

/* Room for the keys of most messages. */
#define DICT_FIRST_CAP 4

struct dict *
dict_new(struct jinja *j)
{
	struct dict *d = jinja_alloc(j, sizeof(*d));

	*d = (struct dict){jinja_alloc(j, DICT_FIRST_CAP * sizeof(*d->entries)), 0, DICT_FIRST_CAP};
	return d;
}

static uint64_t
hash_text(struct jinja *j, struct span text)
{
	uint64_t hash = text.len;

	jinja_spend(j, 1 + text.len / 4);
	for (size_t i = 0; i < text.len; i++)
		hash = (hash ^ (uint8_t)text.data[i]) * MIX_A;
	return hash;
}

/* Equal keys have one hash, as 1 and 1.0 do. */
static size_t
first_slot(struct jinja *j, const struct dict *d, struct value key)
{
	double real = value_is_number(key) ? value_real(key) + 0.0 : 0;
	uint64_t hash = key.type == JINJA_TEXT ? hash_text(j, key.text->bytes) : load64(&real);

	return (size_t)((hash ^ hash >> 32) * MIX_B >> 32) & (2 * d->cap - 1);
}

struct value *
dict_find(struct jinja *j, const struct dict *d, struct value key)
{
	if (key.type == JINJA_DICT || (key.type == JINJA_LIST && key.list->kind == LIST_PLAIN))
		value_refuse(j, key, "a key");
	for (size_t i = 0; d->index == NULL && i < d->count; i++)
		if (value_equal(j, d->entries[i].key, key))
			return &d->entries[i].value;
	if (d->index == NULL)
		return NULL;
	for (size_t slot = first_slot(j, d, key); d->index[slot] != 0;
	     slot = (slot + 1) & (2 * d->cap - 1))
		if (value_equal(j, d->entries[d->index[slot] - 1].key, key))
			return &d->entries[d->index[slot] - 1].value;
	return NULL;
}

struct value *
dict_find_any_text(struct jinja *j, const struct dict *d, struct span key)
{
	return dict_find(j, d, VALUE(TEXT, text, &(struct text){key}));
}

static void
index_entry(struct jinja *j, struct dict *d, size_t i)
{
	size_t slot = first_slot(j, d, d->entries[i].key);

	for (; d->index[slot] != 0; slot = (slot + 1) & (2 * d->cap - 1))
		jinja_spend(j, 1);
	d->index[slot] = (uint32_t)i + 1;
}

void
dict_set(struct jinja *j, struct dict *d, struct value key, struct value value)
{
	struct value *old =
	    key.type == JINJA_TEXT ? dict_find_text(j, d, key.text->bytes) : dict_find(j, d, key);
	size_t first = d->count < d->cap ? d->count : 0;

	if (old != NULL) {
		*old = value;
		return;
	}
	*JINJA_APPEND(j, d->entries, d->count, d->cap) = (struct dict_entry){key, value};
	if (key.type == JINJA_TEXT)
		d->lengths |= (uint64_t)1 << key.text->bytes.len % 64;
	if (d->cap <= DICT_SMALL)
		return;
	if (first == 0)
		d->index = memset(jinja_alloc(j, 2 * d->cap * sizeof(*d->index)), 0,
		    2 * d->cap * sizeof(*d->index));
	while (first < d->count)
		index_entry(j, d, first++);
}

struct list *
dict_list(struct jinja *j, const struct dict *d, bool keys, bool values, enum list_kind kind)
{
	struct list *l = list_new(j, kind);

	for (size_t i = 0; i < d->count; i++) {
		const struct dict_entry *e = &d->entries[i];

		list_add(j, l,
		    !values   ? e->key :
			!keys ? e->value :
				list_pair(j, e->key, e->value));
	}
	return l;
}
