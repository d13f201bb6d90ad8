#include "output/text.h"

#include "base/json.h"

/* A row on its way out.  Each put_ function returns how many items it wrote. */
struct row_cursor {
	struct writer *writer;
	const struct row *row;
	struct sink *sink;
	struct line line;
};

static size_t
put_numbers(struct row_cursor *p, struct values values)
{
	struct numerals *n = &p->writer->numerals;

	for (size_t at = 0; at < values.count; at += WRITER_STEP) {
		size_t count = min_size(values.count - at, WRITER_STEP);
		char *to = sink_room(p->sink, count * NUMERAL_BYTES);

		if (to == NULL)
			break;
		buf_end_at(&p->sink->buf,
		    values.items != NULL ? numerals_put_list(n, to, values.items + at, count) :
					   numerals_put_copies(n, to, values.same, count));
	}
	return values.count;
}

static size_t
put_none(struct row_cursor *p, size_t count)
{
	for (size_t i = 0; i < count && sink_flush_if_full(p->sink) == 0; i++)
		buf_add_string(p->line.out, p->line.json ? "null," : "-1 ");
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
put_offsets(struct row_cursor *p, const struct part *part)
{
	struct numerals *n = &p->writer->numerals;
	struct range room[WRITER_STEP];

	for (size_t at = 0; at < part->slice.count; at += WRITER_STEP) {
		size_t count = min_size(part->slice.count - at, WRITER_STEP);
		const struct range *offsets = row_offsets(p->row, part, at, count, room);
		char *to = sink_room(p->sink, count * 2 * NUMERAL_BYTES);

		if (to == NULL)
			break;
		buf_end_at(&p->sink->buf,
		    p->line.json ? format_offsets(n, to, offsets, count, true) :
				   format_offsets(n, to, offsets, count, false));
	}
	return part->slice.count;
}

static size_t
put_tokens(struct row_cursor *p, const struct part *part)
{
	const struct row *row = p->row;

	for (size_t i = 0; i < part->slice.count && sink_flush_if_full(p->sink) == 0; i++)
		line_token(&p->line,
		    part->text == ROW_NONE ?
			vocab_token(&row->model->vocab, part->id) :
			row_text_token(&row->texts[part->text], row->model, part->slice.first + i,
			    p->writer->spec->keep_unknown));
	return part->slice.count;
}

static size_t
put_word_lengths(struct row_cursor *p, const struct part *part)
{
	struct values words = row_values(p->row, part, FIELD_WORDS);
	size_t items = 0, start = 0;

	for (size_t end = 1; words.items != NULL && end <= words.count; end++)
		if (end == words.count || words.items[end] != words.items[start]) {
			items += put_numbers(p, (struct values){NULL, (int32_t)(end - start), 1});
			start = end;
		}
	return items;
}

/* A label goes out as it was written, unless JSON forbids that, as it does .5 and +1. */
static void
put_float(struct buf *out, const struct label *label)
{
	struct json j = json_open(label->text);

	if (json_type(json_value(&j)) == JSON_NUMBER && json_finish(&j))
		buf_add(out, label->text);
	else
		buf_printf(out, "%.7g", (double)label->real);
}

static size_t
put_float_labels(struct row_cursor *p, const struct part *part)
{
	struct values words = row_values(p->row, part, FIELD_LABELS);

	for (size_t i = 0; i < words.count && sink_flush_if_full(p->sink) == 0; i++) {
		if (values_at(words, i) == ROW_NO_LABEL)
			buf_add_number(p->line.out, ROW_NO_LABEL);
		else
			put_float(p->line.out, &p->row->labels[values_at(words, i)]);
		buf_add_char(p->line.out, p->writer->numerals.separator);
	}
	return words.count;
}

static void
put_list(struct row_cursor *p, enum field field)
{
	size_t items = 0;

	line_open_list(&p->line);
	for (size_t i = 0; i < p->row->part_count; i++) {
		const struct part *part = &p->row->parts[i];

		if (field == FIELD_OFFSETS)
			items += put_offsets(p, part);
		else if (field == FIELD_TOKENS)
			items += put_tokens(p, part);
		else if (field == FIELD_PIECES)
			items += put_word_lengths(p, part);
		else if (field == FIELD_LABELS && p->writer->spec->labels->floats)
			items += put_float_labels(p, part);
		else if (field == FIELD_SEQUENCES || field == FIELD_WORDS)
			items += part->text == ROW_NONE ?
			    put_none(p, part->slice.count) :
			    put_numbers(p, row_values(p->row, part, field));
		else
			items += put_numbers(p, row_values(p->row, part, field));
	}
	line_close_list(&p->line, items);
}

int
text_write_row(struct writer *w, const struct row *row, struct sink *out, struct error *err)
{
	struct row_cursor p = {w, row, out, {&out->buf, w->spec->format == OUTPUT_JSON, false}};

	if (w->spec->kept.count > 0)
		line_kept(&p.line, w->spec->kept, row->record, SIZE_MAX);
	for (size_t i = 0; i < w->spec->fields.count; i++) {
		enum field field = w->spec->fields.list[i];
		int64_t value;

		line_key(&p.line, field_keys[field]);
		if (field_is_list(field) || !row_scalar(row, field, &value))
			put_list(&p, field);
		else if (field == FIELD_LABELS && w->spec->labels->floats)
			put_float(&out->buf, row->labels);
		else
			buf_add_number(&out->buf, value);
	}
	line_end(&p.line);
	return sink_flush_if_full(out) < 0 || numerals_adapt(&w->numerals) < 0 ? error_memory(err) :
										 0;
}

void
text_write_header(const struct output_spec *spec, struct buf *out)
{
	const char *keys[FIELD_COUNT];

	fields_keys(&spec->fields, keys);
	line_header(out, spec->kept, keys, spec->fields.count);
}
