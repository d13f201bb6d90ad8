#include "output/flatbuffer.h"

static void
pad_to(struct buf *b, size_t remainder)
{
	buf_add_binary(b, 0, (remainder - b->len) % 8);
}

static void
link_to_end(struct buf *b, size_t link)
{
	for (size_t i = 0; i < 4 && !b->failed; i++)
		b->data[link + i] = (char)((b->len - link) >> 8 * i);
}

void
flat_start(struct buf *b)
{
	b->len = 0;
	buf_add_binary(b, 0, 8);
}

size_t
flat_table(struct buf *b, size_t link, const uint64_t *values, size_t count)
{
	pad_to(b, 0);

	size_t layout = b->len;

	buf_add_binary(b, 4 + 2 * count, 2);
	buf_add_binary(b, flat_field(0, count), 2);
	for (size_t i = 0; i < count; i++)
		buf_add_binary(b, values[i] != 0 ? flat_field(0, i) : 0, 2);
	pad_to(b, 0);
	link_to_end(b, link);

	size_t table = b->len;

	buf_add_binary(b, table - layout, 8);
	for (size_t i = 0; i < count; i++)
		buf_add_binary(b, values[i], 8);
	return table;
}

/* A string is a vector with a NUL after it, so every vector gets one. */
size_t
flat_vector(struct buf *b, size_t link, size_t count, struct span items)
{
	pad_to(b, 4);
	link_to_end(b, link);
	buf_add_binary(b, count, 4);

	size_t place = b->len;

	for (size_t i = 0; items.data == NULL && i < items.len; i++)
		buf_add_char(b, '\0');
	if (items.data != NULL)
		buf_add(b, items);
	buf_add_char(b, '\0');
	pad_to(b, 0);
	return place;
}
