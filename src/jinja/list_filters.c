#include "jinja/list_filters.h"

#include "jinja/print.h"

/* Follow a path such as "function.name" or "0".  With none, the item stands for itself. */
static struct value
attribute_of(struct jinja *j, struct value item, struct value path)
{
	if (path.type != JINJA_TEXT)
		return value_is_given(path) ? value_subscript(j, item, path) : item;
	jinja_spend(j, path.text->bytes.len);

	struct span rest = path.text->bytes;

	do {
		struct span step = span_take(&rest, '.');
		uint64_t index;

		item = value_subscript(j, item,
		    span_number(step, INT64_MAX, &index) ? VALUE(INT, integer, (int64_t)index) :
			step.len == path.text->bytes.len ? path :
							   VALUE(TEXT, text,
							       text_of(j, step, ORIGIN_TEMPLATE)));
	} while (rest.len > 0);
	return item;
}

static struct list *
attributes_of(struct jinja *j, const struct list *items, struct value path, bool keeps_case)
{
	struct list *l = list_new(j, LIST_PLAIN);

	for (size_t i = 0; i < items->count; i++) {
		struct value v = attribute_of(j, list_at(items, i), path);

		if (v.type == JINJA_TEXT && !keeps_case)
			v.text = text_recase(j, v.text, CASE_LOWER);
		list_add(j, l, v);
	}
	return l;
}

struct value
filter_list(const struct call *c)
{
	struct list *items = value_items(c->j, c->self);

	return VALUE(
	    LIST, list, items->kind == LIST_PLAIN ? items : attributes_of(c->j, items, NONE, true));
}

struct value
filter_items(const struct call *c)
{
	if (c->self.type != JINJA_DICT && c->self.type != JINJA_UNDEFINED)
		value_refuse(c->j, c->self, "a mapping");
	return VALUE(LIST, list,
	    c->self.type == JINJA_DICT ? dict_list(c->j, c->self.dict, true, true, LIST_GENERATOR) :
					 list_new(c->j, LIST_GENERATOR));
}

/*
 * The variant says whether it is the last.  A generator gives only its first, and keeps the rest.
 */
struct value
filter_end(const struct call *c)
{
	bool is_generator = c->self.type == JINJA_LIST && c->self.list->kind == LIST_GENERATOR;

	if (c->self.type == JINJA_TEXT)
		return value_subscript(
		    c->j, c->self, VALUE(INT, integer, -(int64_t)c->builtin->variant));
	if (is_generator && c->builtin->variant)
		value_refuse(c->j, c->self, "a list");

	struct list *l = is_generator ? c->self.list : value_items(c->j, c->self);

	if (l->count == 0 || !is_generator)
		return l->count == 0 ? UNDEFINED :
				       list_at(l, c->builtin->variant ? l->count - 1 : 0);
	l->count--;
	return *l->items++;
}

struct value
filter_reverse(const struct call *c)
{
	const struct value backward[] = {NONE, NONE, VALUE(INT, integer, -1)};
	bool was_generator = c->self.type == JINJA_LIST && c->self.list->kind == LIST_GENERATOR;
	struct value v =
	    value_slice(c->j, c->self.type == JINJA_TEXT ? c->self : filter_list(c), backward);

	if (v.type == JINJA_LIST && !was_generator)
		v.list->kind = LIST_GENERATOR;
	return v;
}

struct value
filter_join(const struct call *c)
{
	const struct list *items = value_items(c->j, c->self);
	const struct text *separator =
	    print_to_text(c->j, c->args[0].type != JINJA_ABSENT ? c->args[0] : UNDEFINED);

	return VALUE(TEXT, text,
	    list_joined(c->j,
		value_is_given(c->args[1]) ? attributes_of(c->j, items, c->args[1], true) : items,
		separator));
}

static struct value
take_argument(struct jinja *j, struct arguments *a)
{
	if (a->count == 0)
		jinja_fail(j, "a filter lacks its argument");
	a->count--;
	return *a->items++;
}

/* Jinja takes any false value for an empty list here. */
static const struct list *
items_or_none(const struct call *c)
{
	return value_items(c->j, value_is_true(c->self) ? c->self : UNDEFINED);
}

struct value
filter_map(const struct call *c)
{
	struct jinja *j = c->j;
	struct arguments a = c->given;
	const struct value *path = a.count == 0 && a.keywords != NULL ?
	    dict_find_text(j, a.keywords, span_of("attribute")) :
	    NULL;
	const struct value *otherwise =
	    path != NULL ? dict_find_text(j, a.keywords, span_of("default")) : NULL;
	const struct builtin *filter =
	    path == NULL ? builtin_need(j, builtin_filters, take_argument(j, &a)) : NULL;
	const struct list *items = items_or_none(c);
	struct list *l = list_new(j, LIST_GENERATOR);

	jinja_descend(j, 2);
	for (size_t i = 0; i < items->count; i++) {
		struct value v = path != NULL ? attribute_of(j, list_at(items, i), *path) :
						builtin_call(j, filter, list_at(items, i), &a);

		list_add(j, l,
		    v.type == JINJA_UNDEFINED && otherwise != NULL && value_is_given(*otherwise) ?
			*otherwise :
			v);
	}
	j->depth -= 2;
	return VALUE(LIST, list, l);
}

struct value
filter_select(const struct call *c)
{
	struct jinja *j = c->j;
	struct arguments a = c->given;
	struct value path = c->builtin->variant & SELECT_BY_ATTRIBUTE ? take_argument(j, &a) : NONE;
	const struct builtin *test =
	    a.count > 0 ? builtin_need(j, builtin_tests, take_argument(j, &a)) : NULL;
	const struct list *items = items_or_none(c);
	struct list *l = list_new(j, LIST_GENERATOR);

	jinja_spend(j, items->count);
	for (size_t i = 0; i < items->count; i++) {
		struct value v = attribute_of(j, list_at(items, i), path);

		if (value_is_true(test != NULL ? builtin_call(j, test, v, &a) : v) !=
		    (c->builtin->variant & SELECT_OPPOSITE))
			list_add(j, l, list_at(items, i));
	}
	return VALUE(LIST, list, l);
}

/* A merge sort of the items' numbers. */
struct list *
list_sorted(struct jinja *j, const struct list *items, const struct list *keys, bool is_reversed)
{
	size_t count = items->count, *from = jinja_alloc(j, 2 * count * sizeof(*from)),
	       *to = from + count, *swap;
	struct list *l = list_new(j, LIST_PLAIN);

	for (size_t i = 0; i < count; i++)
		from[i] = i;
	for (size_t width = 1; width < count; width *= 2, swap = from, from = to, to = swap)
		for (size_t at = 0; at < count;) {
			size_t left = at, middle = min_size(at + width, count), right = middle,
			       end = min_size(middle + width, count);

			while (at < end)
				to[at++] = from[left == middle ||
					    (right < end &&
						value_less(j,
						    keys->items[from[is_reversed ? left : right]],
						    keys->items[from[is_reversed ? right :
										   left]])) ?
					right++ :
					left++];
		}
	for (size_t i = 0; i < count; i++)
		list_add(j, l, list_at(items, from[i]));
	return l;
}

/* Each key is a list, with an item for each of the attributes that commas part. */
struct value
filter_sort(const struct call *c)
{
	struct jinja *j = c->j;
	const struct list *items = value_items(j, c->self);
	struct value paths = c->args[2];
	struct list *keys = list_new(j, LIST_PLAIN);
	struct span rest = paths.type == JINJA_TEXT ? paths.text->bytes : span_of("");

	for (size_t i = 0; i < items->count; i++)
		list_add(j, keys, VALUE(LIST, list, list_new(j, LIST_PLAIN)));
	do {
		struct value path = paths.type == JINJA_TEXT ?
		    VALUE(TEXT, text, text_of(j, span_take(&rest, ','), ORIGIN_TEMPLATE)) :
		    paths;
		const struct list *column =
		    attributes_of(j, items, path, value_is_true(c->args[1]));

		for (size_t i = 0; i < items->count; i++)
			list_add(j, keys->items[i].list, column->items[i]);
	} while (rest.len > 0);
	return VALUE(LIST, list, list_sorted(j, items, keys, value_is_true(c->args[0])));
}

struct value
filter_dictsort(const struct call *c)
{
	struct jinja *j = c->j;

	if (c->self.type != JINJA_DICT)
		value_refuse(j, c->self, "a mapping");

	const struct list *pairs = dict_list(j, c->self.dict, true, true, LIST_PLAIN);
	bool by_value = c->args[1].type != JINJA_ABSENT &&
	    span_is(value_need_text(j, c->args[1])->bytes, "value");

	return VALUE(LIST, list,
	    list_sorted(j, pairs,
		attributes_of(j, pairs, value_size(by_value), value_is_true(c->args[0])),
		value_is_true(c->args[2])));
}

struct value
filter_unique(const struct call *c)
{
	const struct list *items = value_items(c->j, c->self),
			  *keys = attributes_of(c->j, items, c->args[1], value_is_true(c->args[0]));
	struct list *l = list_new(c->j, LIST_GENERATOR);
	struct dict *seen = dict_new(c->j);

	for (size_t i = 0; i < items->count; i++) {
		dict_set(c->j, seen, keys->items[i], NONE);
		if (seen->count > l->count)
			list_add(c->j, l, list_at(items, i));
	}
	return VALUE(LIST, list, l);
}

/* The variant says whether it is the greatest. */
struct value
filter_extreme(const struct call *c)
{
	const struct list *items = value_items(c->j, c->self),
			  *keys = attributes_of(c->j, items, c->args[1], value_is_true(c->args[0]));
	size_t best = 0;

	for (size_t i = 1; i < items->count; i++)
		if (value_less(c->j, keys->items[c->builtin->variant ? best : i],
			keys->items[c->builtin->variant ? i : best]))
			best = i;
	return items->count > 0 ? list_at(items, best) : UNDEFINED;
}
