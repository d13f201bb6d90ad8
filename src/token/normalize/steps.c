#include "token/normalize/steps.h"

#include "base/utf8.h"
#include "token/normalize/charsmap.h"
#include "token/normalize/grapheme.h"

static enum unicode_form
form_of(const struct normalizer_step *step)
{
	return step->kind == NORMALIZE_NFD || step->kind == NORMALIZE_NFC ? UNICODE_NFD :
									    UNICODE_NFKD;
}

int
decompose_step(const struct normalizer_step *step, struct normalizer_state *state)
{
	if (chars_decompose(&state->in, form_of(step), &state->out) < 0)
		return -1;
	chars_realign(&state->in, &state->out);
	return 0;
}

int
compose_step(const struct normalizer_step *step, struct normalizer_state *state)
{
	if (chars_decompose(&state->in, form_of(step), &state->out) < 0)
		return -1;
	chars_compose(&state->out);
	chars_realign(&state->in, &state->out);
	return 0;
}

bool
compose_is_local(const struct normalizer_step *step, uint32_t cp)
{
	uint32_t parts[UNICODE_DECOMPOSITION_MAX];

	unicode_decompose(cp, form_of(step), parts);
	return !unicode_may_combine(parts[0]);
}

static int
copy(struct chars *out, const struct aligned_char *c)
{
	return chars_add(out, c->cp, c->source, 0);
}

int
strip_step(const struct normalizer_step *step, struct normalizer_state *state)
{
	const struct chars *in = &state->in;
	size_t start = 0, end = in->count;

	while (step->kind == NORMALIZE_STRIP_LEFT && !state->is_inner && start < end &&
	    unicode_is_space(in->items[start].cp))
		start++;
	while (step->kind == NORMALIZE_STRIP_RIGHT && start < end &&
	    unicode_is_space(in->items[end - 1].cp))
		end--;
	for (size_t i = start; i < end; i++)
		if (copy(&state->out, &in->items[i]) < 0)
			return -1;
	return 0;
}

bool
strip_is_local(const struct normalizer_step *step, uint32_t cp)
{
	(void)step;
	return !unicode_is_space(cp);
}

/* The end of the match that starts at in->items[start], or `start` if there is none. */
static size_t
match_end(const struct normalizer_step *step, const struct chars *in, size_t start)
{
	size_t end = start;

	if (step->kind == NORMALIZE_REPLACE_SPACES) {
		while (end < in->count && in->items[end].cp == ' ')
			end++;
		return end - start >= 2 ? end : start;
	}
	for (size_t at = 0; at < step->pattern.len; end++)
		if (end == in->count || in->items[end].cp != utf8_next(step->pattern.data, &at))
			return start;
	return end;
}

/* What replaces a match has the source of its last character. */
int
replace_step(const struct normalizer_step *step, struct normalizer_state *state)
{
	const struct chars *in = &state->in;

	for (size_t start = 0, end; start < in->count && state->out.count <= state->most;
	     start = max_size(end, start + 1)) {
		end = match_end(step, in, start);
		if (end == start && copy(&state->out, &in->items[start]) < 0)
			return -1;
		for (size_t at = 0; end > start && at < step->content.len;)
			if (chars_add(&state->out, utf8_next(step->content.data, &at),
				in->items[end - 1].source, 0) < 0)
				return -1;
	}
	return 0;
}

bool
replace_is_local(const struct normalizer_step *step, uint32_t cp)
{
	return cp !=
	    (step->kind == NORMALIZE_REPLACE_SPACES ? ' ' : utf8_at(step->pattern.data, 0));
}

int
charsmap_step(const struct normalizer_step *step, struct normalizer_state *state)
{
	const struct chars *in = &state->in;
	int rc = charsmap_apply(buf_span(&step->content), in, &state->out);

	if (rc < 0)
		return -1;
	chars_realign(in, &state->out);
	state->needs_whole |= rc > 0;
	state->needs_more |=
	    in->count > 0 && (unicode_classes(in->items[in->count - 1].cp) & UNICODE_PREPEND) != 0;
	return 0;
}

bool
charsmap_is_local(const struct normalizer_step *step, uint32_t cp)
{
	(void)step;
	return grapheme_stands_alone(cp);
}
