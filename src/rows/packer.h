/*
 * Packing: the records' tokens, joined and cut into full rows.
 *
 *	records "a b", "c", "d e f"	->	[CLS] a b [SEP] c [SEP]
 *						[CLS] [SEP] d e f [SEP]
 *
 * Each thread gathers the tokens of its batch.  Then, in input order, it takes
 * over the unfinished row from the batch before and leaves its own.  That is
 * the only serial step: the rows themselves are written in parallel.
 */
#ifndef ROWS_PACKER_H
#define ROWS_PACKER_H

#include "rows/framer.h"

/* Tokens that are on their way into rows.  A zeroed one is empty. */
struct packed_text {
	struct row_text text;
	int32_t *special; /* if it is wanted, 1 for each token between records */
	size_t special_cap;
};

/* What one batch leaves for the next.  Zero it before use. */
struct pack_carry {
	struct packed_text unfinished;
	bool begun;
};

/* One thread's packer.  Zero it and set the first three members before use. */
struct packer {
	const struct framing *framing;
	const struct model *model;
	bool marks_special;

	struct packed_text batch, first_row;
	size_t next, end; /* the tokens of `batch` that are still to be made into rows */
	struct row row;
};

/* These fail only for want of memory. */
int packer_add(struct packer *p, const struct tokens *record);

/* The serial step, after the batch's last record. */
int packer_exchange(struct packer *p, struct pack_carry *carry);

/* After the last batch: make the unfinished row the next one. */
void packer_take_rest(struct packer *p, struct pack_carry *carry);

/* The next row, valid until the next call.  After the last it is NULL, and the packer is empty. */
const struct row *packer_next(struct packer *p);

void packer_free(struct packer *p);
void pack_carry_free(struct pack_carry *carry);

#endif
