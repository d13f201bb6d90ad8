/* From a corpus's words to the entries of a vocabulary. */
#ifndef TRAIN_TRAINER_H
#define TRAIN_TRAINER_H

#include "token/encoder.h"
#include "train/report.h"
#include "train/word_counts.h"

struct trainer {
	const struct model *model; /* its stages say what words and pieces are */
	size_t size;
	uint64_t min_count;
	struct train_report report;
	struct strset entries; /* the result, in order; the special tokens go in first */
	size_t chars_left_out; /* for want of room */
};

/* Add what every vocabulary of pieces holds: printable ASCII, wherever it can occur. */
int trainer_add_ascii(struct trainer *t, struct error *err);

/* Add entries until there are `size`, or the corpus runs out.  This sorts the words. */
int trainer_learn(struct trainer *t, struct word_counts *words, struct error *err);

/*
 * The same, if `model` is finished and `entries` is empty: add only pieces that
 * the model lacks.  The words are those that extension_sift has left.
 */
int trainer_extend(struct trainer *t, struct word_counts *words, struct error *err);

#endif
