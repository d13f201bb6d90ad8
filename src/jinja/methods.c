/* The methods of strings and mappings. */
#include "base/utf8.h"
#include "jinja/builtins.h"
#include "jinja/print.h"

#define OF_TEXT (1U << JINJA_TEXT)
#define OF_DICT (1U << JINJA_DICT)

enum { LEFT = 1, RIGHT = 2 };

static struct value
part_of(const struct call *c, size_t start, size_t end)
{
	return (struct value){
	    JINJA_TEXT, c->self.is_marked, .text = text_slice(c->j, c->self.text, start, end)};
}

/* A count that is absent or negative is no limit. */
static uint64_t
limit_of(struct jinja *j, struct value most)
{
	return value_is_given(most) ? (uint64_t)value_need_whole(j, most) : UINT64_MAX;
}

static struct value
strip(const struct call *c)
{
	struct range r = text_trim(c->j, c->self.text->bytes,
	    value_is_given(c->args[0]) ? value_need_text(c->j, c->args[0]) : NULL,
	    c->builtin->variant & LEFT, c->builtin->variant & RIGHT);

	return part_of(c, r.start, r.end);
}

static bool
has_affix(const struct call *c, struct value affix)
{
	struct span wanted = value_need_text(c->j, affix)->bytes;
	size_t len = c->self.text->bytes.len;

	return wanted.len <= len &&
	    text_has_at(
		c->j, c->self.text, wanted, c->builtin->variant == LEFT ? 0 : len - wanted.len);
}

static struct value
has_any_affix(const struct call *c)
{
	if (c->args[0].type != JINJA_LIST || c->args[0].list->kind != LIST_TUPLE)
		return value_bool(has_affix(c, c->args[0]));
	for (size_t i = 0; i < c->args[0].list->count; i++)
		if (has_affix(c, c->args[0].list->items[i]))
			return value_bool(true);
	return value_bool(false);
}

static struct value
remove_affix(const struct call *c)
{
	size_t len = c->self.text->bytes.len,
	       cut = has_affix(c, c->args[0]) ? c->args[0].text->bytes.len : 0;

	return c->builtin->variant == LEFT ? part_of(c, cut, len) : part_of(c, 0, len - cut);
}

static struct value
split_words(const struct call *c, uint64_t most)
{
	struct span text = c->self.text->bytes;
	struct list *l = list_new(c->j, LIST_PLAIN);

	jinja_spend(c->j, text.len / 2);
	for (size_t start = 0, end;
	     (start += text_trim(c->j, span_from(text, start), NULL, true, false).start) < text.len;
	     start = end) {
		for (end = l->count < most ? start : text.len;
		     end < text.len && !text_is_space(utf8_at(text.data, end));)
			utf8_next(text.data, &end);
		list_add(c->j, l, part_of(c, start, end));
	}
	return VALUE(LIST, list, l);
}

static struct value
split(const struct call *c)
{
	uint64_t most = limit_of(c->j, c->args[1]);

	if (!value_is_given(c->args[0]))
		return split_words(c, most);

	struct span separator = value_need_text(c->j, c->args[0])->bytes;
	struct list *l = list_new(c->j, LIST_PLAIN);
	size_t start = 0;

	if (separator.len == 0)
		jinja_fail(c->j, "split needs a separator that is not empty");
	for (size_t at; l->count < most &&
	     (at = text_find(c->j, c->self.text, separator, start)) != TEXT_NOT_FOUND;
	     start = at + separator.len)
		list_add(c->j, l, part_of(c, start, at));
	list_add(c->j, l, part_of(c, start, c->self.text->bytes.len));
	return VALUE(LIST, list, l);
}

struct list *
text_lines(struct jinja *j, const struct text *t)
{
	struct list *l = list_new(j, LIST_PLAIN);
	size_t start = 0;

	jinja_spend(j, t->bytes.len / 2);
	for (size_t at = 0, next = 0; at < t->bytes.len; at = next) {
		uint32_t cp = utf8_next(t->bytes.data, &next);

		if (!((cp >= '\n' && cp <= '\r') || (cp >= 0x1c && cp <= 0x1e) || cp == 0x85 ||
			cp == 0x2028 || cp == 0x2029))
			continue;
		list_add(j, l, VALUE(TEXT, text, text_slice(j, t, start, at)));
		start = next += span_starts(span_from(t->bytes, at), span_of("\r\n"));
	}
	if (start < t->bytes.len)
		list_add(j, l, VALUE(TEXT, text, text_slice(j, t, start, t->bytes.len)));
	return l;
}

static struct value
splitlines(const struct call *c)
{
	return VALUE(LIST, list, text_lines(c->j, c->self.text));
}

/* An empty text is found before each character, and at the end. */
const struct text *
text_replace(struct jinja *j, const struct text *t, const struct text *old, const struct text *new,
    struct value most)
{
	struct text_store *s = NULL;
	size_t done = 0, at = 0;

	for (uint64_t left = limit_of(j, most);
	     left > 0 && (at = text_find(j, t, old->bytes, at)) != TEXT_NOT_FOUND; left--) {
		s = s != NULL ? s : store_new(j, t->bytes.len + new->bytes.len);
		store_add_part(j, s, t, done, at);
		store_add(j, s, new);
		done = at += old->bytes.len;
		if (old->bytes.len == 0)
			at += max_size(utf8_advance(span_from(t->bytes, at), 1), 1);
	}
	if (s == NULL)
		return t;
	store_add_part(j, s, t, done, t->bytes.len);
	return store_finish(j, s, 0);
}

static struct value
replace(const struct call *c)
{
	return VALUE(TEXT, text,
	    text_replace(c->j, c->self.text, value_need_text(c->j, c->args[0]),
		value_need_text(c->j, c->args[1]), c->args[2]));
}

/* The variant says from which end. */
static struct value
find(const struct call *c)
{
	const struct text *t = c->self.text;
	struct span wanted = value_need_text(c->j, c->args[0])->bytes;
	size_t found = text_find(c->j, t, wanted, 0);

	if (found == TEXT_NOT_FOUND)
		return VALUE(INT, integer, -1);
	for (size_t at; c->builtin->variant == RIGHT &&
	     (at = text_find(c->j, t, wanted, found + 1)) != TEXT_NOT_FOUND;)
		found = at;
	return value_size(utf8_length(span_slice(t->bytes, 0, found)));
}

static struct value
recase(const struct call *c)
{
	return VALUE(TEXT, text, text_recase(c->j, c->self.text, c->builtin->variant));
}

const struct text *
list_joined(struct jinja *j, const struct list *items, const struct text *separator)
{
	struct text_store *s = store_new(j, 0);

	jinja_spend(j, items->count);
	for (size_t i = 0; i < items->count; i++) {
		if (i > 0)
			store_add(j, s, separator);
		print_value(j, s, list_at(items, i));
	}
	return store_finish(j, s, 0);
}

static struct value
join(const struct call *c)
{
	const struct list *items = value_items(c->j, c->args[0]);

	for (size_t i = 0; i < items->count; i++)
		value_need_text(c->j, list_at(items, i));
	return VALUE(TEXT, text, list_joined(c->j, items, c->self.text));
}

static struct value
format_argument(const struct call *c, struct span field, uint64_t *next)
{
	const struct value *v = NULL;
	uint64_t number = *next;

	*next += field.len == 0;
	if (field.len == 0 || span_number(field, UINT32_MAX, &number))
		v = number < c->given.count ? &c->given.items[number] : NULL;
	else if (c->given.keywords != NULL)
		v = dict_find_text(c->j, c->given.keywords, field);
	if (v == NULL)
		jinja_fail(c->j,
		    "format takes {}, {0} or {name} for one of its arguments, not {%.*s}",
		    SPAN_SHOWN(field));
	return *v;
}

static struct value
format(const struct call *c)
{
	const struct text *t = c->self.text;
	struct text_store *s = store_new(c->j, 0);
	uint64_t next = 0;

	jinja_spend(c->j, t->bytes.len);
	for (size_t at = 0, len; at < t->bytes.len; at += len) {
		struct span rest = span_from(t->bytes, at);
		bool is_doubled =
		    span_starts(rest, span_of("{{")) || span_starts(rest, span_of("}}"));

		len = is_doubled ? 2 : rest.data[0] == '{' ? span_find(rest, '}') + 1 : 1;
		if (len > rest.len || (rest.data[0] == '}' && !is_doubled))
			jinja_fail(c->j, "the string of format has a lone brace");
		if (is_doubled || len == 1)
			store_add_part(c->j, s, t, at, at + 1);
		else
			print_value(
			    c->j, s, format_argument(c, span_slice(rest, 1, len - 1), &next));
	}
	return VALUE(TEXT, text, store_finish(c->j, s, 0));
}

static struct value
get(const struct call *c)
{
	struct value key = c->args[0];
	const struct value *found = key.type == JINJA_TEXT ?
	    dict_find_text(c->j, c->self.dict, key.text->bytes) :
	    dict_find(c->j, c->self.dict, key);

	return found != NULL ? *found : c->args[1].type != JINJA_ABSENT ? c->args[1] : NONE;
}

static struct value
view(const struct call *c)
{
	return VALUE(LIST, list,
	    dict_list(c->j, c->self.dict, c->builtin->variant & LEFT, c->builtin->variant & RIGHT,
		LIST_VIEW));
}

/* clang-format off */
const struct builtin builtin_methods[] = {
	{"strip", strip, "chars", LEFT | RIGHT, OF_TEXT},
	{"lstrip", strip, "chars", LEFT, OF_TEXT},
	{"rstrip", strip, "chars", RIGHT, OF_TEXT},
	{"startswith", has_any_affix, "prefix", LEFT, OF_TEXT},
	{"endswith", has_any_affix, "suffix", RIGHT, OF_TEXT},
	{"removeprefix", remove_affix, "prefix", LEFT, OF_TEXT},
	{"removesuffix", remove_affix, "suffix", RIGHT, OF_TEXT},
	{"find", find, "sub", LEFT, OF_TEXT},
	{"rfind", find, "sub", RIGHT, OF_TEXT},
	{"split", split, "sep maxsplit", 0, OF_TEXT},
	{"splitlines", splitlines, "", 0, OF_TEXT},
	{"replace", replace, "old new count", 0, OF_TEXT},
	{"join", join, "iterable", 0, OF_TEXT},
	{"format", format, NULL, 0, OF_TEXT},
	{"lower", recase, "", CASE_LOWER, OF_TEXT},
	{"upper", recase, "", CASE_UPPER, OF_TEXT},
	{"capitalize", recase, "", CASE_CAPITAL, OF_TEXT},
	{"title", recase, "", CASE_TITLE, OF_TEXT},
	{"get", get, "key default", 0, OF_DICT},
	{"keys", view, "", LEFT, OF_DICT},
	{"values", view, "", RIGHT, OF_DICT},
	{"items", view, "", LEFT | RIGHT, OF_DICT},
	{NULL}
};
/* clang-format on */

/*
 * Those that would change their owner are left out, since Jinja's sandbox has none of them either.
 */
const struct builtin *
builtin_find_method(struct span name)
{
	static const struct builtin lacked = {"", .owners = OF_TEXT | 1U << JINJA_LIST};

	return span_is_listed(name,
		   "casefold center changed copy count cycle encode expandtabs format_map fromkeys index isalnum isalpha "
		   "isascii isdecimal isdigit isidentifier islower isnumeric isprintable isspace istitle isupper ljust "
		   "maketrans partition rindex rjust rpartition rsplit swapcase translate zfill") ?
	    &lacked :
	    builtin_find(builtin_methods, name);
}
