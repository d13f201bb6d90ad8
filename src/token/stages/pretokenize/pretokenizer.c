#include "token/stages/pretokenize/pretokenizer.h"

#include <stdlib.h>

#include "token/stages/pretokenize/steps.h"

/* Replace state->out with the result of one more step. */
static int
run_step(const struct step *step, struct pretokenizer_state *state)
{
	struct words spare = state->in;

	state->in = state->out;
	state->out = (struct words){state->in.text, spare.ranges, 0, spare.cap};
	if (step->kind->rewrites) {
		state->target = &state->rewritten[state->in.text == &state->rewritten[0]];
		aligned_clear(state->target, state->in.text->has_sources);
		state->out.text = state->target;
	}
	for (size_t i = 0; i < state->in.count; i++)
		if (step->kind->split(step, state, state->in.ranges[i]) < 0)
			return -1;
	return 0;
}

const struct words *
pretokenizer_run(const struct steps *p, struct pretokenizer_state *state,
    const struct aligned_text *text, struct range part)
{
	regex_allow(&state->regex, part.end - part.start);
	state->out.text = text;
	state->out.count = 0;
	if (words_add(&state->out, part.start, part.end) < 0)
		return NULL;
	for (size_t i = 0; i < p->count; i++)
		if (run_step(&p->list[i], state) < 0)
			return NULL;
	return &state->out;
}

/* After a step that rewrites the text, or that may look anywhere in a word, no role is certain. */
enum char_role
pretokenizer_role(const struct steps *p, uint32_t cp)
{
	bool isolated = false, contextual = false, certain = true;

	for (const struct step *step = p->list; step < p->list + p->count; step++) {
		enum char_role role =
		    step->kind->role != NULL ? step->kind->role(step, cp) : CHAR_CONTEXTUAL;

		if (role == CHAR_SEPARATOR && certain && !isolated)
			return role;
		isolated |= role == CHAR_ISOLATED && certain;
		contextual |= role != CHAR_IN_WORD;
		certain &= !step->kind->rewrites && step->kind->role != NULL;
	}
	return isolated ? CHAR_ISOLATED : contextual ? CHAR_CONTEXTUAL : CHAR_IN_WORD;
}

void
pretokenizer_state_free(struct pretokenizer_state *state)
{
	free(state->in.ranges);
	free(state->out.ranges);
	aligned_free(&state->rewritten[0]);
	aligned_free(&state->rewritten[1]);
	aligned_free(&state->prefixed);
	free(state->chars.items);
	free(state->decomposed.items);
	free(state->cluster);
	regex_state_free(&state->regex);
}
