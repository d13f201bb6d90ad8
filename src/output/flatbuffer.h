/*
 * As much of FlatBuffers as Arrow's messages need.  Objects are appended, each
 * after whatever refers to it, and every field of a table takes eight bytes.
 * The caller checks the buffer, which starts with the root's link.
 */
#ifndef OUTPUT_FLATBUFFER_H
#define OUTPUT_FLATBUFFER_H

#include "base/buf.h"

#define FLAT_ROOT 0

/* Empty the buffer, but for the place of the root's link. */
void flat_start(struct buf *b);

/*
 * Append a table, and link to it.  A field whose value is 0 takes its default.  Return its place.
 */
size_t flat_table(struct buf *b, size_t link, const uint64_t *values, size_t count);

/* The value to give a field that will link to something, and then the place of that link. */
#define FLAT_LINK 1

static inline size_t
flat_field(size_t table, size_t index)
{
	return table + 8 + 8 * index;
}

/*
 * Append a vector of `count` items, and link to it.  If `items` has no
 * data, it is zeros.  Return their place.
 */
size_t flat_vector(struct buf *b, size_t link, size_t count, struct span items);

#endif
