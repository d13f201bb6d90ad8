/*
 * A row is a list of parts that point into the texts' tokens.  Nothing is
 * copied, and padding is just a count, however long the row.
 */
#ifndef ROWS_ROW_H
#define ROWS_ROW_H

#include "base/record.h"
#include "base/units.h"
#include "token/encoder.h"

#define ROW_NONE (-1)
#define ROW_NO_LABEL (-100)

struct row_text {
	struct span text;
	struct tokens tokens;
	struct units units;
	int32_t *lm_labels; /* for each token; or NULL in a packed record, if they are its ids */
};

/* Token i as the vocabulary spells it; or if asked, an unknown one as the text does. */
static inline struct span
row_text_token(const struct row_text *t, const struct model *m, size_t i, bool keep_unknown)
{
	if (keep_unknown && t->tokens.ids[i] == m->unk_id)
		return span_range(t->text, t->tokens.offsets[i]);
	return vocab_token(&m->vocab, t->tokens.ids[i]);
}

/* Tokens [first, first + count) of a text. */
struct slice {
	size_t first, count;
};

struct part {
	int32_t text; /* 0 or 1; ROW_NONE for a special token or padding */
	int32_t id;   /* if there is no text */
	int32_t segment;
	bool padding;
	struct slice slice;
};

/* What a row's frame looks like, beyond the model's template. */
struct row_shape {
	const struct template *template;
	size_t padded_length; /* 0 for no padding */
	int32_t pad_id, pad_segment;
	bool pad_left;
};

struct label {
	struct span text; /* as written */
	int64_t number;
	float real;
};

/* What a packed row must list for each token, since its one text mixes records. */
enum packed_list { PACKED_SPECIAL, PACKED_SEGMENTS, PACKED_POSITIONS, PACKED_LABELS, PACKED_LISTS };

struct row {
	struct part parts[TEMPLATE_SLOTS + 1];
	size_t part_count;
	uint64_t length; /* without padding */
	size_t padded_length;
	const struct model *model;
	const struct row_text *texts;
	const struct record *record;
	uint64_t record_index, window;
	bool lacks_end; /* the text was cut short, so its closing tokens get no label */
	const int32_t *packed[PACKED_LISTS]; /* those that a packed row has; else NULL */
	const int32_t *counting;    /* 0, 1, 2 and so on, for an unpacked row's positions */
	const struct row *target;   /* whose ids are this row's labels */
	const struct label *labels; /* the row's one, or one for each word */
	size_t label_count;
	int64_t label_number; /* of the first */

	/* With a label for each word: each token's, as in struct labels. */
	const int32_t *token_labels;
	uint64_t start, end; /* of the answer, or of a chunk */
};

/* Lay the slices of the texts out in the template, and pad. */
void row_frame(struct row *row, const struct row_shape *shape, const struct slice *slices);

/* How many tokens precede a part, leaving padding aside. */
size_t row_position(const struct row *row, const struct part *part);

/* Write 0, 1, 2 and so on.  Up to ROW_SLACK numbers after them may be overwritten. */
#define ROW_SLACK 4
void row_count_up(int32_t *to, size_t count);

/* The first part that shows a text. */
static inline const struct part *
row_first_text(const struct row *row)
{
	const struct part *part = row->parts;

	while (part->text == ROW_NONE)
		part++;
	return part;
}

static inline int32_t
row_id(const struct row *row, const struct part *part, size_t i)
{
	return part->text == ROW_NONE ? part->id :
					row->texts[part->text].tokens.ids[part->slice.first + i];
}

/* A part's ith token, as row_text_token gives it. */
static inline struct span
row_token(const struct row *row, const struct part *part, size_t i, bool keep_unknown)
{
	if (part->text == ROW_NONE)
		return vocab_token(&row->model->vocab, part->id);
	return row_text_token(
	    &row->texts[part->text], row->model, part->slice.first + i, keep_unknown);
}

/*
 * The offsets of `count` of a part's tokens from `from` on, in the chosen
 * unit.  They may be put in `room`.
 */
const struct range *row_offsets(
    const struct row *row, const struct part *part, size_t from, size_t count, struct range *room);

#endif
