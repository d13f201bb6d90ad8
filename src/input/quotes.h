/*
 * Whether the quotes in a TSV file are CSV's quoting or data.  The first row that has one decides:
 *
 *	1	"He said ""hi"""	quoted, as pandas and spreadsheets write it
 *	"id"	"text"			quoted, as R writes it, if this is the first row
 *	2	"Yes," he said		raw, as in GLUE
 */
#ifndef INPUT_QUOTES_H
#define INPUT_QUOTES_H

#include "input/format.h"

/* A row's quotes must pair up within this many bytes of the first. */
#define QUOTES_REACH ((size_t)1 << 20)

/*
 * Set l->quoting from a row that has a quote, and was cut as if the file were quoted.
 * If the row is not whole yet, this may leave the question open.  It fails if the row
 * reads well either way.
 */
int quotes_decide(
    struct layout *l, const struct extent *row, bool is_whole, bool is_first, struct error *err);

#endif
