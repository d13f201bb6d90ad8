/* One thread of a run.  It reads a batch's records, tokenizes them in groups, and calls the job. */
#ifndef PIPELINE_WORKER_H
#define PIPELINE_WORKER_H

#include "input/reader.h"
#include "pipeline/pipeline.h"

struct worker_thread;

/* NULL for want of memory.  A thread makes its own, so that no two share a cache line. */
struct worker_thread *worker_new(const struct pipeline_settings *settings, const struct job *job);

/* Write the batch's records.  A failure is left in the batch. */
void worker_run(struct worker_thread *w, struct batch *b, struct sink *out);

/* Complete the job's settings from a record, and try it without output, in case it is rejected. */
int worker_try_record(const struct pipeline_settings *settings, const struct job *job,
    const struct record *record, struct error *err);

/* List the reader's record among the rejects; or fail, and make `err` the batch's error. */
int worker_reject(const struct pipeline_settings *settings, struct batch *b,
    const struct reader *reader, struct error *err);

/* Hand the job what the worker, if any, has gathered.  Add the roles of column that it has seen. */
int worker_merge(struct worker_thread *w, uint64_t *seen, struct error *err);

void worker_close(struct worker_thread *w);

#endif
