/* The settings and merges of a BPE model, and a thread's buffers for it. */
#ifndef TOKEN_BPE_H
#define TOKEN_BPE_H

#include "base/heap.h"
#include "base/strset.h"
#include "token/model/marker.h"
#include "token/model/vocab.h"
#include "token/stages/tokens.h"

/* Two ids and a rank fill 64 bits. */
#define BPE_ID_BITS 21
#define BPE_RANK_BITS (64 - 2 * BPE_ID_BITS)

/* The ids of characters below this are kept in an array. */
#define BPE_LISTED_CHARS 0x10000

/* A word of more than twice as many bytes is merged in windows of so many characters. */
#define BPE_WINDOW_CHARS ((size_t)1024)

#define BPE_NO_RANK ((UINT32_C(1) << BPE_RANK_BITS) - 1)

/* In a batch, a priority is a rank above a lane. */
#define BPE_LANE_BITS 12
#define BPE_NO_PRIORITY (UINT32_MAX << BPE_LANE_BITS)

#define BPE_WAYS 8

struct bpe_merge {
	int32_t left, right, result;
};

/*
 * A cache line of merges.  A tag is the low half of a pair's key, and 0 in an empty way.
 * A value is the rest of that key above the rank.  A full bucket spills into the next.
 */
struct bpe_bucket {
	uint32_t tags[BPE_WAYS], values[BPE_WAYS];
};

struct bpe_table {
	struct bpe_bucket *buckets;
	size_t count;
	int32_t *results; /* by rank */

	/* A bit for each merge.  Unlike the buckets, it stays in the second-level cache. */
	uint64_t *filter;
	unsigned filter_shift;
};

struct bpe {
	struct marker prefix, suffix; /* of a word's later pieces, and of its last */
	bool fuse_unknown;
	bool ignore_merges;       /* for a word that the vocabulary has whole */
	struct bpe_merge *merges; /* by rank */
	size_t merge_count, merge_cap;

	/* Set when the model is finished. */
	struct bpe_table table;
	struct pages memory;

	/* Each id has one spelling, with no prefix or suffix; the shortcuts need that. */
	bool is_unmarked;

	/* If the model takes bytes: each one's id; and for two, the priority of their merge. */
	int32_t byte_ids[256];
	uint32_t *byte_pairs;

	int32_t *char_ids; /* otherwise, plus one */
};

struct bpe_symbol {
	int32_t id;
	uint32_t len;            /* in bytes; 0 once it has been merged away */
	uint32_t previous, next; /* in a long word */
};

/* Zero it before use. */
struct bpe_state {
	struct bpe_symbol *symbols;
	size_t count, cap;
	bool has_unknown; /* characters, which were dropped or fused */
	struct heap heap; /* of ranks, each above the index of its left symbol */
	struct buf spelling;
	struct bpe_batch *batch;

	/* On the reference path: the pairs of ids that merge, and the rank of each. */
	struct strset pairs;
	uint32_t *ranks;
	size_t rank_cap;
};

/* Join a symbol and the next. */
static inline void
bpe_join(struct bpe_state *s, uint32_t at, int32_t result)
{
	struct bpe_symbol *left = &s->symbols[at], *right = &s->symbols[left->next];

	*left = (struct bpe_symbol){result, left->len + right->len, left->previous, right->next};
	right->len = 0;
	if (left->next < s->count)
		s->symbols[left->next].previous = at;
}

/* Its low half is never 0. */
static inline uint64_t
bpe_key(int32_t left, int32_t right)
{
	return ((uint64_t)left << BPE_ID_BITS | (uint64_t)right) + 1;
}

static inline struct bpe_bucket *
bpe_home(const struct bpe_table *t, uint64_t key)
{
	return &t->buckets[(key * MIX_A >> 32) * t->count >> 32];
}

static inline uint64_t
bpe_filter_bit(const struct bpe_table *t, uint64_t key)
{
	return key * MIX_A >> t->filter_shift;
}

/* The rank of a pair's merge, or BPE_NO_RANK. */
uint32_t bpe_rank(const struct bpe_table *t, uint64_t key);

struct subword_state;

/* One kind of BPE: how to leave a word's pieces in the symbols, and how to append one of them. */
struct bpe_method {
	int (*merge)(struct subword_state *state, struct span word);
	int (*emit)(const struct subword_state *state, struct span word, struct range piece,
	    int32_t id, struct tokens *out);
};

/*
 * The shortcut for a long word.  Return 1 having appended its tokens; 0
 * if it will not serve; or -1.
 */
int bpe_split_in_windows(struct subword_state *state, const struct bpe_method *method,
    struct span word, struct tokens *out);

/* Append the merge of two tokens.  The vocabulary is indexed, and the prefix is set. */
int bpe_add_merge(
    struct bpe *b, const struct vocab *v, struct span left, struct span right, struct error *err);

#endif
