/* Labels: one for a row, or one for each word, aligned to its pieces. */
#ifndef ROWS_LABELS_H
#define ROWS_LABELS_H

#include "base/strset.h"
#include "rows/row.h"

enum alignment { ALIGN_FIRST, ALIGN_ALL, ALIGN_BIO };

struct label_spec {
	bool are_given;          /* by --label or --spans */
	struct strset names;     /* empty if the labels are numbers */
	bool names_are_numbers;  /* some name is a number, so a number cannot mean a name's place */
	size_t set_size;         /* with --multi-label, the length of the vector */
	enum unit position_unit; /* of spans and answers */
	bool floats;
	enum alignment alignment;
	bool aligned;           /* --align was asked for, so labels must be per word */
	bool per_word;          /* as labels_are_per_word found for the first good record */
	bool presumed_per_word; /* what the options suggest, for input with no good record */
};

/* One thread's labels for the record in hand.  Zero it before use. */
struct labels {
	struct label *values; /* one, or one for each word */
	size_t count, cap;
	int32_t *aligned; /* for each token: a number, or for floats an index into values */
	size_t aligned_cap;
	struct buf scratch, json;
};

bool labels_are_per_word(const struct label_spec *spec, const struct record *r);

/* Read the record's labels, and align them to the tokens of its text. */
int labels_read(struct labels *l, const struct label_spec *spec, const struct record *r,
    const struct tokens *tokens, struct error *err);

/* The same for --multi-label. */
int labels_read_set(
    struct labels *l, const struct label_spec *spec, const struct record *r, struct error *err);

/* Set the label's number from its text.  If that is a name's number, the text becomes the name. */
int labels_find_name(const struct label_spec *spec, struct label *label, struct error *err);

/*
 * Set *json to the cell's JSON value, or to what its text spells in JSON or
 * Python; empty if nothing.  Fails only for want of memory.
 */
int labels_as_json(const struct cell *cell, struct buf *store, struct span *json);

/* How many words have no labelled token in the slice. */
size_t labels_lost(const struct labels *l, const struct label_spec *spec,
    const struct tokens *tokens, struct slice kept);

bool labels_have_prefix(const struct label_spec *spec, const char *prefix);

void labels_free(struct labels *l);

#endif
