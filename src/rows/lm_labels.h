/*
 * What a language model is to learn of a text: each token, unless it ends in a region.
 *
 *	"Why? Rain."  with the region "Why?"  ->  -100 -100 Rain .
 */
#ifndef ROWS_LM_LABELS_H
#define ROWS_LM_LABELS_H

#include "rows/row.h"

/* Whether some token starts in a region, and ends after all that adjoin it. */
bool lm_labels_straddle(const struct cell *cell, const struct tokens *t);

/* Write a label for each token. */
void lm_labels_fill(const struct cell *cell, const struct tokens *t, int32_t *labels);

/* Whether a slice of a text has a label, not counting its first token if that opens its row. */
bool lm_labels_any(const struct row_text *text, struct slice slice, bool opens_row);

#endif
