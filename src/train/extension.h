/* A model's vocabulary with new pieces after it. */
#ifndef TRAIN_EXTENSION_H
#define TRAIN_EXTENSION_H

#include "token/encoder.h"
#include "train/word_counts.h"

/*
 * Fill a zeroed vocabulary.  Added tokens become entries too, so that they keep
 * their ids, and the pieces take the ids after theirs.
 */
int extension_vocabulary(
    const struct model *m, const struct strset *pieces, struct vocab *out, struct error *err);

struct extension_cost {
	uint64_t tokens, unknown_words;
	uint64_t known_tokens; /* of the other words */
};

/*
 * Count what the corpus's words come to under a model, and forget those that are
 * unknown to it: each is one token already.  Fails only for want of memory.
 */
int extension_sift(const struct model *m, struct word_counts *words, struct extension_cost *cost);

#endif
