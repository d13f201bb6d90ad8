/* The settings for making rows, and the counts that the closing lines report. */
#ifndef ROWS_FRAMING_H
#define ROWS_FRAMING_H

#include "rows/labels.h"
#include "rows/truncate.h"

enum row_stat {
	STAT_RECORDS, /* records that were truncated */
	STAT_TARGETS, /* targets that were truncated */
	STAT_WORDS,   /* words whose label is on no token */
	STAT_ANSWERS, /* answers that no row holds */
	STAT_SPANS_SPLITTING,
	STAT_SPANS_TOKENLESS,
	STAT_SPANS_CUT,
	STAT_STRADDLING, /* records with a token that starts in the prefix and ends after it */
	STAT_UNLEARNED,  /* records with no label on any token of their text */
	STAT_LONG_ROWS,  /* rows over the model's limit */
	STAT_WORD_LISTS,
	STAT_KINDS
};

struct row_stats {
	uint64_t of[STAT_KINDS];
};

static inline void
row_stats_add(struct row_stats *sum, const struct row_stats *part)
{
	for (size_t i = 0; i < STAT_KINDS; i++)
		sum->of[i] += part->of[i];
}

/* How one or two texts become a row. */
struct sequence_spec {
	struct row_shape shape;
	size_t room; /* for the texts' tokens; or NO_LIMIT */
};

/* The settings, which threads share. */
struct framing {
	struct sequence_spec input, target;
	size_t model_limit; /* without -n, longer rows are counted */
	enum truncation truncation;
	bool truncate_left;
	bool windows; /* in place of truncation */
	size_t overlap, max_first;
	struct label_spec labels;

	bool lm_labels, positions;
	bool is_packed; /* so the packer makes labels and positions */
	bool detailed;  /* some field needs words or offsets */
	struct plan
	    *plan; /* if set, turns are found by places, and it is for the texts where that fails */
	bool offsets;
	enum unit unit;
};

#endif
