/*
 * Learning BPE's merges.  Each step joins the commonest pair of neighbours, wherever it stands:
 *
 *	l o w (5 times), l o t (2)  ->  lo w, lo t  ->  low, lo t
 *
 * Of equally common pairs, the one with the lowest ids goes first, as in Hugging Face's BpeTrainer.
 * The merger knows only ids.  Its caller says what each merge makes.
 */
#ifndef TRAIN_MERGER_H
#define TRAIN_MERGER_H

#include "base/heap.h"
#include "base/strset.h"

#define MERGER_SYMBOLS_MAX ((size_t)1 << 30)

struct merger_pair {
	uint64_t count;
	int32_t left, right;
	uint32_t first, size; /* its part of `places` */
};

/* A zeroed one has no words. */
struct merger {
	struct merger_symbol *symbols;
	size_t symbol_count, symbol_cap;
	struct merger_pair *pairs;
	size_t pair_count, pair_cap;
	size_t listed; /* how many pairs have their places and are in the queue */
	struct strset first_pairs;

	/* For each pair, the symbols at which it starts or once started, in order. */
	uint32_t *places;
	size_t place_count, place_cap;
	uint32_t *changed; /* the symbols whose pair is not yet listed */
	size_t changed_count, changed_cap;

	/* By the other token's id: the newest pairs that end, and start, with the new token. */
	uint32_t (*newest)[2];
	size_t newest_cap, id_limit;

	struct heap queue;
	uint64_t saved; /* tokens of the corpus, by the merges so far */
};

/* Add a word that occurs `count` times.  All words come before any merge. */
int merger_add_word(
    struct merger *m, const int32_t *ids, size_t length, uint64_t count, struct error *err);

/*
 * Take the commonest pair off the queue, and return 1 with its number in m->pairs.  Return 0 if
 * none occurs `min_count` times, and -1 for want of memory.  A pair is offered only once.
 */
int merger_next(struct merger *m, uint64_t min_count, uint32_t *pair);

/* Join that pair into an id that no word has had.  Fails only for want of memory. */
int merger_join(struct merger *m, uint32_t pair, int32_t result);

void merger_free(struct merger *m);

#endif
