/* The commonest words of a stream, in bounded memory.  A zeroed tally is empty. */
#ifndef CORPUS_TALLY_H
#define CORPUS_TALLY_H

#include "base/strset.h"

/* Word counts.  When full it forgets the rarer words, so counts are then lower bounds. */
struct tally {
	struct strset words;
	uint64_t *counts;
	size_t cap;
	bool forgot;
};

/* Words in order, repeats included.  A zeroed list is empty. */
struct word_list {
	struct buf text;
	size_t *ends;
	size_t count, cap;
};

/* These fail only for want of memory. */
int word_list_add(struct word_list *l, struct span word);

/* Count the list's words, and empty it. */
int tally_take(struct tally *t, struct word_list *l);

/* Fill `top` with the numbers of up to `most` words, commonest first; return how many. */
size_t tally_top(const struct tally *t, size_t *top, size_t most);

void tally_free(struct tally *t);
void word_list_free(struct word_list *l);

#endif
