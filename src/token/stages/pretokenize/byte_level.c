/*
 * GPT-2's splitting, and the spelling of each byte as a character.
 *
 *	"It's  é!"	->	"It" "'s" "Ġ" "ĠÃ©" "!"
 */
#include "token/stages/pretokenize/byte_level.h"

#include "token/stages/pretokenize/steps.h"

/* Every character is part of some match. */
#define PATTERN_GPT2 \
	"'s|'t|'re|'ve|'m|'ll|'d| ?\\p{L}+| ?\\p{N}+| ?[^\\s\\p{L}\\p{N}]+|\\s+(?!\\S)|\\s+"

/* Each can double the text. */
#define BYTE_LEVELS_MAX 8

#define AS_UTF8(cp)                                                            \
	{                                                                      \
		(cp) < 0x80 ? (cp) % 0x80 : 0xc0 | (cp) >> 6, 0x80 | (cp) % 64 \
	}
#define ROW(b) AS_UTF8(BYTE_LEVEL_CHAR(b))
#define ROWS4(b) ROW(b), ROW((b) + 1), ROW((b) + 2), ROW((b) + 3)
#define ROWS16(b) ROWS4(b), ROWS4((b) + 4), ROWS4((b) + 8), ROWS4((b) + 12)
#define ROWS64(b) ROWS16(b), ROWS16((b) + 16), ROWS16((b) + 32), ROWS16((b) + 48)

/* A table, since a branch on each byte would be mispredicted. */
static const uint8_t spellings[256][2] = {ROWS64(0), ROWS64(64), ROWS64(128), ROWS64(192)};

size_t
byte_level_spell(char *to, struct span bytes)
{
	size_t len = 0;

	for (size_t at = 0; at < bytes.len; at++) {
		const uint8_t *spelling = spellings[(uint8_t)bytes.data[at]];

		memcpy(to + len, spelling, 2);
		len += 1U + (spelling[0] >> 7);
	}
	return len;
}

static int
spell_word(struct pretokenizer_state *state, const struct aligned_text *in, struct range word)
{
	struct aligned_text *out = state->target;
	size_t first = out->text.len;

	if (aligned_reserve(out, 2 * (size_t)(word.end - word.start)) < 0)
		return -1;
	out->text.len +=
	    byte_level_spell(out->text.data + first, span_range(buf_span(&in->text), word));
	for (size_t at = word.start, to = first; in->has_sources && at < word.end; at++) {
		out->sources[to] = out->sources[to + 1] = in->sources[at];
		to += 1U + (spellings[(uint8_t)in->text.data[at]][0] >> 7);
	}
	return words_add(&state->out, first, out->text.len);
}

int
byte_level_add_patterns(struct steps *p, struct error *err)
{
	for (struct step *step = p->list; step < p->list + p->count; step++)
		if (step_is(step, "ByteLevel") && step->splits && !step->pattern.is_regex &&
		    pattern_init(&step->pattern, span_of(PATTERN_GPT2), true, err) < 0)
			return -1;
	return 0;
}

bool
byte_level_is_last(const struct steps *p)
{
	const struct step *step = steps_find(p, "ByteLevel");

	return step != NULL && step + 1 == p->list + p->count && !step->prefixed;
}

int
byte_level_step(const struct step *step, struct pretokenizer_state *state, struct range word)
{
	const struct aligned_text *in = state->in.text;

	if (step->prefixed && in->text.data[word.start] != ' ') {
		aligned_clear(&state->prefixed, in->has_sources);
		if (aligned_add(&state->prefixed, ' ', aligned_source_at(in, word.start)) < 0 ||
		    aligned_copy(&state->prefixed, in, word.start, word.end) < 0)
			return -1;
		in = &state->prefixed;
		word = (struct range){0, (uint32_t)in->text.len};
	}
	if (!step->splits)
		return spell_word(state, in, word);

	struct matches matches = {
	    &step->pattern, span_range(buf_span(&in->text), word), &state->regex};
	struct range match;
	int rc;

	while ((rc = matches_next(&matches, &match)) > 0)
		if (spell_word(state, in,
			(struct range){word.start + match.start, word.start + match.end}) < 0)
			return -1;
	return rc;
}

struct cut_rule
byte_level_rule(const struct step *step)
{
	return (struct cut_rule){.splits = !step->splits ? 0 :
		step->prefixed                           ? CUT_BEFORE_SPACE :
							   CUTS_OF_GPT2};
}

/* Format 2.0 writes the prefix and the splitting as steps of their own.  Take them back in. */
int
byte_level_prepare(struct steps *steps, struct span json, struct error *err)
{
	struct step self = steps->list[--steps->count];
	size_t others = 0;

	(void)json;
	for (; steps->count > 0 && !self.prefixed; steps_drop(steps)) {
		const struct step *last = steps_last(steps);

		if (!self.splits && last->behavior == SPLIT_ISOLATED && last->pattern.is_regex &&
		    span_is(buf_span(&last->pattern.source), PATTERN_GPT2))
			self.splits = true;
		else if (last->mark == ' ' && last->scheme == PREFIX_ALWAYS && !last->splits)
			self.prefixed = true;
		else
			break;
	}
	for (size_t i = 0; i < steps->count; i++)
		others += steps->list[i].kind == self.kind;
	steps->list[steps->count++] = self;
	return others < BYTE_LEVELS_MAX ?
	    0 :
	    error_set(err, "more than %d such steps are refused, since each multiplies its text",
		BYTE_LEVELS_MAX);
}
