/*
 * --keep '*'.  A format gives the reader every column of a record, after the spec's own.  From
 * those come the record's kept columns: as they are for JSON, and else in the first record's order.
 */
#ifndef INPUT_ALL_COLUMNS_H
#define INPUT_ALL_COLUMNS_H

#include "base/record.h"
#include "input/columns.h"

#define ALL_COLUMNS_MAX 100000

struct reader;

struct all_columns {
	struct strset replaced; /* the output's own keys, of which there are at most 64 */
	bool are_fixed;         /* the output has the same columns in every row */
	_Atomic uint64_t met;   /* a bit for each of those keys that some record had */

	/* Fixed columns are the first good record's.  They are constant once any worker runs. */
	struct strset names;
	struct column_index folded;
	struct span *list;
	enum cell_type *types;
	bool are_settled;
};

/* Give a reader's record its kept columns. */
int all_columns_arrange(struct reader *r, struct error *err);

/* Settle on that record's columns, which fails only for want of memory; or undo that. */
int all_columns_take(struct all_columns *all, const struct reader *r);
void all_columns_forget(struct all_columns *all);

/* Append a line for each column that a field replaced. */
void all_columns_add_notes(const struct all_columns *all, struct buf *notes);

void all_columns_free(struct all_columns *all);

#endif
