/* The steps that build bpe_tables.h, and what they hand on. */
#ifndef TOKEN_FAST_BPE_MAKERS_H
#define TOKEN_FAST_BPE_MAKERS_H

#include "token/fast/keys.h"

/* No entry that is longer in bytes can be tried. */
#define TRIAL_SYMBOLS_MAX (2 * PIECE_BYTES_MAX)

/* What is known of one id. */
struct bpe_token {
	uint32_t left, right, rank; /* of its maker; the rank is BPE_NO_RANK if it has none */
	uint32_t score_rank;        /* for a model that merges by scores */
	uint8_t merge_count;        /* 0, 1, or 2 for more */
	bool is_first;              /* a word may start with it as a symbol */
	bool is_unsure;             /* its maker stands for BPE_UNSURE */

	/*
	 * For a model that takes bytes: its bits in a `before` and an `after` of struct bpe_char.
	 */
	uint64_t as_before, as_after;
};

struct bpe_builder {
	const struct plan *plan;
	const struct model *model;
	struct bpe_tables *tables;
	bool takes_bytes;
	struct bpe_token *tokens; /* by id */
	uint32_t *made;           /* the ids that have a maker, by its rank */
	size_t made_count;
	uint32_t *byte_pairs; /* the ranks for two bytes */
};

/* A short text that is merged on its own, one step at a time. */
struct trial {
	size_t count;
	uint32_t ids[TRIAL_SYMBOLS_MAX];
	uint32_t ranks[TRIAL_SYMBOLS_MAX],
	    results[TRIAL_SYMBOLS_MAX]; /* of each one's merge with the next */
};

void trial_of_bytes(const struct bpe_builder *b, struct trial *t, struct span bytes);

/* Make the next merge, and return its rank; or BPE_NO_RANK. */
uint32_t trial_step(const struct bpe_builder *b, struct trial *t);

/* The id that merging starts from for a character of a model that does not take bytes, or -1. */
int32_t bpe_char_id(const struct model *m, struct span character);

/*
 * These fail only for want of memory.  Fill `tokens`, `made`, and the tables' lengths and wholes.
 */
int bpe_find_makers(struct bpe_builder *b);

/* Fill the tables' characters, and mark the tokens that they start with. */
int bpe_list_chars(struct bpe_builder *b);

/* Say whether keys can be laid out as they stand, and give the characters their classes. */
int bpe_classify_chars(struct bpe_builder *b);

#endif
