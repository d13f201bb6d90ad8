/* The per-word view: a line for each word, with its attributes. */
#ifndef OUTPUT_WORD_ROWS_H
#define OUTPUT_WORD_ROWS_H

#include "base/sink.h"
#include "output/line.h"
#include "rows/row.h"
#include "token/token.h"

enum word_field {
	WORD_RECORD,
	WORD_INDEX,
	WORD_START,
	WORD_END,
	WORD_TEXT,
	WORD_WHITESPACE,
	WORD_LOWER,
	WORD_NORM,
	WORD_SHAPE,
	WORD_PREFIX,
	WORD_SUFFIX,
	WORD_LENGTH,
	WORD_TOKENS,
	WORD_IDS,
	WORD_IS_OOV,
	WORD_IS_ALPHA, /* the first of twelve that depend on the text alone */
	WORD_LIKE_URL = WORD_IS_ALPHA + 12,
	WORD_LIKE_EMAIL,
	WORD_LIKE_NUM,
	WORD_IS_STOP,
	WORD_FIELD_COUNT
};

extern const char *const word_field_names[WORD_FIELD_COUNT];

/* The options, which threads share. */
struct word_spec {
	const struct model *model;
	bool json, keep_unknown;
	size_t fields[WORD_FIELD_COUNT], field_count;
	struct kept_names kept;
	struct strset stop_words; /* in lowercase */
};

/* Each thread has its own.  Zero it and set the first two members before use. */
struct word_writer {
	const struct word_spec *spec;
	struct encoder *encoder;
	struct buf scratch;
};

/* The text has detailed tokens and indexed units.  The caller checks `out`. */
void word_rows_write(struct word_writer *w, const struct record *record,
    const struct row_text *text, struct sink *out);

void word_rows_header(const struct word_spec *spec, struct buf *out);
void word_writer_free(struct word_writer *w);

#endif
