/* What `wptok stats` prints. */
#ifndef OUTPUT_REPORT_H
#define OUTPUT_REPORT_H

#include "corpus/length_stats.h"
#include "corpus/tally.h"

struct report {
	struct span model; /* as the user named it, in any bytes */
	const char *kind;
	struct length_stats lengths;
	struct tally unknown_words;
	size_t limits[LENGTH_LIMITS]; /* the lengths that rows might be cut to */
	size_t limit_count;
};

/* The share of the texts' tokens that are unknown. */
double report_unknown_rate(const struct report *r);

/* One screen, or one line of JSON. */
void report_text(const struct report *r, struct buf *out);
void report_json(const struct report *r, struct buf *out);

#endif
