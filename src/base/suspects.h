/*
 * Input that is legal but probably misread.  Each thread counts what it meets,
 * and the merged counts give one closing note for each kind.
 */
#ifndef INPUT_SUSPECTS_H
#define INPUT_SUSPECTS_H

#include "base/buf.h"

enum suspect_kind {
	SUSPECT_LONE_CR,
	SUSPECT_BOM,
	SUSPECT_NUL,
	SUSPECT_UNEVEN_ROW,
	SUSPECT_UNNAMED_CELL,
	SUSPECT_REPEATED_HEADER,
	SUSPECT_CSV_QUOTING,
	SUSPECT_ALL_QUOTED,
	SUSPECT_LIST,
	SUSPECT_UNEVEN_WORD,
	SUSPECT_RANGE_AS_WORD,
	SUSPECT_NO_ANSWER,
	SUSPECT_NO_SPANS,
	SUSPECT_KIND_COUNT
};

/* Where in the input something is. */
struct place {
	const char *file;
	uint64_t line, record;
};

/* A zeroed one is empty. */
struct suspects {
	struct suspect {
		uint64_t count;
		struct place first;
	} kinds[SUSPECT_KIND_COUNT];
};

void suspects_add(struct suspects *s, enum suspect_kind kind, struct place place);
void suspects_merge(struct suspects *sum, const struct suspects *part);

/* Append a line for each kind that was met, in an input of that many records. */
void suspects_describe(const struct suspects *s, uint64_t records, struct buf *notes);

#endif
