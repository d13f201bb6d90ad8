/* Rows as TSV or JSON. */
#include <stdio.h>
#include <stdlib.h>

#include "base/json.h"
#include "output/writer.h"

/* A row on its way out.  Each put_ function returns how many items it wrote. */
struct row_cursor {
	struct writer *writer;
	const struct row *row;
	struct sink *sink;
	struct line line;
};

static size_t
put_numbers(struct row_cursor *c, struct values values)
{
	struct numerals *n = &c->writer->numerals;

	for (size_t at = 0; at < values.count; at += WRITER_STEP) {
		size_t count = min_size(values.count - at, WRITER_STEP);
		char *to = sink_room(c->sink, count * NUMERAL_BYTES);

		if (to == NULL)
			break;
		buf_end_at(&c->sink->buf,
		    values.items != NULL ? numerals_put_list(n, to, values.items + at, count) :
					   numerals_put_copies(n, to, values.same, count));
	}
	return values.count;
}

static size_t
put_none(struct row_cursor *c, size_t count)
{
	for (size_t i = 0; i < count && sink_flush_if_full(c->sink) == 0; i++)
		buf_add_string(c->line.out, c->line.json ? "null," : "-1 ");
	return count;
}

static inline char *
format_offsets(struct numerals *n, char *to, const struct range *offsets, size_t count, bool json)
{
	struct numeral_table table = n->table;

	for (size_t i = 0; i < count; i++) {
		struct range r = offsets[i];

		if (json)
			*to++ = '[';
		to = numerals_put(n, table, to, (int32_t)r.start);
		if (!json)
			to[-1] = ':';
		to = numerals_put(n, table, to, (int32_t)r.end);
		if (json) {
			to[-1] = ']';
			*to++ = ',';
		}
	}
	return to;
}

static size_t
put_offsets(struct row_cursor *c, const struct part *part)
{
	struct numerals *n = &c->writer->numerals;
	struct range room[WRITER_STEP];

	for (size_t at = 0; at < part->slice.count; at += WRITER_STEP) {
		size_t count = min_size(part->slice.count - at, WRITER_STEP);
		const struct range *offsets = row_offsets(c->row, part, at, count, room);
		char *to = sink_room(c->sink, count * 2 * NUMERAL_BYTES);

		if (to == NULL)
			break;
		buf_end_at(&c->sink->buf,
		    c->line.json ? format_offsets(n, to, offsets, count, true) :
				   format_offsets(n, to, offsets, count, false));
	}
	return part->slice.count;
}

static size_t
put_tokens(struct row_cursor *c, const struct part *part)
{
	for (size_t i = 0; i < part->slice.count && sink_flush_if_full(c->sink) == 0; i++)
		line_token(&c->line, row_token(c->row, part, i, c->writer->spec->keep_unknown));
	return part->slice.count;
}

static size_t
put_run_lengths(struct row_cursor *c, struct values values)
{
	size_t items = 0;

	for (size_t at = 0, len; values.items != NULL && at < values.count; at += len) {
		len = values_run_length(values, at);
		items += put_numbers(c, (struct values){NULL, (int32_t)len, 1});
	}
	return items;
}

/* A label goes out as it was written, unless JSON forbids that, as it does .5 and +1. */
static void
put_float(struct buf *out, const struct label *label)
{
	struct json j = json_open(label->text);
	char spelled[32];

	if (json_type(json_value(&j)) == JSON_NUMBER && json_finish(&j)) {
		buf_add(out, label->text);
		return;
	}
	for (int digits = 7; digits <= 9; digits++) {
		(void)snprintf(spelled, sizeof(spelled), "%.*g", digits, (double)label->real);
		if (strtof(spelled, NULL) == label->real)
			break;
	}
	buf_add_string(out, spelled);
}

static size_t
put_float_labels(struct row_cursor *c, struct values words)
{
	for (size_t i = 0; i < words.count && sink_flush_if_full(c->sink) == 0; i++) {
		if (values_at(words, i) == ROW_NO_LABEL)
			buf_add_number(c->line.out, ROW_NO_LABEL);
		else
			put_float(c->line.out, &c->row->labels[values_at(words, i)]);
		buf_add_char(c->line.out, c->writer->numerals.separator);
	}
	return words.count;
}

static size_t
put_part(struct row_cursor *c, const struct field *field, const struct part *part)
{
	switch (field->type) {
	case FIELD_INTEGERS:
	case FIELD_FLAGS:
		return put_numbers(c, field->values(c->row, part));
	case FIELD_INDEXES:
		return part->text == ROW_NONE ? put_none(c, part->slice.count) :
						put_numbers(c, field->values(c->row, part));
	case FIELD_FLOATS:
		return put_float_labels(c, field->values(c->row, part));
	case FIELD_RANGES:
		return put_offsets(c, part);
	case FIELD_STRINGS:
		return put_tokens(c, part);
	case FIELD_RUN_LENGTHS:
		return put_run_lengths(c, field->values(c->row, part));
	case FIELD_INTEGER:
	case FIELD_FLOAT:
	case FIELD_TEXT:
	case FIELD_VECTOR:
		break;
	}
	return 0;
}

static void
put_field(struct row_cursor *c, const struct field *field)
{
	size_t items = 0;

	line_key(&c->line, field->key);
	if (field->type == FIELD_INTEGER) {
		buf_add_number(c->line.out, field_integer(field, c->row));
	} else if (field->type == FIELD_FLOAT) {
		put_float(c->line.out, c->row->labels);
	} else if (field->type == FIELD_TEXT) {
		line_text(&c->line, c->row->texts[0].text);
	} else if (field->type == FIELD_VECTOR) {
		line_open_list(&c->line);
		for (; items < c->row->label_count; items++) {
			buf_add(c->line.out, c->row->labels[items].text);
			buf_add_char(c->line.out, c->writer->numerals.separator);
		}
		line_close_list(&c->line, items);
	} else {
		line_open_list(&c->line);
		for (size_t i = 0; i < c->row->part_count; i++)
			items += put_part(c, field, &c->row->parts[i]);
		line_close_list(&c->line, items);
	}
}

static int
write_row(struct writer *w, const struct row *row, struct sink *out, struct error *err)
{
	struct row_cursor c = {w, row, out, {&out->buf, w->spec->format == &output_json, false}};

	if (kept_any(w->spec->kept))
		line_kept(&c.line, w->spec->kept, row->record, SIZE_MAX);
	for (size_t i = 0; i < w->spec->fields.count; i++) {
		c.row = field_row(w->spec->fields.list[i], row);
		put_field(&c, w->spec->fields.list[i]);
	}
	line_end(&c.line);
	return sink_flush_if_full(out) < 0 || numerals_adapt(&w->numerals) < 0 ? error_memory(err) :
										 0;
}

static void
write_header(const struct output_spec *spec, uint64_t body_bytes, struct buf *out)
{
	const char *keys[FIELDS_MAX];

	(void)body_bytes;
	fields_keys(&spec->fields, keys);
	if (spec->print_header)
		line_header(out, spec->kept, keys, spec->fields.count);
}

const struct output_format output_tsv = {
    "tsv", .list_separator = ' ', .begin = write_header, .row = write_row};
const struct output_format output_json = {
    "json", .holds_chunks = true, .list_separator = ',', .row = write_row};
