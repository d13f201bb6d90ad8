/* The kinds of step in a pre-tokenizer. */
#include "token/stages/pretokenize/steps.h"

#include "base/utf8.h"
#include "token/stages/recipe.h"

static const char *const behaviors[] = {[SPLIT_REMOVED] = "Removed",
    [SPLIT_ISOLATED] = "Isolated",
    [SPLIT_CONTIGUOUS] = "Contiguous",
    [SPLIT_WITH_PREVIOUS] = "MergedWithPrevious",
    [SPLIT_WITH_NEXT] = "MergedWithNext",
    NULL};

/* A word on its way into words.  It is taken in parts: each match, and each text between two. */
struct splitting {
	const struct step *step;
	struct words *out;
	size_t start; /* of the next word */
	bool after_match;
};

static inline int
take_part(struct splitting *s, size_t start, size_t end, bool match)
{
	size_t behavior = s->step->behavior, first = s->start;
	bool joins = behavior == SPLIT_CONTIGUOUS ? match == s->after_match :
	    behavior == SPLIT_WITH_PREVIOUS       ? match && !s->after_match :
						    behavior == SPLIT_WITH_NEXT && s->after_match &&
		!match;

	s->after_match = match;
	if (joins)
		return 0;
	s->start = match && behavior == SPLIT_REMOVED ? end : start;
	return words_add(s->out, first, start);
}

/* A step splits at the characters of its classes, or if it has none, at its mark. */
static inline bool
splits_at(const struct step *step, uint32_t cp)
{
	return step->classes != 0 ? (unicode_classes(cp) & step->classes) != 0 : cp == step->mark;
}

static int
split_at_chars(const struct step *step, struct pretokenizer_state *state, struct range word)
{
	struct splitting s = {step, &state->out, word.start};

	for (size_t at = word.start, next = at; at < word.end; at = next) {
		bool match = splits_at(step, utf8_next(state->in.text->text.data, &next));

		if (unlikely(match || s.after_match) && take_part(&s, at, next, match) < 0)
			return -1;
	}
	return words_add(&state->out, s.start, word.end);
}

static enum char_role
chars_role(const struct step *step, uint32_t cp)
{
	if (!splits_at(step, cp))
		return CHAR_IN_WORD;
	if (step->behavior == SPLIT_REMOVED)
		return CHAR_SEPARATOR;
	return step->behavior == SPLIT_ISOLATED ? CHAR_ISOLATED : CHAR_CONTEXTUAL;
}

/* Whether a word ends at some place depends on the two characters beside it alone. */
static struct cut_rule
chars_rule(const struct step *step)
{
	return (struct cut_rule){CUTS_ALL,
	    (chars_role(step, ' ') == CHAR_SEPARATOR ? CUT_BEFORE_SPACE | CUTS_AROUND : 0U) |
		(chars_role(step, CUT_MARK) == CHAR_SEPARATOR ? CUT_BEFORE_MARK : 0U)};
}

static int
prepare_chars(struct steps *steps, struct span json, struct error *err)
{
	struct step *step = steps_last(steps);

	(void)json;
	(void)err;
	step->classes = step->kind->classes;
	if (step->classes == UNICODE_NUMERIC)
		step->behavior = step->splits ? SPLIT_ISOLATED : SPLIT_CONTIGUOUS;
	return 0;
}

static int
prepare_bert(struct steps *steps, struct span json, struct error *err)
{
	(void)json;
	steps_drop(steps);
	return recipe_add_pretokenizer(&(struct recipe){0}, steps, err);
}

/* Whitespace drops the white space, and then parts runs of \w from runs of \W. */
static int
prepare_whitespace(struct steps *steps, struct span json, struct error *err)
{
	(void)json;
	steps_drop(steps);
	if (recipe_add_pretokenizer(&(struct recipe){.punctuation = PUNCT_NONE}, steps, err) < 0)
		return -1;
	return steps_add(steps, &stage_pretokenizer, "Whitespace",
	    (struct step){.classes = UNICODE_NON_WORD, .behavior = SPLIT_CONTIGUOUS}, err);
}

static int
split_at_matches(const struct step *step, struct pretokenizer_state *state, struct range word)
{
	struct matches matches = {
	    &step->pattern, span_range(buf_span(&state->in.text->text), word), &state->regex};
	struct splitting s = {step, &state->out, word.start};
	size_t done = word.start;
	int rc;

	for (struct range match; (rc = matches_next(&matches, &match)) > 0;
	     done = word.start + match.end)
		if ((done < word.start + match.start &&
			take_part(&s, done, word.start + match.start, step->invert) < 0) ||
		    take_part(&s, word.start + match.start, word.start + match.end, !step->invert) <
			0)
			return -1;
	if (rc < 0 || (done < word.end && take_part(&s, done, word.end, step->invert) < 0))
		return -1;
	return words_add(&state->out, s.start, word.end);
}

/* Gemma splits at " " after its normalizer has made every space a mark, which does nothing. */
static struct cut_rule
matches_rule(const struct step *step)
{
	const struct automaton *a = step->pattern.automaton;

	if (pattern_is(&step->pattern, " ") && !step->invert)
		return (struct cut_rule){CUT_BEFORE_SPACE,
		    step->behavior != SPLIT_WITH_PREVIOUS ? CUT_BEFORE_SPACE : 0, CUT_BEFORE_MARK};
	if (a != NULL && step->behavior == SPLIT_ISOLATED)
		return (struct cut_rule){automaton_keeps(a), automaton_splits(a)};
	if (a == NULL || step->behavior != SPLIT_REMOVED)
		return (struct cut_rule){0};
	/* Where all that does not match is dropped, no word can reach across a cut. */
	return (struct cut_rule){.splits = step->invert ? automaton_keeps(a) : automaton_splits(a)};
}

/* Format 2.0 writes Metaspace's splitting as a step of its own.  Give it back. */
static int
prepare_matches(struct steps *steps, struct span json, struct error *err)
{
	struct step *step = steps_last(steps), *before = step - (steps->count > 1);
	struct span source = buf_span(&step->pattern.source);

	(void)json;
	(void)err;
	if (step_is(before, "Metaspace") && !step->invert && step->behavior == SPLIT_WITH_NEXT &&
	    !step->pattern.is_regex && utf8_length(source) == 1 &&
	    utf8_at(source.data, 0) == before->mark) {
		before->splits = true;
		steps_drop(steps);
	}
	return 0;
}

#define AT_CHARS .cut_rule = chars_rule, .split = split_at_chars, .role = chars_role

/* clang-format off */
static const struct step_kind kinds[] = {
	{"BertPreTokenizer", .prepare = prepare_bert},
	{"Whitespace", .prepare = prepare_whitespace, AT_CHARS},
	{"WhitespaceSplit", .prepare = prepare_chars, AT_CHARS, .classes = UNICODE_SPACE},
	{"Punctuation", PARAMETERS({STEP("behavior", CHOICE, behavior), SPLIT_ISOLATED, behaviors}),
	    .prepare = prepare_chars, AT_CHARS, .classes = UNICODE_PUNCTUATION | UNICODE_ASCII_PUNCTUATION},
	{"Digits", PARAMETERS({STEP("individual_digits", FLAG, splits)}),
	    .prepare = prepare_chars, AT_CHARS, .classes = UNICODE_NUMERIC},
	{"CharDelimiterSplit", PARAMETERS({STEP("delimiter", CHAR, mark)}), AT_CHARS},
	{"Split", PARAMETERS({STEP("behavior", CHOICE, behavior), SPLIT_ISOLATED, behaviors},
	    {STEP("invert", FLAG, invert)}, {STEP("pattern", PATTERN, pattern)}),
	    .prepare = prepare_matches, .cut_rule = matches_rule, .split = split_at_matches},
	{"Metaspace", PARAMETERS(METASPACE_PARAMETERS, {STEP("split", FLAG, splits), true}),
	    .prepare = metaspace_prepare, .cut_rule = metaspace_rule, .split = metaspace_step, .rewrites = true},
	{"ByteLevel", PARAMETERS({STEP("add_prefix_space", FLAG, prefixed), true},
	    {"trim_offsets", PARAMETER_TRUE}, {STEP("use_regex", FLAG, splits), true}),
	    .prepare = byte_level_prepare, .cut_rule = byte_level_rule, .split = byte_level_step, .rewrites = true},
	{"NFKC", true, .split = nfkc_step, .role = nfkc_role, .rewrites = true},
};
/* clang-format on */

const struct stage stage_pretokenizer = {"pre_tokenizer", "pretokenizers", kinds, COUNT_OF(kinds)};

int
pretokenizer_add_split(struct steps *p, const char *expression, bool drops_rest, struct error *err)
{
	struct step split = {
	    .behavior = drops_rest ? SPLIT_REMOVED : SPLIT_ISOLATED, .invert = drops_rest};

	if (steps_add(p, &stage_pretokenizer, "Split", split, err) < 0)
		return -1;
	return pattern_init(&steps_last(p)->pattern, span_of(expression), true, err);
}
