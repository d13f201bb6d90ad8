#include "pipeline/stream.h"

#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/counters.h"
#include "pipeline/source.h"

/* With two batches a thread, one that is ahead need not wait for its turn. */
#define BATCHES_PER_THREAD 2

/* Buffers that a long record grew beyond this are not kept. */
#define KEPT_BYTES (3 * SINK_BYTES)

/* Nothing recurses.  The usual 8 MiB would count against a limit on address space. */
#define STACK_BYTES ((size_t)1 << 20)

struct batch_slot {
	struct batch batch;
	struct sink out;
	bool turn_ended[SINK_TURNS];
	struct stream *stream;
	uint64_t number;
	size_t output_bytes;
	uint64_t turn_began;
	bool more_input; /* some file may have bytes after this batch */
	bool done;
	struct batch_slot *next; /* in the queue, or among the spare ones */
};

struct thread {
	struct stream *stream;
	size_t number;
	pthread_t thread;
};

struct stream {
	const struct stream_job *job;
	struct error *err;

	pthread_mutex_t reading; /* guards the source; taken before `lock` */
	struct source source;

	pthread_mutex_t lock; /* guards the rest */
	pthread_cond_t changed;
	uint64_t issued, split, committed; /* counts of batches */
	struct batch_slot *oldest, *newest, *spare;
	size_t read_size;
	size_t unshared_bytes; /* read since a thread was last started */
	bool committing;
	bool input_failed; /* a batch holds an error, so read no more */
	bool skipping;     /* the rest of a file that has failed; the turn to split guards this */
	bool stopped;      /* the error has been reached */
	struct thread *threads;
	size_t thread_count;
	bool may_start_threads;
};

/* Wait until a count has reached a batch's number.  False if it never will. */
static bool
await_count(struct stream *s, const uint64_t *count, const struct batch_slot *slot)
{
	pthread_mutex_lock(&s->lock);
	while (*count != slot->number && !s->stopped)
		pthread_cond_wait(&s->changed, &s->lock);

	bool go = !s->stopped;

	pthread_mutex_unlock(&s->lock);
	return go;
}

/* Called with the lock held. */
static void
stop(struct stream *s)
{
	s->stopped = true;
	source_interrupt(&s->source);
	pthread_cond_broadcast(&s->changed);
}

static bool
ends_run(const struct stream *s, const struct batch *b)
{
	return b->failed && !s->job->goes_on;
}

static int
commit(struct stream *s, struct batch_slot *slot)
{
	uint64_t began = counters_clock();
	int rc = s->job->commit(s->job->context, &slot->batch, buf_span(&slot->out.buf), s->err);

	slot->output_bytes += slot->out.buf.len;
	counters_add(COUNTER_SERIAL_NS, counters_clock() - began);
	return rc;
}

/* A batch's output has grown large: commit it, as soon as it is the oldest. */
static int
commit_early(struct sink *out)
{
	struct batch_slot *slot = out->owner;
	struct stream *s = slot->stream;

	if (!await_count(s, &s->committed, slot))
		return -1;
	if (commit(s, slot) == 0)
		return 0;
	pthread_mutex_lock(&s->lock);
	stop(s);
	pthread_mutex_unlock(&s->lock);
	return -1;
}

static bool
is_turn_of(const struct batch_slot *slot, size_t turn)
{
	for (const struct batch_slot *earlier = slot->stream->oldest; earlier != slot;
	     earlier = earlier->next)
		if (!earlier->turn_ended[turn] && !earlier->done)
			return false;
	return true;
}

static int
take_turn(struct sink *out, size_t turn)
{
	struct batch_slot *slot = out->owner;
	struct stream *s = slot->stream;

	assert(!slot->turn_ended[turn]);
	pthread_mutex_lock(&s->lock);
	while (!s->stopped && !is_turn_of(slot, turn))
		pthread_cond_wait(&s->changed, &s->lock);
	out->buf.failed |= s->stopped;
	slot->turn_began = counters_clock();
	pthread_mutex_unlock(&s->lock);
	return out->buf.failed ? -1 : 0;
}

static void
end_turn(struct sink *out, size_t turn)
{
	struct batch_slot *slot = out->owner;

	counters_add(COUNTER_SERIAL_NS, counters_clock() - slot->turn_began);
	pthread_mutex_lock(&slot->stream->lock);
	slot->turn_ended[turn] = true;
	pthread_cond_broadcast(&slot->stream->changed);
	pthread_mutex_unlock(&slot->stream->lock);
}

static const struct sink_calls sink_calls = {commit_early, take_turn, end_turn};

static void
recycle(struct stream *s, struct batch_slot *slot)
{
	struct buf in = slot->batch.in, out = slot->out.buf;

	if (in.cap > KEPT_BYTES)
		buf_free(&in);
	if (out.cap > KEPT_BYTES)
		buf_free(&out);
	buf_free(&slot->batch.rejects);
	in.len = out.len = 0;
	*slot = (struct batch_slot){.stream = s, .next = s->spare};
	slot->batch.in = in;
	slot->out = (struct sink){.buf = out, .calls = &sink_calls, .owner = slot};
	s->spare = slot;
}

/* An early commit makes its thread wait, so read less while a byte of input makes much output. */
static void
adjust_read_size(struct stream *s, const struct batch_slot *slot)
{
	size_t expansion_ratio = slot->output_bytes / max_size(slot->batch.bytes_read, 1);

	s->read_size =
	    min_size(s->job->batch_bytes, max_size(SINK_BYTES / 2 / (expansion_ratio + 1), 256));
}

static void
finish(struct stream *s, struct batch_slot *slot)
{
	pthread_mutex_lock(&s->lock);
	slot->done = true;
	pthread_cond_broadcast(&s->changed);
	while (!s->committing && !s->stopped && (slot = s->oldest) != NULL && slot->done) {
		s->committing = true;
		pthread_mutex_unlock(&s->lock);

		int rc = commit(s, slot);

		if (rc == 0 && ends_run(s, &slot->batch))
			*s->err = slot->batch.err;
		pthread_mutex_lock(&s->lock);
		if (rc < 0 || ends_run(s, &slot->batch))
			stop(s);
		s->committing = false;
		s->committed++;
		s->oldest = slot->next;
		adjust_read_size(s, slot);
		recycle(s, slot);
		pthread_cond_broadcast(&s->changed);
	}
	pthread_mutex_unlock(&s->lock);
}

/* Queue the next batch and say how much to read; NULL if none is to come. */
static struct batch_slot *
queue_batch(struct stream *s, size_t *size)
{
	struct batch_slot *slot = NULL;

	if (source_exhausted(&s->source))
		return NULL;
	pthread_mutex_lock(&s->lock);
	while (s->spare == NULL && !s->stopped)
		pthread_cond_wait(&s->changed, &s->lock);
	if (!s->stopped && !s->input_failed) {
		slot = s->spare;
		s->spare = slot->next;
		slot->next = NULL;
		slot->number = s->issued++;
		*(s->oldest == NULL ? &s->oldest : &s->newest->next) = slot;
		s->newest = slot;
		*size = s->read_size;
	}
	pthread_mutex_unlock(&s->lock);
	return slot;
}

/* Do the part of a read that must be serial; that may be just a claim. */
static struct claim
read_serially(struct stream *s, struct batch_slot *slot, size_t size)
{
	struct source *source = &s->source;
	struct batch *b = &slot->batch;
	struct claim none = {0};

	if (!source_can_claim(source) && !await_count(s, &s->split, slot))
		return none;
	if (source->fd < 0) {
		/* Nothing can interrupt open(), so let earlier errors come first. */
		if (source_open_may_block(source) && !await_count(s, &s->committed, slot))
			return none;
		b->failed = source_open_next(source, b) < 0;
	}
	if (!b->failed && source_can_claim(source))
		return source_claim(source, size, b);
	b->failed = b->failed || source_read(source, size, b) < 0;
	if (b->failed)
		source_close_file(source);
	if (ends_run(s, b)) {
		pthread_mutex_lock(&s->lock);
		s->input_failed = true;
		pthread_mutex_unlock(&s->lock);
	}
	return none;
}

static void *run_thread(void *worker);

/* Called with the lock held.  A thread that cannot start is done without. */
static void
start_thread(struct stream *s)
{
	if (!s->may_start_threads || s->thread_count == s->job->threads)
		return;

	struct thread *w = &s->threads[s->thread_count];
	pthread_attr_t attributes;

	*w = (struct thread){.stream = s, .number = s->thread_count};
	s->may_start_threads = pthread_attr_init(&attributes) == 0;
	if (!s->may_start_threads)
		return;
	s->may_start_threads = pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
	    pthread_create(&w->thread, &attributes, run_thread, w) == 0;
	pthread_attr_destroy(&attributes);
	s->thread_count += s->may_start_threads;
	s->unshared_bytes = 0;
	counters_add(COUNTER_THREADS, s->may_start_threads);
}

static bool
split(struct stream *s, struct batch_slot *slot, size_t size)
{
	struct batch *b = &slot->batch;

	if (!await_count(s, &s->split, slot))
		return false;

	uint64_t began = counters_clock();

	if (b->failed || (s->skipping && !b->opens_file)) {
		b->in.len = b->start = 0;
		s->skipping = true;
	} else {
		s->job->split(s->job->context, b);
		s->skipping = b->failed;
	}
	counters_add(COUNTER_SERIAL_NS, counters_clock() - began);
	pthread_mutex_lock(&s->lock);
	/* After a failure the turn is not passed on: no later batch matters. */
	s->split += !ends_run(s, b);
	s->input_failed |= ends_run(s, b);
	s->unshared_bytes += b->bytes_read;
	if (s->unshared_bytes >= size / 4 && slot->more_input)
		start_thread(s);
	pthread_cond_broadcast(&s->changed);
	pthread_mutex_unlock(&s->lock);
	return true;
}

static void *
run_thread(void *worker)
{
	const struct thread *w = worker;
	struct stream *s = w->stream;

	for (;;) {
		struct claim claim = {0};
		size_t size = 0;

		pthread_mutex_lock(&s->reading);

		struct batch_slot *slot = queue_batch(s, &size);

		if (slot != NULL) {
			claim = read_serially(s, slot, size);
			slot->more_input = !source_exhausted(&s->source);
		}
		pthread_mutex_unlock(&s->reading);
		if (slot == NULL)
			break;
		if (claim.len > 0)
			slot->batch.failed = source_read_claim(claim, &slot->batch) < 0;
		if (!split(s, slot, size))
			break;
		if (batch_input(&slot->batch).len > 0)
			s->job->work(s->job->context, w->number, &slot->batch, &slot->out);
		finish(s, slot);
	}
	counters_flush();
	return NULL;
}

static void
run_threads(struct stream *s)
{
	s->threads[0] = (struct thread){.stream = s};
	run_thread(&s->threads[0]);
	pthread_mutex_lock(&s->lock);
	s->may_start_threads = false;
	pthread_mutex_unlock(&s->lock);
	for (size_t i = 1; i < s->thread_count; i++)
		pthread_join(s->threads[i].thread, NULL);
}

int
stream_run(const struct stream_job *job, struct error *err)
{
	size_t slot_count = job->threads * BATCHES_PER_THREAD;
	struct batch_slot *slots = calloc(slot_count, sizeof(*slots));
	struct stream s = {.job = job,
	    .err = err,
	    .reading = PTHREAD_MUTEX_INITIALIZER,
	    .lock = PTHREAD_MUTEX_INITIALIZER,
	    .changed = PTHREAD_COND_INITIALIZER,
	    .read_size = job->batch_bytes,
	    .threads = calloc(job->threads, sizeof(*s.threads)),
	    .thread_count = 1,
	    .may_start_threads = true};
	int rc = slots == NULL || s.threads == NULL ?
	    error_memory(err) :
	    source_init(&s.source, job->input, job->paths, job->path_count, job->threads, err);

	if (rc == 0) {
		for (size_t i = 0; i < slot_count; i++)
			recycle(&s, &slots[i]);
		run_threads(&s);
		for (size_t i = 0; i < slot_count; i++) {
			buf_free(&slots[i].batch.in);
			buf_free(&slots[i].out.buf);
			buf_free(&slots[i].batch.rejects);
		}
		source_free(&s.source);
	}
	free(slots);
	free(s.threads);
	return s.stopped ? -1 : rc;
}
