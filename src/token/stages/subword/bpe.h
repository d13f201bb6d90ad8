/* The symbols of a word that BPE is merging. */
#ifndef TOKEN_STAGES_BPE_H
#define TOKEN_STAGES_BPE_H

#include "base/heap.h"
#include "token/stages/tokens.h"

struct bpe_symbol {
	int32_t id;
	uint32_t len;            /* in bytes; 0 once it has been merged away */
	uint32_t previous, next; /* in a long word */
};

/* Zero it before use. */
struct bpe_state {
	struct bpe_symbol *symbols;
	size_t count, cap;

	/* Of merges.  The low half of an item's minor number is the left symbol's index. */
	struct heap heap;
};

/* A number that is less for a better score. */
static inline uint64_t
bpe_score_order(double score)
{
	float single = (float)score + 0.0F; /* so that -0 is 0 */
	uint32_t bits;

	memcpy(&bits, &single, sizeof(bits));
	return bits >> 31 ? bits : INT32_MAX - bits;
}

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

struct subword_state;

/* Append the pieces of a word, even if ignore_merges would take it whole. */
int bpe_merge_word(struct subword_state *state, struct span word, struct tokens *out);

/* The second half of that, once the state has the word's first symbols. */
int bpe_merge_symbols(struct subword_state *state, struct tokens *out);

#endif
