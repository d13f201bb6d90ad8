/*
 * SentencePiece's Unigram adds floats along a whole text, so how a sum rounds depends on all that
 * came before.  A key is split in doubles, as if anywhere.  If its best tiling leads by more than
 * any rounding could change, that is the library's result.  Otherwise the key has a doubt, which
 * says how large a sum it can stand.  Only then is the text added up, as far as that key, and if
 * the sum is too large, the key is split again where it stands.
 */
#ifndef TOKEN_FAST_SUMS_H
#define TOKEN_FAST_SUMS_H

#include "token/fast/engine.h"

/* The MEMO_DOUBT bits of a word, from the least that its best tiling leads by at a piece's end. */
uint8_t sums_doubt(const struct model *m, double lead, size_t chars);

/*
 * Settle the chunk's doubts, and leave e->sum right if the text goes on.
 * Return as keys_split does.
 */
int sums_follow(struct engine *e, bool goes_on);

#endif
