/*
 * The sentencepiece library's two models.  They differ from Hugging Face's: its
 * Unigram adds floats over the whole text, and its BPE has no list of merges, but
 * joins whichever neighbours make the piece with the best score.
 */
#include <float.h>
#include <stdlib.h>

#include "token/stages/subword/unigram.h"

#define UNKNOWN_PENALTY 10
#define USER_DEFINED_SCORE_PER_BYTE 0.1

static inline enum piece_type
type_of(const struct model *m, int32_t id)
{
	return id < 0 ? PIECE_UNKNOWN : (enum piece_type)m->subword.sentencepiece.types.data[id];
}

/* Control pieces and the like are not found in a text, even where it spells them. */
static inline int32_t
find_piece(const struct model *m, struct span text)
{
	int32_t id = vocab_find(&m->vocab, text);
	enum piece_type type = type_of(m, id);

	return type == PIECE_NORMAL || type == PIECE_USER_DEFINED || type == PIECE_UNUSED ? id : -1;
}

/* Append a part of the text as a piece; or with no id, as bytes or as part of an unknown token. */
static int
emit(const struct subword_state *state, struct span text, struct range piece, int32_t id,
    struct tokens *out)
{
	const struct model *m = state->model;
	size_t start = piece.start, end = piece.end;

	if (id >= 0)
		return tokens_push(out, id, start, end);
	if (start == 0 || out->ids[out->count - 1] != m->unk_id)
		return subword_add_unknown(m, text, start, end, out);
	if (out->detailed)
		out->offsets[out->count - 1].end = (uint32_t)end;
	return 0;
}

/* A tiling's `piece` is 0 until some path reaches it. */
static inline void
offer(struct tiling *best, size_t start, size_t end, int32_t id, float score)
{
	float sum = score + (float)best[start].score;

	if (best[end].piece == 0 || sum > best[end].score)
		best[end] = (struct tiling){sum, (uint64_t)(uint32_t)id << 32 | (end - start)};
}

static void
offer_pieces(
    struct subword_state *state, struct span text, size_t start, const struct piece_list *pieces)
{
	const struct unigram *u = &state->model->subword.unigram;
	struct tiling *best = state->tilings;
	size_t first_end = start + utf8_size(utf8_at(text.data, start));
	float sum = (float)best[start].score;
	bool has_single = false;

	for (size_t i = start; fabsf(sum) > SENTENCEPIECE_SUM_MAX && i <= state->reach; i++)
		best[i].score = (float)best[i].score - sum;
	for (size_t i = 0; i < pieces->count; i++) {
		int32_t id = pieces->items[i].id;
		size_t end = start + pieces->items[i].len;

		if (id < 0 || isnan(u->scores[id]))
			continue;
		offer(best, start, end, id, (float)u->scores[id]);
		has_single |= end == first_end;
		state->reach = max_size(state->reach, end);
	}
	if (!has_single)
		offer(best, start, first_end, -1, (float)u->unknown_score);
	state->reach = max_size(state->reach, first_end);
}

int
sentencepiece_emit(
    const struct subword_state *state, struct tiling *best, struct span text, struct tokens *out)
{
	/* Move each piece of the best path from its end to its start. */
	for (uint64_t piece = best[text.len].piece, end = text.len; end > 0;) {
		uint64_t earlier = best[end -= (uint32_t)piece].piece;

		best[end].piece = piece;
		piece = earlier;
	}
	for (struct range piece = {0}; piece.end < text.len; piece.start = piece.end) {
		piece.end += (uint32_t)best[piece.start].piece;
		if (emit(state, text, piece, (int32_t)(best[piece.start].piece >> 32), out) < 0)
			return -1;
	}
	return 0;
}

int
sentencepiece_tile(struct subword_state *state, struct span text, piece_lister *list,
    const void *pieces, struct tokens *out)
{
	struct piece_list found;

	if (unigram_begin(state, text.len) < 0)
		return -1;
	memset(state->tilings + 1, 0, text.len * sizeof(*state->tilings));
	state->tilings[0].score = state->sum_before;
	state->reach = 0;
	for (size_t start = 0; start < text.len; utf8_next(text.data, &start)) {
		found.count = 0;
		list(pieces, span_from(text, start), &found);
		offer_pieces(state, text, start, &found);
	}
	state->sum_after = (float)state->tilings[text.len].score;
	return sentencepiece_emit(state, state->tilings, text, out);
}

/* Look up each length in turn. */
static void
list_entries(const void *vocab, struct span rest, struct piece_list *found)
{
	const struct vocab *v = vocab;

	for (size_t end = 0; end < rest.len && end < min_size(v->longest, PIECE_BYTES_MAX);) {
		utf8_next(rest.data, &end);
		found->items[found->count].id = vocab_find(v, span_slice(rest, 0, end));
		found->items[found->count++].len = (uint32_t)end;
	}
}

static int
split_unigram(struct subword_state *state, struct span text, struct tokens *out)
{
	return sentencepiece_tile(state, text, list_entries, &state->model->vocab, out);
}

static uint64_t
priority_of(const struct model *m, int32_t id)
{
	return bpe_score_order(m->subword.unigram.scores[id]);
}

/* A symbol's index is its first byte.  Return the piece that it makes with the next, or -1. */
static int32_t
find_merge(const struct subword_state *state, struct span text, uint32_t left)
{
	const struct model *m = state->model;
	const struct bpe_symbol *symbols = state->bpe.symbols;

	if (left == UINT32_MAX || symbols[left].len == 0 || symbols[left].next == text.len ||
	    type_of(m, symbols[left].id) == PIECE_USER_DEFINED ||
	    type_of(m, symbols[symbols[left].next].id) == PIECE_USER_DEFINED)
		return -1;
	return find_piece(m, span_slice(text, left, symbols[symbols[left].next].next));
}

static int
queue_merge(struct subword_state *state, struct span text, uint32_t left)
{
	const struct model *m = state->model;
	int32_t id = find_merge(state, text, left);

	if (type_of(m, id) == PIECE_UNUSED) {
		if (state->left_lengths == NULL &&
		    (state->left_lengths = calloc(m->vocab.indexed, sizeof(uint32_t))) == NULL)
			return -1;
		state->left_lengths[id] = state->bpe.symbols[left].len;
	}
	return id < 0 ? 0 :
			heap_push(&state->bpe.heap, (struct heap_item){priority_of(m, id), left});
}

/* A user-defined piece is one symbol from the start, and never merges. */
static int
list_symbols(struct subword_state *state, struct span text)
{
	const struct model *m = state->model;
	struct bpe_state *s = &state->bpe;

	if (ARRAY_RESERVE(s->symbols, s->cap, text.len) < 0)
		return -1;
	s->count = text.len;
	s->heap.count = 0;
	for (uint32_t at = 0, previous = UINT32_MAX, len; at < text.len; previous = at, at += len) {
		int32_t id = -1;

		len = (uint32_t)trie_longest(
		    &m->subword.sentencepiece.user_defined, TRIE_ROOT, span_from(text, at), &id);
		if (len == 0) {
			len = (uint32_t)utf8_size(utf8_at(text.data, at));
			id = find_piece(m, span_slice(text, at, at + len));
		}
		s->symbols[at] = (struct bpe_symbol){id, len, previous, at + len};
		if (queue_merge(state, text, previous) < 0)
			return -1;
	}
	return 0;
}

/* An unused piece serves on the way to a longer one.  If it is left, it falls apart again. */
static void
undo_unused(const struct subword_state *state, struct span text, uint32_t at)
{
	struct bpe_symbol *s = state->bpe.symbols;

	while (type_of(state->model, s[at].id) == PIECE_UNUSED) {
		uint32_t middle =
		    at + (state->left_lengths != NULL ? state->left_lengths[s[at].id] : 0);

		if (middle > at) {
			s[middle] = (struct bpe_symbol){
			    find_piece(state->model, span_slice(text, middle, s[at].next)),
			    .next = s[at].next};
			s[at].next = middle;
		}
		s[at].id =
		    middle > at ? find_piece(state->model, span_slice(text, at, middle)) : -1;
	}
}

static int
merge_by_scores(struct subword_state *state, struct span text)
{
	struct bpe_state *s = &state->bpe;

	if (list_symbols(state, text) < 0)
		return -1;
	while (s->heap.count > 0) {
		struct heap_item top = heap_pop(&s->heap);
		uint32_t left = (uint32_t)top.minor;
		int32_t id = find_merge(state, text, left);

		/* An earlier merge may have taken either symbol. */
		if (id < 0 || priority_of(state->model, id) != top.major)
			continue;
		bpe_join(s, left, id);
		if (queue_merge(state, text, s->symbols[left].previous) < 0 ||
		    queue_merge(state, text, left) < 0)
			return -1;
	}
	return 0;
}

static int
split_bpe(struct subword_state *state, struct span text, struct tokens *out)
{
	const struct bpe_state *s = &state->bpe;

	if (merge_by_scores(state, text) < 0)
		return -1;
	for (uint32_t at = 0; at < text.len; at = s->symbols[at].next) {
		undo_unused(state, text, at);
		if (emit(state, text, (struct range){at, s->symbols[at].next}, s->symbols[at].id,
			out) < 0)
			return -1;
	}
	return 0;
}

/* How an unused piece falls apart depends on where else in the text it was made. */
static bool
cuts_before_marks(const struct model *m)
{
	return type_of(m, find_piece(m, span_of(CUT_MARK_TEXT))) == PIECE_NORMAL &&
	    !span_has(buf_span(&m->subword.sentencepiece.types), PIECE_UNUSED);
}

/*
 * The caller must carry the sum over such a cut.  A pre-tokenizer or an added token would start
 * another sum, and an unknown token must not pass for a piece.
 */
static bool
cuts_with_sums(const struct model *m)
{
	return cuts_before_marks(m) && m->pretokenizer.count == 0 && !m->added.normalized.active &&
	    m->unk_id == m->subword.sentencepiece.unknown - 1 &&
	    m->subword.sentencepiece.spread <= SENTENCEPIECE_SPREAD_MAX;
}

static struct span
user_defined_key(const void *model, size_t i, int32_t *id)
{
	const struct model *m = model;

	*id = (int32_t)i;
	return type_of(m, *id) == PIECE_USER_DEFINED ? vocab_entry_text(&m->vocab, i) : span_of("");
}

int
sentencepiece_list_user_defined(const struct model *m, struct trie *t, struct error *err)
{
	size_t count =
	    span_through_last(buf_span(&m->subword.sentencepiece.types), PIECE_USER_DEFINED);
	int rc = trie_build(t, (struct trie_keys){m, user_defined_key, count});

	return rc > 0 ? 0 :
	    rc < 0    ? error_memory(err) :
			error_set(err, "there are too many user-defined pieces");
}

static int
build_index(struct model *m, struct error *err)
{
	struct subword *s = &m->subword;

	for (int32_t id = 0; (size_t)id < m->vocab.indexed; id++)
		if (type_of(m, id) == PIECE_UNKNOWN)
			s->sentencepiece.unknown = id + 1;
	if (s->fallback.wanted ? !s->fallback.complete : s->sentencepiece.unknown == 0)
		return error_set(
		    err, "the model lacks its unknown piece, or some of its byte pieces");
	if (subword_list_crossings(m) < 0)
		return error_memory(err);
	return sentencepiece_list_user_defined(m, &s->sentencepiece.user_defined, err);
}

/* Give each piece the score that a tiling adds for it; or NaN, if no tiling may use it. */
static int
build_unigram_index(struct model *m, struct error *err)
{
	struct unigram *u = &m->subword.unigram;
	struct sentencepiece *s = &m->subword.sentencepiece;
	float lowest = FLT_MAX, highest = 0;

	for (int32_t id = 0; (size_t)id < m->vocab.indexed; id++) {
		if (type_of(m, id) == PIECE_USER_DEFINED)
			u->scores[id] = (float)(USER_DEFINED_SCORE_PER_BYTE *
			    (double)(vocab_entry_text(&m->vocab, (size_t)id).len - 1));
		else if (type_of(m, id) != PIECE_NORMAL)
			u->scores[id] = NAN;
		else if (u->scores[id] < lowest)
			lowest = (float)u->scores[id];
		if (u->scores[id] > highest)
			highest = (float)u->scores[id];
	}
	u->unknown_score = lowest - UNKNOWN_PENALTY;
	s->score_bound = highest > -u->unknown_score ? highest : -u->unknown_score;
	s->spread = s->score_bound * (double)m->vocab.longest;
	return build_index(m, err);
}

const struct subword_kind subword_sentencepiece_unigram = {"SentencePiece Unigram",
    .searches_pieces = true, .numbers_words = true, .build_index = build_unigram_index,
    .split = split_unigram, .cuts_before_marks = cuts_with_sums};

const struct subword_kind subword_sentencepiece_bpe = {"SentencePiece BPE", .numbers_words = true,
    .build_index = build_index, .split = split_bpe, .cuts_before_marks = cuts_before_marks};
