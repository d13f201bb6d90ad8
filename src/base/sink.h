/* An output buffer that hands its contents over when it has grown large. */
#ifndef BASE_SINK_H
#define BASE_SINK_H

#include "base/buf.h"

#define SINK_BYTES ((size_t)2 << 20)

struct sink {
	struct buf buf;
	size_t whole;                /* how much of buf comes from finished records */
	int (*drain)(struct sink *); /* takes all of buf; NULL to keep it */
	void *owner;

	/* In a dry run, a record that outgrows the buffer is dropped, not handed over. */
	bool may_discard, discarded;
};

static inline int
sink_flush(struct sink *s)
{
	if (s->drain != NULL && !s->buf.failed) {
		s->buf.failed = s->drain(s) < 0;
		s->buf.len = s->whole = 0;
	}
	return s->buf.failed ? -1 : 0;
}

/*
 * Writers call this between bounded pieces of output.  It fails, and leaves
 * buf.failed set, if an append or the hand-over did.
 */
static inline int
sink_flush_if_full(struct sink *s)
{
	if (s->buf.len - s->whole < SINK_BYTES)
		return s->buf.failed ? -1 : 0;
	if (!s->may_discard)
		return sink_flush(s);
	s->buf.len = s->whole;
	s->discarded = true;
	return s->buf.failed ? -1 : 0;
}

static inline int
sink_end_record(struct sink *s)
{
	s->whole = s->buf.len;
	return s->buf.len >= SINK_BYTES || s->buf.failed ? sink_flush(s) : 0;
}

static inline char *
sink_room(struct sink *s, size_t more)
{
	return sink_flush_if_full(s) < 0 ? NULL : buf_room(&s->buf, more);
}

#endif
