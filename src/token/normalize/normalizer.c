#include "token/normalize/normalizer.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "token/normalize/charsmap.h"
#include "token/normalize/steps.h"

/* The most characters that a mapping makes of one. */
#define IMAGE_MAX 3

static size_t
clean(uint32_t cp, uint32_t image[IMAGE_MAX])
{
	image[0] = unicode_is_space(cp) ? ' ' : cp;
	return !unicode_is_control(cp);
}

static size_t
clean_ascii(uint32_t cp, uint32_t image[IMAGE_MAX])
{
	image[0] = cp < 0x80 && unicode_is_space(cp) ? ' ' : cp;
	return !unicode_is_control(cp);
}

static size_t
remove_nul(uint32_t cp, uint32_t image[IMAGE_MAX])
{
	image[0] = cp;
	return cp != 0 && cp != UTF8_REPLACEMENT;
}

static size_t
pad_if(bool padded, uint32_t cp, uint32_t image[IMAGE_MAX])
{
	image[0] = image[2] = padded ? ' ' : cp;
	image[1] = cp;
	return padded ? 3 : 1;
}

static size_t
pad_ideographs(uint32_t cp, uint32_t image[IMAGE_MAX])
{
	return pad_if(unicode_is_ideograph(cp), cp, image);
}

static size_t
pad_android_ideographs(uint32_t cp, uint32_t image[IMAGE_MAX])
{
	return pad_if(unicode_is_android_ideograph(cp), cp, image);
}

static size_t
remove_nonspacing(uint32_t cp, uint32_t image[IMAGE_MAX])
{
	image[0] = cp;
	return !unicode_is_nonspacing(cp);
}

static size_t
lowercase(uint32_t cp, uint32_t image[IMAGE_MAX])
{
	return unicode_lower(cp, image);
}

static size_t
remove_accents(uint32_t cp, uint32_t image[IMAGE_MAX])
{
	image[0] = cp;
	return !unicode_is_accent(cp);
}

/* A step either maps each character on its own, or runs over the whole text. */
static const struct {
	size_t (*map)(uint32_t cp, uint32_t image[IMAGE_MAX]);
	int (*run)(const struct normalizer_step *step, struct normalizer_state *state);
	bool (*is_local)(const struct normalizer_step *step, uint32_t cp); /* NULL if charwise */
	bool keeps_spaces;
	uint8_t most_added; /* characters for one, apart from the step's own content */
} kinds[] = {
    [NORMALIZE_CLEAN] = {clean},
    [NORMALIZE_CLEAN_ASCII] = {clean_ascii},
    [NORMALIZE_REMOVE_NUL] = {remove_nul},
    [NORMALIZE_PAD_IDEOGRAPHS] = {pad_ideographs, .most_added = 2},
    [NORMALIZE_PAD_ANDROID_IDEOGRAPHS] = {pad_android_ideographs, .most_added = 2},
    [NORMALIZE_NFD] = {.run = decompose_step, .keeps_spaces = true, .most_added = 3},
    [NORMALIZE_NFKD] = {.run = decompose_step, .most_added = 17},
    [NORMALIZE_NFC] = {.run = compose_step,
	compose_is_local,
	.keeps_spaces = true,
	.most_added = 3},
    [NORMALIZE_NFKC] = {.run = compose_step, compose_is_local, .most_added = 17},
    [NORMALIZE_REMOVE_NONSPACING] = {remove_nonspacing},
    [NORMALIZE_REMOVE_ACCENTS] = {remove_accents},
    [NORMALIZE_LOWERCASE] = {lowercase, .keeps_spaces = true, .most_added = 1},
    [NORMALIZE_STRIP_LEFT] = {.run = strip_step, strip_is_local},
    [NORMALIZE_STRIP_RIGHT] = {.run = strip_step, strip_is_local},
    [NORMALIZE_REPLACE] = {.run = replace_step, replace_is_local},
    [NORMALIZE_REPLACE_SPACES] = {.run = replace_step, replace_is_local},
    [NORMALIZE_CHARSMAP] = {.run = charsmap_step, charsmap_is_local},
};
_Static_assert(COUNT_OF(kinds) == NORMALIZE_KIND_COUNT, "each kind of step has a row");

struct normalizer_step *
normalizer_add(struct normalizer *n, enum normalizer_kind kind)
{
	if (n->count == NORMALIZER_STEPS_MAX)
		return NULL;
	n->steps[n->count] = (struct normalizer_step){kind};
	return &n->steps[n->count++];
}

bool
normalizer_has(const struct normalizer *n, enum normalizer_kind kind)
{
	for (size_t i = 0; i < n->count; i++)
		if (n->steps[i].kind == kind)
			return true;
	return false;
}

static int
map_each(enum normalizer_kind kind, const struct chars *in, struct chars *out)
{
	for (size_t at = 0; at < in->count; at++) {
		uint32_t image[IMAGE_MAX];
		size_t count = kinds[kind].map(in->items[at].cp, image);

		for (size_t i = 0; i < count; i++)
			if (chars_add(out, image[i], in->items[at].source, 0) < 0)
				return -1;
	}
	return 0;
}

/* Replace state->in with the step's result. */
static int
run_step(const struct normalizer_step *step, struct normalizer_state *state)
{
	struct chars in = state->in;

	if (kinds[step->kind].is_local != NULL)
		state->needs_more |= in.count == 0 || unicode_is_space(in.items[in.count - 1].cp);
	state->out.count = 0;
	if ((kinds[step->kind].map != NULL ? map_each(step->kind, &in, &state->out) :
					     kinds[step->kind].run(step, state)) < 0)
		return -1;
	if (state->out.count > state->most) {
		state->problem = "the model's normalizer multiplies this text more than 1024 times";
		return -1;
	}
	state->in = state->out;
	state->out = in;
	return 0;
}

static int
write_result(const struct chars *result, struct aligned_text *out)
{
	for (size_t i = 0; i < result->count; i++)
		if (aligned_add(out, result->items[i].cp, result->items[i].source) < 0)
			return -1;
	return 0;
}

int
normalizer_run(const struct normalizer *n, struct normalizer_state *state, struct span text,
    struct aligned_text *out)
{
	state->in.count = 0;
	state->most = NORMALIZER_GROWTH_MAX * text.len;
	state->needs_more = state->needs_whole = false;
	for (size_t at = 0; at < text.len;) {
		uint32_t start = (uint32_t)at, cp = utf8_next(text.data, &at);

		if (chars_add(&state->in, cp, (struct range){start, (uint32_t)at}, 0) < 0)
			return -1;
	}
	for (size_t i = 0; i < n->count; i++)
		if (run_step(&n->steps[i], state) < 0)
			return -1;
	return write_result(&state->in, out);
}

static bool
has_reordering_mark(const struct chars *c)
{
	for (size_t i = 0; i < c->count; i++)
		if (unicode_combining_class(c->items[i].cp, UNICODE_NFD) != 0)
			return true;
	return false;
}

static bool
all_are_local(const struct normalizer_step *step, const struct chars *c)
{
	for (size_t i = 0; kinds[step->kind].is_local != NULL && i < c->count; i++)
		if (!kinds[step->kind].is_local(step, c->items[i].cp))
			return false;
	return true;
}

int
normalizer_run_char(const struct normalizer *n, struct normalizer_state *state, uint32_t cp,
    struct aligned_text *out, bool *local)
{
	bool reordered = false;

	*local = true;
	state->in.count = 0;
	state->most = NO_LIMIT;
	state->is_inner = state->needs_whole = false;
	if (chars_add(&state->in, cp, (struct range){0, 1}, 0) < 0)
		return -1;
	for (const struct normalizer_step *step = n->steps; step < n->steps + n->count; step++) {
		*local &= all_are_local(step, &state->in);
		if (run_step(step, state) < 0)
			return -1;
		/* The order of marks does not matter if the mappings that follow remove them. */
		reordered |= kinds[step->kind].run == decompose_step;
		if (step + 1 == n->steps + n->count || kinds[step[1].kind].map == NULL)
			*local &= !reordered || !has_reordering_mark(&state->in);
	}
	*local &= !state->needs_whole;
	return write_result(&state->in, out);
}

bool
normalizer_may_refuse(const struct normalizer *n)
{
	size_t growth = 1;

	for (const struct normalizer_step *step = n->steps;
	     step < n->steps + n->count && growth <= NORMALIZER_GROWTH_MAX; step++) {
		struct span content = buf_span(&step->content);
		size_t longest = step->kind == NORMALIZE_CHARSMAP ? charsmap_longest(content) :
								    utf8_length(content);

		growth *= max_size(1U + kinds[step->kind].most_added, longest);
	}
	return growth > NORMALIZER_GROWTH_MAX;
}

bool
normalizer_removes(const struct normalizer *n, uint32_t cp)
{
	uint32_t image[IMAGE_MAX];

	for (size_t i = 0; i < n->count; i++)
		if (kinds[n->steps[i].kind].map != NULL &&
		    kinds[n->steps[i].kind].map(cp, image) == 0)
			return true;
	return false;
}

bool
normalizer_keeps_spaces(const struct normalizer *n)
{
	for (size_t i = 0; i < n->count; i++)
		if (!kinds[n->steps[i].kind].keeps_spaces)
			return false;
	return true;
}

bool
normalizer_is_charwise(const struct normalizer *n)
{
	for (size_t i = 0; i < n->count; i++)
		if (kinds[n->steps[i].kind].is_local != NULL)
			return false;
	return true;
}

bool
normalizer_cuts_before_spaces(const struct normalizer *n, uint32_t mark)
{
	for (const struct normalizer_step *step = n->steps; step < n->steps + n->count; step++) {
		struct span content = buf_span(&step->content);

		if (span_has(buf_span(&step->pattern), ' ') ||
		    (step->kind == NORMALIZE_CHARSMAP && charsmap_has_space(content)))
			return false;
		if (step->kind != NORMALIZE_REPLACE_SPACES || span_starts(content, span_of(" ")))
			continue;
		if (content.len == 0 || utf8_at(content.data, 0) != mark ||
		    step + 1 < n->steps + n->count)
			return false;
	}
	return true;
}

void
normalizer_free(struct normalizer *n)
{
	for (size_t i = 0; i < n->count; i++) {
		buf_free(&n->steps[i].pattern);
		buf_free(&n->steps[i].content);
	}
}

void
normalizer_state_free(struct normalizer_state *state)
{
	free(state->in.items);
	free(state->out.items);
}
