#include "jinja/value.h"

#include "base/utf8.h"

void
value_refuse(struct jinja *j, struct value v, const char *wanted)
{
	static const char *const names[] = {[JINJA_UNDEFINED] = "an undefined value",
	    [JINJA_ABSENT] = "no argument",
	    [JINJA_NONE] = "None",
	    [JINJA_BOOL] = "a boolean",
	    [JINJA_INT] = "an integer",
	    [JINJA_FLOAT] = "a float",
	    [JINJA_HUGE] = "an integer beyond 64 bits",
	    [JINJA_TEXT] = "a string",
	    [JINJA_LIST] = "a list",
	    [JINJA_DICT] = "a mapping",
	    [JINJA_NAMESPACE] = "a namespace",
	    [JINJA_LOOP] = "a loop",
	    [JINJA_MACRO] = "a macro",
	    [JINJA_FUNCTION] = "a function"};

	if (v.type == JINJA_UNDEFINED && v.text != NULL)
		jinja_fail(j, "\"%.*s\" is undefined", SPAN_SHOWN(v.text->bytes));
	jinja_fail(j, "this needs %s, but has %s", wanted,
	    v.type == JINJA_LIST && v.list->kind > LIST_TUPLE ? "an iterator" : names[v.type]);
}

const struct text *
value_need_text(struct jinja *j, struct value v)
{
	if (v.type != JINJA_TEXT)
		value_refuse(j, v, "a string");
	return v.text;
}

int64_t
value_need_whole(struct jinja *j, struct value v)
{
	if (!value_is_whole(v))
		value_refuse(j, v, "an integer");
	return v.integer;
}

struct list *
list_new(struct jinja *j, enum list_kind kind)
{
	struct list *l = jinja_alloc(j, sizeof(*l));

	*l = (struct list){kind};
	return l;
}

struct value
list_pair(struct jinja *j, struct value first, struct value second)
{
	struct list *l = list_new(j, LIST_TUPLE);

	list_add(j, l, first);
	list_add(j, l, second);
	return VALUE(LIST, list, l);
}

/* How many of their first items are equal. */
static size_t
count_shared(struct jinja *j, const struct list *a, const struct list *b)
{
	size_t i = 0;

	jinja_descend(j, 1);
	while (i < min_size(a->count, b->count) && value_equal(j, list_at(a, i), list_at(b, i)))
		i++;
	j->depth--;
	return i;
}

static bool
dicts_equal(struct jinja *j, const struct dict *a, const struct dict *b)
{
	bool is_equal = a->count == b->count;

	jinja_descend(j, 1);
	for (size_t i = 0; is_equal && i < a->count; i++) {
		const struct value *other = dict_find(j, b, a->entries[i].key);

		is_equal = other != NULL && value_equal(j, a->entries[i].value, *other);
	}
	j->depth--;
	return is_equal;
}

bool
value_equal(struct jinja *j, struct value a, struct value b)
{
	jinja_spend(j, 1);
	if (value_is_number(a) && value_is_number(b))
		return value_is_whole(a) && value_is_whole(b) ? a.integer == b.integer :
								value_real(a) == value_real(b);
	if (a.type != b.type)
		return false;
	if (a.type == JINJA_TEXT || a.type == JINJA_HUGE) {
		jinja_scan(j, min_size(a.text->bytes.len, b.text->bytes.len));
		return span_equal(a.text->bytes, b.text->bytes);
	}
	if (a.type == JINJA_LIST && a.list->kind == LIST_VIEW && b.list->kind == LIST_VIEW)
		jinja_lacks(j, "the comparing of a mapping's views", span_of(""));
	if (a.type == JINJA_LIST && a.list->kind != LIST_GENERATOR)
		return a.list->kind == b.list->kind && a.list->count == b.list->count &&
		    count_shared(j, a.list, b.list) == a.list->count;
	return a.type == JINJA_DICT ? dicts_equal(j, a.dict, b.dict) :
				      a.type <= JINJA_NONE || a.list == b.list;
}

bool
value_less(struct jinja *j, struct value a, struct value b)
{
	jinja_spend(j, 1);
	if (value_is_number(a) && value_is_number(b))
		return value_is_whole(a) && value_is_whole(b) ? a.integer < b.integer :
								value_real(a) < value_real(b);
	if (a.type == JINJA_TEXT && b.type == JINJA_TEXT) {
		jinja_scan(j, min_size(a.text->bytes.len, b.text->bytes.len));
		return span_compare(a.text->bytes, b.text->bytes) < 0;
	}
	if (a.type != JINJA_LIST || b.type != JINJA_LIST || a.list->kind != b.list->kind ||
	    a.list->kind > LIST_TUPLE)
		value_refuse(j, value_is_number(a) || a.type == JINJA_TEXT ? b : a,
		    "two values that have an order");

	size_t i = count_shared(j, a.list, b.list);

	if (i == min_size(a.list->count, b.list->count))
		return a.list->count < b.list->count;
	jinja_descend(j, 1);

	bool is_less = value_less(j, a.list->items[i], b.list->items[i]);

	j->depth--;
	return is_less;
}

bool
value_contains(struct jinja *j, struct value whole, struct value part)
{
	if (whole.type == JINJA_TEXT)
		return text_find(j, whole.text, value_need_text(j, part)->bytes, 0) !=
		    TEXT_NOT_FOUND;
	if (whole.type == JINJA_DICT)
		return dict_find(j, whole.dict, part) != NULL;

	const struct list *l = value_items(j, whole);

	for (size_t i = 0; i < l->count; i++)
		if (value_equal(j, list_at(l, i), part))
			return true;
	return false;
}

size_t
value_length(struct jinja *j, struct value v)
{
	if (v.type == JINJA_LIST && v.list->kind != LIST_GENERATOR)
		return v.list->count;
	if (v.type == JINJA_DICT || v.type == JINJA_UNDEFINED)
		return v.type == JINJA_DICT ? v.dict->count : 0;
	if (v.type != JINJA_TEXT)
		value_refuse(j, v, "a value that has a length");
	jinja_scan(j, 2 * v.text->bytes.len);
	return utf8_length(v.text->bytes);
}

struct list *
value_items(struct jinja *j, struct value v)
{
	if (likely(v.type == JINJA_LIST && v.list->kind != LIST_GENERATOR))
		return v.list;
	if (v.type == JINJA_DICT)
		return dict_list(j, v.dict, true, false, LIST_PLAIN);

	struct list *l = list_new(j, LIST_PLAIN);

	if (v.type == JINJA_LIST) {
		*l = (struct list){LIST_PLAIN, v.list->items, v.list->count, v.list->count};
		v.list->count = 0;
	} else if (v.type == JINJA_TEXT) {
		for (size_t at = 0, next = 0; at < v.text->bytes.len; at = next) {
			utf8_next(v.text->bytes.data, &next);
			list_add(j, l, VALUE(TEXT, text, text_slice(j, v.text, at, next)));
		}
	} else if (v.type != JINJA_UNDEFINED) {
		value_refuse(j, v, "a value to loop over");
	}
	return l;
}

static bool
is_indexed(struct value v)
{
	return v.type == JINJA_TEXT || (v.type == JINJA_LIST && v.list->kind <= LIST_RANGE);
}

/* So many characters or items from `first` on. */
static struct value
part_of(struct jinja *j, struct value v, size_t first, size_t count)
{
	if (v.type == JINJA_TEXT) {
		size_t start = utf8_advance(v.text->bytes, first);
		size_t end = start + utf8_advance(span_from(v.text->bytes, start), count);

		jinja_spend(j, end / 4);
		v.text = text_slice(j, v.text, start, end);
		return v;
	}

	struct list *l = list_new(j, v.list->kind);

	*l = (struct list){l->kind,
	    l->kind == LIST_RANGE || count == 0 ? NULL : v.list->items + first, count, count,
	    v.list->start + (int64_t)first * v.list->step, v.list->step};
	return VALUE(LIST, list, l);
}

struct value
value_subscript(struct jinja *j, struct value v, struct value key)
{
	if (v.type == JINJA_UNDEFINED)
		value_refuse(j, v, "a value to look into");
	if ((v.type == JINJA_DICT || v.type == JINJA_NAMESPACE) && key.type != JINJA_LIST &&
	    key.type != JINJA_DICT) {
		const struct value *found = dict_find(j, v.dict, key);

		if (found != NULL)
			return *found;
	} else if (is_indexed(v) && value_is_whole(key)) {
		size_t length = value_length(j, v);
		uint64_t i = (uint64_t)key.integer + (key.integer < 0 ? length : 0);

		if (i < length)
			return v.type == JINJA_LIST ? list_at(v.list, (size_t)i) :
						      part_of(j, v, (size_t)i, 1);
	}
	return VALUE(UNDEFINED, text, key.type == JINJA_TEXT ? key.text : NULL);
}

static int64_t
clamp_bound(
    struct jinja *j, struct value bound, int64_t length, bool is_backward, int64_t otherwise)
{
	int64_t at = value_is_given(bound) ? value_need_whole(j, bound) : otherwise;

	at += value_is_given(bound) && at < 0 ? length : 0;
	return at < 0 ? -(int64_t)is_backward : at >= length ? length - is_backward : at;
}

struct value
value_slice(struct jinja *j, struct value v, const struct value bounds[3])
{
	int64_t step = value_is_given(bounds[2]) ? value_need_whole(j, bounds[2]) : 1;

	if (!is_indexed(v))
		value_refuse(j, v, "a string or a list to slice");
	if (step == 0 || step > INT32_MAX || step < INT32_MIN)
		jinja_fail(j, "a slice's step is zero, or too large");

	int64_t length = (int64_t)value_length(j, v);
	int64_t at = clamp_bound(j, bounds[0], length, step < 0, step < 0 ? length : 0),
		end = clamp_bound(j, bounds[1], length, step < 0, step < 0 ? -1 : length);

	if (step == 1)
		return part_of(j, v, (size_t)at, (size_t)(end > at ? end - at : 0));

	const struct list *items = value_items(j, v);
	struct list *l = list_new(j, items->kind == LIST_RANGE ? LIST_VIEW : items->kind);
	struct text_store *s = v.type == JINJA_TEXT ? store_new(j, v.text->bytes.len) : NULL;

	for (; items->count > 0 && (step < 0 ? at > end : at < end); at += step)
		if (s != NULL)
			store_add(j, s, items->items[at].text);
		else
			list_add(j, l, list_at(items, (size_t)at));
	return s != NULL ? VALUE(TEXT, text, store_finish(j, s, 0)) : VALUE(LIST, list, l);
}
