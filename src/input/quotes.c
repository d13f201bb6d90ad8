#include "input/quotes.h"

#include "input/cells.h"

/* What a row looks like if its quotes are CSV's. */
struct quoted_row {
	size_t cells;
	bool is_well_formed;
	bool needs_quotes;  /* some cell could not be written without them */
	bool has_bare_text; /* some cell that is text has none */
};

/* The writers that quote all text leave numbers, truth values and missing ones bare. */
static bool
is_text(struct span cell)
{
	size_t at = 0;

	while (at < cell.len && ascii_is_in(cell.data[at], "0123456789+-.,:eE"))
		at++;
	return at < cell.len && !span_is_listed(cell, "NA NaN nan Inf TRUE FALSE True False");
}

static struct quoted_row
read_as_quoted(struct span row)
{
	struct cells c = {{'\t', .quotes = true}, row};
	/* A writer quotes an empty cell that would otherwise leave its row empty. */
	struct quoted_row q = {.is_well_formed = true, .needs_quotes = span_is(row, "\"\"")};

	while (cells_next(&c)) {
		struct span after = span_from(row, (size_t)(c.text.data - row.data) + c.text.len);

		if (c.is_quoted ? span_starts(after, span_of("\" ")) : span_has(c.text, '"'))
			q.is_well_formed = false;
		q.needs_quotes |= c.doubled_quotes || cells_has_break(&c);
		q.has_bare_text |= !c.is_quoted && is_text(c.text);
	}
	q.is_well_formed &= c.problem == NULL;
	q.cells = c.count;
	return q;
}

/* Whether each line of the row has `width` cells if the quotes are data. */
static bool
has_lines_of_width(struct span row, size_t width)
{
	while (row.len > 0) {
		struct span line = span_take(&row, '\n');

		if (span_trim_end(line).len > 0 && span_count(line, '\t') + 1 != width)
			return false;
	}
	return width >= 2;
}

/* Two stray quotes can pair up by chance, and would then swallow what lies between them. */
static bool
is_ambiguous(const struct layout *l, struct span row, size_t quoted_cells)
{
	struct span first_line = {row.data, span_find(row, '\n')};
	size_t width = l->first_cells > 0 ? l->first_cells : span_count(first_line, '\t') + 1;

	if (first_line.len == row.len)
		return l->first_cells > quoted_cells && has_lines_of_width(row, width);
	return (l->first_cells > 0 || width >= quoted_cells) && has_lines_of_width(row, width);
}

int
quotes_decide(
    struct layout *l, const struct extent *row, bool is_whole, bool is_first, struct error *err)
{
	if (!is_whole) {
		if (row->state == INSIDE_QUOTES && row->scanned > row->quotes.start + QUOTES_REACH)
			l->quoting = QUOTES_NONE;
		return 0;
	}

	struct quoted_row q = read_as_quoted(row->text);

	if (!q.is_well_formed || row->quotes.end - row->quotes.start > QUOTES_REACH ||
	    (!q.needs_quotes && (!is_first || q.has_bare_text)))
		l->quoting = QUOTES_NONE;
	else if (is_ambiguous(l, row->text, q.cells))
		return error_set(err,
		    "the quotes here may enclose one cell, or be data in cells of their own; "
		    "say which with --quotes csv|none");
	else
		l->quoting = QUOTES_DETECTED;
	return 0;
}
