#include "output/arrow.h"

#include <assert.h>
#include <stdlib.h>

/* The packer has the first. */
#define ARROW_TURN 1

/*
 * A batch ends with the row that brings it to this size, which keeps it in the processor's cache.
 */
#define BATCH_BYTES ((size_t)192 << 10)

/* With a batch's other rows, a row's offsets must fit Arrow's 31 bits. */
#define ROW_BYTES_MAX ((size_t)INT32_MAX - BATCH_BYTES)

void
arrow_add_column(struct arrow_stream *s, struct arrow_type type)
{
	s->failed |= ARRAY_RESERVE(s->schema.types, s->schema.cap, s->schema.count + 1) < 0;
	if (!s->failed)
		s->schema.types[s->schema.count++] = type;
}

void
arrow_add_kept(struct arrow_stream *s, struct kept_names kept)
{
	static const enum arrow_item items[] = {[TYPE_AS_READ] = ARROW_STRING,
	    [TYPE_INT] = ARROW_SIGNED,
	    [TYPE_FLOAT] = ARROW_FLOAT,
	    [TYPE_BOOL] = ARROW_BOOL,
	    [TYPE_STRING] = ARROW_STRING};

	s->schema.count = 0;
	for (size_t i = 0; i < kept_count(kept); i++)
		arrow_add_column(s,
		    (struct arrow_type){
			kept_name(kept, i), items[kept_type(kept, i)], sizeof(int64_t)});
}

void
arrow_begin(const struct arrow_stream *s, struct buf *out)
{
	out->failed |= s->failed;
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
hand_over(struct arrow_writer *w, struct sink *out)
{
	struct arrow_stream *s = w->stream;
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

static void
put_kept(struct arrow_column *c, enum cell_type type, const struct cell *cell)
{
	bool is_null = type != TYPE_AS_READ && cell->kind == CELL_NULL;

	if (type != TYPE_AS_READ)
		buf_add_binary(&c->items, !is_null, 1);
	if (type != TYPE_AS_READ &&
	    type != TYPE_STRING) /* a double's bits are read as an integer's */
		buf_add_binary(&c->values.buf, is_null ? 0 : (uint64_t)cell->value.integer,
		    type == TYPE_BOOL ? 1 : sizeof(int64_t));
	else if (!is_null)
		line_cell_text(&c->values.buf, cell);
}

struct arrow_column *
arrow_begin_row(struct arrow_writer *w, struct kept_names kept, const struct record *r)
{
	if (reserve_rows(&w->table, w->stream->schema.count, 1) < 0)
		return NULL;
	for (size_t i = 0; i < kept_count(kept); i++)
		put_kept(&w->table.columns[i], kept_type(kept, i), kept_cell(kept, r, i));
	return w->table.columns + kept_count(kept);
}

/* Forget the rows of the record in hand, and any part of another. */
static void
drop_record(struct arrow_writer *w)
{
	struct arrow_table *t = &w->table;
	size_t width = w->stream->schema.count;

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

int
arrow_end_row(struct arrow_writer *w, struct sink *out, struct error *err)
{
	struct arrow_table *t = &w->table;
	size_t width = w->stream->schema.count;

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
		return hand_over(w, out) < 0 ? error_memory(err) : 0;
	drop_record(w);
	out->discarded = true;
	return 0;
}

void
arrow_end_record(struct arrow_writer *w, bool keep)
{
	if (!keep)
		drop_record(w);
	w->whole_rows = w->table.rows;
}

int
arrow_end_batch(struct arrow_writer *w, bool failed, struct sink *out, struct error *err)
{
	if (hand_over(w, out) < 0)
		return error_memory(err);
	w->stream->closed |= failed;
	sink_end_turn(out, ARROW_TURN);
	return 0;
}

void
arrow_finish(struct arrow_stream *s, bool went_well, struct buf *out)
{
	write_pending(s, out);
	if (went_well)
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

void
arrow_writer_free(struct arrow_writer *w)
{
	if (w->stream != NULL)
		free_table(&w->table, w->stream->schema.count);
}

void
arrow_stream_free(void *stream)
{
	struct arrow_stream *s = stream;

	free_table(&s->pending, s->schema.count);
	free(s->schema.types);
}
