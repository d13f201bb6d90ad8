#include "base/counters.h"
#include "token/fast/sums.h"
#include "token/stages/subword/unigram.h"

#define WORDS_AT_ONCE 128

/* A word that is being tiled, at one of its characters. */
struct unigram_cursor {
	struct tiling best; /* up to that character's end, so far */
	double second;      /* the score of the next best, if the plan follows sums */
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
	c->second = -HUGE_VAL;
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

static inline void
offer(struct unigram_cursor *c, struct unigram_match m, double score, bool with_leads)
{
	double loser = m.before + score < c->best.score ? m.before + score : c->best.score;

	if (with_leads)
		c->second = loser > c->second ? loser : c->second;
	c->best = tiling_offer(c->best, m.before, m.start, m.id, score);
}

/* Take each walk one character on, and return how many go further. */
static size_t
step_walks(struct keys *k, size_t count)
{
	const struct trie index = k->plan->index;
	const double *scores = k->model->subword.unigram.scores;
	struct unigram_cursor *cursors = k->unigram.cursors;
	struct unigram_walk *walks = k->unigram.walks;
	struct unigram_match *matches = k->unigram.matches, *end = matches;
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
	if (k->plan->follows_sums)
		for (const struct unigram_match *m = matches; m < end; m++)
			offer(&cursors[m->cursor], *m, scores[m->id], true);
	else
		for (const struct unigram_match *m = matches; m < end; m++)
			offer(&cursors[m->cursor], *m, scores[m->id], false);
	return kept;
}

/* Store the best tiling up to a word's character, with its lead in place of its score. */
static inline void
end_char(struct keys *k, struct unigram_cursor *c)
{
	const struct model *m = k->model;

	if (unlikely(c->id < 0))
		offer(c,
		    (struct unigram_match){
			c->before, 0, c->start, k->plan->follows_sums ? -1 : m->unk_id},
		    m->subword.unigram.unknown_score, true);
	k->subword.tilings[c->word.start + c->end] =
	    (struct tiling){c->best.score - c->second, c->best.piece};
}

/*
 * Each round takes one character of every word, so the loads of all the walks
 * overlap, and none of them branches.  A word's walks stay in the order of their starts.
 */
static int
tile_by_index(struct keys *k, const char *text, const struct queued_word *words, size_t count)
{
	size_t most = 0, alive = 0;

	for (size_t i = 0; i < count; i++)
		most += min_size(words[i].bytes.end - words[i].bytes.start,
		    MARKER_BYTES_MAX + PIECE_BYTES_MAX + 1);
	if (ARRAY_RESERVE(k->unigram.walks, k->unigram.walk_cap, most) < 0 ||
	    ARRAY_RESERVE(k->unigram.matches, k->unigram.match_cap, most) < 0 ||
	    ARRAY_RESERVE(k->unigram.cursors, k->unigram.cursor_cap, count) < 0)
		return -1;
	for (uint32_t i = 0; i < count; i++) {
		k->unigram.cursors[i] = (struct unigram_cursor){.word = words[i].bytes};
		k->unigram.walks[i] = advance(&k->plan->index, &k->unigram.cursors[i], i, text);
	}
	/* The walks that have just started, one for each unfinished word, come last. */
	for (uint32_t unfinished[WORDS_AT_ONCE] = {0}; count > 0;) {
		size_t kept = 0;

		for (size_t i = 0; i < count; i++)
			unfinished[i] = k->unigram.walks[alive + i].cursor;
		alive = step_walks(k, alive + count);
		for (size_t i = 0; i < count; i++) {
			struct unigram_cursor *c = &k->unigram.cursors[unfinished[i]];

			end_char(k, c);
			unfinished[kept] = unfinished[i];
			kept += c->goes_on;
		}
		for (size_t i = 0; i < kept; i++)
			k->unigram.walks[alive + i] = advance(&k->plan->index,
			    &k->unigram.cursors[unfinished[i]], unfinished[i], text);
		count = kept;
	}
	return 0;
}

static inline int
emit(struct keys *k, struct tiling *best, struct span word, uint8_t *flags, struct tokens *out)
{
	if (!k->plan->follows_sums)
		return unigram_emit(&k->subword, best, word, out);

	double lead = HUGE_VAL;

	for (size_t end = word.len, start; end > 0; end = start) {
		start = (uint32_t)best[end].piece;
		lead = best[end].score < lead ? best[end].score : lead;
		best[end].piece += end - 2 * start;
	}
	*flags = sums_doubt(k->model, lead, utf8_length(word));
	return sentencepiece_emit(&k->subword, best, word, out);
}

int
unigram_split_word(struct keys *k, struct span word, struct tokens *out)
{
	if (unigram_begin(&k->subword, word.len) < 0 ||
	    tile_by_index(k, word.data, &(struct queued_word){{0, (uint32_t)word.len}}, 1) < 0)
		return -1;
	return emit(k, k->subword.tilings, word, &k->flags, out);
}

int
unigram_split_queue(struct keys *k, struct word_queue *q)
{
	if (unigram_begin(&k->subword, q->text.text.len) < 0)
		return -1;
	counters_add(COUNTER_BATCHED, q->count);
	for (size_t i = 0; i < q->count; i++) {
		struct queued_word *word = &q->words[i];

		if (i % WORDS_AT_ONCE == 0 &&
		    tile_by_index(
			k, q->text.text.data, word, min_size(q->count - i, WORDS_AT_ONCE)) < 0)
			return -1;
		word->first = (uint32_t)q->tokens.count;
		if (emit(k, k->subword.tilings + word->bytes.start, word_queue_text(q, word),
			&word->flags, &q->tokens) < 0)
			return -1;
		word->count = (uint32_t)q->tokens.count - word->first;
	}
	return 0;
}
