/*
 * A row is a list of parts that point into the texts' tokens.  Nothing is
 * copied, and padding is just a count, however long the row.
 */
#ifndef ROWS_ROW_H
#define ROWS_ROW_H

#include "base/record.h"
#include "rows/field.h"
#include "token/token.h"
#include "token/tokens.h"
#include "token/units.h"

#define ROW_NONE (-1)
#define ROW_NO_LABEL (-100)

struct row_text {
	struct span text;
	struct tokens tokens;
	struct units units;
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

struct row {
	struct part parts[TEMPLATE_SLOTS + 1];
	size_t part_count;
	size_t length; /* without padding */
	const struct model *model;
	const struct row_text *texts;
	const struct record *record;
	uint64_t window;
	const int32_t *special;      /* in a packed row, 1 for each token between records */
	const struct label *labels;  /* the row's one, or one for each word */
	const int32_t *token_labels; /* if so, for each token, as in struct labels */
	size_t start, end;           /* of the answer */
};

/* `count` numbers: those at `items`, or if that is NULL, copies of `same`. */
struct values {
	const int32_t *items;
	int32_t same;
	size_t count;
};

static inline int32_t
values_at(struct values values, size_t i)
{
	return values.items != NULL ? values.items[i] : values.same;
}

/* Lay the slices of the texts out in the template, and pad. */
void row_frame(struct row *row, const struct row_shape *shape, const struct slice *slices);

/* Whether the field is one number for the whole row; if so, that number. */
bool row_scalar(const struct row *row, enum field field, int64_t *value);

/* A part's values of a field that has one number for each token. */
static inline struct values
row_values(const struct row *row, const struct part *part, enum field field)
{
	struct values values = {NULL, ROW_NONE, part->slice.count};
	bool text = part->text != ROW_NONE;

	switch (field) {
	case FIELD_MASK:
		values.same = !part->padding;
		break;
	case FIELD_SEGMENTS:
		values.same = part->segment;
		break;
	case FIELD_WORDS:
		if (text)
			values.items = row->texts[part->text].tokens.words + part->slice.first;
		break;
	case FIELD_SEQUENCES:
		values.same = part->text;
		break;
	case FIELD_SPECIAL:
		values.same = !text;
		if (text && row->special != NULL)
			values.items = row->special;
		break;
	case FIELD_LABELS:
		values.same = ROW_NO_LABEL;
		if (text)
			values.items = row->token_labels + part->slice.first;
		break;
	default:
		values.same = part->id;
		if (text)
			values.items = row->texts[part->text].tokens.ids + part->slice.first;
	}
	return values;
}

/*
 * The offsets of `count` of a part's tokens from `from` on, in the chosen
 * unit.  They may be put in `room`.
 */
const struct range *row_offsets(
    const struct row *row, const struct part *part, size_t from, size_t count, struct range *room);

#endif
