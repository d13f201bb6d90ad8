/* What the shortcuts for BPE keep beside a model's merges. */
#ifndef TOKEN_FAST_BPE_TABLES_H
#define TOKEN_FAST_BPE_TABLES_H

#include "token/model/model.h"

/* In a batch, a merge's priority is its rank shifted left by this, plus its lane. */
#define BPE_LANE_BITS 12
#define BPE_NO_PRIORITY (UINT32_MAX << BPE_LANE_BITS)

struct bpe_tables {
	/* For words that ByteLevel has not spelled: each byte's id, and each pair's priority. */
	int32_t byte_ids[256];
	uint32_t *byte_pairs;

	int32_t *results; /* of each merge, by rank */

	/* A bit for each merge.  Unlike the model's table, it stays in the second-level cache. */
	uint64_t *filter;
	unsigned filter_shift;
	struct pages memory;
};

static inline uint64_t
bpe_filter_bit(unsigned filter_shift, uint64_t key)
{
	return key * MIX_A >> filter_shift;
}

/* Fill byte_ids, and say whether the vocabulary has a token for each byte that UTF-8 uses. */
bool bpe_tables_find_bytes(struct bpe_tables *t, const struct vocab *v);

/* Build the rest, for batches.  Fails only for want of memory. */
int bpe_tables_build(struct bpe_tables *t, const struct model *m, bool takes_bytes);

/* Let every pair through the filter from now on. */
void bpe_tables_open_filter(struct bpe_tables *t);

#endif
