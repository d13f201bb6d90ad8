/* JSON to values, as Python's json.loads reads it. */
#include "base/json.h"

#include <stdlib.h>

#include "jinja/value.h"

static struct value
read_string(struct jinja *j, struct span json, struct json_reading how)
{
	bool lone = false;
	struct span text = json_text(json, &j->scratch, &lone);

	if (j->scratch.failed)
		jinja_lack_memory(j);
	if (lone && !how.replaces_invalid)
		jinja_fail(j, "a string holds a lone surrogate escape; see --invalid replace");
	return VALUE(
	    TEXT, text, (text.data == json.data + 1 ? text_of : text_copy)(j, text, how.origin));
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
read_scalar(struct jinja *j, struct span json, struct json_reading how)
{
	enum json_type type = json_type(json);

	if (type == JSON_STRING)
		return read_string(j, json, how);

	struct value v = type == JSON_NUMBER ? read_number(j, json, how.origin) :
	    type == JSON_BOOLEAN             ? value_bool(json.data[0] == 't') :
					       NONE;

	v.is_marked = how.origin != ORIGIN_TEMPLATE;
	return v;
}

/* JSON_DEPTH_MAX bounds the recursion. */
static struct value
read_value(struct jinja *j, struct json *json, struct json_reading how)
{
	if (json_enter(json, JSON_OBJECT)) {
		struct dict *d = dict_new(j);

		for (struct span key; json_member(json, &key);) {
			struct value v = read_value(j, json, how);

			if (v.type != JINJA_NONE || !how.drops_nulls)
				dict_set(j, d, read_string(j, key, how), v);
		}
		return VALUE(DICT, dict, d);
	}
	if (!json_enter(json, JSON_ARRAY))
		return read_scalar(j, json_value(json), how);

	struct list *l = list_new(j, LIST_PLAIN);

	while (json_element(json))
		list_add(j, l, read_value(j, json, how));
	return VALUE(LIST, list, l);
}

struct value
value_from_json(struct jinja *j, struct span json, struct json_reading how)
{
	struct json reader = json_open(json);
	struct value v = read_value(j, &reader, how);

	return json_finish(&reader) ? v : UNDEFINED;
}
