/*
 * Packing: the tokens of many records in each row.  With the records "a b", "c" and "d e",
 *
 *	framed	-n 6	[CLS] a b [SEP] c [SEP]		[CLS] [SEP] d e [SEP]
 *	stream	-n 4	a b </s> c			</s> d e </s>
 *	whole	-n 4	a b </s>	c </s>		d e </s>
 *
 * Each thread gathers the tokens of its batch.  Then, in input order, it takes
 * over the unfinished row from the batch before and leaves its own.  That is
 * the only serial step: the other rows are filled and written in parallel.
 */
#ifndef ROWS_PACKER_H
#define ROWS_PACKER_H

#include "rows/framer.h"

enum pack_mode { PACK_FRAMED, PACK_STREAM, PACK_WHOLE };

/* The settings, which threads share. */
struct packing {
	enum pack_mode mode;
	struct row_shape shape; /* of a packed row */
	size_t room;            /* inside that shape's template */
	struct template frame;  /* what goes around each record */
	size_t opening;         /* how many of its slots precede the text */
	bool wanted[PACKED_LISTS];
};

/* A row while it is filled.  A zeroed one is empty. */
struct packed_row {
	struct row_text text;
	int32_t *lists[PACKED_LISTS]; /* NULL for a list that no field shows */
	size_t caps[PACKED_LISTS];
};

/* What one batch leaves for the next.  Zero it before use. */
struct pack_carry {
	struct packed_row unfinished;
	bool begun;
};

/* A record's place among the batch's tokens, which include its frame. */
struct packed_record {
	size_t start, end;
};

/* One thread's packer.  Zero it and set `packing` and row.model before use. */
struct packer {
	const struct packing *packing;
	struct tokens batch;
	int32_t *labels; /* of those, if they are wanted */
	size_t label_cap;
	struct packed_record *records;
	size_t record_count, record_cap;

	size_t next, end; /* the tokens of `batch` that are still to be made into rows */
	bool is_filled;   /* `filled` is the row that the batch before began */
	struct packed_row filled;
	struct row row;
};

/* Take the row's shape from `records`, and change that to frame single records without padding. */
void packing_init(struct packing *p, struct framing *records);

/* Add a record's one row.  These fail only for want of memory. */
int packer_add(struct packer *p, const struct row *record);

/* Whether it holds so many tokens that its rows should be made before the batch has ended. */
static inline bool
packer_is_full(const struct packer *p)
{
	return p->batch.count > (size_t)1 << 20;
}

/* The serial step, after the batch's last record or when the packer is full. */
int packer_exchange(struct packer *p, struct pack_carry *carry);

/* After the last batch: make the unfinished row the next one. */
void packer_take_rest(struct packer *p, struct pack_carry *carry);

/* Return 1 with p->row filled until the next call, or 0 once the packer is empty, or -1. */
int packer_next(struct packer *p);

/* Drop what it holds, so that no row is made twice after a failure. */
void packer_clear(struct packer *p);

void packer_free(struct packer *p);
void pack_carry_free(struct pack_carry *carry);

#endif
