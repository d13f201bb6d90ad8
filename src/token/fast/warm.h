/*
 * Fetching, for a whole block at once, the memory that its misses will need.
 *
 * Unigram walks down the piece index from every character of a word, and each
 * load waits for the last.  The walks of different words are independent, so taking a step
 * of each in turn overlaps the waits.  This is only a hint: it walks the text as
 * it stands, not normalized, and keeps no result.
 */
#ifndef TOKEN_WARM_H
#define TOKEN_WARM_H

#include "token/fast/cache.h"
#include "token/token.h"

/* For the first `count` keys of the block.  The index has weights. */
void warm_block(const struct scan_block *block, size_t count, const struct cache *cache,
    const struct subword_state *subword);

#endif
