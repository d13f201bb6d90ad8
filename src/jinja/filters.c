/* The filters, and those of them that take one value.  list_filters.c has the rest. */
#include <errno.h>
#include <stdlib.h>

#include "jinja/list_filters.h"
#include "jinja/operators.h"
#include "jinja/print.h"

/* The value as a string, which stays safe if it was. */
static struct value
string(const struct call *c)
{
	return c->self.type == JINJA_TEXT ? c->self :
					    VALUE(TEXT, text, print_to_text(c->j, c->self));
}

static struct value
safe(const struct call *c)
{
	return (struct value){JINJA_TEXT, true, .text = string(c).text};
}

static struct value
escape(const struct call *c)
{
	return print_escaped(c->j, c->self);
}

static struct value
trim(const struct call *c)
{
	struct value v = string(c);
	struct range r = text_trim(c->j, v.text->bytes,
	    value_is_given(c->args[0]) ? value_need_text(c->j, c->args[0]) : NULL, true, true);

	v.text = text_slice(c->j, v.text, r.start, r.end);
	return v;
}

static struct value
recase(const struct call *c)
{
	struct value v = string(c);

	v.text = text_recase(c->j, v.text, c->builtin->variant);
	return v;
}

static struct value
replace(const struct call *c)
{
	return VALUE(TEXT, text,
	    text_replace(c->j, string(c).text, print_to_text(c->j, c->args[0]),
		print_to_text(c->j, c->args[1]), c->args[2]));
}

/* A width is a text, or a number of spaces. */
static const struct text *
margin_of(struct jinja *j, struct value width)
{
	return width.type == JINJA_TEXT ?
	    width.text :
	    operator_apply(j, OPERATOR_TIMES, value_word(j, " "), width).text;
}

static struct value
indent(const struct call *c)
{
	struct jinja *j = c->j;
	const struct text *margin =
	    margin_of(j, c->args[0].type != JINJA_ABSENT ? c->args[0] : value_size(4));
	struct value ended[] = {
	    VALUE(TEXT, text, value_need_text(j, c->self)), value_word(j, "\n")};
	const struct list *lines = text_lines(j, operator_join(j, ended, COUNT_OF(ended)).text);
	struct text_store *s = store_new(j, 0);

	for (size_t i = 0; i < lines->count; i++) {
		if (i > 0)
			store_add(j, s, ended[1].text);
		if (i == 0 ? value_is_true(c->args[1]) :
			     value_is_true(lines->items[i]) || value_is_true(c->args[2]))
			store_add(j, s, margin);
		store_add(j, s, lines->items[i].text);
	}
	return (struct value){JINJA_TEXT, c->self.is_marked, .text = store_finish(j, s, 0)};
}

static struct value
tojson(const struct call *c)
{
	struct jinja *j = c->j;
	struct json_style style = {
	    .indent = value_is_given(c->args[1]) ? margin_of(j, c->args[1]) : NULL,
	    .is_ascii = value_is_true(c->args[0]),
	    .sorts_keys = value_is_true(c->args[3])};
	struct text_store *s = store_new(j, 256);

	if (value_is_given(c->args[2])) {
		const struct list *separators = value_items(j, c->args[2]);

		if (separators->count != 2)
			value_refuse(j, c->args[2], "two separators");
		style.comma = value_need_text(j, list_at(separators, 0));
		style.colon = value_need_text(j, list_at(separators, 1));
	} else {
		style.comma = value_word(j, style.indent != NULL ? "," : ", ").text;
		style.colon = value_word(j, ": ").text;
	}
	print_json(j, s, c->self, &style);
	return VALUE(TEXT, text, store_finish(j, s, 0));
}

static struct value
or_default(const struct call *c)
{
	if (c->self.type != JINJA_UNDEFINED &&
	    (!value_is_true(c->args[1]) || value_is_true(c->self)))
		return c->self;
	return c->args[0].type != JINJA_ABSENT ? c->args[0] : value_word(c->j, "");
}

static struct value
length(const struct call *c)
{
	return value_size(value_length(c->j, c->self));
}

/* The number that a text spells, or None.  It is data if the text's start is. */
static struct value
read_number(struct jinja *j, const struct text *t, bool as_float)
{
	struct span text = span_range(t->bytes, text_trim(j, t->bytes, NULL, true, true));
	char *copy = memcpy(jinja_alloc(j, text.len + 1), text.data, text.len), *end;
	uint32_t origin;

	copy[text.len] = '\0';
	text_run_at(t, 0, &origin);
	errno = 0;

	struct value v = {JINJA_INT, origin != ORIGIN_TEMPLATE, .integer = strtoll(copy, &end, 10)};

	if (as_float || errno != 0 || end < copy + text.len)
		v = (struct value){JINJA_FLOAT, v.is_marked, .real = strtod(copy, &end)};
	return text.len > 0 && end == copy + text.len && strpbrk(copy, "xX(") == NULL ? v : NONE;
}

/* The variant is the type to make. */
static struct value
number(const struct call *c)
{
	bool as_float = c->builtin->variant == JINJA_FLOAT;
	struct value v =
	    c->self.type == JINJA_TEXT ? read_number(c->j, c->self.text, as_float) : c->self;

	if (v.type == JINJA_UNDEFINED || v.type == JINJA_HUGE)
		value_refuse(c->j, v, "a number");
	if (!value_is_number(v) || (!as_float && value_real(v) != value_real(v)))
		return c->args[0].type != JINJA_ABSENT ? c->args[0] :
		    as_float                           ? VALUE(FLOAT, real, 0) :
							 value_size(0);
	if (as_float)
		return (struct value){JINJA_FLOAT, v.is_marked, .real = value_real(v)};
	if (v.type == JINJA_FLOAT && (v.real >= 0x1p63 || v.real < -0x1p63))
		jinja_lacks(c->j, "integers beyond 64 bits", span_of(""));
	return (struct value){
	    JINJA_INT, v.is_marked, .integer = v.type == JINJA_FLOAT ? (int64_t)v.real : v.integer};
}

/* clang-format off */
const struct builtin builtin_filters[] = {
	{"string", string, ""},
	{"safe", safe, ""},
	{"escape", escape, ""},
	{"e", escape, ""},
	{"trim", trim, "chars"},
	{"lower", recase, "", CASE_LOWER},
	{"upper", recase, "", CASE_UPPER},
	{"capitalize", recase, "", CASE_CAPITAL},
	{"title", recase, "", CASE_JINJA_TITLE},
	{"replace", replace, "old new count"},
	{"indent", indent, "width first blank"},
	{"tojson", tojson, "ensure_ascii indent separators sort_keys"},
	{"default", or_default, "default_value boolean"},
	{"d", or_default, "default_value boolean"},
	{"length", length, ""},
	{"count", length, ""},
	{"int", number, "default", JINJA_INT},
	{"float", number, "default", JINJA_FLOAT},
	{"list", filter_list, ""},
	{"items", filter_items, ""},
	{"first", filter_end, "", false},
	{"last", filter_end, "", true},
	{"reverse", filter_reverse, ""},
	{"join", filter_join, "d attribute"},
	{"map", filter_map},
	{"select", filter_select, NULL, 0},
	{"reject", filter_select, NULL, SELECT_OPPOSITE},
	{"selectattr", filter_select, NULL, SELECT_BY_ATTRIBUTE},
	{"rejectattr", filter_select, NULL, SELECT_BY_ATTRIBUTE | SELECT_OPPOSITE},
	{"sort", filter_sort, "reverse case_sensitive attribute"},
	{"dictsort", filter_dictsort, "case_sensitive by reverse"},
	{"unique", filter_unique, "case_sensitive attribute"},
	{"min", filter_extreme, "case_sensitive attribute", false},
	{"max", filter_extreme, "case_sensitive attribute", true},
	{NULL}
};
/* clang-format on */
