#include "token/model/model.h"

#include <stdlib.h>

int32_t
model_find(const struct model *m, struct span token)
{
	const struct added_token *added = added_find(&m->added, token);

	return added != NULL ? added->id : vocab_find(&m->vocab, token);
}

bool
model_cuts_at_spaces(const struct model *m)
{
	return (m->cuts.sorts & CUT_AROUND_SPACE) && !m->cuts.sees_start && !m->added.takes_spaces;
}

static void
subword_free(struct subword *s)
{
	if (s->bpe.merge_cap > 0)
		free(s->bpe.merges);
	pages_free(&s->bpe.char_memory);
	pages_free(&s->bpe.memory);
	if (s->unigram.cap > 0)
		free(s->unigram.scores);
	buf_free(&s->sentencepiece.types);
	trie_free(&s->sentencepiece.user_defined);
	strset_free(&s->crossings);
}

void
model_free(struct model *m)
{
	vocab_free(&m->vocab);
	added_free(&m->added);
	steps_free(&m->normalizer);
	steps_free(&m->pretokenizer);
	steps_free(&m->decoder.steps);
	strset_free(&m->cuts.open_endings);
	subword_free(&m->subword);
	cache_key_free(&m->cache_key);
	cache_close(&m->cache_entry);
}
