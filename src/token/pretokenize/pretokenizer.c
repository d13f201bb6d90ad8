#include "token/pretokenize/pretokenizer.h"

#include <stdlib.h>

#include "base/bits.h"
#include "base/utf8.h"
#include "token/pretokenize/steps.h"

const char *const split_behavior_names[] = {[SPLIT_REMOVED] = "Removed",
    [SPLIT_ISOLATED] = "Isolated",
    [SPLIT_CONTIGUOUS] = "Contiguous",
    [SPLIT_WITH_PREVIOUS] = "MergedWithPrevious",
    [SPLIT_WITH_NEXT] = "MergedWithNext",
    NULL};

static bool
is_boundary(enum split_behavior behavior, bool after_match, bool match)
{
	switch (behavior) {
	case SPLIT_CONTIGUOUS:
		return match != after_match;
	case SPLIT_WITH_PREVIOUS:
		return after_match;
	case SPLIT_WITH_NEXT:
		return match;
	default:
		return match || after_match;
	}
}

static int
split_step(
    const struct pretokenizer_step *step, struct pretokenizer_state *state, struct range word)
{
	const char *text = state->in.text->text.data;
	size_t start = word.start;
	bool after_match = false;

	for (size_t next = word.start; next < word.end;) {
		size_t at = next;
		bool match = (unicode_classes(utf8_next(text, &next)) & step->classes) != 0;

		if (unlikely(match || after_match) &&
		    is_boundary(step->behavior, after_match, match)) {
			if (words_add(&state->out, start, at) < 0)
				return -1;
			start = match && step->behavior == SPLIT_REMOVED ? next : at;
		}
		after_match = match;
	}
	return words_add(&state->out, start, word.end);
}

static enum char_role
split_role(const struct pretokenizer_step *step, uint32_t cp)
{
	if ((unicode_classes(cp) & step->classes) == 0)
		return CHAR_IN_WORD;
	if (step->behavior == SPLIT_REMOVED)
		return CHAR_SEPARATOR;
	return step->behavior == SPLIT_ISOLATED ? CHAR_ISOLATED : CHAR_CONTEXTUAL;
}

static enum char_role
no_role(const struct pretokenizer_step *step, uint32_t cp)
{
	(void)step;
	(void)cp;
	return CHAR_CONTEXTUAL;
}

static const struct {
	int (*run)(const struct pretokenizer_step *step, struct pretokenizer_state *state,
	    struct range word);
	enum char_role (*role)(const struct pretokenizer_step *step, uint32_t cp);
	bool rewrites; /* the text */
} kinds[] = {
    [PRETOKENIZE_SPLIT] = {split_step, split_role, false},
    [PRETOKENIZE_NFKC] = {nfkc_step, nfkc_role, true},
    [PRETOKENIZE_METASPACE] = {metaspace_step, no_role, true},
    [PRETOKENIZE_EXPRESSION] = {expression_step, no_role, false},
    [PRETOKENIZE_BYTES] = {bytes_step, no_role, true},
};
_Static_assert(COUNT_OF(kinds) == PRETOKENIZE_KIND_COUNT, "each kind of step has a row");

bool
pretokenizer_add(struct pretokenizer *p, struct pretokenizer_step step)
{
	if (p->count == PRETOKENIZER_STEPS_MAX)
		return false;
	p->steps[p->count++] = step;
	return true;
}

/* Replace state->out with the result of one more step. */
static int
run_step(const struct pretokenizer_step *step, struct pretokenizer_state *state)
{
	struct words spare = state->in;

	state->in = state->out;
	state->out = (struct words){state->in.text, spare.ranges, 0, spare.cap};
	if (kinds[step->kind].rewrites) {
		state->target = &state->rewritten[state->in.text == &state->rewritten[0]];
		aligned_clear(state->target, state->in.text->has_sources);
		state->out.text = state->target;
	}
	for (size_t i = 0; i < state->in.count; i++)
		if (kinds[step->kind].run(step, state, state->in.ranges[i]) < 0)
			return -1;
	return 0;
}

const struct words *
pretokenizer_run(const struct pretokenizer *p, struct pretokenizer_state *state,
    const struct aligned_text *text, struct range part)
{
	state->out.text = text;
	state->out.count = 0;
	if (words_add(&state->out, part.start, part.end) < 0)
		return NULL;
	for (size_t i = 0; i < p->count; i++)
		if (run_step(&p->steps[i], state) < 0)
			return NULL;
	return &state->out;
}

/* Once the text has been rewritten, a later step may no longer see this character. */
enum char_role
pretokenizer_role(const struct pretokenizer *p, uint32_t cp)
{
	bool isolated = false, contextual = false, rewritten = false;

	for (size_t i = 0; i < p->count; i++) {
		enum char_role role = kinds[p->steps[i].kind].role(&p->steps[i], cp);

		if (role == CHAR_SEPARATOR && !rewritten && !isolated)
			return role;
		isolated |= role == CHAR_ISOLATED && !rewritten;
		contextual |= role != CHAR_IN_WORD;
		rewritten |= kinds[p->steps[i].kind].rewrites;
	}
	return isolated ? CHAR_ISOLATED : contextual ? CHAR_CONTEXTUAL : CHAR_IN_WORD;
}

const struct pretokenizer_step *
pretokenizer_find(const struct pretokenizer *p, enum pretokenizer_kind kind)
{
	for (size_t i = 0; i < p->count; i++)
		if (p->steps[i].kind == kind)
			return &p->steps[i];
	return NULL;
}

bool
pretokenizer_needs_sources(const struct pretokenizer *p)
{
	for (size_t i = 0; i < p->count; i++)
		if (p->steps[i].prefix == PREFIX_FIRST)
			return true;
	return false;
}

bool
pretokenizer_splits_at_spaces(const struct pretokenizer *p)
{
	for (const struct pretokenizer_step *step = p->steps; step < p->steps + p->count; step++) {
		if (step->kind == PRETOKENIZE_EXPRESSION || step->splits ||
		    kinds[step->kind].role(step, ' ') == CHAR_SEPARATOR)
			return !pretokenizer_needs_sources(p);
		if (kinds[step->kind].rewrites && step->mark != ' ')
			return false;
	}
	return false;
}

void
pretokenizer_state_free(struct pretokenizer_state *state)
{
	free(state->in.ranges);
	free(state->out.ranges);
	aligned_free(&state->rewritten[0]);
	aligned_free(&state->rewritten[1]);
	free(state->chars.items);
	free(state->decomposed.items);
	free(state->cluster);
}
