/* Byte offsets, restated in characters or UTF-16 code units. */
#ifndef BASE_UNITS_H
#define BASE_UNITS_H

#include "base/simd/simd.h"

enum unit { UNIT_CHAR, UNIT_BYTE, UNIT_UTF16 };

/* Zero it and set the first two members before use. */
struct units {
	const struct simd *simd;
	enum unit unit;

	bool same; /* in this text, units are bytes */
	struct unit_block *blocks;
	size_t cap;
};

/* Get ready for offsets into this text.  Fails only for want of memory. */
int units_index(struct units *u, struct span text);

/* Return the converted ranges: `bytes` itself, or `room` filled with them. */
const struct range *units_convert(
    const struct units *u, const struct range *bytes, size_t count, struct range *room);

struct range units_range(const struct units *u, struct range bytes);

void units_free(struct units *u);

#endif
