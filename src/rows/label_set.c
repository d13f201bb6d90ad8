/* --multi-label: a row's labels as a vector of 0.0 and 1.0. */
#include <strings.h>

#include "base/json.h"
#include "base/python.h"
#include "rows/labels.h"
#include "rows/number.h"

int
labels_as_json(const struct cell *cell, struct buf *store, struct span *json)
{
	*json = cell->json;
	if (json->len > 0 && json_type(*json) != JSON_STRING)
		return 0;
	store->len = 0;
	python_to_json(store, cell->text);

	struct json j = json_open(buf_span(store));

	*json = json_value(&j);
	if (!json_finish(&j))
		json->len = 0;
	return store->failed ? -1 : 0;
}

static struct label
as_label(bool present)
{
	return (struct label){span_of(present ? "1.0" : "0.0"), present, present};
}

/* Spreadsheets and pandas write TRUE and True. */
static int
read_flag(const struct cell *cell, struct label *label, struct error *err)
{
	struct span text = span_trim(cell->text);
	int64_t number = -1;

	if (text.len == 4 && strncasecmp(text.data, "true", 4) == 0)
		number = 1;
	else if (text.len == 5 && strncasecmp(text.data, "false", 5) == 0)
		number = 0;
	else if (cell->is_list || !number_read_whole(text, &number) || number < 0 || number > 1)
		return error_set(err, "the label \"%.*s\" is neither 0 nor 1", SPAN_SHOWN(text));
	*label = as_label(number == 1);
	return 0;
}

static int
add_member(struct labels *l, const struct label_spec *spec, struct span name, struct error *err)
{
	struct label member = {span_trim(name)};

	if (member.text.len == 0)
		return 0;
	if (labels_find_name(spec, &member, err) < 0)
		return -1;
	l->values[member.number] = as_label(true);
	return 0;
}

static int
read_array(struct labels *l, const struct label_spec *spec, struct span array, struct error *err)
{
	struct json j = json_open(array);
	bool lone;

	for (json_enter(&j, JSON_ARRAY); json_element(&j);) {
		struct span item = json_value(&j);

		if (json_type(item) == JSON_STRING)
			item = json_text(item, &l->scratch, &lone);
		if (buf_check(&l->scratch, err) < 0 || add_member(l, spec, item, err) < 0)
			return -1;
	}
	return 0;
}

static int
read_members(
    struct labels *l, const struct label_spec *spec, const struct cell *cell, struct error *err)
{
	struct span json, rest = cell->text;

	for (size_t i = 0; i < l->count; i++)
		l->values[i] = as_label(false);
	if (labels_as_json(cell, &l->json, &json) < 0)
		return error_memory(err);
	if (json_type(json) == JSON_ARRAY && (cell->is_list || strset_find(&spec->names, rest) < 0))
		return read_array(l, spec, json, err);
	while (rest.len > 0)
		if (add_member(l, spec, span_take(&rest, ','), err) < 0)
			return -1;
	return 0;
}

int
labels_read_set(
    struct labels *l, const struct label_spec *spec, const struct record *r, struct error *err)
{
	if (ARRAY_RESERVE(l->values, l->cap, spec->set_size) < 0)
		return error_memory(err);
	l->count = spec->set_size;
	if (spec->names.count > 0)
		return read_members(l, spec, r->cells[COLUMN_LABEL], err);
	for (size_t i = 0; i < l->count; i++)
		if (read_flag(&r->cells[COLUMN_LABEL][i], &l->values[i], err) < 0)
			return -1;
	return 0;
}
