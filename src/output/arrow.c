/*
 * An Arrow stream from many threads.  Each gathers the rows of its batch of
 * input, and in its turn hands them to the stream.  That cuts Arrow's batches by
 * their size alone, so the bytes do not depend on reads or threads.
 */
#include <assert.h>
#include <stdlib.h>

#include "output/array.h"
#include "output/arrow_ipc.h"

/* The packer has the first. */
#define ARROW_TURN 1

/*
 * A batch ends with the row that brings it to this size, which keeps it in the processor's cache.
 */
#define BATCH_BYTES ((size_t)192 << 10)

/* With a batch's other rows, a row's offsets must fit Arrow's 31 bits. */
#define ROW_BYTES_MAX ((size_t)INT32_MAX - BATCH_BYTES)

/* What the threads share.  The schema is complete before any worker starts. */
struct arrow_stream {
	struct arrow_schema schema;
	struct arrow_table pending;
	bool closed; /* a bad record has ended the run */
};

/* One thread's rows. */
struct arrow_writer {
	struct arrow_table table;
	size_t whole_rows; /* those of finished records */
};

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
	static const enum arrow_item items[] = {[TYPE_AS_READ] = ARROW_STRING,
	    [TYPE_INT] = ARROW_SIGNED,
	    [TYPE_FLOAT] = ARROW_FLOAT,
	    [TYPE_BOOL] = ARROW_BOOL,
	    [TYPE_STRING] = ARROW_STRING};
	struct arrow_stream *s = spec->shared;
	struct kept_names names = kept_in(spec->kept, NULL);
	size_t kept = kept_count(names), width = kept + spec->fields.count;

	(void)body_bytes;
	if (ARRAY_RESERVE(s->schema.types, s->schema.cap, width) < 0) {
		out->failed = true;
		return;
	}
	s->schema.count = width;
	for (size_t i = 0; i < kept; i++)
		s->schema.types[i] = (struct arrow_type){
		    kept_name(names, i), items[kept_type(names, i)], sizeof(int64_t)};
	for (size_t i = 0; i < spec->fields.count; i++)
		s->schema.types[kept + i] = type_of(spec, spec->fields.list[i]);
	arrow_write_schema(&s->schema, out);
}

static int
reserve_rows(struct arrow_table *t, size_t width, size_t more)
{
	assert(width > 0);
	if (t->columns == NULL && (t->columns = calloc(width, sizeof(*t->columns))) == NULL)
		return -1;
	return ARRAY_RESERVE(t->extents, t->extent_cap, (t->rows + more) * width);
}

static size_t
row_bytes(const struct arrow_table *t, size_t width, size_t row)
{
	size_t bytes = width * sizeof(*t->extents);

	for (const struct arrow_extent *e = t->extents + row * width;
	     e < t->extents + (row + 1) * width; e++)
		bytes += (size_t)e->values + e->items;
	return bytes;
}

static void
clear(struct arrow_table *t, size_t width)
{
	for (struct arrow_column *c = t->columns; c != NULL && c < t->columns + width; c++)
		c->values.buf.len = c->items.len = c->values_done = c->items_done = 0;
	t->rows = t->bytes = 0;
}

/* Append rows [first, end), which start at each column's `done` counts, and move those on. */
static int
move_rows(struct arrow_table *to, struct arrow_table *from, size_t width, size_t first, size_t end)
{
	bool failed = false;

	assert(from->columns != NULL);
	if (reserve_rows(to, width, end - first) < 0)
		return -1;
	memcpy(to->extents + to->rows * width, from->extents + first * width,
	    (end - first) * width * sizeof(*to->extents));
	to->rows += end - first;
	for (size_t i = 0; i < width; i++) {
		struct arrow_column *c = &from->columns[i];
		size_t values = c->values_done, items = c->items_done;

		for (size_t row = first; row < end; row++) {
			c->values_done += from->extents[row * width + i].values;
			c->items_done += from->extents[row * width + i].items;
		}
		buf_add(&to->columns[i].values.buf,
		    span_slice(buf_span(&c->values.buf), values, c->values_done));
		buf_add(
		    &to->columns[i].items, span_slice(buf_span(&c->items), items, c->items_done));
		failed |= to->columns[i].values.buf.failed || to->columns[i].items.failed;
	}
	return failed ? -1 : 0;
}

static void
write_pending(struct arrow_stream *s, struct buf *out)
{
	if (s->pending.rows > 0)
		arrow_write_batch(&s->schema, &s->pending, out);
	clear(&s->pending, s->schema.count);
}

/* Take the turn, and keep it. */
static int
hand_over(struct arrow_writer *w, struct arrow_stream *s, struct sink *out)
{
	struct arrow_table *t = &w->table;
	size_t width = s->schema.count;

	if (sink_take_turn(out, ARROW_TURN) < 0)
		return -1;
	for (size_t i = 0; t->columns != NULL && i < width; i++)
		t->columns[i].values_done = t->columns[i].items_done = 0;
	for (size_t first = 0, end = 0; first < t->rows && !s->closed; first = end) {
		while (end < t->rows && s->pending.bytes < BATCH_BYTES)
			s->pending.bytes += row_bytes(t, width, end++);
		if (move_rows(&s->pending, t, width, first, end) < 0) {
			clear(&s->pending, width);
			s->closed = true;
			return -1;
		}
		if (s->pending.bytes >= BATCH_BYTES)
			write_pending(s, &out->buf);
	}
	clear(t, width);
	w->whole_rows = 0;
	return sink_end_record(out);
}

/* A column that was named and has no type spells its null out, as TSV does. */
static void
put_kept(struct arrow_column *c, struct kept_names kept, const struct record *r, size_t i)
{
	const struct cell *cell = kept_cell(kept, r, i);
	enum cell_type type = kept_type(kept, i);
	bool has_nulls = type != TYPE_AS_READ || kept.all != NULL;
	bool is_null = has_nulls && cell->kind == CELL_NULL;

	if (has_nulls)
		buf_add_binary(&c->items, !is_null, 1);
	if (type != TYPE_AS_READ &&
	    type != TYPE_STRING) /* a double's bits are read as an integer's */
		buf_add_binary(&c->values.buf, is_null ? 0 : (uint64_t)cell->value.integer,
		    type == TYPE_BOOL ? 1 : sizeof(int64_t));
	else if (!is_null)
		line_cell_text(&c->values.buf, cell);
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

/* Forget the rows of the record in hand, and any part of another. */
static void
drop_record(struct arrow_writer *w, size_t width)
{
	struct arrow_table *t = &w->table;

	for (size_t i = 0; t->columns != NULL && i < width; i++) {
		struct arrow_column *c = &t->columns[i];

		for (size_t row = w->whole_rows; row < t->rows; row++) {
			c->values_done -= t->extents[row * width + i].values;
			c->items_done -= t->extents[row * width + i].items;
		}
		c->values.buf.len = c->values_done;
		c->items.len = c->items_done;
	}
	while (t->rows > w->whole_rows)
		t->bytes -= row_bytes(t, width, --t->rows);
}

static int
end_row(struct arrow_writer *w, struct arrow_stream *s, struct sink *out, struct error *err)
{
	struct arrow_table *t = &w->table;
	size_t width = s->schema.count;

	for (const struct arrow_column *c = t->columns; c < t->columns + width; c++) {
		if (c->values.buf.failed || c->items.failed)
			return error_memory(err);
		if (max_size(c->values.buf.len - c->values_done, c->items.len - c->items_done) >
		    ROW_BYTES_MAX)
			return error_set(err,
			    "a row of -f arrow cannot have 2 GiB in one column; use -n and --no-pad");
	}
	for (size_t i = 0; i < width; i++) {
		struct arrow_column *c = &t->columns[i];

		t->extents[t->rows * width + i] =
		    (struct arrow_extent){(uint32_t)(c->values.buf.len - c->values_done),
			(uint32_t)(c->items.len - c->items_done)};
		c->values_done = c->values.buf.len;
		c->items_done = c->items.len;
	}
	t->bytes += row_bytes(t, width, t->rows++);
	if (t->bytes < SINK_BYTES)
		return 0;
	if (!out->may_discard)
		return hand_over(w, s, out) < 0 ? error_memory(err) : 0;
	drop_record(w, width);
	out->discarded = true;
	return 0;
}

static int
write_row(struct writer *w, const struct row *row, struct sink *out, struct error *err)
{
	const struct output_spec *spec = w->spec;
	struct arrow_writer *arrow = w->state;
	struct arrow_stream *s = spec->shared;

	if (reserve_rows(&arrow->table, s->schema.count, 1) < 0)
		return error_memory(err);

	struct arrow_column *c = arrow->table.columns;
	struct kept_names kept = kept_in(spec->kept, NULL);

	for (size_t i = 0; i < kept_count(kept); i++)
		put_kept(c++, kept, row->record, i);
	for (size_t i = 0; i < spec->fields.count; i++)
		if (put_field(spec, row, spec->fields.list[i], c++, err) < 0)
			return -1;
	return end_row(arrow, s, out, err);
}

static void
end_record(struct writer *w, bool keep)
{
	struct arrow_writer *arrow = w->state;
	const struct arrow_stream *s = w->spec->shared;

	if (!keep)
		drop_record(arrow, s->schema.count);
	arrow->whole_rows = arrow->table.rows;
}

static int
end_batch(struct writer *w, bool failed, struct sink *out, struct error *err)
{
	struct arrow_stream *s = w->spec->shared;

	if (hand_over(w->state, s, out) < 0)
		return error_memory(err);
	s->closed |= failed;
	sink_end_turn(out, ARROW_TURN);
	return 0;
}

/* Write the rows that are left; and if the run went well, the stream's end. */
static void
finish(const struct output_spec *spec, bool abandoned, struct buf *out)
{
	write_pending(spec->shared, out);
	if (!abandoned)
		arrow_write_end(out);
}

static void
free_table(struct arrow_table *t, size_t width)
{
	for (size_t i = 0; t->columns != NULL && i < width; i++) {
		buf_free(&t->columns[i].values.buf);
		buf_free(&t->columns[i].items);
	}
	free(t->columns);
	free(t->extents);
}

static void
free_state(struct writer *w)
{
	struct arrow_writer *arrow = w->state;
	const struct arrow_stream *s = w->spec->shared;

	free_table(&arrow->table, s->schema.count);
}

static void
free_shared(void *shared)
{
	struct arrow_stream *s = shared;

	free_table(&s->pending, s->schema.count);
	free(s->schema.types);
}

const struct output_format output_arrow = {"arrow", .binary = true, .holds_chunks = true,
    .shared_size = sizeof(struct arrow_stream), .state_size = sizeof(struct arrow_writer),
    .begin = write_schema, .row = write_row, .end_record = end_record, .end_batch = end_batch,
    .finish = finish, .free_state = free_state, .free_shared = free_shared};
