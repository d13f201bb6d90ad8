#include "token/fast/piece_index.h"

#include "token/stages/subword/unigram.h"

static struct span
entry_key(const void *model, size_t i, int32_t *id)
{
	const struct model *m = model;
	struct span text = vocab_entry_text(&m->vocab, i);

	*id = m->vocab.ids[i];
	if (m->subword.kind == &subword_sentencepiece_unigram &&
	    isnan(m->subword.unigram.scores[*id]))
		return span_of("");
	return text.len <= MARKER_BYTES_MAX + PIECE_BYTES_MAX ? text : span_of("");
}

static int
build(struct plan *p)
{
	return trie_build(
	    &p->index, (struct trie_keys){p->model, entry_key, p->model->vocab.indexed});
}

static void
index_image(struct image *im, struct plan *p)
{
	image_value(im, &p->index, sizeof(p->index));
	trie_image(im, &p->index);
}

const struct table_kind piece_index_tables = {"index", 0, build, index_image};

size_t
piece_index_root(const struct plan *p, bool is_first)
{
	const struct wordpiece *w = &p->model->subword.wordpiece;

	return is_first == w->marks_first ? trie_descend(&p->index, marker_text(&w->marker)) :
					    TRIE_ROOT;
}

static size_t
longest_piece(const void *keys, bool is_first, struct span rest, int32_t *id)
{
	const struct keys *k = keys;

	return trie_longest(&k->plan->index, piece_index_root(k->plan, is_first), rest, id);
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
	if (k->is_anywhere)
		return unigram_split_word(k, text, out);
	return sentencepiece_tile(&k->subword, text, list_pieces, &k->plan->index, out);
}
