/*
 * NFKC of each word, by Unicode 14.  A letter and the marks that compose with
 * it, or move around one another, share one source.
 *
 *	"ﬁ" 0:3  "e" 3:4  U+0301 4:6	->	"f" 0:3  "i" 0:3  "é" 3:6
 */
#include "base/utf8.h"
#include "token/stages/pretokenize/steps.h"

static int
compose_cluster(struct pretokenizer_state *state, const struct aligned_char *chars, size_t count)
{
	struct range all = chars[0].source;
	bool moved = false;

	if (ARRAY_RESERVE(state->cluster, state->cluster_cap, count) < 0)
		return -1;
	for (size_t i = 0; i < count; i++) {
		state->cluster[i] = chars[i].cp;
		moved |= chars[i].source.end < all.end;
		all.start = (uint32_t)min_size(all.start, chars[i].source.start);
		all.end = (uint32_t)max_size(all.end, chars[i].source.end);
	}

	size_t composed = unicode_compose(state->cluster, count);

	for (size_t i = 0; i < composed; i++)
		if (aligned_add(state->target, state->cluster[i],
			moved || composed < count ? all : chars[i].source) < 0)
			return -1;
	return 0;
}

int
nfkc_step(const struct step *step, struct pretokenizer_state *state, struct range word)
{
	const struct aligned_text *text = state->in.text;
	const struct chars *parts = &state->decomposed;
	size_t first_byte = state->target->text.len;

	(void)step;
	state->chars.count = state->decomposed.count = 0;
	for (size_t at = word.start; at < word.end;) {
		struct range source = aligned_source_at(text, at);

		if (chars_add(&state->chars, utf8_next(text->text.data, &at), source, 0) < 0)
			return -1;
	}
	if (chars_decompose(&state->chars, UNICODE_NFKD_14, &state->decomposed) < 0)
		return -1;
	for (size_t start = 0, end; start < parts->count; start = end) {
		end = start + 1;
		while (end < parts->count && unicode_may_combine(parts->items[end].cp))
			end++;
		if (compose_cluster(state, parts->items + start, end - start) < 0)
			return -1;
	}
	return words_add(&state->out, first_byte, state->target->text.len);
}

enum char_role
nfkc_role(const struct step *step, uint32_t cp)
{
	uint32_t parts[UNICODE_DECOMPOSITION_MAX];
	bool unchanged = unicode_decompose(cp, UNICODE_NFKD_14, parts) == 1 && parts[0] == cp;

	(void)step;
	return unchanged && !unicode_may_combine(cp) ? CHAR_IN_WORD : CHAR_CONTEXTUAL;
}
