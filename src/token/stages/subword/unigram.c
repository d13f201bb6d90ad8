/*
 * Unigram: of all the ways to tile a word with pieces, take the one whose scores
 * add up to most.  The sums run from the left, and on a tie the longer last piece
 * stays, since doubles round and Hugging Face's order must be kept.
 */
#include "token/stages/subword/unigram.h"

/* How much less than the rarest piece an unknown character scores. */
#define UNKNOWN_PENALTY 10

/* For each end, look up the piece from each start. */
static void
tile_by_entries(const struct model *m, struct tiling *best, struct span word)
{
	const struct unigram *u = &m->subword.unigram;

	for (size_t last = 0, end = 0; last < word.len; last = end) {
		int32_t id = -1;

		utf8_next(word.data, &end);
		best[end] = NO_TILING;
		for (size_t start = end - min_size(end, m->vocab.longest + UTF8_BYTES_MAX);
		     start <= last; start++)
			if (!utf8_is_continuation(word.data[start]) &&
			    (id = vocab_find(&m->vocab, span_slice(word, start, end))) >= 0)
				best[end] = tiling_offer(
				    best[end], best[start].score, start, id, u->scores[id]);
		if (id < 0)
			best[end] = tiling_offer(
			    best[end], best[last].score, last, m->unk_id, u->unknown_score);
	}
}

/* Hugging Face gives up wherever the unknown piece wins, even if the best tiling avoids it. */
static bool
needs_unknown(const struct tiling *best, struct span word)
{
	for (size_t end = 0; end < word.len;) {
		utf8_next(word.data, &end);
		if ((int32_t)(best[end].piece >> 32) < 0)
			return true;
	}
	return false;
}

/* Unknown neighbours fuse, and what they spell is looked up once more. */
static int32_t
fuse_unknown(const struct model *m, const struct tiling *best, struct span word, size_t *end)
{
	size_t start = *end;

	while (*end < word.len && (int32_t)(best[*end].piece >> 32) == m->unk_id)
		*end = (uint32_t)best[*end].piece;

	return vocab_find(&m->vocab, span_slice(word, start, *end));
}

int
unigram_emit(struct subword_state *state, struct tiling *best, struct span word, struct tokens *out)
{
	if (unlikely(state->model->unk_id < 0) && needs_unknown(best, word)) {
		state->problem =
		    "the model has no piece for a character of this text, and no unk_id";
		return -1;
	}

	uint64_t piece = best[word.len].piece;

	/* Turn the links around: each piece moves to its start, and names its end. */
	for (size_t end = word.len; end > 0;) {
		size_t start = (uint32_t)piece;
		uint64_t earlier = best[start].piece;

		best[start].piece = piece - start + end;
		piece = earlier;
		end = start;
	}
	for (size_t start = 0, end = 0; start < word.len; start = end) {
		int32_t id = (int32_t)(best[start].piece >> 32);

		if (unlikely(id == state->model->unk_id))
			id = fuse_unknown(state->model, best, word, &end);
		else
			end = (uint32_t)best[start].piece;
		if ((id < 0 ? subword_add_unknown(state->model, word, start, end, out) :
			      tokens_push(out, id, start, end)) < 0)
			return -1;
	}
	return 0;
}

int
unigram_begin(struct subword_state *state, size_t bytes)
{
	if (ARRAY_RESERVE(state->tilings, state->tiling_cap, bytes + 1) < 0)
		return -1;
	state->tilings[0] = (struct tiling){0};
	return 0;
}

static int
split(struct subword_state *state, struct span word, struct tokens *out)
{
	if (unigram_begin(state, word.len) < 0)
		return -1;
	tile_by_entries(state->model, state->tilings, word);
	return unigram_emit(state, state->tilings, word, out);
}

static int
build_index(struct model *m, struct error *err)
{
	struct unigram *u = &m->subword.unigram;
	double lowest = UNIGRAM_SCORE_MAX;

	(void)err;
	for (size_t id = 0; id < u->count; id++)
		lowest = u->scores[id] < lowest ? u->scores[id] : lowest;
	u->unknown_score = lowest - UNKNOWN_PENALTY;
	return 0;
}

/* It allows no cut inside a word, since how a sum rounds depends on all that came before. */
const struct subword_kind subword_unigram = {"Unigram", PARAMETERS(SUBWORD_BYTE_FALLBACK),
    .has_scores = true, .searches_pieces = true, .build_index = build_index, .split = split};
