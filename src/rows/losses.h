/* What did not make it into the rows, or may surprise. */
#ifndef ROWS_LOSSES_H
#define ROWS_LOSSES_H

#include <stddef.h>
#include <stdint.h>

enum loss {
	LOSS_RECORDS, /* that were cut */
	LOSS_TARGETS, /* the same */
	LOSS_WORDS,   /* whose label is on no token */
	LOSS_ANSWERS, /* that no row holds */
	LOSS_SPANS_SPLITTING,
	LOSS_SPANS_TOKENLESS,
	LOSS_SPANS_CUT,
	LOSS_STRADDLING, /* records with a token that starts in the prefix and ends after it */
	LOSS_UNLEARNED,  /* records with no label on any token of their text */
	LOSS_LONG_ROWS,  /* over the model's limit */
	LOSS_WORD_LISTS,
	LOSS_KINDS
};

struct losses {
	uint64_t of[LOSS_KINDS];
};

static inline void
losses_add(struct losses *sum, const struct losses *part)
{
	for (size_t i = 0; i < LOSS_KINDS; i++)
		sum->of[i] += part->of[i];
}

#endif
