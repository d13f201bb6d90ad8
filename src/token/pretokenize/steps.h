/*
 * The pre-tokenizer's steps.  Each takes one word of state->in and appends its
 * words to state->out.  One that changes the text writes it to state->target.
 * They fail only for want of memory.
 */
#ifndef TOKEN_PRETOKENIZE_STEPS_H
#define TOKEN_PRETOKENIZE_STEPS_H

#include "token/pretokenize/pretokenizer.h"

int nfkc_step(
    const struct pretokenizer_step *step, struct pretokenizer_state *state, struct range word);
int metaspace_step(
    const struct pretokenizer_step *step, struct pretokenizer_state *state, struct range word);
int expression_step(
    const struct pretokenizer_step *step, struct pretokenizer_state *state, struct range word);
int bytes_step(
    const struct pretokenizer_step *step, struct pretokenizer_state *state, struct range word);
enum char_role nfkc_role(const struct pretokenizer_step *step, uint32_t cp);

/* Append a word, unless it is empty. */
static inline int
words_add(struct words *w, size_t start, size_t end)
{
	if (start == end)
		return 0;
	if (ARRAY_RESERVE(w->ranges, w->cap, w->count + 1) < 0)
		return -1;
	w->ranges[w->count++] = (struct range){(uint32_t)start, (uint32_t)end};
	return 0;
}

#endif
