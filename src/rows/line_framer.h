/* The rows of lines that were tokenized together, without making a record of each. */
#ifndef ROWS_LINE_FRAMER_H
#define ROWS_LINE_FRAMER_H

#include "rows/framing.h"

/* Zero it, and set `framing` and row.model before use. */
struct line_framer {
	const struct framing *framing;
	struct row row;
	struct row_text text; /* which borrows the lines' tokens */
	const uint32_t *ends;
	struct part *part; /* of the row, which shows them */
};

/* Whether rows need nothing of their records but the ids of one text, and cannot fail. */
static inline bool
framing_suits_lines(const struct framing *f)
{
	const struct template *t = f->input.shape.template;

	return !f->detailed && !f->windows && (f->is_packed || !(f->lm_labels || f->positions)) &&
	    template_special_count(t) + 1 == t->count &&
	    (f->truncation == TRUNCATE_LONGEST || f->truncation == TRUNCATE_CLASSIC);
}

static inline void
line_framer_start(struct line_framer *f, const struct encoding *lines)
{
	f->text.tokens = lines->tokens;
	f->ends = lines->line_ends;
	f->row.texts = &f->text;
	row_frame(&f->row, &f->framing->input.shape, &(struct slice){0});
	f->part = f->row.parts + (row_first_text(&f->row) - f->row.parts);
}

/* The row of the ith line, which differs from the last only in its lengths. */
static inline const struct row *
line_framer_row(struct line_framer *f, size_t i, struct row_stats *totals)
{
	const struct framing *how = f->framing;
	struct row *row = &f->row;
	size_t first = (uint32_t)(f->ends[i] + 1), count = f->ends[i + 1] - first;
	size_t cut = count - min_size(count, how->input.room);

	f->part->slice = (struct slice){how->truncate_left ? first + cut : first, count - cut};
	row->length = count - cut + how->input.shape.template->count - 1;
	row->padded_length = max_size(row->length, how->input.shape.padded_length);
	row->lacks_end = cut > 0 && !how->truncate_left;
	if (how->input.shape.padded_length > 0)
		row->parts[how->input.shape.pad_left ? 0 : row->part_count - 1].slice.count =
		    row->padded_length - row->length;
	totals->of[STAT_RECORDS] += cut > 0;
	totals->of[STAT_LONG_ROWS] += row->length > how->model_limit;
	if (how->lm_labels) /* so the rows are packed, and an empty line adds nothing */
		totals->of[STAT_UNLEARNED] += count - cut == 1 && f->part == row->parts;
	return row;
}

#endif
