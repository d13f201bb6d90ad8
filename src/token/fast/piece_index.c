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

int
piece_index_wordpiece(struct keys *k, struct span word, struct tokens *out)
{
	const struct wordpiece *w = &k->model->subword.wordpiece;
	size_t first = out->count, at = 0;

	for (size_t len = !wordpiece_too_long(w, word); len > 0 && at < word.len; at += len) {
		struct span rest = span_from(word, at);
		int32_t id = -1;

		if (unlikely(rest.len > w->max_piece))
			rest.len = utf8_advance(rest, w->max_piece);
		len = trie_longest(k->index, at == 0 ? k->first_piece : k->later_piece, rest, &id);
		if (len == 0 && w->split_unknown)
			len = utf8_advance(rest, 1);
		if (tokens_push(out, id < 0 ? k->model->unk_id : id, at, at + len) < 0)
			return -1;
	}
	if (at == word.len)
		return 0;
	out->count = first;
	return tokens_push(out, k->model->unk_id, 0, word.len);
}

int
piece_index_sentencepiece(struct keys *k, struct span text, struct tokens *out)
{
	struct piece_list pieces;

	if (sentencepiece_begin(&k->subword, text) < 0)
		return -1;
	for (size_t start = 0; start < text.len; utf8_next(text.data, &start)) {
		size_t slot = TRIE_ROOT, end = start;
		uint64_t node = k->index->nodes[slot];

		pieces.count = 0;
		while (end < text.len &&
		    trie_step(k->index, &slot, &node, utf8_next(text.data, &end))) {
			pieces.items[pieces.count].id = trie_value(node);
			pieces.items[pieces.count].len = (uint32_t)(end - start);
			pieces.count += trie_value(node) >= 0;
		}
		sentencepiece_offer(&k->subword, text, start, &pieces);
	}
	return sentencepiece_emit(&k->subword, text, out);
}
