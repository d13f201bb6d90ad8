/*
 * SentencePiece's visible spaces.  A word may also get one in front, with the
 * source of its first character.  Byte-level BPE's prefix is the same with a
 * space as the mark.
 *
 *	"a b"	->	"▁a" "▁b"
 */
#include "base/bits.h"
#include "base/utf8.h"
#include "token/pretokenize/steps.h"

static bool
wants_prefix(
    const struct pretokenizer_step *step, const struct pretokenizer_state *state, struct range word)
{
	uint32_t first = utf8_at(state->in.text->text.data, word.start);

	if (step->prefix == PREFIX_NEVER || first == ' ' || first == step->mark)
		return false;
	return step->prefix == PREFIX_ALWAYS ||
	    (state->opens_text && state->in.text->sources[word.start].start == 0);
}

/* Append a mark, which ends the word from *start if the step splits. */
static int
add_mark(const struct pretokenizer_step *step, struct pretokenizer_state *state, size_t at,
    size_t *start)
{
	if (step->splits) {
		if (words_add(&state->out, *start, state->target->text.len) < 0)
			return -1;
		*start = state->target->text.len;
	}
	return aligned_add(state->target, step->mark, aligned_source_at(state->in.text, at));
}

int
metaspace_step(
    const struct pretokenizer_step *step, struct pretokenizer_state *state, struct range word)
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
