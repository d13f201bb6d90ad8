/*
 * Batches in, worker threads, batches out in order.  The stream knows nothing
 * of text.  No thread is set aside for reading or writing: each takes a batch
 * through every step, and whoever finishes the oldest batch commits all that
 * are ready.
 *
 *	thread 0	read 0, split 0, work 0 ........, commit 0, commit 1
 *	thread 1	  read 1, split 1, work 1, read 2, split 2, work 2 ...
 */
#ifndef PIPELINE_STREAM_H
#define PIPELINE_STREAM_H

#include "base/sink.h"
#include "input/batch.h"
#include "input/format.h"

#define STREAM_BATCH_BYTES ((size_t)128 << 10)

struct stream_job {
	const struct input_spec *input;
	const char *const *paths;
	size_t path_count;
	size_t threads; /* at most; they start as the input calls for them */
	size_t batch_bytes;

	/*
	 * split runs serially and in order; work in parallel, with a worker
	 * number below `threads`.  Both report by marking the batch as failed.
	 * commit runs serially and in order, on all or part of what work wrote.
	 */
	void *context;
	void (*split)(void *context, struct batch *b);
	void (*work)(void *context, size_t worker, struct batch *b, struct sink *out);
	int (*commit)(void *context, struct batch *b, struct span output, struct error *err);

	bool goes_on; /* after a failed batch, with the next file; commit reports the failure */
};

/* Run to the end of the input, or to the first error in input order. */
int stream_run(const struct stream_job *job, struct error *err);

#endif
