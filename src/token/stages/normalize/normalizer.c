#include "token/stages/normalize/normalizer.h"

#include <stdlib.h>

#include "base/utf8.h"

static int
map_each(const struct step_kind *kind, const struct chars *in, struct chars *out)
{
	for (size_t at = 0; at < in->count; at++) {
		uint32_t image[STEP_IMAGE_MAX];
		size_t count = kind->map(in->items[at].cp, image);

		for (size_t i = 0; i < count; i++)
			if (chars_add(out, image[i], in->items[at].source, 0) < 0)
				return -1;
	}
	return 0;
}

/* Replace state->in with the step's result. */
static int
run_step(const struct step *step, struct normalizer_state *state)
{
	struct chars in = state->in;

	if (!step->kind->is_always_local && step->kind->map == NULL)
		state->ends_in_space |=
		    in.count == 0 || normalizer_is_spacing(in.items[in.count - 1].cp);
	if (state->inserted_at_start && !step_is(step, "Replace")) {
		state->problem = NORMALIZER_INSERTION_PROBLEM;
		return -1;
	}
	state->out.count = 0;
	if ((step->kind->map != NULL ? map_each(step->kind, &in, &state->out) :
				       step->kind->normalize(step, state)) < 0)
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

/* Make the text the first step's input. */
static int
begin(struct normalizer_state *state, struct span text)
{
	state->in.count = 0;
	regex_allow(&state->regex, text.len);
	state->most = NORMALIZER_GROWTH_MAX * text.len;
	state->ends_in_space = state->needs_whole = state->inserted_at_start = false;
	for (size_t at = 0; at < text.len;) {
		uint32_t start = (uint32_t)at, cp = utf8_next(text.data, &at);

		if (chars_add(&state->in, cp, (struct range){start, (uint32_t)at}, 0) < 0)
			return -1;
	}
	return 0;
}

int
normalizer_run(const struct steps *n, struct normalizer_state *state, struct span text,
    struct aligned_text *out)
{
	if (begin(state, text) < 0)
		return -1;
	for (size_t i = 0; i < n->count; i++)
		if (run_step(&n->list[i], state) < 0)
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
all_are_local(const struct step *step, const struct chars *c)
{
	if (step->kind->is_local == NULL)
		return step->kind->is_always_local || step->kind->map != NULL;
	for (size_t i = 0; i < c->count; i++)
		if (!step->kind->is_local(step, c->items[i].cp))
			return false;
	return true;
}

int
normalizer_run_char(const struct steps *n, struct normalizer_state *state, uint32_t cp,
    struct aligned_text *out, bool *local)
{
	bool reordered = false;

	*local = true;
	state->in.count = 0;
	regex_allow(&state->regex, 0);
	state->most = NO_LIMIT;
	state->is_inner = true;
	state->needs_whole = false;
	if (chars_add(&state->in, cp, (struct range){0, 1}, 0) < 0)
		return -1;
	for (const struct step *step = n->list; step < n->list + n->count; step++) {
		*local &= all_are_local(step, &state->in);
		if (run_step(step, state) < 0)
			return -1;
		/* The order of marks does not matter if the mappings that follow remove them. */
		reordered |= step->kind->decomposes;
		if (step + 1 == n->list + n->count || step[1].kind->map == NULL)
			*local &= !reordered || !has_reordering_mark(&state->in);
	}
	*local &= !state->needs_whole;
	return write_result(&state->in, out);
}

int
normalizer_leaves_cluster(const struct steps *n, struct normalizer_state *state, struct span text)
{
	size_t at = 0;

	state->is_inner = true;
	if (begin(state, text) < 0)
		return -1;
	for (const struct step *step = n->list; step < n->list + n->count; step++) {
		if (!step->kind->parts_before_local && !all_are_local(step, &state->in))
			return 0;
		if (run_step(step, state) < 0)
			return -1;
	}
	for (size_t i = 0; i < state->in.count; i++) {
		const struct aligned_char *c = &state->in.items[i];

		if (at == text.len || c->source.start != at || c->cp != utf8_next(text.data, &at) ||
		    c->source.end != at)
			return 0;
	}
	return at == text.len && !state->ends_in_space && !state->needs_whole;
}

bool
normalizer_may_refuse(const struct steps *n)
{
	size_t growth = 1;

	for (const struct step *step = n->list;
	     step < n->list + n->count && growth <= NORMALIZER_GROWTH_MAX; step++) {
		size_t longest =
		    step->longest > 0 ? step->longest : utf8_length(buf_span(&step->content));

		growth *= max_size(1 + step->kind->most_added, longest);
	}
	return growth > NORMALIZER_GROWTH_MAX;
}

bool
normalizer_removes(const struct steps *n, uint32_t cp)
{
	uint32_t image[STEP_IMAGE_MAX];

	for (size_t i = 0; i < n->count; i++)
		if (n->list[i].kind->map != NULL && n->list[i].kind->map(cp, image) == 0)
			return true;
	return false;
}

bool
normalizer_keeps_spaces(const struct steps *n)
{
	for (size_t i = 0; i < n->count; i++)
		if (!n->list[i].kind->keeps_spaces)
			return false;
	return true;
}

void
normalizer_state_free(struct normalizer_state *state)
{
	free(state->in.items);
	free(state->out.items);
	buf_free(&state->spelling);
	regex_state_free(&state->regex);
}
