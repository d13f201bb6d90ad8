/*
 * An Arrow stream from many threads.  Each gathers the rows of its batch of
 * input, and in its turn hands them to the stream.  That cuts Arrow's batches by
 * their size alone, so the bytes do not depend on reads or threads.
 */
#ifndef OUTPUT_ARROW_H
#define OUTPUT_ARROW_H

#include "output/arrow_ipc.h"
#include "output/line.h"

/* What the threads share.  Zero it, and add the columns before any worker starts. */
struct arrow_stream {
	struct arrow_schema schema;
	bool failed; /* to add a column */
	struct arrow_table pending;
	bool closed; /* a bad record has ended the run */
};

/* One thread's rows.  Zero it and set `stream` before use. */
struct arrow_writer {
	struct arrow_stream *stream;
	struct arrow_table table;
	size_t whole_rows; /* those of finished records */
};

void arrow_add_column(struct arrow_stream *s, struct arrow_type type);

/* Start the schema anew with the kept columns. */
void arrow_add_kept(struct arrow_stream *s, struct kept_names kept);

/* Append the schema. */
void arrow_begin(const struct arrow_stream *s, struct buf *out);

/*
 * Write the record's kept columns, if any, and return the column for the
 * next value; or NULL for want of memory.
 */
struct arrow_column *arrow_begin_row(
    struct arrow_writer *w, struct kept_names kept, const struct record *r);

int arrow_end_row(struct arrow_writer *w, struct sink *out, struct error *err);

void arrow_end_record(struct arrow_writer *w, bool keep);
int arrow_end_batch(struct arrow_writer *w, bool failed, struct sink *out, struct error *err);

/* Write the rows that are left; and if the run went well, the stream's end. */
void arrow_finish(struct arrow_stream *s, bool went_well, struct buf *out);

void arrow_writer_free(struct arrow_writer *w);
void arrow_stream_free(void *stream);

#endif
