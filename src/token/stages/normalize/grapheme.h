/* Extended grapheme clusters, by Unicode's annex 29, as far as a character map can tell. */
#ifndef TOKEN_STAGES_GRAPHEME_H
#define TOKEN_STAGES_GRAPHEME_H

#include "token/stages/normalize/chars.h"

/* The end of the cluster that starts at c->items[start]. */
size_t grapheme_end(const struct chars *c, size_t start);

/* Whether a text of such characters has no cluster of two that a character map looks up whole. */
bool grapheme_stands_alone(uint32_t cp);

#endif
