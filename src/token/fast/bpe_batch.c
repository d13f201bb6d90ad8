#include "token/fast/bpe_batch.h"

#include <stdlib.h>

#include "base/counters.h"
#include "token/stages/pretokenize/byte_level.h"

static int
flush(const struct keys *k, struct bpe_batch *b)
{
	if (tokens_reserve(&b->queue->tokens, BATCH_LANES) < 0)
		return -1;
	counters_add(COUNTER_BATCHED, b->count);
	k->kernel->merge_words(b);
	b->count = b->rows = b->symbol_count = 0;
	return 0;
}

/* Append the word's characters to the batch's list, and return how many; or 0 if one is unknown. */
static size_t
list_symbols(const struct model *m, struct bpe_batch *b, struct span word)
{
	size_t count = b->symbol_count;

	for (size_t start = 0, end = 0; start < word.len; start = end) {
		uint32_t cp = utf8_next(word.data, &end);
		int32_t id = cp < BPE_LISTED_CHARS && b->bpe->char_ids != NULL ?
		    b->bpe->char_ids[cp] - 1 :
		    vocab_find(&m->vocab, span_slice(word, start, end));

		b->symbols[count] = id;
		b->symbol_starts[count] = (uint8_t)start;
		count += id >= 0;
		if (likely(id >= 0))
			continue;
		if (!byte_fallback_applies(&m->subword.fallback, span_slice(word, start, end)))
			return 0;
		for (; start < end; start++) {
			b->symbols[count] = m->subword.fallback.ids[(uint8_t)word.data[start]];
			b->symbol_starts[count++] = (uint8_t)start;
		}
	}
	return count - b->symbol_count;
}

static int
add_word(struct keys *k, struct bpe_batch *b, struct queued_word *word)
{
	struct span text = word_queue_text(b->queue, word);
	struct tokens *tokens = &b->queue->tokens;

	if (b->rows + BATCH_SIZES >= BATCH_ROWS && flush(k, b) < 0)
		return -1;

	size_t count = text.len > BATCH_WORD_BYTES ? 0 :
	    b->takes_bytes                         ? text.len :
						     list_symbols(k->model, b, text);
	size_t size = count / BATCH_ROW;

	if (unlikely(count == 0)) {
		word->first = (uint32_t)tokens->count;

		int rc = bpe_split_word(k, text, tokens);

		word->count = (uint32_t)tokens->count - word->first;
		return rc;
	}
	b->rows += size + 1;
	b->sizes_used |= UINT32_C(1) << size;
	b->by_size[size][b->size_counts[size]++] = (uint16_t)b->count;
	b->words[b->count++] =
	    (struct batch_word){word, (uint16_t)count, (uint16_t)b->symbol_count};
	b->symbol_count += count;
	return 0;
}

/* For ignore_merges: look up several words at once, and finish those that are entries. */
static int
find_whole_words(struct keys *k, struct word_queue *queue, size_t first, size_t count)
{
	const struct vocab *v = &k->model->vocab;
	struct queued_word *words = queue->words + first;
	struct span texts[VOCAB_FOUND_AT_ONCE];
	int32_t ids[VOCAB_FOUND_AT_ONCE];
	char *to =
	    buf_room(&k->spelling, 2 * (size_t)(words[count - 1].bytes.end - words[0].bytes.start));

	if (to == NULL)
		return -1;
	for (size_t i = 0; i < count; i++) {
		texts[i] = word_queue_text(queue, &words[i]);
		if (k->plan->takes[SHORTCUT_BYTES])
			texts[i] = (struct span){to, byte_level_spell(to, texts[i])};
		to += texts[i].len;
	}
	vocab_find_each(v, texts, count, ids);
	for (size_t i = 0; i < count; i++) {
		words[i].first = (uint32_t)queue->tokens.count;
		words[i].count = ids[i] >= 0;
		if (tokens_push(
			&queue->tokens, ids[i], 0, words[i].bytes.end - words[i].bytes.start) < 0)
			return -1;
	}
	return 0;
}

int
bpe_split_queue(struct keys *k, struct word_queue *queue)
{
	const struct bpe *bpe = &k->model->subword.bpe;
	struct bpe_batch *b = k->bpe;

	if (b == NULL && (b = k->bpe = calloc(1, sizeof(*b))) == NULL)
		return -1;
	b->bpe = bpe;
	b->tables = &k->plan->bpe;
	b->queue = queue;
	b->takes_bytes = k->plan->takes[SHORTCUT_BYTES];
	b->count = b->rows = b->symbol_count = b->sizes_used = 0;
	memset(b->size_counts, 0, sizeof(b->size_counts));
	for (size_t i = 0; bpe->ignore_merges && i < queue->count; i += VOCAB_FOUND_AT_ONCE)
		if (find_whole_words(k, queue, i, min_size(queue->count - i, VOCAB_FOUND_AT_ONCE)) <
		    0)
			return -1;
	for (size_t i = 0; i < queue->count; i++)
		if (queue->words[i].count == 0 && add_word(k, b, &queue->words[i]) < 0)
			return -1;
	return flush(k, b);
}
