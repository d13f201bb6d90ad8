/* SentencePiece's precompiled character map, which Hugging Face calls Precompiled. */
#ifndef TOKEN_STAGES_CHARSMAP_H
#define TOKEN_STAGES_CHARSMAP_H

#include "token/stages/normalize/chars.h"

/* No real map comes near this, and it bounds how much a text can grow. */
#define CHARSMAP_TEXT_MAX 255

/* Check that any look-up in the map stays within it, and finds valid UTF-8. */
int charsmap_check(struct span map, struct error *err);

/* The most characters that a key is replaced with. */
size_t charsmap_longest(struct span map);

/* Whether some key starts with a space. */
bool charsmap_has_space(struct span map);

/* Whether a space is anywhere in some key. */
bool charsmap_has_inner_space(struct span map);

/*
 * Set the bit of each character that some key has after its first.  Return 1; or 0 if a key ends
 * inside one, or they are far more than in any real map; or -1 for want of memory.
 */
int charsmap_list_inner_chars(struct span map, struct buf *out);

/* The length of the longest key that starts the text, or 0; and what it is replaced with. */
size_t charsmap_match(struct span map, struct span text, struct span *replacement);

/*
 * Append the mapped text to `out`, with the changes that chars_realign needs.
 * Return 1 if the first character was removed, which Hugging Face overlooks, so
 * that all later sources lag; else 0; or -1 for want of memory.
 */
int charsmap_apply(struct span map, const struct chars *in, struct chars *out);

#endif
