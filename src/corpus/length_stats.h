/* The totals and lengths of a corpus's records, in bounded memory.  A zeroed one is empty. */
#ifndef CORPUS_LENGTH_STATS_H
#define CORPUS_LENGTH_STATS_H

#include "base/buf.h"

#define LENGTH_LIMITS 5

struct length_stats {
	uint64_t records, words, unknown;
	uint64_t chars, unknown_chars; /* in the texts, and in their unknown tokens */
	uint64_t tokens, text_tokens;  /* with the template's tokens, and without */
	size_t max;
	uint64_t over[LENGTH_LIMITS]; /* records longer than each of the caller's limits */

	/* Records by length: exact below 65,536, and within 0.1% from there. */
	uint64_t *bins;
	size_t bin_count, bin_cap;
};

/* These fail only for want of memory. */
int length_stats_add_record(
    struct length_stats *c, size_t length, const size_t limits[LENGTH_LIMITS]);
int length_stats_merge(struct length_stats *sum, const struct length_stats *part);

/* The least length that this percentage of the records do not exceed. */
size_t length_stats_percentile(const struct length_stats *c, unsigned percent);

/* How many records are shorter than `length`, which is a power of two. */
uint64_t length_stats_shorter(const struct length_stats *c, size_t length);

void length_stats_free(struct length_stats *c);

#endif
