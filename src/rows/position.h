/* From the positions that a dataset gives, in --position-unit, to bytes. */
#ifndef ROWS_POSITION_H
#define ROWS_POSITION_H

#include "base/error.h"
#include "base/units.h"

/* A place in a text.  Set the first two members, and zero the rest. */
struct position {
	struct span text;
	enum unit unit;
	uint64_t units;
	size_t byte;
};

/*
 * Advance to a position.  If that is no character boundary, fail with an error that names `what`.
 */
int position_seek(struct position *p, uint64_t units, const char *what, struct error *err);

#endif
