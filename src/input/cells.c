/*
 *	row	= cell { separator cell }
 *	cell	= '"' { byte | '""' } '"' { " " } | { byte but separator }
 *
 * That is RFC 4180, but a quote inside an unquoted cell is data, as in 5" nail.
 */
#include "input/cells.h"

static struct span
skip_spaces(struct span s, char separator)
{
	while (s.len > 0 && s.data[0] == ' ' && separator != ' ')
		s = span_from(s, 1);
	return s;
}

/* Take a quoted cell from c->rest, up to the separator that should follow it. */
static bool
take_quoted(struct cells *c)
{
	struct span s = span_from(c->rest, 1);
	size_t end = span_find(s, '"');

	while (end + 1 < s.len && s.data[end + 1] == '"') {
		c->doubled_quotes = true;
		end += 2 + span_find(span_from(s, end + 2), '"');
	}
	if (end == s.len) {
		c->problem = "a quoted cell is never closed";
		return false;
	}
	c->text = span_slice(s, 0, end);
	c->rest = skip_spaces(span_from(s, end + 1), c->dialect.separator);
	if (c->rest.len > 0 && c->rest.data[0] != c->dialect.separator)
		c->problem = "text follows a cell's closing quote";
	return c->problem == NULL;
}

bool
cells_next(struct cells *c)
{
	if (c->done)
		return false;
	if (c->dialect.spaced && c->count > 0)
		c->rest = skip_spaces(c->rest, c->dialect.separator);
	c->doubled_quotes = false;
	c->is_quoted = c->dialect.quotes && c->rest.len > 0 && c->rest.data[0] == '"';
	if (!c->is_quoted) {
		c->text = span_slice(c->rest, 0, span_find(c->rest, c->dialect.separator));
		c->rest = span_from(c->rest, c->text.len);
	} else if (!take_quoted(c)) {
		c->done = true;
		return false;
	}
	c->done = c->rest.len == 0;
	c->rest = span_from(c->rest, !c->done);
	c->count++;
	return true;
}

bool
cells_has_break(const struct cells *c)
{
	return c->is_quoted &&
	    (span_has(c->text, '\n') || span_has(c->text, '\t') || span_has(c->text, '\r'));
}

struct span
cells_text(const struct cells *c, struct buf *store)
{
	struct span rest = c->text;

	if (!c->doubled_quotes)
		return rest;
	store->len = 0;
	while (rest.len > 0) {
		size_t through = min_size(span_find(rest, '"') + 1, rest.len);

		buf_add(store, span_slice(rest, 0, through));
		rest = span_from(rest, min_size(through + 1, rest.len));
	}
	return buf_span(store);
}

static bool
separates(struct dialect d, char c)
{
	return d.separator != '\0' ? c == d.separator : ascii_is_in(c, CSV_SEPARATORS);
}

/* Whether the quote at row[at] opens a cell.  This must agree with cells_next. */
static bool
opens_cell(struct dialect d, struct span row, size_t at)
{
	bool first = at == 0 || (at == strlen(UTF8_BOM) && span_starts(row, span_of(UTF8_BOM)));

	while (at > 0 && row.data[at - 1] == ' ' && (d.spaced || d.separator == '\0'))
		at--;
	return d.quotes && (first || (at > 0 && separates(d, row.data[at - 1])));
}

bool
row_is_blank(struct dialect d, struct span row)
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

static void
pass_quote(const struct layout *l, struct span rest, struct extent *u)
{
	u->quotes.start = u->quotes.end > 0 ? u->quotes.start : (uint32_t)u->scanned;
	u->quotes.end = (uint32_t)u->scanned + 1;
	if (u->state == INSIDE_QUOTES)
		u->state = AFTER_QUOTES;
	else if (u->state == AFTER_QUOTES || opens_cell(layout_dialect(l), rest, u->scanned))
		u->state = INSIDE_QUOTES;
}

/* Move u->scanned to the first line end outside quotes, or to the end.  Count those inside. */
static inline void
scan_row(const struct layout *l, bool cr_ends_line, struct span rest, struct extent *u)
{
	static const struct byteset stops[] = {{.rows = {['"' % 16] = 1 << '"' / 16, ['\n'] = 1}},
	    {.rows = {['"' % 16] = 1 << '"' / 16, ['\n'] = 1, ['\r'] = 1}}};

	for (; u->scanned < rest.len; u->scanned++) {
		size_t skip =
			   l->spec->simd->find(&stops[cr_ends_line], span_from(rest, u->scanned)),
		       at = u->scanned += skip;

		if (u->state == AFTER_QUOTES && skip > 0)
			u->state = OUTSIDE_QUOTES;
		if (at == rest.len || (rest.data[at] != '"' && u->state != INSIDE_QUOTES))
			return;
		if (rest.data[at] == '"')
			pass_quote(l, rest, u);
		else
			u->lines +=
			    !cr_ends_line || rest.data[at] == '\r' || rest.data[at - 1] != '\r';
	}
}

/* A row ends at LF, CRLF or CR.  The splitter sees to an LF that a later read brings. */
bool
cut_csv_row(const struct layout *l, struct span rest, bool last, struct extent *u)
{
	scan_row(l, true, rest, u);

	struct span ending = span_from(rest, u->scanned);

	if (!last && ending.len == 0)
		return false;
	u->text = span_slice(rest, 0, u->scanned);
	span_skip(&u->text, UTF8_BOM);
	u->size = u->scanned + (span_starts(ending, span_of("\r\n")) ? 2 : ending.len > 0);
	u->lines++;
	return true;
}

bool
cut_tsv_row(const struct layout *l, struct span rest, bool last, struct extent *u)
{
	if (l->quoting != QUOTES_NONE)
		scan_row(l, false, rest, u);
	return cut_line(l, rest, last, u);
}
