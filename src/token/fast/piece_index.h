/* A trie of the vocabulary, which finds the pieces at a place without trying each length. */
#ifndef TOKEN_FAST_PIECE_INDEX_H
#define TOKEN_FAST_PIECE_INDEX_H

#include "token/fast/tables.h"

extern const struct table_kind piece_index_tables;

/* The slot below which WordPiece's first pieces lie, or its later ones. */
size_t piece_index_root(const struct plan *p, bool is_first);

/* As split_word in struct subword_splitter. */
int piece_index_wordpiece(struct keys *k, struct span word, struct tokens *out);
int piece_index_sentencepiece(struct keys *k, struct span text, struct tokens *out);

#endif
