/* A trie of the vocabulary, which finds the pieces at a place without trying each length. */
#ifndef TOKEN_FAST_PIECE_INDEX_H
#define TOKEN_FAST_PIECE_INDEX_H

#include "token/fast/keys.h"

/*
 * Count bytes toward the amount that repays building the index.  Past that, have the thread use
 * it and the plan's splitter.  The first thread builds it.  Fails only for want of memory.
 */
int piece_index_count(struct keys *k, size_t bytes);

/* As split_word in struct subword_splitter. */
int piece_index_wordpiece(struct keys *k, struct span word, struct tokens *out);
int piece_index_sentencepiece(struct keys *k, struct span text, struct tokens *out);

#endif
