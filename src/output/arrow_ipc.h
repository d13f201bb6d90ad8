/* The messages of an Arrow IPC stream: a schema, batches of rows, and an end. */
#ifndef OUTPUT_ARROW_IPC_H
#define OUTPUT_ARROW_IPC_H

#include "base/sink.h"

enum arrow_item { ARROW_SIGNED, ARROW_UNSIGNED, ARROW_FLOAT, ARROW_BOOL, ARROW_STRING };

struct arrow_type {
	struct span name;
	enum arrow_item item;
	size_t size;   /* of a number, in bytes */
	bool is_list;  /* of items */
	bool in_pairs; /* the list's items are lists of two */
};

/* A zeroed one is empty. */
struct arrow_schema {
	struct arrow_type *types;
	size_t count, cap;
};

/* The sink never drains: it is there for the writers of numbers. */
struct arrow_column {
	struct sink values; /* a boolean takes a byte here */

	/*
	 * In a list of strings, each one's uint32_t length.  Else, if items can
	 * be null, 0 for each that is.
	 */
	struct buf items;
	size_t values_done, items_done; /* the bytes of the rows that have been counted, or moved */
};

/* How many bytes a row has in each of a column's buffers. */
struct arrow_extent {
	uint32_t values, items;
};

/* Rows, stored by column. */
struct arrow_table {
	struct arrow_column *columns;
	struct arrow_extent *extents; /* row by row, one for each column */
	size_t rows, extent_cap;
	size_t bytes; /* in all */
};

/* These append to `out`, which the caller checks. */
void arrow_write_schema(const struct arrow_schema *schema, struct buf *out);
void arrow_write_batch(
    const struct arrow_schema *schema, const struct arrow_table *t, struct buf *out);
void arrow_write_end(struct buf *out);

#endif
