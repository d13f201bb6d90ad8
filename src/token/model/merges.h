/* A BPE model's settings and merges, and the hash table that finds a pair's merge. */
#ifndef TOKEN_MODEL_MERGES_H
#define TOKEN_MODEL_MERGES_H

#include "base/bits.h"
#include "base/pages.h"
#include "token/model/marker.h"
#include "token/model/vocab.h"

/* Two ids and a rank fill 64 bits. */
#define BPE_ID_BITS 21
#define BPE_RANK_BITS (64 - 2 * BPE_ID_BITS)

#define BPE_IDS_MAX ((1 << BPE_ID_BITS) - 2)
#define BPE_TOKEN_BYTES_MAX 4096

/* The ids of characters below this are kept in an array. */
#define BPE_LISTED_CHARS 0x10000

#define BPE_NO_RANK ((UINT32_C(1) << BPE_RANK_BITS) - 1)

#define BPE_WAYS 8

struct bpe_merge {
	int32_t left, right, result;
};

/*
 * A cache line of merges.  A tag is the low half of a pair's key, or 0 in an empty way.  A value
 * has the rest of that key in its high bits, and the rank in the low.  A full bucket spills into
 * the next.
 */
struct bpe_bucket {
	uint32_t tags[BPE_WAYS], values[BPE_WAYS];
};

struct bpe_table {
	struct bpe_bucket *buckets;
	size_t count;
};

struct bpe {
	struct marker prefix, suffix; /* of a word's later pieces, and of its last */
	bool fuse_unknown;
	bool ignore_merges;            /* for a word that the vocabulary has whole */
	struct bpe_merge *merges;      /* by rank */
	size_t merge_count, merge_cap; /* the latter is 0 if they lie in an image */

	/* Set when the model is indexed. */
	struct bpe_table table;
	struct pages memory;

	/* Each id has one spelling, with no prefix or suffix. */
	bool is_unmarked;

	/* For such a model without ByteLevel: each character's id plus one, or 0 if it has none. */
	int32_t *char_ids;
	struct pages char_memory;
};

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

/* The rank of a pair's merge, or BPE_NO_RANK. */
uint32_t bpe_rank(const struct bpe_table *t, uint64_t key);

/* Append the merge of two tokens.  The vocabulary is indexed, and the prefix is set. */
int bpe_add_merge(
    struct bpe *b, const struct vocab *v, struct span left, struct span right, struct error *err);

/* Build the table, and with `lists_chars` the ids of characters.  Fails only for want of memory. */
int bpe_index(struct bpe *b, const struct vocab *v, bool lists_chars);

#endif
