/* The pre-tokenizer's steps that have files of their own. */
#ifndef TOKEN_STAGES_PRETOKENIZE_STEPS_H
#define TOKEN_STAGES_PRETOKENIZE_STEPS_H

#include "token/stages/pretokenize/pretokenizer.h"

int nfkc_step(const struct step *step, struct pretokenizer_state *state, struct range word);
enum char_role nfkc_role(const struct step *step, uint32_t cp);

int metaspace_step(const struct step *step, struct pretokenizer_state *state, struct range word);
struct cut_rule metaspace_rule(const struct step *step);

int byte_level_prepare(struct steps *steps, struct span json, struct error *err);
int byte_level_step(const struct step *step, struct pretokenizer_state *state, struct range word);
struct cut_rule byte_level_rule(const struct step *step);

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
