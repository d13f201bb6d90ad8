/* The distinct words of a corpus.  A zeroed one is empty. */
#ifndef TRAIN_WORD_COUNTS_H
#define TRAIN_WORD_COUNTS_H

#include "base/strset.h"
#include "token/stages/tokens.h"

struct word_count {
	uint64_t count;
	uint64_t record, place; /* where it was first seen */
	size_t word;            /* its number in `words` */
};

struct word_counts {
	struct strset words; /* a tokenizer adds to these, and uses their numbers as ids */
	struct word_count *entries;
	size_t count, cap;
};

/* These fail only for want of memory.  Records come in order; `text` is 0 or 1. */
int word_counts_add(struct word_counts *l, const struct tokens *ids, uint64_t record, size_t text);
int word_counts_merge(struct word_counts *sum, const struct word_counts *part);

/* Once all are counted, sort the entries.  Neither order depends on the threads. */
void word_counts_sort_by_arrival(struct word_counts *l);
void word_counts_sort_by_count(struct word_counts *l);

static inline struct span
word_counts_word(const struct word_counts *l, size_t i)
{
	return strset_get(&l->words, l->entries[i].word);
}

void word_counts_free(struct word_counts *l);

#endif
