#include "input/looks.h"

#define OR_AS_IS "; or use --as-is"

/* As Python and NumPy print a list of strings or of mappings, which is how pandas saves one. */
static bool
is_printed_list(const struct cell *cell)
{
	struct span text = span_trim(cell->text);

	if (cell->is_list && cell->json.len > 0)
		return false;
	if (span_skip(&text, "[{"))
		return text.len > 0 && ascii_is_in(text.data[0], "'\"") && span_ends(text, "}]");
	return text.len >= 4 && text.data[0] == '[' && ascii_is_in(text.data[1], "'\"") &&
	    (span_ends(text, "']") || span_ends(text, "\"]"));
}

/*
 * Whether the items of a JSON array average three words, or ten characters of a script that has
 * no spaces; or nearly all have several words.
 */
static bool
has_passages(const struct cell *cell)
{
	struct span text = cell->text;
	size_t count = cell->json.len > 0 ? cell->item_count : 0, phrases = 0, spaces = 0;

	for (size_t i = 0; i < count; i++) {
		size_t inner = span_count(span_trim(cell_item(cell, i)), ' ');

		phrases += inner > 0;
		spaces += inner;
	}
	return count > 0 &&
	    (spaces >= 2 * count || (count > 1 && 4 * phrases >= 3 * count) ||
		(text.len >= 30 * count && 2 * utf8_length(text) < text.len));
}

int
looks_check(const struct reader *r, struct error *err)
{
	for (size_t i = 0; i < r->spec->column_count; i++) {
		struct cell cell = r->cells[i];
		bool is_last;
		enum column_role role = input_role_of(r->spec, i, &is_last);

		if (i == 0 && r->spec->joins_prefix)
			cell.text = span_from(cell.text, r->record.prefix.len);
		if (!role_table[role].is_text && role != COLUMN_PREFIX)
			continue;
		if (r->layout->format != &format_files && is_printed_list(&cell))
			return error_fatal(err,
			    "a text is a printed list, whose brackets and quotes would be tokenized; "
			    "save the table as JSON Lines, with the words as an array" OR_AS_IS);
		if (has_passages(&cell))
			return error_fatal(err,
			    "\"%.*s\" is an array of passages or a whole column, which would be read as the words of one text; "
			    "choose one, as with --text COL.0, or give each a record, as with jq -c '{text: .COL[]}'" OR_AS_IS,
			    SPAN_SHOWN(r->spec->columns[i]));
	}
	return 0;
}
