/*
 * Input that is legal but probably misread.  Each thread counts what it meets,
 * and the merged counts give one closing note for each kind.
 */
#ifndef BASE_SUSPECTS_H
#define BASE_SUSPECTS_H

#include "base/buf.h"

enum suspect_kind {
	SUSPECT_LONE_CR,
	SUSPECT_BOM,
	SUSPECT_NUL,
	SUSPECT_UNEVEN_ROW,
	SUSPECT_UNNAMED_CELL,
	SUSPECT_REPEATED_HEADER,
	SUSPECT_LIST,
	SUSPECT_UNEVEN_WORD,
	SUSPECT_RANGE_AS_WORD,
	SUSPECT_NO_ANSWER,
	SUSPECT_NO_SPANS,
	SUSPECT_PASSAGES,
	SUSPECT_DOUBLED_TOKEN,
	/*
	 * A span's own text is at its position in another unit, in the order of
	 * enum unit; or in none.
	 */
	SUSPECT_SPAN_IN_CHARS,
	SUSPECT_SPAN_IN_BYTES,
	SUSPECT_SPAN_IN_UTF16,
	SUSPECT_SPAN_ELSEWHERE,
	SUSPECT_KIND_COUNT
};

/* Where in the input something is. */
struct place {
	const char *file;
	uint64_t line, record;
};

/* What one record is suspected of.  Zeroing `kinds` empties it. */
struct suspicion {
	unsigned kinds; /* a bit for each */
	struct {
		uint64_t count, line;
	} of[SUSPECT_KIND_COUNT];
};

/* The sums over the records that were not rejected.  A zeroed one is empty. */
struct suspects {
	struct suspect {
		uint64_t count;
		struct place first;
	} kinds[SUSPECT_KIND_COUNT];
};

static inline bool
suspicion_has(const struct suspicion *s, enum suspect_kind kind)
{
	return (s->kinds >> kind & 1) != 0;
}

/* Count a line of the record, unless it is the one that was first counted. */
void suspicion_add(struct suspicion *s, enum suspect_kind kind, uint64_t line);

/* The record has failed: append to the error what it is suspected of, which may be the cause. */
void suspicion_explain(const struct suspicion *s, struct error *err);

void suspects_add(
    struct suspects *sum, const struct suspicion *s, const char *file, uint64_t record);
void suspects_merge(struct suspects *sum, const struct suspects *part);

/* Append a line for each kind that was met, in an input of that many records. */
void suspects_describe(const struct suspects *s, uint64_t records, struct buf *notes);

#endif
