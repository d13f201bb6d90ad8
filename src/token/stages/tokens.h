/* The tokens of one text. */
#ifndef TOKEN_STAGES_TOKENS_H
#define TOKEN_STAGES_TOKENS_H

#include "base/bits.h"
#include "base/buf.h"

/* A zeroed one is empty. */
struct tokens {
	bool detailed; /* if not, there are no words and no offsets */
	int32_t *ids;
	int32_t *words;        /* the index of each token's word */
	struct range *offsets; /* in bytes */
	size_t count, cap;
	int32_t word_count;
};

/* Every function here fails only for want of memory. */
int tokens_grow(struct tokens *t, size_t more);

static inline int
tokens_reserve(struct tokens *t, size_t more)
{
	return likely(t->cap - t->count > more) ? 0 : tokens_grow(t, more);
}

/* Append a token of the current word; the caller counts the word at its end. */
static inline int
tokens_push(struct tokens *t, int32_t id, size_t start, size_t end)
{
	if (tokens_reserve(t, 1) < 0)
		return -1;
	if (t->detailed) {
		t->words[t->count] = t->word_count;
		t->offsets[t->count] = (struct range){(uint32_t)start, (uint32_t)end};
	}
	t->ids[t->count++] = id;
	return 0;
}

/* Append a word of one token. */
static inline int
tokens_push_word(struct tokens *t, int32_t id, size_t start, size_t end)
{
	int rc = tokens_push(t, id, start, end);

	t->word_count++;
	return rc;
}

/* The index after the last token of the word that token i belongs to. */
static inline size_t
tokens_word_end(const struct tokens *t, size_t i)
{
	int32_t word = t->words[i];

	while (i < t->count && t->words[i] == word)
		i++;
	return i;
}

static inline bool
tokens_starts_word(const struct tokens *t, size_t i)
{
	return i == 0 || t->words[i] != t->words[i - 1];
}

/* Make the tokens from `first` on one word. */
static inline void
tokens_set_word(struct tokens *t, size_t first, int32_t word)
{
	for (size_t i = first; t->detailed && i < t->count; i++)
		t->words[i] = word;
}

/* Add `by` to the offsets of the tokens from `first` on. */
void tokens_shift(struct tokens *t, size_t first, size_t by);

/*
 * Give `count` tokens past the end, for which there is room, the shifted
 * words and offsets of others.
 */
void tokens_copy_details(struct tokens *t, const struct tokens *from, size_t first, size_t count,
    int32_t word_shift, uint32_t byte_shift);

void tokens_free(struct tokens *t);

#endif
