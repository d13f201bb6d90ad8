/* TSV and CSV: where their rows end, and a row's cells to a record. */
#include "input/cells.h"
#include "input/header.h"
#include "input/reader.h"

static int
open_tsv(struct layout *l, struct span opening, struct error *err)
{
	(void)opening;
	(void)err;
	l->separator = '\t';
	l->quoting = l->spec->quoting;
	return 0;
}

static int
open_csv(struct layout *l, struct span opening, struct error *err)
{
	(void)opening;
	(void)err;
	l->separator = l->spec->separator;
	l->quoting = l->spec->quoting == QUOTES_NONE ? QUOTES_NONE : QUOTES_CSV;
	return 0;
}

static bool
cut_tsv(const struct layout *l, struct span rest, bool last, struct cut *u)
{
	if (!cut_tsv_row(l, rest, last, u))
		return false;
	u->blank = !l->spec->reads_ids && row_is_blank(layout_dialect(l), u->text);
	return true;
}

static bool
cut_csv(const struct layout *l, struct span rest, bool last, struct cut *u)
{
	if (!cut_csv_row(l, rest, last, u))
		return false;
	u->blank = row_is_blank(layout_dialect(l), u->text);
	return true;
}

static int
too_wide(const struct layout *l, struct error *err)
{
	if (!l->spec->header)
		return error_set(err,
		    "the row has more cells than the first row's %zu; name the separator with -d",
		    l->width);
	return error_set(err, "the row has more filled cells than the header's %zu; %s", l->width,
	    l->quoting != QUOTES_NONE ? "a cell that holds the separator needs quotes" :
					"if such cells are quoted, use --quotes csv");
}

static bool
is_header_name(const struct layout *l, struct span cell)
{
	struct folded_name room;

	/* Names start with no digit, as a rule, and most cells this short are numbers. */
	return cell.len <= l->longest_name && cell.len > 0 && !ascii_is_digit(cell.data[0]) &&
	    strset_find(&l->header, column_fold(cell, &room)) >= 0;
}

/* Whether most of the cells are the header's names, in any order. */
static bool
repeats_header(const struct reader *r, struct span row)
{
	size_t names = 0;

	if (!is_header_name(r->layout, r->cells[0].text))
		return false;
	for (struct cells c = {layout_dialect(r->layout), row}; cells_next(&c);)
		names += is_header_name(r->layout, c.text);
	return 2 * names > r->layout->header.count;
}

/* `filled` counts the cells up to the last that is not empty. */
static void
check_row(struct reader *r, struct span row, size_t cells, size_t filled)
{
	const struct layout *l = r->layout;

	if (r->spec->header && filled > l->first_filled)
		reader_suspect(r, SUSPECT_UNNAMED_CELL, 0);
	else if (cells != l->first_cells && filled != l->first_filled && row.len > 0)
		reader_suspect(r, SUSPECT_UNEVEN_ROW, 0);
	if (repeats_header(r, row))
		reader_suspect(r, SUSPECT_REPEATED_HEADER, 0);
}

static int
too_narrow(const struct reader *r, size_t cells, size_t column, struct error *err)
{
	return error_set(err, "the row has %zu cell%s, too few for column %.*s%s", cells,
	    cells == 1 ? "" : "s", SPAN_SHOWN(r->spec->columns[column]),
	    r->layout->format == &format_tsv && span_has(r->entry, '"') ? "; see --quotes" : "");
}

static int
parse_row(struct reader *r, struct span row, struct error *err)
{
	const struct layout *l = r->layout;
	const struct layout_column *next = l->columns, *end = next + r->spec->column_count;
	struct cells c = {layout_dialect(l), row};
	size_t filled = 0;

	while (reader_next_cell(r, &c)) {
		if (span_trim_end(c.text).len > 0)
			filled = c.count;
		if (l->width > 0 && filled > l->width)
			return too_wide(l, err);
		for (; next < end && next->cell == c.count - 1; next++)
			if (reader_take_cell(r, next->column, &c, err) < 0)
				return -1;
	}
	if (c.problem != NULL)
		return reader_bad_quotes(r, c.problem, err);
	if (l->guessed && !r->spec->header && c.count < l->width)
		return error_set(err,
		    "the row has fewer cells than the first row's %zu; name the separator with -d",
		    l->width);
	if (next < end)
		return too_narrow(r, c.count, next->column, err);
	check_row(r, row, c.count, filled);
	return 0;
}

const struct format format_tsv = {.name = "tsv",
    .extensions = {".tsv", ".tab"},
    .tabular = true,
    .lone_cr = CR_AS_FIRST_LINE_SAYS,
    .open = open_tsv,
    .head = header_judge,
    .cut = cut_tsv,
    .parse = parse_row};
const struct format format_csv = {.name = "csv",
    .extensions = {".csv"},
    .tabular = true,
    .lone_cr = CR_ENDS_UNQUOTED,
    .open = open_csv,
    .head = header_judge,
    .cut = cut_csv,
    .parse = parse_row};
