/* What a command does with its records. */
#ifndef PIPELINE_JOB_H
#define PIPELINE_JOB_H

#include "base/sink.h"
#include "input/batch.h"
#include "output/writer.h"

/* A pair and a target. */
#define JOB_TEXTS_MAX 3

/* Each thread has a worker, which starts out zeroed. */
struct job {
	void *command; /* which the workers only read, except during a turn (base/sink.h) */
	size_t worker_size;

	/*
	 * `record` can fail after it has begun to write.  It is then called twice
	 * for a large record, and must count nothing while the sink is `discarded`.
	 */
	bool may_fail_part_way;

	/*
	 * Optional: complete the settings from the first good record, or NULL, before any
	 * worker exists.  To find that record, this may be called for several.
	 */
	void (*settle)(void *command, const struct record *first);

	/* For rows: the run opens this, begins it once settled, and finishes or abandons it. */
	struct output_spec *output;

	/* Otherwise, optional: what precedes the records' output. */
	void (*head)(void *command, struct buf *out);

	/* Before a thread's first record.  A job that tokenizes makes *encoder; the run owns it. */
	int (*worker_init)(void *command, void *worker, struct encoder **encoder);

	/* Optional: list up to JOB_TEXTS_MAX texts to tokenize, in place of the record's own. */
	size_t (*list_texts)(const void *command, const struct record *r, struct encoding *texts);

	/* In parallel, for every record, with those texts tokenized. */
	int (*record)(void *worker, const struct record *r, const struct encoding *texts,
	    struct sink *out, struct error *err);

	/* Optional: the same for many lines that are bare texts.  Any failure ends the run. */
	int (*lines)(
	    void *worker, const struct encoding *lines, struct sink *out, struct error *err);

	/*
	 * Optional: after the good records of a batch.  If `failed`, a bad one ends the run there.
	 */
	int (*end_batch)(void *worker, bool failed, struct sink *out, struct error *err);

	/*
	 * Optional: take each batch's output in order, and append what to write in its place.
	 * A batch that has failed comes here too, and ends no more than its file.
	 */
	void (*gather)(void *command, const struct batch *b, struct span output, struct buf *out);

	/* Optional, if all went well: for each worker, and then once, for what goes last. */
	int (*merge)(void *command, void *worker, struct error *err);
	int (*finish)(void *command, struct sink *out, struct error *err);

	/* Optional: for each worker, whatever happened. */
	void (*worker_free)(void *worker);
};

#endif
