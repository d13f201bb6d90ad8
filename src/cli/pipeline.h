/* What the commands that read files share: records in, on threads, bytes out. */
#ifndef CLI_PIPELINE_H
#define CLI_PIPELINE_H

#include "cli/options.h"
#include "input/splitter.h"
#include "pipeline/outfile.h"

/* What a command does.  Only `worker_init` and `record` are required. */
struct steps {
	size_t worker_size; /* of each thread's state, which starts out zeroed */

	/*
	 * `record` can fail after it has begun to write.  It is then called twice
	 * for a large record, and must count nothing while the sink is `discarded`.
	 */
	bool may_fail_part_way;

	/* Once, with the output open.  What is put in `head` is written first. */
	int (*begin)(void *command, struct outfile *out, struct buf *head, struct error *err);

	/* Once, with the first record, before any thread has it. */
	void (*peek)(void *command, const struct record *first);

	/* In parallel: before a thread's first record, and for every record. */
	int (*worker_init)(void *command, void *worker);
	int (*record)(void *worker, const struct record *r, struct sink *out, struct error *err);

	/* In order, with what `record` wrote.  By default that is the output. */
	int (*commit)(void *command, struct span bytes, struct error *err);

	/* If all went well: for each thread's state, and then once, for what goes last. */
	int (*merge)(void *command, void *worker, struct error *err);
	int (*finish)(void *command, struct buf *tail, struct error *err);

	/* Once all is written.  If it fails, a file for -o does not appear. */
	int (*verdict)(void *command, struct error *err);

	/* For each thread's state, whatever happened. */
	void (*worker_free)(void *worker);
};

int pipeline_run(const struct options *o, const struct input_spec *spec, const struct steps *steps,
    void *command, struct error *err);

#endif
