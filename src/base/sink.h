/* An output buffer that hands its contents over when it has grown large. */
#ifndef BASE_SINK_H
#define BASE_SINK_H

#include "base/buf.h"

#define SINK_BYTES ((size_t)2 << 20)

/* How many steps of a command may need to see the batches in input order. */
#define SINK_TURNS 2

struct sink;

struct sink_calls {
	int (*drain)(struct sink *s); /* takes all of buf */
	int (*take_turn)(
	    struct sink *s, size_t turn); /* NULL if there is only one thread of output */
	void (*end_turn)(struct sink *s, size_t turn);
};

struct sink {
	struct buf buf;
	size_t whole;                   /* how much of buf comes from finished records */
	const struct sink_calls *calls; /* NULL for a sink that only gathers */
	void *owner;

	/* In a dry run, a record that outgrows the buffer is dropped, not handed over. */
	bool may_discard, discarded;
};

/* Those that return int fail, and leave buf.failed set, if an append or the hand-over did. */
static inline int
sink_flush(struct sink *s)
{
	if (!s->buf.failed) {
		s->buf.failed = s->calls->drain(s) < 0;
		s->buf.len = s->whole = 0;
	}
	return s->buf.failed ? -1 : 0;
}

/* Writers call this between bounded pieces of a record's output. */
static inline int
sink_flush_if_full(struct sink *s)
{
	if (s->buf.len - s->whole < SINK_BYTES || s->calls == NULL)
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

/*
 * Wait until every earlier batch has ended this turn, or has finished.  Until
 * this batch does so too, it alone may touch what the turn guards.  This fails
 * if an earlier error has ended the run.
 */
static inline int
sink_take_turn(struct sink *s, size_t turn)
{
	return s->calls->take_turn != NULL ? s->calls->take_turn(s, turn) : 0;
}

static inline void
sink_end_turn(struct sink *s, size_t turn)
{
	if (s->calls->end_turn != NULL)
		s->calls->end_turn(s, turn);
}

#endif
