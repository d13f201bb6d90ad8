/* The words of a record, one after another, and the table of their fields. */
#ifndef WORDS_WORD_H
#define WORDS_WORD_H

#include "rows/row.h"
#include "token/stages/word_stream.h"
#include "words/annotations.h"
#include "words/like.h"

#define WORD_FIELDS_MAX 64

/* One thread's place in a record.  Zero it and set the first three members before use. */
struct word {
	const struct model *model;
	const struct strset *stop_words; /* in lowercase */
	struct word_stream *stream;

	const struct record *record;
	const struct row_text *source; /* with detailed tokens and indexed units */
	size_t index, next_index;
	struct slice tokens;
	struct range bytes;
	struct span text;
	size_t next_start; /* of the word after it, in bytes */
	struct like_flags like;
	struct annotations annotations; /* the caller reads them, after word_start */
	struct buf scratch;             /* what a text field may point into; the caller checks it */
};

enum word_type { WORD_NUMBER, WORD_FLAG, WORD_TEXT, WORD_TOKENS, WORD_IDS, WORD_INDEXES };

/* What a field needs beyond the text.  Of these, only is_stop can be a default. */
enum word_need { NEEDS_NOTHING, NEEDS_STOP_WORDS, NEEDS_HEAD, NEEDS_RELATION, NEEDS_ENTITY };

struct word_field {
	const char *name;
	enum word_type type;
	enum word_need needs;

	/*
	 * For a number or a flag, one of the first two; for text, the third; for indexes, the last.
	 */
	int64_t (*number)(struct word *w);
	bool (*test)(struct span text);
	struct span (*text)(struct word *w);
	struct indexes (*indexes)(struct word *w);
};

/* The ith field, or NULL past the last. */
const struct word_field *word_field_at(size_t i);

void word_start(struct word *w, const struct record *record, const struct row_text *source);

/* Move to the first or the next word; false after the last. */
bool word_next(struct word *w);

void word_free(struct word *w);

#endif
