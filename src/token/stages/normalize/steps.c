/* The kinds of step in a normalizer. */
#include "base/utf8.h"
#include "token/stages/normalize/charsmap.h"
#include "token/stages/normalize/grapheme.h"
#include "token/stages/normalize/normalizer.h"
#include "token/stages/normalize/sentencepiece.h"
#include "token/stages/pretokenize/byte_level.h"
#include "token/stages/pretokenize/pretokenizer.h"
#include "token/stages/recipe.h"

static size_t
clean(uint32_t cp, uint32_t image[STEP_IMAGE_MAX])
{
	image[0] = unicode_is_space(cp) ? ' ' : cp;
	return !unicode_is_control(cp);
}

static size_t
clean_ascii(uint32_t cp, uint32_t image[STEP_IMAGE_MAX])
{
	image[0] = cp < 0x80 && unicode_is_space(cp) ? ' ' : cp;
	return !unicode_is_control(cp);
}

static size_t
remove_nul(uint32_t cp, uint32_t image[STEP_IMAGE_MAX])
{
	image[0] = cp;
	return cp != 0 && cp != UTF8_REPLACEMENT;
}

static size_t
pad_if(bool padded, uint32_t cp, uint32_t image[STEP_IMAGE_MAX])
{
	image[0] = image[2] = padded ? ' ' : cp;
	image[1] = cp;
	return padded ? 3 : 1;
}

static size_t
pad_ideographs(uint32_t cp, uint32_t image[STEP_IMAGE_MAX])
{
	return pad_if(unicode_is_ideograph(cp), cp, image);
}

static size_t
pad_android_ideographs(uint32_t cp, uint32_t image[STEP_IMAGE_MAX])
{
	return pad_if(unicode_is_android_ideograph(cp), cp, image);
}

static size_t
remove_nonspacing(uint32_t cp, uint32_t image[STEP_IMAGE_MAX])
{
	image[0] = cp;
	return !unicode_is_nonspacing(cp);
}

static size_t
lowercase(uint32_t cp, uint32_t image[STEP_IMAGE_MAX])
{
	return unicode_lower(cp, image);
}

static size_t
remove_accents(uint32_t cp, uint32_t image[STEP_IMAGE_MAX])
{
	image[0] = cp;
	return !unicode_is_accent(cp);
}

/* SentencePiece's rule for translation: most control characters go, and odd spaces become ' '. */
static size_t
nmt(uint32_t cp, uint32_t image[STEP_IMAGE_MAX])
{
	bool spacing = (cp < ' ' && ascii_is_in((char)cp, "\t\n\f\r")) || cp == 0x1680 ||
	    (cp >= 0x200b && cp <= 0x200f) || cp == 0x2028 || cp == 0x2029 || cp == CUT_MARK ||
	    cp == 0xfeff || cp == UTF8_REPLACEMENT;

	image[0] = spacing ? ' ' : cp;
	return spacing || !((cp > 0 && cp < ' ') || cp == 0x7f || cp == 0x8f || cp == 0x9f);
}

static size_t
spell_bytes(uint32_t cp, uint32_t image[STEP_IMAGE_MAX])
{
	char bytes[UTF8_BYTES_MAX];
	size_t count = utf8_put(bytes, cp);

	for (size_t i = 0; i < count; i++) {
		uint32_t byte = (uint8_t)bytes[i];

		image[i] = BYTE_LEVEL_CHAR(byte);
	}
	return count;
}

static int
prepare_bert(struct steps *steps, struct span json, struct error *err)
{
	struct recipe r = {0};

	steps_drop(steps);
	return recipe_read(&r, json, err) < 0 ? -1 : recipe_add_normalizer(&r, steps, err);
}

static enum unicode_form
form_of(const struct step *step)
{
	return step->kind->name[2] == 'K' ? UNICODE_NFKD : UNICODE_NFD;
}

static int
normal_form(const struct step *step, struct normalizer_state *state)
{
	if (chars_decompose(&state->in, form_of(step), &state->out) < 0)
		return -1;
	if (!step->kind->decomposes)
		chars_compose(&state->out);
	chars_realign(&state->in, &state->out);
	return 0;
}

static bool
composition_is_local(const struct step *step, uint32_t cp)
{
	uint32_t parts[UNICODE_DECOMPOSITION_MAX];

	unicode_decompose(cp, form_of(step), parts);
	return !unicode_may_combine(parts[0]);
}

static int
strip(const struct step *step, struct normalizer_state *state)
{
	const struct chars *in = &state->in;
	size_t start = 0, end = in->count;

	while (
	    step->left && !state->is_inner && start < end && unicode_is_space(in->items[start].cp))
		start++;
	while (step->right && start < end && unicode_is_space(in->items[end - 1].cp))
		end--;
	return chars_copy(&state->out, in, start, end);
}

static bool
is_no_space(const struct step *step, uint32_t cp)
{
	(void)step;
	return !unicode_is_space(cp);
}

static struct cut_rule
strip_rule(const struct step *step)
{
	return (struct cut_rule){CUT_BEFORE_SPACE | CUT_BEFORE_MARK, .sees_start = step->left};
}

/* What replaces a match has the source of the character before its end. */
static int
replace(const struct step *step, struct normalizer_state *state)
{
	const struct chars *in = &state->in;
	struct matches matches = {&step->pattern, chars_spell(in, &state->spelling), &state->regex};
	size_t done = 0, bytes = 0;
	struct range match;
	int rc = state->spelling.failed ? -1 : 0;

	while (rc >= 0 && state->out.count <= state->most &&
	    (rc = matches_next(&matches, &match)) > 0) {
		size_t start = done + utf8_length(span_slice(matches.text, bytes, match.start));
		size_t end = start + utf8_length(span_range(matches.text, match));

		if (chars_copy(&state->out, in, done, start) < 0 ||
		    chars_add_text(&state->out, buf_span(&step->content),
			end > 0 ? in->items[end - 1].source : (struct range){0}) < 0)
			return -1;
		state->inserted_at_start |= end == 0 && step->content.len > 0;
		done = end;
		bytes = match.end;
	}
	return rc < 0 ? -1 : chars_copy(&state->out, in, done, in->count);
}

static int
prepare_replace(struct steps *steps, struct span json, struct error *err)
{
	struct step *step = steps_last(steps);

	(void)json;
	(void)err;
	if (step->pattern.automaton != NULL)
		step->spaces = automaton_spaces(step->pattern.automaton);
	return 0;
}

static bool
replace_is_local(const struct step *step, uint32_t cp)
{
	const struct pattern *p = &step->pattern;

	if (p->regex == NULL)
		return cp != utf8_at(p->source.data, 0);
	return step->spaces != SPACES_NOT && !unicode_is_space(cp);
}

/* A match may start with the space after a cut, if a space or the mark takes its place. */
static struct cut_rule
replace_rule(const struct step *step)
{
	const struct pattern *p = &step->pattern;
	struct span source = buf_span(&p->source), content = buf_span(&step->content);
	struct cut_rule rule = {pattern_keeps(p) & (CUT_BEFORE_SPACE | CUT_BEFORE_MARK)};

	if (p->regex != NULL && step->spaces == SPACES_NOT)
		return (struct cut_rule){0};
	if (span_starts(source, span_of(CUT_MARK_TEXT)))
		rule.keeps &= ~(unsigned)CUT_BEFORE_MARK;
	if (!p->is_regex && source.data[0] != ' ')
		return rule;
	if (!p->is_regex && source.len > 1)
		return (struct cut_rule){0};
	if (span_is(content, CUT_MARK_TEXT))
		rule.marks = step->spaces == SPACES_RUNS ? MARKS_SOMETIMES : MARKS_ALWAYS;
	else if (!span_is(content, " "))
		rule.keeps = 0;
	return rule;
}

/* The text in front has the source of the first character. */
static int
prepend(const struct step *step, struct normalizer_state *state)
{
	const struct chars *in = &state->in;

	if (in->count > 0 && !state->is_inner &&
	    chars_add_text(&state->out, buf_span(&step->content), in->items[0].source) < 0)
		return -1;
	return chars_copy(&state->out, in, 0, in->count);
}

static int
prepare_charsmap(struct steps *steps, struct span json, struct error *err)
{
	struct step *step = steps_last(steps);

	(void)json;
	if (charsmap_check(buf_span(&step->content), err) < 0)
		return -1;
	step->longest = step->kind->most_added + charsmap_longest(buf_span(&step->content));
	return 0;
}

static int
apply_charsmap(const struct step *step, struct normalizer_state *state)
{
	const struct chars *in = &state->in;
	int rc = charsmap_apply(buf_span(&step->content), in, &state->out);

	if (rc < 0)
		return -1;
	chars_realign(in, &state->out);
	state->needs_whole |= rc > 0;
	/* A prepending character would take a space after it into its cluster, across a cut. */
	state->ends_in_space |=
	    in->count > 0 && (unicode_classes(in->items[in->count - 1].cp) & UNICODE_PREPEND) != 0;
	return 0;
}

static bool
charsmap_is_local(const struct step *step, uint32_t cp)
{
	(void)step;
	return grapheme_stands_alone(cp);
}

static struct cut_rule
charsmap_rule(const struct step *step)
{
	return (struct cut_rule){
	    charsmap_has_space(buf_span(&step->content)) ? 0 : CUT_BEFORE_SPACE};
}

#define COMPOSING                                                                        \
	.rule = {(CUTS_ALL & ~CUTS_AROUND) | CUT_BEFORE_WORD}, .normalize = normal_form, \
	.is_local = composition_is_local, .parts_before_local = true
#define DECOMPOSING                                                                         \
	.rule = {CUTS_ALL | CUT_BEFORE_WORD}, .normalize = normal_form, .decomposes = true, \
	.is_always_local = true
#define MAPPING(function) .rule = {CUTS_ALL}, .map = (function)

/* clang-format off */
static const struct step_kind kinds[] = {
	{"BertNormalizer", .prepare = prepare_bert},
	{"Clean", true, MAPPING(clean)},
	{"CleanAscii", true, MAPPING(clean_ascii)},
	{"RemoveNul", true, MAPPING(remove_nul)},
	{"PadIdeographs", true, MAPPING(pad_ideographs), .most_added = 2},
	{"PadAndroidIdeographs", true, MAPPING(pad_android_ideographs), .most_added = 2},
	{"RemoveNonspacing", true, MAPPING(remove_nonspacing)},
	{"StripAccents", MAPPING(remove_accents)},
	{"Lowercase", .rule = {CUTS_ALL | CUT_BEFORE_WORD}, .map = lowercase, .most_added = 1, .keeps_spaces = true},
	{"Nmt", .rule = {CUTS_ALL & ~CUT_BEFORE_MARK}, .map = nmt},
	{"ByteLevel", .map = spell_bytes, .most_added = 3},
	{"NFD", DECOMPOSING, .most_added = 3, .keeps_spaces = true},
	{"NFKD", DECOMPOSING, .most_added = 17},
	{"NFC", COMPOSING, .most_added = 3, .keeps_spaces = true},
	{"NFKC", COMPOSING, .most_added = 17},
	{"Strip", PARAMETERS({STEP("strip_left", FLAG, left), true}, {STEP("strip_right", FLAG, right), true}),
	    .cut_rule = strip_rule, .normalize = strip, .is_local = is_no_space},
	{"Replace", PARAMETERS({STEP("pattern", PATTERN, pattern)}, {STEP("content", TEXT, content)}),
	    .prepare = prepare_replace, .cut_rule = replace_rule, .normalize = replace, .is_local = replace_is_local},
	{"Prepend", PARAMETERS({STEP("prepend", TEXT, content)}),
	    .rule = {CUT_BEFORE_SPACE | CUT_BEFORE_MARK, .sees_start = true}, .normalize = prepend, .is_always_local = true},
	{"Precompiled", PARAMETERS({STEP("precompiled_charsmap", BASE64, content)}), .prepare = prepare_charsmap,
	    .cut_rule = charsmap_rule, .normalize = apply_charsmap, .is_local = charsmap_is_local,
	    .parts_before_local = true},
	{"SentencePiece", true, PARAMETERS({STEP("remove_extra_whitespaces", FLAG, cleanup)},
	    {STEP("space", CHAR, mark)}, {STEP("add_dummy_prefix", CHOICE, scheme), PREFIX_ALWAYS, metaspace_schemes},
	    {STEP("precompiled_charsmap", BASE64, content)}), .prepare = prepare_charsmap,
	    .cut_rule = sentencepiece_rule, .normalize = sentencepiece_normalize, .is_local = sentencepiece_is_local,
	    .most_added = 1},
};
/* clang-format on */

const struct stage stage_normalizer = {"normalizer", "normalizers", kinds, COUNT_OF(kinds)};
