/*
 * A message is a marker, the length of its FlatBuffer, that buffer, and a body.
 * Readers accept a stream that stops between messages, so each marker is written
 * along with the message before it.  However a run ends early, even by SIGKILL,
 * its stream then stops inside a message.
 *
 * The numbers and the order of fields are those of Arrow's Message.fbs and Schema.fbs.
 */
#include "output/arrow_ipc.h"

#include "base/bits.h"
#include "output/flatbuffer.h"

enum { VERSION_5 = 4, SINGLE_PRECISION = 1, DOUBLE_PRECISION = 2 };
enum { HEADER_SCHEMA = 1, HEADER_BATCH = 3 };
enum {
	KIND_INT = 2,
	KIND_FLOAT = 3,
	KIND_UTF8 = 5,
	KIND_BOOL = 6,
	KIND_LIST = 12,
	KIND_FIXED_LIST = 16
};

/* Begin a message, and return the place of the link to its header. */
static size_t
start_message(struct buf *meta, uint64_t header, size_t body_bytes)
{
	flat_start(meta);
	return flat_field(
	    flat_table(meta, FLAT_ROOT, (uint64_t[]){VERSION_5, header, FLAT_LINK, body_bytes}, 4),
	    2);
}

static void
write_marker(struct buf *out)
{
	buf_add_binary(out, UINT32_MAX, 4);
}

static void
write_message(struct buf *meta, struct buf *out)
{
	buf_add_binary(out, meta->len, 4);
	buf_add(out, buf_span(meta));
	out->failed |= meta->failed;
	buf_free(meta);
}

/* Append a Field, and return the place of the link to its child, if it is a list. */
static size_t
add_field(
    struct buf *b, size_t link, struct span name, uint64_t type, uint64_t first, uint64_t second)
{
	size_t field =
	    flat_table(b, link, (uint64_t[]){FLAT_LINK, true, type, FLAT_LINK, 0, FLAT_LINK}, 6);
	size_t children = type == KIND_LIST || type == KIND_FIXED_LIST;

	flat_vector(b, flat_field(field, 0), name.len, name);
	flat_table(b, flat_field(field, 3), (uint64_t[]){first, second}, 2);
	return flat_vector(b, flat_field(field, 5), children, (struct span){NULL, 4 * children});
}

static void
add_type(struct buf *b, size_t link, const struct arrow_type *t)
{
	struct span name = t->is_list ? span_of("item") : t->name;

	if (t->is_list)
		link = add_field(b, link, t->name, KIND_LIST, 0, 0);
	if (t->in_pairs)
		link = add_field(b, link, name, KIND_FIXED_LIST, 2, 0);
	if (t->item == ARROW_STRING)
		add_field(b, link, name, KIND_UTF8, 0, 0);
	else if (t->item == ARROW_FLOAT)
		add_field(b, link, name, KIND_FLOAT,
		    t->size == sizeof(float) ? SINGLE_PRECISION : DOUBLE_PRECISION, 0);
	else if (t->item == ARROW_BOOL)
		add_field(b, link, name, KIND_BOOL, 0, 0);
	else
		add_field(b, link, name, KIND_INT, 8 * t->size, t->item == ARROW_SIGNED);
}

void
arrow_write_schema(const struct arrow_schema *schema, struct buf *out)
{
	struct buf meta = {0};
	size_t link = start_message(&meta, HEADER_SCHEMA, 0);
	size_t table = flat_table(&meta, link, (uint64_t[]){0, FLAT_LINK}, 2);
	size_t links = flat_vector(
	    &meta, flat_field(table, 1), schema->count, (struct span){NULL, 4 * schema->count});

	for (size_t i = 0; i < schema->count; i++)
		add_type(&meta, links + 4 * i, &schema->types[i]);
	write_marker(out);
	write_message(&meta, out);
	write_marker(out);
}

/*
 * A batch's body.  It is gone through twice: to list its arrays and buffers for
 * the message, and then, with `out` set, to write them.
 */
struct body {
	struct buf arrays, buffers;
	size_t size;
	struct buf *out;
	struct buf scratch;
};

static void
add_buffer(struct body *b, struct span bytes)
{
	buf_add_binary(&b->buffers, b->size, 8);
	buf_add_binary(&b->buffers, bytes.len, 8);
	b->size += bytes.len + -bytes.len % 8;
	if (b->out != NULL) {
		buf_add(b->out, bytes);
		buf_add_binary(b->out, 0, -bytes.len % 8);
	}
}

/* Add bytes of 0 and 1 as a bit each. */
static void
add_bits(struct body *b, struct span flags)
{
	b->scratch.len = 0;
	for (size_t at = 0; at < flags.len; at += 8)
		buf_add_binary(&b->scratch,
		    load_sixteen(flags.data + at, flags.len - at).low *
			    UINT64_C(0x0102040810204080) >>
			56,
		    1);
	add_buffer(b, buf_span(&b->scratch));
}

/* Each array starts with a bit for each item that is not null, or with nothing. */
static void
add_array(struct body *b, size_t length, struct span flags)
{
	buf_add_binary(&b->arrays, length, 8);
	buf_add_binary(&b->arrays, span_count(flags, '\0'), 8);
	add_bits(b, flags);
}

/* Add where each of `count` parts starts, from their sizes, which lie `stride` bytes apart. */
static void
add_offsets(struct body *b, const void *sizes, size_t count, size_t stride, size_t unit)
{
	char *to = buf_room(&b->scratch, 4 * (count + 1));
	uint64_t sum = 0;

	if (to == NULL)
		return;
	store64(to, 0);
	for (size_t i = 0; b->out != NULL && i < count; i++) {
		uint32_t size;

		memcpy(&size, (const char *)sizes + i * stride, sizeof(size));
		store64(to + 4 * (i + 1), (sum += size) >> __builtin_ctzll(unit));
	}
	add_buffer(b, (struct span){to, 4 * (count + 1)});
}

static void
add_column(struct body *b, const struct arrow_schema *schema, const struct arrow_table *t, size_t i)
{
	const struct arrow_type *type = &schema->types[i];
	struct span values = buf_span(&t->columns[i].values.buf),
		    items = buf_span(&t->columns[i].items), none = span_of("");
	size_t stride = schema->count * sizeof(*t->extents);
	bool strings = type->item == ARROW_STRING;

	add_array(b, t->rows, type->is_list ? none : items);
	if (type->is_list && strings) {
		add_offsets(b, &t->extents[i].items, t->rows, stride, sizeof(uint32_t));
		add_array(b, items.len / sizeof(uint32_t), none);
		add_offsets(b, items.data, items.len / sizeof(uint32_t), sizeof(uint32_t), 1);
	} else if (type->is_list) {
		add_offsets(
		    b, &t->extents[i].values, t->rows, stride, type->size << type->in_pairs);
		if (type->in_pairs)
			add_array(b, values.len / type->size / 2, none);
		add_array(b, values.len / type->size, items);
	} else if (strings) {
		add_offsets(b, &t->extents[i].values, t->rows, stride, 1);
	}
	(type->item == ARROW_BOOL ? add_bits : add_buffer)(b, values);
}

void
arrow_write_batch(const struct arrow_schema *schema, const struct arrow_table *t, struct buf *out)
{
	struct body b = {0};
	struct buf meta = {0};

	for (size_t i = 0; i < schema->count; i++)
		add_column(&b, schema, t, i);

	size_t link = start_message(&meta, HEADER_BATCH, b.size);
	size_t table = flat_table(&meta, link, (uint64_t[]){t->rows, FLAT_LINK, FLAT_LINK}, 3);

	flat_vector(&meta, flat_field(table, 1), b.arrays.len / 16, buf_span(&b.arrays));
	flat_vector(&meta, flat_field(table, 2), b.buffers.len / 16, buf_span(&b.buffers));
	write_message(&meta, out);
	b.out = out;
	for (size_t i = 0; i < schema->count; i++)
		add_column(&b, schema, t, i);
	write_marker(out);
	out->failed |= b.arrays.failed || b.buffers.failed || b.scratch.failed;
	buf_free(&b.arrays);
	buf_free(&b.buffers);
	buf_free(&b.scratch);
}

void
arrow_write_end(struct buf *out)
{
	buf_add_binary(out, 0, 4);
}
