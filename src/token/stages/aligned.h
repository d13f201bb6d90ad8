/* Text that remembers where in the original each part of it came from. */
#ifndef TOKEN_STAGES_ALIGNED_H
#define TOKEN_STAGES_ALIGNED_H

#include <assert.h>

#include "base/utf8.h"

/* A zeroed one is empty. */
struct aligned_text {
	struct buf text;
	bool has_sources;      /* they are left out when no offsets are wanted */
	struct range *sources; /* for each byte of text, its character's bytes in the original */
	size_t cap;
};

static inline void
aligned_clear(struct aligned_text *a, bool has_sources)
{
	a->text.len = 0;
	a->has_sources = has_sources;
}

/* Make room for `more` bytes.  These fail only for want of memory. */
static inline int
aligned_reserve(struct aligned_text *a, size_t more)
{
	if (buf_room(&a->text, more) == NULL || a->text.len + more > UINT32_MAX)
		return -1;
	return a->has_sources ? ARRAY_RESERVE(a->sources, a->cap, a->text.len + more) : 0;
}

static inline int
aligned_add(struct aligned_text *a, uint32_t cp, struct range source)
{
	size_t at = a->text.len;

	if (aligned_reserve(a, UTF8_BYTES_MAX) < 0)
		return -1;
	a->text.len += utf8_put(a->text.data + at, cp);
	while (a->has_sources && at < a->text.len)
		a->sources[at++] = source;
	return 0;
}

/* Append from->text[start..end), with its sources. */
int aligned_copy(struct aligned_text *a, const struct aligned_text *from, size_t start, size_t end);

/* Where the non-empty range r of the text came from. */
static inline struct range
aligned_source(const struct aligned_text *a, struct range r)
{
	assert(a->has_sources && r.start < r.end && r.end <= a->text.len);
	return (struct range){a->sources[r.start].start, a->sources[r.end - 1].end};
}

/* The source of the character at a byte, or nothing if sources are left out. */
static inline struct range
aligned_source_at(const struct aligned_text *a, size_t at)
{
	return a->has_sources ? a->sources[at] : (struct range){0, 0};
}

void aligned_free(struct aligned_text *a);

#endif
