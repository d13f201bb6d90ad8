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

static void
mark_non_record(const struct layout *l, struct extent *u)
{
	u->repeats_header = l->header.len > 0 && header_is_repeated(l, u->text);
	u->blank = u->repeats_header || row_is_blank(layout_dialect(l), u->text);
}

static bool
cut_tsv(const struct layout *l, struct span rest, bool last, struct extent *u)
{
	if (!cut_tsv_row(l, rest, last, u))
		return false;
	mark_non_record(l, u);
	u->blank &= u->repeats_header || !l->spec->reads_ids;
	return true;
}

static bool
cut_csv(const struct layout *l, struct span rest, bool last, struct extent *u)
{
	if (!cut_csv_row(l, rest, last, u))
		return false;
	mark_non_record(l, u);
	return true;
}

static int
too_wide(const struct reader *r, struct error *err)
{
	const struct layout *l = r->layout;
	enum quoting quoting = layout_quoting_at(l, r->entry);
	bool is_csv = l->format == &format_csv;

	return error_set(err, "the row has more filled cells than the %s's %zu; %s%s",
	    l->spec->header ? "header" : "first row", l->width,
	    quoting != QUOTES_NONE ? "a cell that holds the separator needs quotes" :
				     "if such cells are quoted, use --quotes csv",
	    !l->spec->header               ? (is_csv ? ", and -d names the separator" : "") :
		quoting == QUOTES_DETECTED ? ", and R's write.table needs row.names = FALSE" :
					     "");
}

static int
too_narrow(const struct reader *r, size_t cells, size_t column, struct error *err)
{
	return error_set(err, "the row has %zu cell%s, too few for column %.*s%s", cells,
	    cells == 1 ? "" : "s", SPAN_SHOWN(r->spec->columns[column]),
	    r->layout->format == &format_tsv && span_has(r->entry, '"') ? "; see --quotes" : "");
}

static int
take_cells(struct reader *r, struct cells *c, struct error *err)
{
	const struct layout *l = r->layout;
	const struct layout_column *next = l->columns, *end = next + r->spec->column_count;

	for (const struct layout_column *watched = NULL; reader_next_cell(r, c);) {
		if (unlikely(watched != NULL) && span_trim_end(c->text).len > 0)
			return error_set(err,
			    "the column after %.*s has text but no name; "
			    "quote a cell that holds the separator, or give the columns by number, with --header",
			    SPAN_SHOWN(r->spec->columns[watched->column]));
		if (l->width > 0 && c->count > l->width && span_trim_end(c->text).len > 0)
			return too_wide(r, err);
		for (watched = NULL; next < end && next->cell == c->count - 1; next++) {
			watched = next->precedes_unnamed ? next : watched;
			if (reader_take_cell(r, next->column, c, err) < 0)
				return -1;
		}
	}
	if (c->problem != NULL)
		return reader_bad_quotes(r, c->problem, err);
	return next < end ? too_narrow(r, c->count, next->column, err) : 0;
}

/* Spreadsheets leave empty cells off a row's end, so most short rows are good. */
static int
check_short_row(const struct reader *r, struct error *err)
{
	const struct layout *l = r->layout;

	if (l->guessed && !r->spec->header)
		return error_set(err,
		    "the row has fewer cells than the first row's %zu; name the separator with -d",
		    l->width);
	if (r->entry.data + r->entry.len == r->rest.data && l->width > 0)
		return error_set(err,
		    "the last row has too few cells and no line end, so the file may be cut short; "
		    "if it is whole, add the line end");
	return 0;
}

/* Empty cells past the header's last name are no columns, and those that a row lacks are empty. */
static int
add_cells(struct reader *r, struct span row, struct error *err)
{
	const struct layout *l = r->layout;
	struct cells c = {layout_dialect(l), row}, header = {c.dialect, buf_span(&l->header)};
	size_t width = r->spec->header ? l->first_filled : l->first_cells, column;

	for (struct cells ahead = c; width < l->width && cells_next(&ahead);)
		width = span_trim_end(ahead.text).len > 0 ? max_size(width, ahead.count) : width;
	while (r->extra_count < width) {
		struct span name =
		    cells_next(&header) ? span_trim(cells_text(&header, &r->scratch)) : span_of("");

		if (buf_check(&r->scratch, err) < 0 ||
		    reader_add_extra(r, name.len > 0 ? name : (struct span){0}, &column, err) < 0)
			return -1;
		if (!cells_next(&c))
			r->cells[column] = (struct cell){CELL_TEXT, span_from(row, row.len)};
		else if (reader_take_cell(r, column, &c, err) < 0)
			return -1;
	}
	return 0;
}

static int
parse_row(struct reader *r, struct span row, struct error *err)
{
	const struct layout *l = r->layout;
	struct cells c = {layout_dialect(l), row};

	if (take_cells(r, &c, err) < 0 ||
	    (c.count < l->first_filled && check_short_row(r, err) < 0))
		return -1;
	if (header_has_name(l, r->cells[0].text) && header_resembles(l, row))
		return error_fatal(err,
		    "this is a header with other columns, or another order, than the first; "
		    "if cat joined the files, name each of them instead");
	return r->spec->all != NULL ? add_cells(r, row, err) : 0;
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
