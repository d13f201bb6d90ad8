#include "jinja/print.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <utf8proc.h>

#include "base/utf8.h"
#include "jinja/builtins.h"

#define SPELLING_BYTES 40

/* What printf costs, in steps. */
#define NUMBER_STEPS 16

/* Return a character's escape, which may be put in `room`; or NULL if it stands for itself. */
typedef const char *escaper(uint32_t cp, char room[SPELLING_BYTES]);

static void
put(struct jinja *j, struct text_store *s, const char *string)
{
	store_put(j, s, span_of(string), ORIGIN_TEMPLATE);
}

/* An escape has the origin of its character. */
static inline void
put_escaped(struct jinja *j, struct text_store *s, const struct text *t, escaper *escape)
{
	char room[SPELLING_BYTES];
	size_t done = 0;

	jinja_spend(j, t->bytes.len / 2);
	for (size_t at = 0, next = 0; at < t->bytes.len; at = next) {
		const char *escaped = escape(utf8_next(t->bytes.data, &next), room);
		uint32_t origin;

		if (likely(escaped == NULL))
			continue;
		jinja_spend(j, NUMBER_STEPS / 4);
		store_add_part(j, s, t, done, at);
		text_run_at(t, at, &origin);
		store_put(j, s, span_of(escaped), origin);
		done = next;
	}
	store_add_part(j, s, t, done, t->bytes.len);
}

static const char *
spell(char room[SPELLING_BYTES], char letter, int digits, uint32_t cp)
{
	(void)snprintf(room, SPELLING_BYTES, "\\%c%0*" PRIx32, letter, digits, cp);
	return room;
}

static inline const char *
escape_common(uint32_t cp)
{
	return cp == '\\' ? "\\\\" :
	    cp == '\n'    ? "\\n" :
	    cp == '\r'    ? "\\r" :
	    cp == '\t'    ? "\\t" :
			    NULL;
}

static const char *
escape_python(uint32_t cp, char room[SPELLING_BYTES])
{
	utf8proc_category_t category = utf8proc_category((utf8proc_int32_t)cp);

	if (escape_common(cp) != NULL || cp == ' ' ||
	    (category != UTF8PROC_CATEGORY_CN && category < UTF8PROC_CATEGORY_ZS))
		return escape_common(cp);
	return cp <= 0xff ? spell(room, 'x', 2, cp) :
	    cp <= 0xffff  ? spell(room, 'u', 4, cp) :
			    spell(room, 'U', 8, cp);
}

static const char *
escape_python_quoted(uint32_t cp, char room[SPELLING_BYTES])
{
	return cp == '\'' ? "\\'" : escape_python(cp, room);
}

static inline const char *
escape_for_json(uint32_t cp, char room[SPELLING_BYTES])
{
	if (likely(cp >= ' ') || escape_common(cp) != NULL)
		return cp == '"' ? "\\\"" : escape_common(cp);
	return cp == '\b' ? "\\b" : cp == '\f' ? "\\f" : spell(room, 'u', 4, cp);
}

static const char *
escape_for_ascii_json(uint32_t cp, char room[SPELLING_BYTES])
{
	if (cp <= 0xffff)
		return cp < 0x7f ? escape_for_json(cp, room) : spell(room, 'u', 4, cp);
	(void)snprintf(room, SPELLING_BYTES, "\\u%04" PRIx32 "\\u%04" PRIx32, 0xd7c0 + (cp >> 10),
	    0xdc00 + cp % 0x400);
	return room;
}

static const char *
escape_html(uint32_t cp, char room[SPELLING_BYTES])
{
	if (cp != '\'' && cp != '"')
		return cp == '&' ? "&amp;" : cp == '<' ? "&lt;" : cp == '>' ? "&gt;" : NULL;
	(void)snprintf(room, SPELLING_BYTES, "&#%" PRIu32 ";", cp);
	return room;
}

struct value
print_escaped(struct jinja *j, struct value v)
{
	if (v.type == JINJA_TEXT && v.is_marked)
		return v;

	struct text_store *s = store_new(j, 0);

	put_escaped(j, s, print_to_text(j, v), escape_html);
	return (struct value){JINJA_TEXT, true, .text = store_finish(j, s, 0)};
}

/* The fewest digits that read back as the number, with an exponent only if it is far from 1. */
static void
spell_float(struct jinja *j, char room[SPELLING_BYTES], double real)
{
	int decimals = -1;

	do {
		jinja_spend(j, 2 * (size_t)NUMBER_STEPS);
		(void)snprintf(room, SPELLING_BYTES, "%.*e", ++decimals, real);
	} while (decimals < DBL_DECIMAL_DIG - 1 && strtod(room, NULL) != real);

	long exponent = strtol(strchr(room, 'e') + 1, NULL, 10);

	if (exponent >= -4 && exponent < 16)
		(void)snprintf(room, SPELLING_BYTES, "%.*f",
		    decimals > exponent ? (int)(decimals - exponent) : 1, real);
}

static void
put_scalar(struct jinja *j, struct text_store *s, struct value v, bool is_json)
{
	static const char *const words[2][6] = {{"False", "True", "None", "nan", "inf", "-inf"},
	    {"false", "true", "null", "NaN", "Infinity", "-Infinity"}};
	char room[SPELLING_BYTES];
	const char *text = room;

	jinja_spend(j, NUMBER_STEPS);
	if (v.type == JINJA_INT)
		(void)snprintf(room, sizeof(room), "%" PRId64, v.integer);
	else if (v.type != JINJA_FLOAT)
		text = words[is_json][v.type == JINJA_BOOL ? v.integer : 2];
	else if (isfinite(v.real))
		spell_float(j, room, v.real);
	else
		text = words[is_json][isnan(v.real) ? 3 : v.real > 0 ? 4 : 5];
	store_put(j, s, span_of(text), v.is_marked ? ORIGIN_DATA : ORIGIN_TEMPLATE);
}

static void
put_repr(struct jinja *j, struct text_store *s, struct value v)
{
	if (v.type != JINJA_TEXT) {
		put(j, s, v.type == JINJA_UNDEFINED ? "Undefined" : "");
		print_value(j, s, v);
		return;
	}

	bool is_double = span_has(v.text->bytes, '\'') && !span_has(v.text->bytes, '"');

	put(j, s, v.is_marked ? "Markup(" : "");
	put(j, s, is_double ? "\"" : "'");
	put_escaped(j, s, v.text, is_double ? escape_python : escape_python_quoted);
	put(j, s, is_double ? "\"" : "'");
	put(j, s, v.is_marked ? ")" : "");
}

static bool
is_container(struct value v)
{
	return v.type == JINJA_DICT || (v.type == JINJA_LIST && v.list->kind <= LIST_TUPLE);
}

static void
put_container(struct jinja *j, struct text_store *s, struct value v)
{
	bool is_dict = v.type == JINJA_DICT, is_tuple = !is_dict && v.list->kind == LIST_TUPLE;
	size_t count = value_length(j, v);

	jinja_descend(j, 2);
	put(j, s, is_dict ? "{" : is_tuple ? "(" : "[");
	for (size_t i = 0; i < count; i++) {
		put(j, s, i > 0 ? ", " : "");
		if (is_dict) {
			put_repr(j, s, v.dict->entries[i].key);
			put(j, s, ": ");
		}
		put_repr(j, s, is_dict ? v.dict->entries[i].value : v.list->items[i]);
	}
	put(j, s, is_dict ? "}" : !is_tuple ? "]" : count == 1 ? ",)" : ")");
	j->depth -= 2;
}

void
print_value(struct jinja *j, struct text_store *s, struct value v)
{
	if (likely(v.type == JINJA_TEXT) || v.type == JINJA_HUGE)
		store_add(j, s, v.text);
	else if (v.type >= JINJA_NONE && v.type <= JINJA_FLOAT)
		put_scalar(j, s, v, false);
	else if (is_container(v))
		put_container(j, s, v);
	else if (v.type != JINJA_UNDEFINED)
		value_refuse(j, v, "a value that wptok can print");
}

const struct text *
print_to_text(struct jinja *j, struct value v)
{
	if (v.type == JINJA_TEXT)
		return v.text;

	struct text_store *s = store_new(j, 0);

	print_value(j, s, v);
	return store_finish(j, s, 0);
}

static void
break_line(struct jinja *j, struct text_store *s, const struct json_style *style, size_t level)
{
	put(j, s, style->indent != NULL ? "\n" : "");
	for (jinja_spend(j, level); style->indent != NULL && level > 0; level--)
		store_add(j, s, style->indent);
}

static void put_json(struct jinja *j, struct text_store *s, struct value v,
    const struct json_style *style, size_t level);

static void
put_json_container(struct jinja *j, struct text_store *s, struct value v,
    const struct json_style *style, size_t level)
{
	bool is_dict = v.type == JINJA_DICT;
	struct list *items = is_dict ? dict_list(j, v.dict, true, true, LIST_PLAIN) : v.list;

	if (is_dict && style->sorts_keys)
		items = list_sorted(j, items, items, false);
	put(j, s, is_dict ? "{" : "[");
	for (size_t i = 0; i < items->count; i++) {
		struct value item = items->items[i];

		if (i > 0)
			store_add(j, s, style->comma);
		break_line(j, s, style, level + 1);
		if (is_dict) {
			struct value key = item.list->items[0];

			if (key.type < JINJA_NONE || key.type > JINJA_TEXT)
				value_refuse(j, key, "a key that JSON can hold");
			put(j, s, key.type != JINJA_TEXT ? "\"" : "");
			put_json(j, s, key, style, 0);
			put(j, s, key.type != JINJA_TEXT ? "\"" : "");
			store_add(j, s, style->colon);
		}
		put_json(j, s, is_dict ? item.list->items[1] : item, style, level + 1);
	}
	if (items->count > 0)
		break_line(j, s, style, level);
	put(j, s, is_dict ? "}" : "]");
}

static void
put_json(struct jinja *j, struct text_store *s, struct value v, const struct json_style *style,
    size_t level)
{
	jinja_descend(j, 2);
	if (v.type == JINJA_TEXT) {
		put(j, s, "\"");
		if (style->is_ascii)
			put_escaped(j, s, v.text, escape_for_ascii_json);
		else
			put_escaped(j, s, v.text, escape_for_json);
		put(j, s, "\"");
	} else if (v.type == JINJA_HUGE) {
		store_add(j, s, v.text);
	} else if (v.type >= JINJA_NONE && v.type <= JINJA_FLOAT) {
		put_scalar(j, s, v, true);
	} else if (is_container(v)) {
		put_json_container(j, s, v, style, level);
	} else {
		value_refuse(j, v, "a value that JSON can hold");
	}
	j->depth -= 2;
}

void
print_json(struct jinja *j, struct text_store *s, struct value v, const struct json_style *style)
{
	put_json(j, s, v, style, 0);
}
