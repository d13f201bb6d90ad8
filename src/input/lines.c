/* Input without columns: a line is a text or a pair, or a file is a text. */
#include "input/reader.h"

static int
parse_line(struct reader *r, struct span line, struct error *err)
{
	if (r->spec->counts[COLUMN_TEXT] == 1) {
		r->cells[0] = (struct cell){.text = line};
		return 0;
	}
	if (!span_has(line, '\t'))
		return error_set(err, "no tab between the two texts that --pair expects");
	reader_check_quoting(r, line);
	r->cells[0] = (struct cell){.text = span_take(&line, '\t')};
	r->cells[1] = (struct cell){.text = line};
	if (span_has(line, '\t'))
		return error_set(
		    err, "%zu tabs, but --pair expects exactly one", span_count(line, '\t') + 1);
	return 0;
}

/* The splitter appends a byte to each file, so that even an empty file is a record. */
static bool
cut_file(const struct layout *l, struct span rest, bool last, struct cut *u)
{
	(void)l;
	u->text = span_slice(rest, 0, rest.len - 1);
	u->size = rest.len;
	return last;
}

const struct format format_files = {.name = "files", .cut = cut_file, .parse = parse_line};
const struct format format_lines = {.name = "lines", .cut = cut_line, .parse = parse_line};
