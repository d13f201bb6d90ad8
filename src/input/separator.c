#include "input/separator.h"

#include "input/cells.h"

#define LOOK_AHEAD_BYTES ((size_t)64 << 10)

bool
separator_is_punctuation(char separator, struct span row)
{
	struct cells c = {{separator, .quotes = true}, row};

	while (cells_next(&c) && !c.done)
		if (!span_starts(c.rest, span_of(" ")))
			return false;
	return c.count > 1;
}

/* A malformed row has none. */
static size_t
count_cells(const struct layout *l, char separator, struct span row)
{
	struct cells c = {{separator, layout_dialect(l).quotes}, row};

	while (cells_next(&c))
		continue;
	return c.problem == NULL ? c.count : 0;
}

/* Keep the rivals that fit.  If none does, the row is a bad record and decides nothing. */
static void
keep_fitting(char *rivals, const bool *fits)
{
	size_t kept = 0;

	for (size_t i = 0; rivals[i] != '\0'; i++)
		if (fits[i])
			rivals[kept++] = rivals[i];
	if (kept > 0)
		rivals[kept] = '\0';
}

static const char *
shown(const char *separator)
{
	return *separator == '\t' ? "a tab" : *separator == ',' ? "a comma" : "a semicolon";
}

int
separator_choose(
    const struct layout *l, const struct head_row *first, char *rivals, struct error *err)
{
	struct span rest =
	    span_slice(first->below, 0, min_size(first->below.len, LOOK_AHEAD_BYTES));
	bool is_full = first->below.len > LOOK_AHEAD_BYTES, fits[sizeof(CSV_SEPARATORS)] = {0};
	size_t widths[0x80] = {0}; /* of the first row, by separator */

	for (size_t i = 0; rivals[i] != '\0'; i++)
		fits[i] = !separator_is_punctuation(rivals[i], first->text);
	keep_fitting(rivals, fits);
	for (size_t i = 0; rivals[1] != '\0' && rivals[i] != '\0'; i++)
		widths[(uint8_t)rivals[i]] = count_cells(l, rivals[i], first->text);
	for (struct extent row = {0}; rivals[1] != '\0' && rest.len > 0 &&
	     cut_csv_row(l, rest, first->ends_file && !is_full, &row);
	     row = (struct extent){0}) {
		for (size_t i = 0; rivals[i] != '\0'; i++)
			fits[i] = count_cells(l, rivals[i], row.text) == widths[(uint8_t)rivals[i]];
		keep_fitting(rivals, fits);
		rest = span_from(rest, row.size);
	}
	if (rivals[1] == '\0' || (!is_full && !first->ends_file))
		return rivals[1] == '\0';
	return error_set(err, "the separator could be %s or %s; name it with -d", shown(rivals),
	    shown(rivals + 1));
}
