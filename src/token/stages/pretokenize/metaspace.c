/*
 * SentencePiece's visible spaces.  A word may also get one in front, with the
 * source of its first character.
 *
 *	"a b"	->	"▁a" "▁b"
 */
#include "base/bits.h"
#include "base/utf8.h"
#include "token/stages/pretokenize/steps.h"

const char *const metaspace_schemes[] = {
    [PREFIX_NEVER] = "never", [PREFIX_FIRST] = "first", [PREFIX_ALWAYS] = "always", NULL};

/* The oldest files, and those of format 2.0, state the scheme under other keys. */
int
metaspace_prepare(struct steps *steps, struct span json, struct error *err)
{
	struct step *step = steps_last(steps);
	const struct parameter others[] = {
	    {STEP("prepend", CHOICE, scheme), step->scheme, metaspace_schemes},
	    {STEP("add_prefix_space", FLAG, prefixed), true}, {NULL}};
	int rc = parameters_read(others, json, step, err);

	step->scheme = step->prefixed ? step->scheme : PREFIX_NEVER;
	return rc;
}

struct cut_rule
metaspace_rule(const struct step *step)
{
	unsigned sorts =
	    step->mark == CUT_MARK ? CUT_BEFORE_SPACE | CUT_BEFORE_MARK : CUT_BEFORE_SPACE;
	struct cut_rule rule = {.sees_start = step->scheme == PREFIX_FIRST};

	if (step->splits)
		rule.splits = sorts;
	else if (step->mark == CUT_MARK || step->mark == ' ')
		rule.joins = sorts;
	rule.marks = step->mark == CUT_MARK ? MARKS_ALWAYS : MARKS_NEVER;
	return rule;
}

static bool
wants_prefix(const struct step *step, const struct pretokenizer_state *state, struct range word)
{
	uint32_t first = utf8_at(state->in.text->text.data, word.start);

	if (step->scheme == PREFIX_NEVER || first == ' ' || first == step->mark)
		return false;
	return step->scheme == PREFIX_ALWAYS ||
	    (state->opens_text && state->in.text->sources[word.start].start == 0);
}

/* Append a mark, which ends the word from *start if the step splits. */
static int
add_mark(const struct step *step, struct pretokenizer_state *state, size_t at, size_t *start)
{
	if (step->splits) {
		if (words_add(&state->out, *start, state->target->text.len) < 0)
			return -1;
		*start = state->target->text.len;
	}
	return aligned_add(state->target, step->mark, aligned_source_at(state->in.text, at));
}

int
metaspace_step(const struct step *step, struct pretokenizer_state *state, struct range word)
{
	const struct aligned_text *in = state->in.text;
	size_t start = state->target->text.len, copied = word.start;

	if (wants_prefix(step, state, word) && add_mark(step, state, word.start, &start) < 0)
		return -1;
	for (size_t at = word.start, next = at; at < word.end; at = next) {
		uint32_t cp = utf8_next(in->text.data, &next);

		if (likely(cp != ' ' && cp != step->mark))
			continue;
		if (aligned_copy(state->target, in, copied, at) < 0 ||
		    add_mark(step, state, at, &start) < 0)
			return -1;
		copied = next;
	}
	if (aligned_copy(state->target, in, copied, word.end) < 0)
		return -1;
	return words_add(&state->out, start, state->target->text.len);
}
