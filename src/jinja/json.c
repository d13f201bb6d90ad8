/* JSON to values, as Python's json.loads reads it. */
#include "base/json.h"

#include <stdlib.h>

#include "jinja/value.h"

static const struct text *
unescape(struct jinja *j, struct span json, struct json_reading how)
{
	bool lone = false;
	struct span text = json_text(json, &j->scratch, &lone);

	if (j->scratch.failed)
		jinja_lack_memory(j);
	if (lone && !how.replaces_invalid)
		jinja_fail(j, "a string holds a lone surrogate escape; see --invalid replace");
	return text_copy(j, text, how.origin);
}

static inline struct value
read_string(struct jinja *j, struct span json, bool has_escape, struct json_reading how)
{
	return VALUE(TEXT, text,
	    has_escape ? unescape(j, json, how) :
			 text_of(j, span_slice(json, 1, json.len - 1), how.origin));
}

static struct value
read_number(struct jinja *j, struct span json, uint32_t origin)
{
	struct span digits = json;
	bool is_negative = span_skip(&digits, "-");
	uint64_t size;

	if (span_number(digits, INT64_MAX, &size))
		return VALUE(INT, integer, is_negative ? -(int64_t)size : (int64_t)size);
	if (!span_has(json, '.') && !span_has(json, 'e') && !span_has(json, 'E'))
		return VALUE(HUGE, text, text_of(j, json, origin));

	char *string = memcpy(jinja_alloc(j, json.len + 1), json.data, json.len);

	string[json.len] = '\0';
	return VALUE(FLOAT, real, strtod(string, NULL));
}

static struct value
read_unquoted(struct jinja *j, struct span json, uint32_t origin)
{
	enum json_type type = json_type(json);
	struct value v = type == JSON_NUMBER ? read_number(j, json, origin) :
	    type == JSON_BOOLEAN             ? value_bool(json.data[0] == 't') :
					       NONE;

	v.is_marked = origin != ORIGIN_TEMPLATE;
	return v;
}

static struct value read_container(
    struct jinja *j, struct json *json, enum json_type type, struct json_reading how);

static inline struct value
read_value(struct jinja *j, struct json *json, struct json_reading how)
{
	enum json_type type = json_peek(json);

	if (type >= JSON_ARRAY)
		return read_container(j, json, type, how);

	struct span scalar = json_value(json);

	return type == JSON_STRING && scalar.len > 0 ?
	    read_string(j, scalar, json->had_escape, how) :
	    read_unquoted(j, scalar, how.origin);
}

/* JSON_DEPTH_MAX bounds the recursion. */
static struct value
read_container(struct jinja *j, struct json *json, enum json_type type, struct json_reading how)
{
	json_enter(json, type);
	if (type == JSON_ARRAY) {
		struct list *l = list_new(j, LIST_PLAIN);

		while (json_element(json))
			list_add(j, l, read_value(j, json, how));
		return VALUE(LIST, list, l);
	}

	struct dict *d = dict_new(j);

	for (struct span key; json_member(json, &key);) {
		bool has_escape = json->had_escape;
		struct value v = read_value(j, json, how);

		if (v.type != JINJA_NONE || !how.drops_nulls)
			dict_set(j, d, read_string(j, key, has_escape, how), v);
	}
	return VALUE(DICT, dict, d);
}

struct value
value_from_reader(struct jinja *j, struct json *json, struct json_reading how)
{
	return read_value(j, json, how);
}

struct value
value_from_json(struct jinja *j, struct span json, struct json_reading how)
{
	struct json reader = json_open(json);
	struct value v = value_from_reader(j, &reader, how);

	return json_finish(&reader) ? v : UNDEFINED;
}
