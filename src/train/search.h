/*
 * Choosing the candidates that make greedy longest match give the fewest
 * tokens.  A pass over the lattice finds exactly how many tokens each one
 * saves, or would save; the search adds the best and drops the worst, in
 * ever smaller steps.  All of it is integer arithmetic with no ties, so every
 * machine chooses alike.
 */
#ifndef TRAIN_SEARCH_H
#define TRAIN_SEARCH_H

#include "train/lattice.h"

/*
 * Write up to `room` candidates of several letters to `chosen`, most useful
 * first, and set *count.  Fails only for want of memory.
 */
int search_pieces(const struct lattice *l, size_t room, uint32_t *chosen, size_t *count);

#endif
