/* TSV and CSV: where their rows end, and a row's cells to a record. */
#include "input/cells.h"
#include "input/header.h"
#include "input/reader.h"

enum { OUTSIDE_QUOTES, INSIDE_QUOTES, AFTER_QUOTES };

static int
open_tsv(struct layout *l, struct span opening, struct error *err)
{
	(void)opening;
	(void)err;
	l->dialect.separator = '\t';
	return 0;
}

static int
open_csv(struct layout *l, struct span opening, struct error *err)
{
	(void)opening;
	(void)err;
	l->dialect = (struct dialect){l->spec->separator, true, false};
	return 0;
}

static bool
cut_tsv(const struct layout *l, struct span rest, bool last, struct cut *u)
{
	if (!cut_line(l, rest, last, u))
		return false;
	u->blank = !l->spec->reads_ids && span_trim_end(u->text).len == 0;
	return true;
}

static bool
separates(struct dialect d, char c)
{
	return d.separator != '\0' ? c == d.separator : ascii_is_in(c, CSV_SEPARATORS);
}

/* Whether the quote at row[at] opens a cell.  This must agree with cells.c. */
static bool
opens_cell(struct dialect d, struct span row, size_t at)
{
	bool first = at == 0 || (at == strlen(UTF8_BOM) && span_starts(row, span_of(UTF8_BOM)));

	while (at > 0 && row.data[at - 1] == ' ' && (d.spaced || d.separator == '\0'))
		at--;
	return first || (at > 0 && separates(d, row.data[at - 1]));
}

/* Every cell is empty or white space, and the row is not a lone "". */
static bool
is_blank_csv(struct dialect d, struct span row)
{
	bool quoted = false, separated = false;

	for (size_t i = 0; i < row.len; i++) {
		char c = row.data[i];

		if (c == '"' && (quoted || opens_cell(d, row, i)))
			quoted = !quoted;
		else if (!quoted && separates(d, c))
			separated = true;
		else if (!ascii_is_space(c))
			return false;
	}
	return !quoted && (separated || !span_has(row, '"'));
}

/*
 * Move u->scanned to the first CR or LF outside quotes, or to the end.  Count the line ends inside.
 */
static void
scan_csv(const struct layout *l, struct span rest, struct cut *u)
{
	static const struct byteset stops = {
	    .rows = {['"' % 16] = 1 << '"' / 16, ['\n'] = 1, ['\r'] = 1}};

	while (u->scanned < rest.len) {
		size_t skip = l->spec->kernel->find(&stops, span_from(rest, u->scanned)),
		       at = u->scanned += skip;

		if (u->state == AFTER_QUOTES && skip > 0)
			u->state = OUTSIDE_QUOTES;
		if (at == rest.len || (rest.data[at] != '"' && u->state != INSIDE_QUOTES))
			return;
		if (rest.data[at] != '"')
			u->lines += rest.data[at] == '\r' || rest.data[at - 1] != '\r';
		else if (u->state == INSIDE_QUOTES)
			u->state = AFTER_QUOTES;
		else if (u->state == AFTER_QUOTES || opens_cell(l->dialect, rest, at))
			u->state = INSIDE_QUOTES;
		u->scanned++;
	}
}

/* A row ends at LF, CRLF or CR.  The splitter sees to an LF that a later read brings. */
static bool
cut_csv(const struct layout *l, struct span rest, bool last, struct cut *u)
{
	scan_csv(l, rest, u);

	struct span ending = span_from(rest, u->scanned);

	if (!last && ending.len == 0)
		return false;
	u->text = span_slice(rest, 0, u->scanned);
	span_skip(&u->text, UTF8_BOM);
	u->size = u->scanned + (span_starts(ending, span_of("\r\n")) ? 2 : ending.len > 0);
	u->lines++;
	u->blank = is_blank_csv(l->dialect, u->text);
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
	    l->dialect.quotes ? "a cell that holds the separator needs quotes" :
				"a TSV cell cannot hold a tab; if it is quoted, use -i csv");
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
	for (struct cells c = {r->layout->dialect, row}; cells_next(&c);)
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
	if (!l->dialect.quotes)
		reader_check_quoting(r, row);
}

static int
too_narrow(const struct reader *r, size_t cells, size_t column, struct error *err)
{
	return error_set(err, "the row has %zu cell%s, too few for column %.*s%s", cells,
	    cells == 1 ? "" : "s", SPAN_SHOWN(r->spec->columns[column]),
	    r->layout->dialect.quotes ? "" : "; if quoted cells hold line ends, use -i csv");
}

static int
parse_row(struct reader *r, struct span row, struct error *err)
{
	const struct layout *l = r->layout;
	const struct layout_column *next = l->columns, *end = next + r->spec->column_count;
	struct cells c = {l->dialect, row};
	size_t filled = 0;

	while (cells_next(&c)) {
		if (span_trim_end(c.text).len > 0)
			filled = c.count;
		if (l->width > 0 && filled > l->width)
			return too_wide(l, err);
		for (; next < end && next->cell == c.count - 1; next++) {
			struct buf *store = &r->stores[next->column].text;

			r->cells[next->column] = (struct cell){
			    l->dialect.quotes ? CELL_TEXT : CELL_VERBATIM, cells_text(&c, store)};
			if (buf_check(store, err) < 0)
				return -1;
		}
	}
	if (c.problem != NULL) {
		error_format(err, false, "%s", c.problem);
		/* A stray quote may have swallowed the rows after it. */
		err->fatal = r->next_line > r->line + 1;
		return -1;
	}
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
