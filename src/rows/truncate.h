/*
 * How many tokens of each text a row keeps.  With room for 7, and texts of 5 and 9:
 *
 *	longest 3 4	classic 4 3	first: an error		second 5 2
 */
#ifndef ROWS_TRUNCATE_H
#define ROWS_TRUNCATE_H

#include "base/error.h"
#include "base/span.h"

enum truncation {
	TRUNCATE_LONGEST,
	TRUNCATE_CLASSIC,
	TRUNCATE_FIRST,
	TRUNCATE_SECOND,
	TRUNCATE_ERROR
};

/* Lower the two lengths until they fit the room.  A single text has b = 0. */
int truncate_lengths(enum truncation rule, size_t room, size_t *a, size_t *b, struct error *err);

/* Whether, of two texts that each exceed the room, it matters which is longer. */
static inline bool
truncate_compares(enum truncation rule, size_t room)
{
	return rule == TRUNCATE_LONGEST && room % 2 == 1;
}

#endif
