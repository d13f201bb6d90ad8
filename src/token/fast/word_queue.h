/* Words that wait to be split together.  Until then, the id ~n stands for the tokens of word n. */
#ifndef TOKEN_FAST_WORD_QUEUE_H
#define TOKEN_FAST_WORD_QUEUE_H

#include "token/stages/aligned.h"
#include "token/stages/tokens.h"

struct queued_word {
	struct range bytes;    /* of the queue's text */
	uint32_t first, count; /* of its tokens, once it has been split */
	uint8_t flags;         /* for its key, of enum memo_flag */
};

/* A zeroed one is empty. */
struct word_queue {
	struct aligned_text text;
	struct queued_word *words;
	size_t count, cap;
	struct tokens tokens; /* with offsets into their words */
};

static inline struct span
word_queue_text(const struct word_queue *q, const struct queued_word *word)
{
	return span_range((struct span){q->text.text.data, q->text.text.len}, word->bytes);
}

/* Queue a word of the text, and append what stands for it.  These fail only for want of memory. */
static inline int
word_queue_add(
    struct word_queue *q, const struct aligned_text *text, struct range word, struct tokens *out)
{
	uint32_t start = (uint32_t)q->text.text.len;

	if (ARRAY_RESERVE(q->words, q->cap, q->count + 1) < 0 ||
	    aligned_copy(&q->text, text, word.start, word.end) < 0)
		return -1;
	q->words[q->count] = (struct queued_word){{start, start + word.end - word.start}};
	return tokens_push_word(out, ~(int32_t)q->count++, 0, 0);
}

/*
 * Append the tokens that an id stands for, as part of the current word,
 * with `shift` added to their sources.
 */
static inline int
word_queue_append(const struct word_queue *q, int32_t id, uint32_t shift, struct tokens *out)
{
	const struct queued_word *word = &q->words[~id];

	if (tokens_reserve(out, word->count) < 0)
		return -1;
	copy_sixteens(
	    out->ids + out->count, q->tokens.ids + word->first, word->count * sizeof(*out->ids));
	for (size_t i = 0; out->detailed && i < word->count; i++) {
		struct range piece = q->tokens.offsets[word->first + i];
		struct range source = aligned_source(&q->text,
		    (struct range){word->bytes.start + piece.start, word->bytes.start + piece.end});

		out->words[out->count + i] = out->word_count;
		out->offsets[out->count + i] =
		    (struct range){source.start + shift, source.end + shift};
	}
	out->count += word->count;
	return 0;
}

#endif
