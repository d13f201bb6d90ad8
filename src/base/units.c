#include "base/units.h"

#include <stdlib.h>

#include "base/buf.h"

int
units_index(struct units *u, struct span text)
{
	static const struct byteset beyond_ascii = {.beyond_ascii = true};

	u->same = u->unit == UNIT_BYTE || u->simd->find(&beyond_ascii, text) == text.len;
	if (u->same)
		return 0;
	if (ARRAY_RESERVE(u->blocks, u->cap, text.len / 64 + 1) < 0)
		return -1;
	u->simd->index_units(text, u->unit == UNIT_UTF16, u->blocks);
	return 0;
}

const struct range *
units_convert(const struct units *u, const struct range *bytes, size_t count, struct range *room)
{
	if (u->same)
		return bytes;
	u->simd->to_units(u->blocks, bytes, count, room);
	return room;
}

struct range
units_range(const struct units *u, struct range bytes)
{
	struct range room;

	return *units_convert(u, &bytes, 1, &room);
}

void
units_free(struct units *u)
{
	free(u->blocks);
}
