/* Training byte-level BPE: a new vocabulary for a model's steps, or more merges for its own. */
#ifndef TRAIN_BPE_H
#define TRAIN_BPE_H

#include "token/encoder.h"
#include "train/report.h"
#include "train/word_counts.h"

/* Zero it and set the first four members.  One of the two starts comes before bpe_trainer_learn. */
struct bpe_trainer {
	const struct model *base; /* finished */
	size_t size;              /* the most `entries` */
	uint64_t min_count;
	struct train_report report;

	bool extends;
	struct strset entries; /* the new ones; their ids follow the base's, if it is extended */
	size_t special_count;  /* at their start */

	/* The result.  Until then, it splits the corpus for a new vocabulary into words. */
	struct model model;
	uint64_t tokens, saved; /* of the corpus: before the new merges, and by them */
};

/* NULL if a model can be trained so; or what it is, as in "this model is Unigram". */
const char *bpe_trainer_obstacle(const struct model *m);

/* Start from the base's special tokens, then those of `more`, and then the bytes. */
int bpe_trainer_start_new(struct bpe_trainer *t, const struct strset *more, struct error *err);

/* Start from the whole of the base. */
void bpe_trainer_start_extension(struct bpe_trainer *t);

/* Learn merges, and complete t->model so far that it can be exported. */
int bpe_trainer_learn(struct bpe_trainer *t, const struct word_counts *words, struct error *err);

void bpe_trainer_free(struct bpe_trainer *t);

#endif
