/* Rows to bytes. */
#ifndef OUTPUT_WRITER_H
#define OUTPUT_WRITER_H

#include "base/sink.h"
#include "output/line.h"
#include "output/numerals.h"
#include "rows/labels.h"

/* Long rows are written this many values at a time, to bound the buffer. */
#define WRITER_STEP 1024

enum output_format { OUTPUT_TSV, OUTPUT_JSON, OUTPUT_NPY, OUTPUT_BIN, OUTPUT_PRETTY };
enum dtype { DTYPE_INT32, DTYPE_INT64, DTYPE_UINT16 };

/* The output options, which threads share. */
struct output_spec {
	enum output_format format;
	bool keep_unknown; /* `tokens` shows an unknown word's text */
	struct fields fields;
	struct kept_names kept;
	const struct label_spec *labels;
	enum dtype dtype;
	bool colour;
};

/* Each thread has its own. */
struct writer {
	const struct output_spec *spec;
	int (*write)(struct writer *w, const struct row *row, struct sink *out, struct error *err);
	struct numerals numerals;
};

/* Fails only for want of memory. */
int writer_init(struct writer *w, const struct output_spec *spec);

/* Whether some value may turn out not to fit the dtype. */
bool writer_may_overflow(const struct output_spec *spec);

/* Check, ahead of writing them, that the ids fit the output. */
int writer_check_ids(const struct writer *w, const struct tokens *tokens, struct error *err);

void writer_free(struct writer *w);

#endif
