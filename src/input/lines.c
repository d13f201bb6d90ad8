/* Input without columns: a line is a text or a pair, or a file is a text. */
#include "input/reader.h"

/* A pair is a row of TSV, and may be quoted as one. */
static int
open_lines(struct layout *l, struct span opening, struct error *err)
{
	(void)opening;
	(void)err;
	if (l->spec->counts[COLUMN_TEXT] == 2 && !l->spec->nul_ends)
		l->quoting = l->spec->quoting;
	l->separator = '\t';
	l->first_cells = l->spec->counts[COLUMN_TEXT];
	return 0;
}

static int
parse_pair(struct reader *r, struct span line, struct error *err)
{
	struct cells c = {layout_dialect(r->layout), line};

	while (reader_next_cell(r, &c))
		if (c.count <= 2 && reader_take_cell(r, c.count - 1, &c, err) < 0)
			return -1;
	if (c.problem != NULL)
		return reader_bad_quotes(r, c.problem, err);
	if (c.count == 1)
		return error_set(err, "no tab between the two texts that --pair expects");
	if (c.count > 2)
		return error_set(err, "%zu tabs, but --pair expects exactly one", c.count - 1);
	return 0;
}

static int
parse_line(struct reader *r, struct span line, struct error *err)
{
	if (r->spec->counts[COLUMN_TEXT] == 2)
		return parse_pair(r, line, err);
	r->cells[0] = (struct cell){.text = line};
	return 0;
}

/* The splitter appends a byte to each file, so that even an empty file is a record. */
static bool
cut_file(const struct layout *l, struct span rest, bool last, struct extent *u)
{
	(void)l;
	u->text = span_slice(rest, 0, rest.len - 1);
	u->size = rest.len;
	return last;
}

const struct format format_files = {.name = "files", .cut = cut_file, .parse = parse_line};
const struct format format_lines = {
    .name = "lines", .open = open_lines, .cut = cut_tsv_row, .parse = parse_line};
