/*
 * Rows for eyes: the original text, with its pieces marked; or if it has labels, what is learned.
 */
#include "base/escape.h"
#include "output/writer.h"

/* The marks stay when there is colour, so that copied text keeps its meaning. */
#define WITHIN_WORD "·"
#define BETWEEN_WORDS "│"
#define UNKNOWN_OPEN "⟦"
#define UNKNOWN_CLOSE "⟧"
#define CUT "…"
#define LEARNED_OPEN "⟪"
#define LEARNED_CLOSE "⟫"

#define DIM "2"
#define LATER_PIECE "36"
#define UNKNOWN "1;31"
#define LEARNED "32"

struct styled_output {
	struct buf *out;
	bool colour;
};

static void
paint(struct styled_output b, const char *style, struct span text)
{
	if (b.colour && style != NULL)
		buf_printf(b.out, "\033[%sm", style);
	escape_terminal(b.out, text);
	if (b.colour && style != NULL)
		buf_add_string(b.out, "\033[0m");
}

/* Paint token i, and what lies between it and the byte `shown`. */
static size_t
paint_token(
    struct styled_output b, const struct row *row, const struct part *part, size_t i, size_t shown)
{
	const struct row_text *source = &row->texts[part->text];
	const struct tokens *t = &source->tokens;
	size_t start = max_size(t->offsets[i].start, shown),
	       end = max_size(t->offsets[i].end, start);
	struct span gap = span_slice(source->text, shown, start);
	bool unknown = t->ids[i] == row->model->unk_id, first = tokens_starts_word(t, i);

	paint(b, NULL, gap);
	if (i > part->slice.first && !span_has(gap, ' '))
		paint(b, DIM, span_of(first ? BETWEEN_WORDS : WITHIN_WORD));
	if (unknown)
		paint(b, UNKNOWN, span_of(UNKNOWN_OPEN));
	paint(b,
	    unknown   ? UNKNOWN :
		first ? NULL :
			LATER_PIECE,
	    span_slice(source->text, start, end));
	if (unknown)
		paint(b, UNKNOWN, span_of(UNKNOWN_CLOSE));
	return end;
}

/* Paint the tokens from *i on that all have a label, or all have none. */
static size_t
paint_stretch(
    struct styled_output b, const struct row_text *source, size_t *i, size_t end, size_t shown)
{
	bool is_learned = source->lm_labels[*i] != ROW_NO_LABEL;

	while (*i < end && (source->lm_labels[*i] != ROW_NO_LABEL) == is_learned)
		++*i;

	size_t last = max_size(source->tokens.offsets[*i - 1].end, shown);

	if (is_learned)
		paint(b, DIM, span_of(LEARNED_OPEN));
	paint(b, is_learned ? LEARNED : NULL, span_slice(source->text, shown, last));
	if (is_learned)
		paint(b, DIM, span_of(LEARNED_CLOSE));
	return last;
}

static void
paint_text(struct styled_output b, const struct row *row, const struct part *part, struct sink *out)
{
	const struct row_text *source = &row->texts[part->text];
	size_t first = part->slice.first, end = first + part->slice.count;
	size_t shown = first > 0 ? source->tokens.offsets[first].start : 0;

	if (first > 0)
		paint(b, DIM, span_of(CUT));
	for (size_t i = first; i < end && sink_flush_if_full(out) == 0;)
		shown = source->lm_labels != NULL ? paint_stretch(b, source, &i, end, shown) :
						    paint_token(b, row, part, i++, shown);
	if (end < source->tokens.count)
		paint(b, DIM, span_of(CUT));
	else
		paint(b, NULL, span_from(source->text, shown));
}

static int
write_row(struct writer *w, const struct row *row, struct sink *out, struct error *err)
{
	struct styled_output b = {&out->buf, w->spec->colour};
	bool begun = false;

	for (size_t i = 0; i < row->part_count; i++) {
		const struct part *part = &row->parts[i];

		if (part->slice.count == 0)
			continue;
		buf_add_string(b.out, begun ? " " : "");
		begun = true;
		if (part->text != ROW_NONE)
			paint_text(b, row, part, out);
		else
			paint(b, DIM, vocab_token(&row->model->vocab, part->id));
		if (part->padding && part->slice.count > 1)
			buf_printf(b.out, "×%zu", part->slice.count);
	}
	buf_add_char(b.out, '\n');
	return sink_flush_if_full(out) < 0 ? error_memory(err) : 0;
}

/* Marking the pieces takes their words and offsets. */
const struct output_format output_pretty = {
    "pretty", .only_field = "words", .needs_texts = true, .row = write_row};
