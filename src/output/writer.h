/* Rows to bytes: the table of output formats, and one thread's writer. */
#ifndef OUTPUT_WRITER_H
#define OUTPUT_WRITER_H

#include "base/outfile.h"
#include "base/sink.h"
#include "output/line.h"
#include "output/numerals.h"
#include "rows/field.h"

/* Long rows are written this many values at a time, to bound the buffer. */
#define WRITER_STEP 1024

/* The type of the numbers in a binary format. */
struct dtype {
	const char *name, *numpy_name;
	size_t size;
	int64_t min, max;
};

/* The output options, which threads share. */
struct output_spec {
	const struct output_format *format;
	const struct dtype *dtype;
	struct fields fields;
	struct kept_names kept;
	size_t row_length;     /* 0 if rows are not padded */
	size_t set_size;       /* of FIELD_VECTOR, or the length of a target */
	size_t id_limit;       /* every id is less */
	void *shared;          /* the format's own */
	struct outfile *index; /* open, if the format has one */
	bool keep_unknown;     /* `tokens` shows an unknown word's text */
	bool print_header, colour;
};

/* Each thread has its own. */
struct writer {
	const struct output_spec *spec;
	struct numerals numerals;
	void *state; /* the format's own */
};

struct output_format {
	const char *name;

	/* What it can hold, and what it needs. */
	const char *only_field; /* if set, it shows just this, and no kept columns */
	bool binary;            /* so it has a dtype, and is not for a terminal */
	bool rectangular;       /* it holds only numbers, in rows of one length */
	bool needs_texts;       /* of the record, so that it cannot show a packed row */
	bool holds_chunks;
	char list_separator;                          /* of a format that writes numbers as text */
	const char *(*choose_dtype)(size_t id_limit); /* if the user does not */

	/* The sizes of what it keeps for the whole run, and for each thread.  Both start zeroed. */
	size_t shared_size, state_size;

	/* Optional: what precedes the rows.  If it is rewritten at the end, it keeps its size. */
	void (*begin)(const struct output_spec *spec, uint64_t body_bytes, struct buf *out);
	bool head_is_rewritten;

	int (*row)(struct writer *w, const struct row *row, struct sink *out, struct error *err);

	/* A format that holds anything back has the first two of these, and one of the others. */
	void (*end_record)(struct writer *w, bool keep);
	int (*end_batch)(struct writer *w, bool failed, struct sink *out, struct error *err);
	void (*finish)(const struct output_spec *spec, bool abandoned, struct buf *out);
	int (*finish_index)(const struct output_spec *spec, struct error *err); /* a second file */

	/* Optional: free what those two own. */
	void (*free_state)(struct writer *w);
	void (*free_shared)(void *shared);
};

extern const struct output_format output_tsv, output_json, output_npy, output_bin, output_arrow,
    output_megatron, output_pretty;

/* The ith of each table, or NULL past the last.  The first is the default. */
const struct output_format *output_format_at(size_t i);
const struct dtype *output_dtype_at(size_t i);

/* Call once the model is known. */
void output_fit_ids(struct output_spec *spec, size_t id_limit);

/* Takes a zeroed struct, and fails only for want of memory. */
int writer_init(struct writer *w, const struct output_spec *spec);

/* Keep the rows of the record in hand, or drop them, as `rc` and the dry run say.  Return rc. */
static inline int
writer_end_record(struct writer *w, const struct sink *out, int rc)
{
	if (w->spec->format->end_record != NULL)
		w->spec->format->end_record(w, rc == 0 && !out->discarded);
	return rc;
}

static inline int
writer_end_batch(struct writer *w, bool failed, struct sink *out, struct error *err)
{
	return w->spec->format->end_batch != NULL ?
	    w->spec->format->end_batch(w, failed, out, err) :
	    0;
}

/* Whether a row may turn out to hold a value that does not fit the dtype. */
bool writer_may_overflow(const struct output_spec *spec);

/* Check, ahead of writing them, that the ids fit the output. */
int writer_check_ids(const struct writer *w, const struct row *row, struct error *err);

/* Report a value that the dtype cannot hold. */
int writer_overflow(const struct dtype *dtype, const char *field, int64_t value, struct error *err);

void writer_free(struct writer *w);

#endif
