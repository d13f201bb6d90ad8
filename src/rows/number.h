/* Numbers as people and programs write them in a cell. */
#ifndef ROWS_NUMBER_H
#define ROWS_NUMBER_H

#include "base/buf.h"

/* A spreadsheet or pandas may write the whole number 1 as 1.0. */
struct span number_without_zero_fraction(struct span text);

/* Read a whole number, with outer spaces, or written as 1.0 or 1e0. */
bool number_read_whole(struct span text, int64_t *number);

/* Read a finite decimal number.  The caller checks `scratch`. */
bool number_read_real(struct span text, struct buf *scratch, double *number);

#endif
