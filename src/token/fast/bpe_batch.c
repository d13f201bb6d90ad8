#include "token/fast/bpe_batch.h"

#include "base/counters.h"

static struct bpe_batch *
batch_of(struct keys *k)
{
	const struct plan *p = k->plan;
	struct bpe_batch *b = k->bpe;

	if (b != NULL || (b = k->bpe = pages_alloc_sparse(&k->bpe_memory, sizeof(*b))) == NULL)
		return b;
	b->tables = &p->bpe;
	b->byte_ids = p->takes[SHORTCUT_BYTES] ? p->byte_ids : NULL;
	return b;
}

static inline bool
may_be_whole(const struct bpe_tables *t, const char *word, size_t len)
{
	size_t bit = bpe_whole_bit(word, len);

	return t->wholes[bit / 64] >> bit % 64 & 1;
}

/* If a word is an entry, put that in place of the lanes after its dead one. */
static int
replace_whole(struct keys *k, struct span word, uint32_t *dead, const uint32_t *end)
{
	int32_t id;

	if (bpe_find_whole(k, word, &id) < 0)
		return -1;
	for (uint32_t *lane = dead + 1; id >= 0 && lane < end; lane++)
		*lane = lane == dead + 1 ? (uint32_t)id : BPE_DEAD;
	return 0;
}

static bool
is_unsure(const int32_t *ids, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (ids[i] == BPE_UNSURE)
			return true;
	return false;
}

/* Between one key's end and the next one's start, there is no lane. */
static int
replace_wholes_in_keys(struct engine *e, struct bpe_batch *b)
{
	for (const uint32_t *edge = b->edges; edge + 1 < b->edges + b->edge_count; edge++) {
		struct span word = {e->text + (uint16_t)edge[0], (uint16_t)(edge[1] - edge[0])};

		if (unlikely(may_be_whole(b->tables, word.data, word.len)) &&
		    edge[0] >> 16 != edge[1] >> 16 &&
		    replace_whole(
			&e->keys, word, b->ids + (edge[0] >> 16), b->ids + (edge[1] >> 16)) < 0)
			return -1;
	}
	return 0;
}

/*
 * Offsets come from the stages.  So does an added token that may match the mark for a key's space.
 */
bool
bpe_takes_misses(const struct engine *e)
{
	const struct plan *p = e->keys.plan;

	return p->bpe.takes_keys && !e->detailed &&
	    (p->takes[SHORTCUT_BYTES] ||
		(p->model->cuts.before_marks && !p->model->added.normalized.active));
}

int
bpe_split_misses(struct engine *e)
{
	struct bpe_batch *b = batch_of(&e->keys);
	int32_t *ids = e->spare + e->spare_used;

	if (b == NULL || e->kernel->lay_out_keys(b, e) < 0 || replace_wholes_in_keys(e, b) < 0)
		return -1;
	if (b->count == 0)
		return 0;

	bool has_unsure = e->kernel->merge_lanes(b, ids);

	for (size_t i = 0, first = 0; i < b->count; first = b->ends[i++]) {
		struct rare_key *r = &e->rare[b->keys[i]];

		r->ids = ids + first;
		r->count = b->ends[i] - (uint32_t)first;
		r->word_count = r->flags = 0;
		if (unlikely(has_unsure) && is_unsure(r->ids, r->count))
			e->unsplit.items[e->unsplit.count++] = b->keys[i];
	}
	e->spare_used += b->ends[b->count - 1];
	counters_add(COUNTER_WHOLE_KEYS, b->count);
	return 0;
}

static int
replace_wholes_in_words(struct keys *k, const struct word_queue *q, const struct queued_word *words)
{
	struct bpe_batch *b = k->bpe;

	for (size_t i = 0, first = 0; b->tables->has_wholes && i < b->count; first = b->ends[i++]) {
		struct span word = word_queue_text(q, &words[i]);

		if (unlikely(may_be_whole(b->tables, word.data, word.len)) &&
		    replace_whole(k, word, b->ids + first, b->ids + b->ends[i]) < 0)
			return -1;
	}
	return 0;
}

/* The last token runs to the word's end, since an entry taken whole may have another length. */
static void
add_offsets(const struct bpe_tables *tables, const struct queued_word *word, struct tokens *t)
{
	uint32_t start = 0, last = word->first + word->count - 1;

	for (size_t i = word->first; i < last; start = t->offsets[i++].end)
		t->offsets[i] = (struct range){start, start + tables->lengths[t->ids[i]]};
	t->offsets[last] = (struct range){start, word->bytes.end - word->bytes.start};
}

static int
split_by_stage(struct keys *k, struct word_queue *q, struct queued_word *word)
{
	word->first = (uint32_t)q->tokens.count;

	int rc = bpe_split_word(k, word_queue_text(q, word), &q->tokens);

	word->count = (uint32_t)q->tokens.count - word->first;
	return rc;
}

/* Merge the words that have been laid out, and give each its tokens. */
static int
merge_words(struct keys *k, struct word_queue *q, struct queued_word *words)
{
	struct bpe_batch *b = k->bpe;
	struct tokens *t = &q->tokens;
	size_t base = t->count;

	if (replace_wholes_in_words(k, q, words) < 0 ||
	    tokens_reserve(t, b->ends[b->count - 1] + (size_t)ENGINE_SLACK) < 0)
		return -1;

	bool has_unsure = k->kernel->merge_lanes(b, t->ids + base);

	t->count += b->ends[b->count - 1];
	for (size_t i = 0, first = 0; i < b->count; first = b->ends[i++]) {
		words[i].first = (uint32_t)(base + first);
		words[i].count = b->ends[i] - (uint32_t)first;
		if (unlikely(has_unsure) && is_unsure(t->ids + words[i].first, words[i].count)) {
			if (split_by_stage(k, q, &words[i]) < 0)
				return -1;
		} else if (t->detailed) {
			add_offsets(b->tables, &words[i], t);
		}
	}
	return 0;
}

int
bpe_split_queue(struct keys *k, struct word_queue *q)
{
	struct bpe_batch *b = batch_of(k);
	char *end = buf_room(&q->text.text, sizeof(uint64_t));

	if (b == NULL || end == NULL)
		return -1;
	/* What the loops read past the last word is masked, but must be defined. */
	store64(end, 0);
	counters_add(COUNTER_BATCHED, q->count);
	for (size_t done = 0; done < q->count; done += b->count) {
		k->kernel->lay_out_words(b, q, done);
		if (merge_words(k, q, q->words + done) < 0)
			return -1;
	}
	return 0;
}
