/* What `wptok words` prints: a line for each word, with its fields. */
#ifndef OUTPUT_WORD_ROWS_H
#define OUTPUT_WORD_ROWS_H

#include "output/line.h"
#include "words/word.h"

/* The options, which threads share. */
struct word_spec {
	bool json, keep_unknown;
	const struct word_field *fields[WORD_FIELDS_MAX];
	const char *keys[WORD_FIELDS_MAX];
	size_t field_count;
	struct kept_names kept;
};

/* The caller checks `out`. */
void word_rows_write(const struct word_spec *spec, struct word *word, struct buf *out);

#endif
