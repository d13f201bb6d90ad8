/* What subword_split calls for each kind of model. */
#ifndef TOKEN_SUBWORD_KINDS_H
#define TOKEN_SUBWORD_KINDS_H

#include "token/token.h"

int wordpiece_split(struct subword_state *state, struct span word, struct tokens *out);
int bpe_split(struct subword_state *state, struct span word, struct tokens *out);
int unigram_split(struct subword_state *state, struct span word, struct tokens *out);

#endif
