/* Bare ids, as -f bin writes them.  Only the template's closing token shows where a row ends. */
#include "input/reader.h"

/* Here u->state is 1 once the closing token has come, after which the row may have padding. */
static bool
cut_row(const struct layout *l, struct span rest, bool last, struct extent *u)
{
	const struct bin_spec *bin = &l->spec->bin;
	size_t at = bin->closing_id >= 0 ? u->scanned : rest.len - rest.len % bin->size;

	for (; at + bin->size <= rest.len; at += bin->size) {
		int64_t id = bin_id(bin, rest.data + at);

		if (u->state == 1 && (id != bin->pad_id || id == bin->closing_id))
			break;
		u->state |= id == bin->closing_id;
	}
	u->scanned = at;
	if (at + bin->size > rest.len && !last)
		return false;
	u->size = at + bin->size > rest.len && u->state == 0 ? rest.len : at;
	u->text = span_slice(rest, 0, u->size);
	u->lines = 1;
	return true;
}

static int
parse_row(struct reader *r, struct span row, struct error *err)
{
	if (row.len % r->spec->bin.size != 0)
		return error_set(err, "the file ends inside an id of %zu bytes; check --dtype",
		    r->spec->bin.size);
	r->cells[0] = (struct cell){CELL_OTHER, row};
	return 0;
}

const struct format format_bin = {
    .name = "bin", .is_binary = true, .cut = cut_row, .parse = parse_row};
