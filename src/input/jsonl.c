/* JSON Lines, or one JSON array of objects in their place. */
#include "base/escape.h"
#include "base/json.h"
#include "base/python.h"
#include "base/utf8.h"
#include "input/reader.h"

/* In an array, u->state is the depth times ONE_LEVEL, plus these. */
enum { IN_STRING = 1, ESCAPED = 2, ONE_LEVEL = 4 };

#define FLATTEN_IT "flatten it with jq -c, as `man wptok-recipes` shows for SQuAD"

static const struct span absent = {"", 0};

static struct span
skip_space(struct span s)
{
	while (s.len > 0 && ascii_is_space(s.data[0]))
		s = span_from(s, 1);
	return s;
}

/* After a lone brace, the next byte tells an indented document from a broken line. */
static bool
can_open_jsonl(struct span opening)
{
	opening = skip_space(opening);
	return span_has(opening, '\n') && !span_is(opening, "{\n");
}

static int
open_jsonl(struct layout *l, struct span opening, struct error *err)
{
	opening = skip_space(opening);
	l->in_array = span_starts(opening, span_of("["));
	if (span_skip(&opening, "{\n") && opening.len > 0 && ascii_is_in(opening.data[0], " \t"))
		return error_set(err,
		    "this is an indented JSON document, not a record on each line; " FLATTEN_IT);
	return 0;
}

/* An entry of an array is its [ or a comma, an element, and for the last, the ]. */
static bool
cut_element(const struct layout *l, struct span rest, bool last, struct extent *u)
{
	size_t at = u->scanned, state = u->state;

	for (; at < rest.len; at++) {
		if (state % ONE_LEVEL == IN_STRING &&
		    (at += escape_json_prefix(span_from(rest, at))) == rest.len)
			break;

		char c = rest.data[at];

		if (state & ESCAPED)
			state -= ESCAPED;
		else if (c == '"' || (state & IN_STRING))
			state ^= c == '"' ? IN_STRING : c == '\\' ? ESCAPED : 0;
		else if (c == ',' && state == ONE_LEVEL)
			break;
		else if (c == '{' || c == '[' || (c == ',' && at == 0))
			state += ONE_LEVEL;
		else if ((c == '}' || c == ']') && state > 0)
			state -= ONE_LEVEL;
	}
	u->scanned = u->size = at;
	u->state = state;
	if (at == rest.len && !last)
		return false;
	u->text = span_slice(rest, 0, at);
	u->lines = l->spec->simd->count(u->text, l->line_end);

	struct span inside = span_trim(u->text);

	u->blank = span_skip(&inside, "[") && span_is(span_trim(inside), "]");
	return true;
}

static bool
cut_jsonl(const struct layout *l, struct span rest, bool last, struct extent *u)
{
	if (l->in_array)
		return cut_element(l, rest, last, u);
	if (!cut_line(l, rest, last, u))
		return false;
	u->blank = span_trim_end(u->text).len == 0;
	return true;
}

static struct span
key_text(struct reader *r, struct span key)
{
	bool lone;

	return json_text(key, &r->scratch, &lone);
}

/* An object's member of that name: the exact spelling, else one that matches. */
static struct span
find_member(struct reader *r, struct span object, struct span name)
{
	struct json j = json_open(object);
	struct span key, exact = absent, loose = absent;

	if (json_enter(&j, JSON_OBJECT))
		while (json_member(&j, &key)) {
			struct span value = json_value(&j);

			if (span_equal(key_text(r, key), name))
				exact = value;
			else if (column_names_match(key_text(r, key), name))
				loose = value;
		}
	return exact.len > 0 ? exact : loose;
}

/* Follow a path down.  Past an array's end, or through null, there is null. */
static struct span
follow(struct reader *r, struct span value, struct span path)
{
	while (path.len > 0 && !json_is_none(value)) {
		struct span step = span_take(&path, '.');
		uint64_t index;

		if (json_type(value) != JSON_ARRAY || !span_number(step, UINT64_MAX, &index))
			value = find_member(r, value, step);
		else if ((value = json_index(value, index)).len == 0)
			value = span_of("null");
	}
	return value;
}

/* Whether a member is a column of --chat.  The reference path reads those twice. */
static bool
is_read_ahead(const struct input_spec *spec, const struct column_match *m)
{
	bool is_last;

	return spec->chat != NULL && spec->chat->reads_ahead && m != NULL && m->path.len == 0 &&
	    input_role_of(spec, m->column, &is_last) == COLUMN_CHAT;
}

/*
 * The one pass that checks the object also finds the columns spelled exactly.
 * Until a cell is filled, its text is the path that is still to be followed.
 */
static void
pick_members(struct reader *r, struct json *j)
{
	const struct column_index *index = &r->spec->exact;
	struct span key;

	while (json_member(j, &key)) {
		const struct column_match *m = column_index_find(index, key_text(r, key));
		struct span value = is_read_ahead(r->spec, m) ?
		    conversation_read_ahead(
			&r->conversation, r->spec->chat, r->jinja, j, r->entry.len, r->is_parquet) :
		    json_value(j);

		for (; m != NULL; m = column_index_next(index, m)) {
			struct cell *cell = &r->cells[m->column];

			if (m->path.len == 0 || cell->json.len == 0 || cell->text.len > 0)
				*cell = (struct cell){.json = value, .text = m->path};
		}
	}
}

/* Give the columns that are still missing the members that match them loosely. */
static void
pick_loose_members(struct reader *r, struct span object)
{
	const struct column_index *index = &r->spec->folded;
	struct json j = json_open(object);
	struct span key;

	for (json_enter(&j, JSON_OBJECT); json_member(&j, &key);) {
		struct folded_name room;
		const struct column_match *m =
		    column_index_find(index, column_fold(key_text(r, key), &room));
		struct span value = json_value(&j);

		for (; m != NULL; m = column_index_next(index, m))
			if (r->cells[m->column].kind == CELL_NULL)
				r->cells[m->column].json = value;
	}
}

/* Leave each column's value in its cell's `json`, or leave that empty. */
static void
find_values(struct reader *r, struct span object)
{
	bool missing = false;

	for (struct cell *cell = r->cells; cell < r->cells + r->spec->column_count; cell++) {
		cell->json = follow(r, cell->json, cell->text);
		cell->kind = cell->json.len == 0 ? CELL_NULL : CELL_OTHER;
		missing |= cell->json.len == 0;
	}
	if (!missing)
		return;
	pick_loose_members(r, object);
	for (size_t i = 0; i < r->spec->column_count; i++)
		if (r->cells[i].json.len == 0 && span_has(r->spec->columns[i], '.'))
			r->cells[i].json = follow(r, object, r->spec->columns[i]);
}

static int
missing_key(struct reader *r, struct span object, size_t column, struct error *err)
{
	struct json j = json_open(object);
	struct span key, value;
	bool nested = false;

	error_format(err, false, "there is no key \"%.*s\"; the keys are",
	    SPAN_SHOWN(r->spec->columns[column]));
	json_enter(&j, JSON_OBJECT);
	for (size_t i = 0; json_member(&j, &key) && (value = json_value(&j)).len > 0; i++) {
		error_append(err, "%s %.*s", i > 0 ? "," : "", SPAN_SHOWN(key));
		nested |= json_type(json_index(value, 0)) == JSON_OBJECT;
	}
	if (nested && r->record.index == 0)
		error_append(err, "; if the records lie deeper, " FLATTEN_IT);
	return -1;
}

static int
read_string(
    struct reader *r, struct span value, struct buf *store, struct span *text, struct error *err)
{
	bool lone = false;

	*text = json_text(value, store, &lone);
	if (lone && !r->spec->replace_invalid)
		return error_set(
		    err, "a string holds a lone surrogate escape; see --invalid replace");
	return buf_check(store, err);
}

static int
fill_list(struct reader *r, size_t column, struct span array, struct error *err)
{
	struct json j = json_open(array);

	reader_begin_list(r, column);
	r->cells[column].items_are_json = true;
	for (json_enter(&j, JSON_ARRAY); json_element(&j);) {
		struct span item = json_value(&j);

		r->cells[column].items_are_json &= json_type(item) != JSON_STRING;
		if (json_type(item) != JSON_STRING)
			r->cells[column].kind = CELL_OTHER;
		else if (read_string(r, item, &r->scratch, &item, err) < 0)
			return -1;
		if (reader_add_item(r, column, item, err) < 0)
			return -1;
	}
	return 0;
}

static int
take_value(struct reader *r, size_t column, struct span value, bool as_list, struct error *err)
{
	struct cell *cell = &r->cells[column];
	int rc = 0;

	*cell = (struct cell){json_type(value) == JSON_NULL ? CELL_NULL : CELL_OTHER, value};
	if (json_type(value) == JSON_STRING) {
		cell->kind = CELL_TEXT;
		rc = read_string(r, value, &r->stores[column].text, &cell->text, err);
	} else if (json_type(value) == JSON_ARRAY && as_list) {
		rc = fill_list(r, column, value, err);
	}
	cell->json = value;
	return rc;
}

static int
fill_cell(struct reader *r, struct span object, size_t column, struct error *err)
{
	struct cell *cell = &r->cells[column];
	struct span name = r->spec->columns[column], value = cell->json;
	bool is_last;
	const struct role_def *role = &role_table[input_role_of(r->spec, column, &is_last)];

	if (value.len == 0) {
		r->absent |= input_optional_bit(r->spec, column);
		if (!role->may_be_absent && input_optional_bit(r->spec, column) == 0)
			return missing_key(r, object, column, err);
		value = span_of("null");
	}
	if (role->not_null && json_type(value) == JSON_NULL &&
	    cell == r->record.cells[role - role_table])
		return error_set(err, "the %s is null", role->option);
	if (take_value(r, column, value, !role->keeps_json, err) < 0)
		return -1;
	if (role->is_text && cell->kind != CELL_TEXT && !r->spec->reads_ids)
		return error_set(err,
		    "the text \"%.*s\" is %.*s, not a string or an array of strings%s",
		    SPAN_SHOWN(name), SPAN_SHOWN(value),
		    json_type(json_index(value, 0)) == JSON_OBJECT ? "; for messages, use --chat" :
								     "");
	return 0;
}

/* A string that goes back to JSON is not unescaped, and only words need a list's items. */
static int
add_members(struct reader *r, struct span object, struct error *err)
{
	bool has_words = r->cells[0].is_list || r->spec->pretokenized;
	struct json j = json_open(object);
	struct span key;
	size_t column;

	for (json_enter(&j, JSON_OBJECT); json_member(&j, &key);) {
		struct span value = json_value(&j);

		if (read_string(r, key, &r->scratch, &key, err) < 0 ||
		    reader_add_extra(r, key, &column, err) < 0)
			return -1;
		if (json_type(value) == JSON_STRING && !r->spec->all->are_fixed)
			r->cells[column] = (struct cell){CELL_OTHER, value, value};
		else if (take_value(r, column, value, has_words, err) < 0)
			return -1;
	}
	return 0;
}

/* Strip an element of the array's own punctuation, which must be complete. */
static int
unwrap_element(struct reader *r, struct span *entry, struct error *err)
{
	struct span element = span_trim(span_from(span_trim(*entry), 1));
	struct extent again = {0};

	r->line += span_count(
	    span_slice(*entry, 0, (size_t)(element.data - entry->data)), r->layout->line_end);
	if (r->rest.len == 0 && r->ends_file) {
		cut_element(r->layout, *entry, true, &again);
		if (again.state != 0 || !span_ends(element, "]"))
			return error_fatal(
			    err, "the file opens a JSON array, but does not end by closing it");
		element.len--;
	}
	*entry = r->entry = element;
	return 0;
}

static int
read_members(struct reader *r, struct span entry, struct error *err)
{
	struct json j = json_open(entry);
	bool is_object = json_enter(&j, JSON_OBJECT);

	memset(r->cells, 0, r->spec->column_count * sizeof(*r->cells));
	if (is_object)
		pick_members(r, &j);
	else
		json_value(&j);
	if (json_finish(&j) && is_object)
		return 0;
	if (is_object) {
		r->line += span_count(span_slice(entry, 0, j.at), r->layout->line_end);
		error_format(err, false, "invalid JSON: %s%s", j.problem,
		    j.at == entry.len && !r->layout->in_array ?
			"; each object must be on one line, as jq -c prints it" :
			"");
	} else {
		error_format(err, false, "a record must be a JSON object, but this is: %.*s",
		    SPAN_SHOWN(entry));
	}
	/* In an array, only the syntax says where the next record starts. */
	err->fatal = r->layout->in_array && j.problem != NULL;
	return -1;
}

static int
parse_object(struct reader *r, struct span entry, struct error *err)
{
	if (r->layout->in_array && unwrap_element(r, &entry, err) < 0)
		return -1;

	uint64_t line = r->line;
	int rc = read_members(r, entry, err);

	/* Python and DuckDB write NaN and Infinity, which JSON lacks. */
	if (rc < 0) {
		r->line = line;
		r->respelled.len = 0;
		python_respell_numbers(&r->respelled, entry);
		entry = buf_span(&r->respelled);
		rc = r->respelled.failed ? error_memory(err) : read_members(r, entry, err);
	}
	if (rc < 0)
		return -1;
	find_values(r, entry);
	if (buf_check(&r->scratch, err) < 0)
		return -1;
	for (size_t i = 0; i < r->spec->column_count; i++)
		if (fill_cell(r, entry, i, err) < 0)
			return -1;
	return r->spec->all != NULL ? add_members(r, entry, err) : 0;
}

const struct format format_jsonl = {.name = "jsonl",
    .extensions = {".jsonl", ".ndjson", ".json"},
    .tabular = true,
    .lone_cr = CR_ENDS_LINE,
    .can_open = can_open_jsonl,
    .open = open_jsonl,
    .cut = cut_jsonl,
    .parse = parse_object};
