/* The fields of a row as Arrow's columns. */
#include "output/array.h"
#include "output/arrow.h"

static const struct dtype int8 = {"int8", "", 1, INT8_MIN, INT8_MAX},
			  int64 = {"int64", "", 8, INT64_MIN, INT64_MAX};

static const struct dtype *
dtype_of(const struct output_spec *spec, const struct field *field)
{
	return field->type == FIELD_FLAGS ? &int8 :
	    field->type == FIELD_INTEGER  ? &int64 :
					    spec->dtype;
}

static struct arrow_type
type_of(const struct output_spec *spec, const struct field *field)
{
	const struct dtype *dtype = dtype_of(spec, field);
	struct arrow_type t = {span_of(field->key), dtype->min < 0 ? ARROW_SIGNED : ARROW_UNSIGNED,
	    dtype->size, field->type > FIELD_TEXT, field->type == FIELD_RANGES};

	if (field_is_float(field)) {
		t.item = ARROW_FLOAT;
		t.size = sizeof(float);
	}
	if (field->type == FIELD_STRINGS || field->type == FIELD_TEXT)
		t.item = ARROW_STRING;
	return t;
}

static void
write_schema(const struct output_spec *spec, uint64_t body_bytes, struct buf *out)
{
	(void)body_bytes;
	arrow_add_kept(spec->shared, spec->kept);
	for (size_t i = 0; i < spec->fields.count; i++)
		arrow_add_column(spec->shared, type_of(spec, spec->fields.list[i]));
	arrow_begin(spec->shared, out);
}

static void
put_tokens(const struct output_spec *spec, const struct row *row, const struct part *part,
    struct arrow_column *c)
{
	for (size_t i = 0; i < part->slice.count; i++) {
		struct span token = row_token(row, part, i, spec->keep_unknown);
		uint32_t len = (uint32_t)token.len;

		buf_add(&c->values.buf, token);
		buf_add(&c->items, (struct span){(const char *)&len, sizeof(len)});
	}
}

static int
put_indexes(const struct dtype *dtype, const struct field *field, struct values v, bool none,
    struct arrow_column *c, struct error *err)
{
	char *flags = buf_room(&c->items, v.count);

	if (flags == NULL)
		return error_memory(err);
	memset(flags, !none, v.count);
	c->items.len += v.count;
	return array_write_values(
	    dtype, field, none ? (struct values){NULL, 0, v.count} : v, &c->values, err);
}

static int
put_run_lengths(const struct dtype *dtype, const struct field *field, struct values v,
    struct arrow_column *c, struct error *err)
{
	for (size_t at = 0, len; at < v.count; at += len) {
		len = values_run_length(v, at);
		if (array_write_values(
			dtype, field, (struct values){NULL, (int32_t)len, 1}, &c->values, err) < 0)
			return -1;
	}
	return 0;
}

static int
put_field(const struct output_spec *spec, const struct row *row, const struct field *field,
    struct arrow_column *c, struct error *err)
{
	const struct dtype *dtype = dtype_of(spec, field);
	int rc = 0;

	if (field->type != FIELD_STRINGS && field->type != FIELD_INDEXES &&
	    field->type != FIELD_RUN_LENGTHS)
		return array_write_field(dtype, row, field, &c->values, err);
	for (const struct part *part = row->parts; rc == 0 && part < row->parts + row->part_count;
	     part++)
		if (field->type == FIELD_STRINGS)
			put_tokens(spec, row, part, c);
		else if (field->type == FIELD_INDEXES)
			rc = put_indexes(
			    dtype, field, field->values(row, part), part->text == ROW_NONE, c, err);
		else if (part->text != ROW_NONE)
			rc = put_run_lengths(dtype, field, field->values(row, part), c, err);
	return rc;
}

static struct arrow_writer *
arrow_of(struct writer *w)
{
	struct arrow_writer *arrow = w->state;

	arrow->stream = w->spec->shared;
	return arrow;
}

static int
write_row(struct writer *w, const struct row *row, struct sink *out, struct error *err)
{
	struct arrow_column *columns = arrow_begin_row(arrow_of(w), w->spec->kept, row->record);

	if (columns == NULL)
		return error_memory(err);
	for (size_t i = 0; i < w->spec->fields.count; i++)
		if (put_field(w->spec, row, w->spec->fields.list[i], &columns[i], err) < 0)
			return -1;
	return arrow_end_row(w->state, out, err);
}

static void
end_record(struct writer *w, bool keep)
{
	arrow_end_record(arrow_of(w), keep);
}

static int
end_batch(struct writer *w, bool failed, struct sink *out, struct error *err)
{
	return arrow_end_batch(arrow_of(w), failed, out, err);
}

static void
finish(const struct output_spec *spec, bool abandoned, struct buf *out)
{
	arrow_finish(spec->shared, !abandoned, out);
}

static void
free_state(struct writer *w)
{
	arrow_writer_free(w->state);
}

const struct output_format output_arrow = {"arrow", .binary = true, .holds_chunks = true,
    .shared_size = sizeof(struct arrow_stream), .state_size = sizeof(struct arrow_writer),
    .begin = write_schema, .row = write_row, .end_record = end_record, .end_batch = end_batch,
    .finish = finish, .free_state = free_state, .free_shared = arrow_stream_free};
