#include "token/fast/piece_index.h"

#include "base/counters.h"
#include "token/stages/subword/unigram.h"

static struct span
entry_key(const void *vocab, size_t i, int32_t *id)
{
	const struct vocab *v = vocab;
	struct span text = vocab_entry_text(v, i);

	*id = v->ids[i];
	return text.len <= MARKER_BYTES_MAX + PIECE_BYTES_MAX ? text : span_of("");
}

static int
build(struct plan *p)
{
	const struct vocab *v = &p->model->vocab;
	int rc = trie_build(&p->index, (struct trie_keys){v, entry_key, v->indexed});

	if (rc < 0)
		return -1;
	p->index_state = rc > 0 ? INDEX_BUILT : INDEX_TOO_LARGE;
	counters_add(COUNTER_INDEXES, rc > 0);
	return 0;
}

int
piece_index_count(struct keys *k, size_t bytes)
{
	struct plan *p = k->plan;
	const struct wordpiece *w = &k->model->subword.wordpiece;

	if (likely(k->bytes_until_index == 0) ||
	    (k->bytes_until_index -= min_size(k->bytes_until_index, bytes)) > 0)
		return 0;
	pthread_mutex_lock(&p->index_lock);

	int rc = p->index_state == INDEX_UNBUILT ? build(p) : 0;

	if (p->index_state == INDEX_BUILT) {
		size_t marked = trie_descend(&p->index, marker_text(&w->marker));

		k->index = &p->index;
		k->first_piece = w->marks_first ? marked : TRIE_ROOT;
		k->later_piece = w->marks_first ? TRIE_ROOT : marked;
		k->splitter = p->splitter;
	}
	pthread_mutex_unlock(&p->index_lock);
	return rc;
}

static size_t
longest_piece(const void *keys, bool is_first, struct span rest, int32_t *id)
{
	const struct keys *k = keys;

	return trie_longest(k->index, is_first ? k->first_piece : k->later_piece, rest, id);
}

int
piece_index_wordpiece(struct keys *k, struct span word, struct tokens *out)
{
	return wordpiece_split(k->model, word, longest_piece, k, out);
}

static void
list_pieces(const void *index, struct span rest, struct piece_list *found)
{
	const struct trie *t = index;
	size_t slot = TRIE_ROOT, end = 0;
	uint64_t node = t->nodes[slot];

	while (end < rest.len && trie_step(t, &slot, &node, utf8_next(rest.data, &end))) {
		found->items[found->count].id = trie_value(node);
		found->items[found->count].len = (uint32_t)end;
		found->count += trie_value(node) >= 0;
	}
}

int
piece_index_sentencepiece(struct keys *k, struct span text, struct tokens *out)
{
	return sentencepiece_tile(&k->subword, text, list_pieces, k->index, out);
}
