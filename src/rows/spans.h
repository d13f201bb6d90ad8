/*
 * Labelled spans of characters, as a label for each token.
 *
 *	"to New York", [[3, 11, "LOC"]]	->	O  B-LOC  I-LOC
 */
#ifndef ROWS_SPANS_H
#define ROWS_SPANS_H

#include "rows/labels.h"

struct labelled_range {
	uint64_t start, end;       /* as written, and then in bytes */
	size_t number;             /* in the record's list */
	int32_t begins, continues; /* the numbers of its B- and I- labels, or -1 */
	struct span label, text;   /* as JSON; the text may be absent */
	struct slice tokens;
	bool held; /* some row has all its tokens */
};

/* One thread's spans for the record in hand, in order of their starts.  Zero it before use. */
struct spans {
	struct labelled_range *items;
	size_t count, cap;
	uint64_t splitting, tokenless; /* how many start or end inside a token, and touch none */
	size_t next;                   /* the first span that a later window could still hold */
	size_t *owners; /* for each token, the number plus one of the span that labels it */
	size_t owner_cap;
	struct buf json, name;
};

/* Read the record's spans, and fill labels->aligned for the tokens of its text. */
int spans_read(struct spans *s, const struct label_spec *spec, const struct record *r,
    const struct tokens *tokens, struct labels *labels, struct error *err);

/* Call for each row, in order. */
void spans_note_row(struct spans *s, struct slice tokens);

/* After the last row: how many have tokens, but no row with all of them. */
uint64_t spans_count_cut(const struct spans *s);

void spans_free(struct spans *s);

#endif
