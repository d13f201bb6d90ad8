/* A model that has been indexed but not finished, as an image.  Kinds are stored by number. */
#include <assert.h>

#include "token/stages/decoder.h"
#include "token/stages/stages.h"

static void
steps_image(struct image *im, struct steps *steps, const struct stage *stage)
{
	for (struct step *s = steps->list; s < steps->list + steps->count; s++) {
		ptrdiff_t kind = image_is_read(im) ? 0 : s->kind - stage->kinds;

		image_value(im, &kind, sizeof(kind));
		s->kind = stage->kinds + kind;
		pattern_image(im, &s->pattern);
		image_buf(im, &s->content);
		trie_image(im, &s->kept);
		image_buf(im, &s->joiners);
	}
}

static void
subword_image(struct image *im, struct subword *s)
{
	static const struct subword_kind *const kinds[] = {&subword_wordpiece, &subword_whole_words,
	    &subword_bpe, &subword_unigram, &subword_converted_bpe, &subword_sentencepiece_bpe,
	    &subword_sentencepiece_unigram};
	struct bpe *b = &s->bpe;
	size_t kind = 0;

	while (!image_is_read(im) && kinds[kind] != s->kind) {
		kind++;
		assert(kind < COUNT_OF(kinds));
	}
	image_value(im, &kind, sizeof(kind));
	s->kind = kinds[kind];
	image_borrow(im, &b->merges, b->merge_count * sizeof(*b->merges), 0);
	image_pages(im, &b->table.buckets, b->table.count * sizeof(*b->table.buckets), &b->memory);
	image_pages(im, &b->char_ids, BPE_LISTED_CHARS * sizeof(*b->char_ids), &b->char_memory);
	image_borrow(im, &s->unigram.scores, s->unigram.count * sizeof(*s->unigram.scores), 0);
	image_buf(im, &s->sentencepiece.types);
	trie_image(im, &s->sentencepiece.user_defined);
	image_strset(im, &s->crossings);
	if (image_is_read(im))
		b->merge_cap = s->unigram.cap = 0;
}

void
model_image(struct image *im, struct model *m)
{
	struct added *a = &m->added;

	vocab_image(im, &m->vocab, a->contents.count, a->contents.text.len);
	image_strset(im, &a->contents);
	image_copy(im, &a->tokens, a->contents.count * sizeof(*a->tokens));
	if (image_is_read(im))
		a->cap = a->contents.count;
	steps_image(im, &m->normalizer, &stage_normalizer);
	steps_image(im, &m->pretokenizer, &stage_pretokenizer);
	steps_image(im, &m->decoder.steps, &stage_decoder);
	subword_image(im, &m->subword);
}
