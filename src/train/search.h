/*
 * Choosing the candidates that make greedy longest match give the fewest tokens.
 *
 * One pass over the lattice finds how many tokens each candidate saves, given
 * the present choice.  If "kite" occurs 10 times and is now ki ##t ##e, adding
 * "kite" saves 20 and adding "##te" saves 10.  The search adds the best and
 * drops the worst, in ever smaller steps.  It uses only integers and breaks
 * every tie, so every machine chooses alike.
 */
#ifndef TRAIN_SEARCH_H
#define TRAIN_SEARCH_H

#include "train/lattice.h"
#include "train/report.h"

/*
 * Write up to `room` candidates of several characters to `chosen`, most useful
 * first, and set *count.  Fails only for want of memory.
 */
int search_pieces(const struct lattice *l, size_t room, uint64_t min_count,
    struct train_report report, uint32_t *chosen, size_t *count);

#endif
