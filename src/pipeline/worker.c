#include "pipeline/worker.h"

#include <stdlib.h>

/* A group is so many records, or ends once they have so many bytes. */
#define GROUP_RECORDS 128
#define GROUP_BYTES 28000

struct worker_thread {
	const struct pipeline_settings *settings;
	const struct job *job;
	struct encoder *encoder;
	bool started;
	bool failed; /* so none of its later batches will be written */

	/* Each reader holds one record of the group, and is made when it is needed. */
	struct reader *readers[GROUP_RECORDS];
	size_t first_texts[GROUP_RECORDS + 1];
	struct encoding texts[GROUP_RECORDS * JOB_TEXTS_MAX];
	struct tokens store;

	max_align_t state[];
};

static struct reader *
reader_at(struct worker_thread *w, size_t i)
{
	if (likely(w->readers[i] != NULL))
		return w->readers[i];

	struct reader *r = calloc(1, sizeof(*r));

	if (r != NULL && reader_init(r, w->settings->input) < 0) {
		reader_free(r);
		free(r);
		return NULL;
	}
	return w->readers[i] = r;
}

struct worker_thread *
worker_new(const struct pipeline_settings *settings, const struct job *job)
{
	struct worker_thread *w = calloc(1, sizeof(*w) + job->worker_size);

	if (w == NULL)
		return NULL;
	w->settings = settings;
	w->job = job;
	w->failed = reader_at(w, 0) == NULL;
	return w;
}

static void
stop(struct worker_thread *w)
{
	encoder_free(w->encoder);
	w->encoder = NULL;
	if (w->job->worker_free != NULL)
		w->job->worker_free(w->state);
	memset(w->state, 0, w->job->worker_size);
}

/* A start that fails is undone, since it may be tried again. */
static inline int
start(struct worker_thread *w, struct error *err)
{
	if (unlikely(!w->started) &&
	    w->job->worker_init(w->job->command, w->state, &w->encoder) < 0) {
		stop(w);
		return error_memory(err);
	}
	w->started = true;
	return 0;
}

/* List the texts of the group's ith record. */
static inline void
list_texts(struct worker_thread *w, const struct record *r, size_t i)
{
	struct encoding *texts = w->texts + w->first_texts[i];
	size_t count = 0;

	if (w->job->list_texts != NULL)
		count = w->job->list_texts(w->job->command, r, texts);
	for (; w->job->list_texts == NULL && w->encoder != NULL && count < r->text_count; count++)
		encoding_init(&texts[count], &r->texts[count], NO_LIMIT);
	w->first_texts[i + 1] = w->first_texts[i] + count;
}

static int
tokenize(struct worker_thread *w, size_t records, struct error *err)
{
	return w->first_texts[records] > 0 &&
		encoder_run(w->encoder, w->texts, w->first_texts[records], &w->store) < 0 ?
	    error_memory(err) :
	    0;
}

/* Write the group's ith record.  A large one that may fail part-way must first pass a dry run. */
static inline int
write_record(struct worker_thread *w, const struct record *record, size_t i, struct sink *out,
    struct error *err)
{
	const struct encoding *texts = w->texts + w->first_texts[i];

	for (const struct encoding *t = texts; t < w->texts + w->first_texts[i + 1]; t++)
		if (unlikely(t->problem != NULL))
			return error_set(err, "%s", t->problem);
	out->may_discard = w->job->may_fail_part_way;
	out->discarded = false;

	int rc = w->job->record(w->state, record, texts, out, err);

	out->may_discard = false;
	if (rc == 0 && out->discarded) {
		out->buf.len = out->whole;
		out->discarded = false;
		rc = w->job->record(w->state, record, texts, out, err);
	}
	return rc == 0 && sink_end_record(out) < 0 ? error_memory(err) : rc;
}

static int
discard(struct sink *unused)
{
	(void)unused;
	return 0;
}

int
worker_try_record(const struct pipeline_settings *settings, const struct job *job,
    const struct record *record, struct error *err)
{
	static const struct sink_calls calls = {discard};
	struct sink out = {.calls = &calls, .may_discard = true};
	struct worker_thread *w = worker_new(settings, job);

	if (job->settle != NULL)
		job->settle(job->command, record);
	if (job->output != NULL && job->output->format->begin != NULL)
		job->output->format->begin(job->output, 0, &out.buf);

	int rc = w == NULL || out.buf.failed ? error_memory(err) : start(w, err);

	if (rc == 0) {
		list_texts(w, record, 0);
		rc = tokenize(w, 1, err) < 0 ? -1 : write_record(w, record, 0, &out, err);
	}
	worker_close(w);
	buf_free(&out.buf);
	return rc;
}

static void
add_text(struct line *l, const char *key, struct span text)
{
	line_key(l, key);
	line_any_text(l, text);
}

/* Append a JSON line for the reader's record to the batch's rejects.  `err` says what is wrong. */
static int
list_reject(struct batch *b, const struct reader *r, struct error *err)
{
	struct line l = {&b->rejects, .json = true};

	add_text(&l, "file", span_of(b->path));
	line_key(&l, "line");
	buf_add_number(l.out, (int64_t)(err->line > 0 ? err->line : r->line));
	line_key(&l, "record");
	buf_add_number(l.out, (int64_t)r->record.index);
	add_text(&l, "reason", span_of(err->text));
	add_text(&l, "text", r->entry);
	line_end(&l);
	return buf_check(&b->rejects, err);
}

int
worker_reject(const struct pipeline_settings *settings, struct batch *b,
    const struct reader *reader, struct error *err)
{
	if (settings->rejects != NULL && !err->fatal && list_reject(b, reader, err) == 0)
		return 0;
	error_add_place(err, b->file, err->line > 0 ? err->line : reader->line);
	b->err = *err;
	return -1;
}

/* Hand the job the lines up to the first that is too long for a group. */
static int
write_lines(struct worker_thread *w, struct sink *out, struct error *err)
{
	struct reader *reader = w->readers[0];

	for (;;) {
		struct cell lines = {
		    .text = span_slice(reader->rest, 0, min_size(reader->rest.len, GROUP_BYTES))};

		if ((lines.text.len = span_through_last(lines.text, '\n')) == 0)
			return 0;
		if (start(w, err) < 0)
			return -1;
		if (!encoder_takes_lines(w->encoder))
			return 0;
		list_texts(w, &(struct record){.texts = &lines, .text_count = 1}, 0);
		w->texts[0].is_lines = true;
		if (tokenize(w, 1, err) < 0 || w->job->lines(w->state, w->texts, out, err) < 0)
			return -1;
		reader_skip_lines(reader, lines.text, w->texts[0].line_count);
	}
}

/*
 * Read good records into the first readers, and set how many.  Return as reader_next
 * does for the last that was tried; if that is -1, the next reader has the bad record.
 */
static int
read_group(struct worker_thread *w, size_t *count, struct error *err)
{
	struct reader *reader = w->readers[0];

	for (size_t bytes = *count = 0;;) {
		int rc = reader_next(reader, err);

		if (rc <= 0)
			return rc;
		if (start(w, err) < 0)
			return -1;
		list_texts(w, &reader->record, (*count)++);
		if (w->encoder == NULL || *count == GROUP_RECORDS ||
		    (bytes += reader->entry.len + reader->record.prefix.len) > GROUP_BYTES)
			return 1;

		struct reader *next = reader_at(w, *count);

		if (next == NULL) {
			--*count;
			return error_memory(err);
		}
		reader_follow(next, reader);
		reader = next;
	}
}

static int
write_group(struct worker_thread *w, size_t count, struct batch *b, struct sink *out)
{
	struct error err;

	if (tokenize(w, count, &b->err) < 0)
		return -1;
	for (size_t i = 0; i < count; i++) {
		if (likely(write_record(w, &w->readers[i]->record, i, out, &err) == 0))
			continue;
		out->buf.len = out->whole;
		if (worker_reject(w->settings, b, w->readers[i], &err) < 0)
			return -1;
	}
	return 0;
}

static int
write_batch(struct worker_thread *w, struct batch *b, struct sink *out)
{
	reader_start(w->readers[0], b);

	bool by_lines = w->job->lines != NULL && reader_has_simple_lines(w->readers[0]);

	for (int rc = 1; rc != 0;) {
		struct error err;
		size_t count;

		if (by_lines && write_lines(w, out, &b->err) < 0) {
			out->buf.len = out->whole;
			return -1;
		}
		rc = read_group(w, &count, &err);
		if (write_group(w, count, b, out) < 0 ||
		    (rc < 0 && worker_reject(w->settings, b, w->readers[count], &err) < 0))
			return -1;
		reader_follow(w->readers[0], w->readers[count - (rc > 0)]);
	}
	return 0;
}

void
worker_run(struct worker_thread *w, struct batch *b, struct sink *out)
{
	struct error err;

	if (w == NULL || w->failed) {
		error_format(&b->err, false, "out of memory");
		b->failed = true;
		return;
	}

	const struct job *job = w->job;

	b->failed |= write_batch(w, b, out) < 0;
	/* Even a worker that has done nothing must keep later batches from handing rows over. */
	if (b->failed && job->output != NULL && job->output->format->finish != NULL &&
	    b->after_settling)
		(void)start(w, &err);
	if (w->started && job->end_batch != NULL &&
	    job->end_batch(w->state, b->failed, out, &err) < 0) {
		out->buf.len = out->whole;
		b->err = err;
		b->failed = true;
	}
	w->failed = b->failed && job->gather == NULL;
}

int
worker_merge(struct worker_thread *w, uint64_t *seen, struct error *err)
{
	if (w == NULL || !w->started)
		return 0;
	for (size_t i = 0; i < GROUP_RECORDS && w->readers[i] != NULL; i++)
		*seen |= w->readers[i]->seen;
	return w->job->merge != NULL ? w->job->merge(w->job->command, w->state, err) : 0;
}

void
worker_close(struct worker_thread *w)
{
	if (w == NULL)
		return;
	stop(w);
	for (size_t i = 0; i < GROUP_RECORDS && w->readers[i] != NULL; i++) {
		reader_free(w->readers[i]);
		free(w->readers[i]);
	}
	tokens_free(&w->store);
	free(w);
}
