/*
 * Unigram: of all the ways to tile a word with pieces, take the one whose scores
 * add up to most.  The sums run from the left, and on a tie the longer last piece
 * stays, since doubles round and Hugging Face's order must be kept.
 */
#include <math.h>

#include "base/counters.h"
#include "token/token.h"

/* How much less than the rarest piece an unknown character scores. */
#define UNKNOWN_PENALTY 10

#define WORDS_AT_ONCE 128

#define NO_TILING ((struct tiling){-HUGE_VAL})

/* Return the better of `best` and the tiling that ends in this piece. */
static inline struct tiling
offer(struct tiling best, double before, size_t start, int32_t id, double score)
{
	uint64_t better = -(uint64_t)(before + score > best.score);

	best.piece ^= (best.piece ^ ((uint64_t)(uint32_t)id << 32 | start)) & better;
	best.score = before + score > best.score ? before + score : best.score;
	return best;
}

/* The definition: for each end, look up the piece from each start. */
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
				best[end] =
				    offer(best[end], best[start].score, start, id, u->scores[id]);
		if (id < 0)
			best[end] =
			    offer(best[end], best[last].score, last, m->unk_id, u->unknown_score);
	}
}

/* A word that is being tiled, at one of its characters. */
struct unigram_cursor {
	struct tiling best; /* up to that character's end, so far */
	double before;      /* the best score up to its start */
	uint32_t cp, start, end;
	int32_t id; /* of that character alone, or -1 */
	struct range word;
	uint32_t goes_on; /* 1 if a character follows */
};

/* A walk down the index from one start. */
struct unigram_walk {
	double before;
	uint32_t cursor, start;

	/* The node to look at, and whose child it must be; or between rounds, its base. */
	uint32_t slot, parent;
};

/* Move a word to its next character, and start a walk there. */
static inline struct unigram_walk
advance(const struct trie *index, struct unigram_cursor *c, uint32_t number, const char *text)
{
	size_t end = c->word.start + c->end;

	c->cp = utf8_next(text, &end);
	c->before = c->best.score;
	c->best = NO_TILING;
	c->start = c->end;
	c->end = (uint32_t)end - c->word.start;
	c->goes_on = end < c->word.end;
	return (struct unigram_walk){
	    c->before, number, c->start, (uint32_t)index->nodes[TRIE_ROOT], TRIE_ROOT};
}

/* A piece that a walk has found. */
struct unigram_match {
	double before;
	uint32_t cursor, start;
	int32_t id;
};

/* Take each walk one character on, and return how many go further. */
static size_t
step_walks(struct subword_state *state, size_t count)
{
	const struct trie index = *state->index;
	const double *scores = state->model->subword.unigram.scores;
	struct unigram_cursor *cursors = state->cursors;
	struct unigram_walk *walks = state->walks;
	struct unigram_match *matches = state->matches, *end = matches;
	size_t kept = 0;

	for (size_t i = 0; i < count; i++) {
		walks[i].slot =
		    (uint32_t)trie_child(&index, walks[i].slot, cursors[walks[i].cursor].cp);
		__builtin_prefetch(&index.nodes[walks[i].slot], 0, 2);
	}
	for (size_t i = 0; i < count; i++) {
		struct unigram_walk w = walks[i];
		struct unigram_cursor *c = &cursors[w.cursor];
		uint64_t node = index.nodes[w.slot], found = node >> TRIE_PARENT_SHIFT == w.parent;
		int32_t id = c->id = trie_value(node & -found);

		__builtin_prefetch(&scores[(uint32_t)(id + 1)], 0, 2);
		*end = (struct unigram_match){w.before, w.cursor, w.start, id};
		end += id >= 0;
		walks[kept] =
		    (struct unigram_walk){w.before, w.cursor, w.start, (uint32_t)node, w.slot};
		kept += found & c->goes_on;
	}
	for (const struct unigram_match *m = matches; m < end; m++)
		cursors[m->cursor].best =
		    offer(cursors[m->cursor].best, m->before, m->start, m->id, scores[m->id]);
	return kept;
}

/*
 * The shortcut.  Each round takes one character of every word, so the loads of all the walks
 * overlap, and none of them branches.  A word's walks stay in the order of their starts.
 */
static int
tile_by_index(
    struct subword_state *state, const char *text, const struct queued_word *words, size_t count)
{
	const struct model *m = state->model;
	size_t most = 0, alive = 0;

	for (size_t i = 0; i < count; i++)
		most += min_size(words[i].bytes.end - words[i].bytes.start,
		    MARKER_BYTES_MAX + PIECE_BYTES_MAX + 1);
	if (ARRAY_RESERVE(state->walks, state->walk_cap, most) < 0 ||
	    ARRAY_RESERVE(state->matches, state->match_cap, most) < 0 ||
	    ARRAY_RESERVE(state->cursors, state->cursor_cap, count) < 0)
		return -1;
	for (uint32_t i = 0; i < count; i++) {
		state->cursors[i] = (struct unigram_cursor){.word = words[i].bytes};
		state->walks[i] = advance(state->index, &state->cursors[i], i, text);
	}
	/* The walks that have just started, one for each unfinished word, come last. */
	for (uint32_t unfinished[WORDS_AT_ONCE] = {0}; count > 0;) {
		size_t kept = 0;

		for (size_t i = 0; i < count; i++)
			unfinished[i] = state->walks[alive + i].cursor;
		alive = step_walks(state, alive + count);
		for (size_t i = 0; i < count; i++) {
			struct unigram_cursor *c = &state->cursors[unfinished[i]];

			if (unlikely(c->id < 0))
				c->best = offer(c->best, c->before, c->start, m->unk_id,
				    m->subword.unigram.unknown_score);
			state->tilings[c->word.start + c->end] = c->best;
			unfinished[kept] = unfinished[i];
			kept += c->goes_on;
		}
		for (size_t i = 0; i < kept; i++)
			state->walks[alive + i] = advance(
			    state->index, &state->cursors[unfinished[i]], unfinished[i], text);
		count = kept;
	}
	return 0;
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

/* Append the pieces of the best tiling. */
static int
emit_tiling(struct subword_state *state, struct tiling *best, struct span word, struct tokens *out)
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

static int
split(struct subword_state *state, struct span word, struct tokens *out)
{
	if (ARRAY_RESERVE(state->tilings, state->tiling_cap, word.len + 1) < 0)
		return -1;
	state->tilings[0] = (struct tiling){0};
	if (state->index == NULL)
		tile_by_entries(state->model, state->tilings, word);
	else if (tile_by_index(
		     state, word.data, &(struct queued_word){{0, (uint32_t)word.len}}, 1) < 0)
		return -1;
	return emit_tiling(state, state->tilings, word, out);
}

static bool
takes_words(const struct subword_state *state)
{
	return state->index != NULL;
}

static int
split_words(struct subword_state *state, struct word_queue *q)
{
	if (ARRAY_RESERVE(state->tilings, state->tiling_cap, q->text.text.len + 1) < 0)
		return -1;
	state->tilings[0] = (struct tiling){0};
	counters_add(COUNTER_BATCHED, q->count);
	for (size_t i = 0; i < q->count; i++) {
		struct queued_word *word = &q->words[i];

		if (i % WORDS_AT_ONCE == 0 &&
		    tile_by_index(
			state, q->text.text.data, word, min_size(q->count - i, WORDS_AT_ONCE)) < 0)
			return -1;
		word->first = (uint32_t)q->tokens.count;
		if (emit_tiling(state, state->tilings + word->bytes.start, word_queue_text(q, word),
			&q->tokens) < 0)
			return -1;
		word->count = (uint32_t)q->tokens.count - word->first;
	}
	return 0;
}

static int
finish(struct model *m, struct error *err)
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
    .has_scores = true, .wants_index = true, .finish = finish, .split = split,
    .takes_words = takes_words, .split_words = split_words};
