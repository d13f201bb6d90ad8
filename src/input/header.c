#include "input/header.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "input/cells.h"
#include "input/separator.h"

/* The cells of a row that could be one of the wanted columns. */
struct sighting {
	size_t exact, loose; /* how many have its spelling, and how many match it */
	size_t cell;
};

/* A row that may be the header. */
struct candidate {
	struct layout *layout;
	struct span row; /* valid UTF-8 */
	const struct head_row *as_read;
	struct sighting *sightings; /* for each column, from the latest trial */
};

/* What one row looks like with one separator. */
struct trial {
	struct dialect dialect;
	size_t cells;  /* 0 if the row is malformed */
	size_t filled; /* up to the last cell that is not empty */
	size_t found;  /* of the wanted columns */
	bool has_number;
};

/* Whether a space follows each separator, as when a table is typed by hand. */
static bool
is_spaced(struct dialect dialect, struct span row, bool header)
{
	size_t spaced = 0;
	bool quoted = false;

	dialect.spaced = true;
	for (struct cells c = {dialect, row}; cells_next(&c) && c.rest.len > 0; spaced++) {
		if (c.rest.data[0] != ' ')
			return false;
		quoted |= span_starts(span_trim(c.rest), span_of("\""));
	}
	/* Without a header, a single ", " may just be a comma in a sentence, so ask for two. */
	return dialect.separator != ' ' && spaced >= (header || quoted ? 1 : 2);
}

/* Note which columns a cell names.  An exact spelling wins over a loose one. */
static void
match_cell(const struct candidate *h, struct span text, size_t cell)
{
	const struct input_spec *spec = h->layout->spec;
	struct folded_name room;

	for (const struct column_match *m =
		 column_index_find(&spec->folded, column_fold(text, &room));
	     m != NULL; m = column_index_next(&spec->folded, m)) {
		struct sighting *s = &h->sightings[m->column];
		bool exact = span_equal(span_trim(text), spec->columns[m->column]);

		if (exact || s->exact == 0)
			s->cell = cell;
		s->exact += exact;
		s->loose++;
	}
}

/* How many cells could be the column: by name if names are in use, else by number. */
static size_t
find_column(const struct candidate *h, const struct trial *t, size_t column)
{
	struct sighting *s = &h->sightings[column];

	if (s->loose > 0)
		return s->exact > 0 ? s->exact : s->loose;
	return column_number(h->layout->spec->columns[column], &s->cell) && s->cell < t->cells;
}

static struct trial
try_separator(const struct candidate *h, char separator)
{
	const struct input_spec *spec = h->layout->spec;
	struct trial t = {.dialect = {separator, layout_dialect(h->layout).quotes, false}};

	t.dialect.spaced =
	    h->layout->format == &format_csv && is_spaced(t.dialect, h->row, spec->header);
	memset(h->sightings, 0, spec->column_count * sizeof(*h->sightings));

	struct cells c = {t.dialect, h->row};

	while (cells_next(&c)) {
		if (span_trim(c.text).len > 0)
			t.filled = c.count;
		t.has_number |= span_number(span_trim(c.text), UINT64_MAX, &(uint64_t){0});
		if (spec->by_name)
			match_cell(h, c.text, c.count - 1);
	}
	t.cells = c.problem == NULL ? c.count : 0;
	for (size_t i = 0; i < spec->column_count; i++)
		t.found += find_column(h, &t, i) > 0;
	return t;
}

static const char *
possible_separators(const struct layout *l, char known[2])
{
	known[0] = l->separator;
	known[1] = '\0';
	return l->separator != '\0' ? known : CSV_SEPARATORS;
}

/*
 * The best separator reveals the most columns.  Of equals, with names it is the one
 * that makes most cells.  With numbers, all that make several are listed in `rivals`.
 */
static struct trial
best_trial(const struct candidate *h, char rivals[sizeof(CSV_SEPARATORS)])
{
	bool by_name = h->layout->spec->by_name;
	char known[2];
	const char *separator = possible_separators(h->layout, known);
	struct trial best = try_separator(h, *separator);
	size_t count = 1;

	rivals[0] = *separator;
	while (*++separator != '\0') {
		struct trial t = try_separator(h, *separator);
		bool is_rival = t.found == best.found && t.cells > 1;

		if (t.found > best.found ||
		    (is_rival && (by_name ? t.cells > best.cells : best.cells < 2))) {
			best = t;
			rivals[0] = *separator;
			count = 1;
		} else if (is_rival && !by_name) {
			rivals[count++] = *separator;
		}
	}
	rivals[count] = '\0';
	/* Again, to leave its sightings. */
	return try_separator(h, rivals[0]);
}

/* This replaces the sightings. */
static bool
has_column_as_csv(const struct candidate *h, size_t column)
{
	for (const char *separator = CSV_SEPARATORS; *separator != '\0'; separator++) {
		try_separator(h, *separator);
		if (h->sightings[column].loose > 0)
			return true;
	}
	return false;
}

static void
describe_lack(const struct candidate *h, const struct trial *t, struct error *err)
{
	const struct layout *l = h->layout;
	size_t column = 0;

	while (column + 1 < l->spec->column_count && find_column(h, t, column) > 0)
		column++;
	error_format(err, false, "there is no column \"%.*s\"; the columns are",
	    SPAN_SHOWN(l->spec->columns[column]));

	struct cells c = {t->dialect, h->row};

	while (cells_next(&c))
		error_append(err, "%s \"%.*s\"", c.count > 1 ? "," : "", SPAN_SHOWN(c.text));
	if (c.problem != NULL)
		format_bad_quotes(l, h->row, c.problem, err);
	else if (c.count == 1 && l->format == &format_csv)
		error_append(err, " (-d names the separator)");
	else if (l->format == &format_tsv && has_column_as_csv(h, column))
		error_append(err, " (tsv has only tabs; use -i csv)");
	else if (l->quoting == QUOTES_NONE && span_has(h->row, '"'))
		error_append(err, " (see --quotes)");
}

static enum head
skip_title(const struct candidate *h, struct head_search *search, const struct trial *t)
{
	/* A header has some of the names, or at least is the first row of several cells. */
	size_t score = 1 + 2 * t->found + (t->filled > 1);
	char known[2];

	if (score > search->best_score) {
		search->best_score = score;
		search->best_line = h->as_read->line;
		describe_lack(h, t, &search->best);
	}
	search->titles++;
	if (span_starts(h->row, span_of("#")))
		return HEAD_SKIPPED;
	search->titles_in_block++;
	for (const char *s = possible_separators(h->layout, known); *s != '\0'; s++)
		search->widest_title[(int)*s] =
		    max_size(search->widest_title[(int)*s], try_separator(h, *s).filled);
	return HEAD_SKIPPED;
}

/*
 * Whether the rows above are more like a table than like titles, so that this one is data.
 * A title is narrower than the table, or has an empty row below it.
 */
static bool
lies_in_table(const struct head_search *search, const struct trial *t)
{
	size_t widest = search->widest_title[(int)t->dialect.separator];

	if (widest < 2)
		return t->filled < 2 && search->titles_in_block > 1;
	return widest >= t->filled && (search->titles_in_block > 0 || t->has_number);
}

/* Keep the header, to know it if it comes again. */
static int
remember_header(struct layout *l, struct span row, struct error *err)
{
	buf_add(&l->header, row);
	for (struct cells c = {layout_dialect(l), row}; cells_next(&c);) {
		struct folded_name room;

		if (span_trim(c.text).len > 0 &&
		    strset_add(&l->names, column_fold(c.text, &room)) < 0)
			return error_memory(err);
		l->longest_name = max_size(l->longest_name, c.text.len + strlen(" "));
	}
	return buf_check(&l->header, err);
}

/* An unquoted separator in a text would move its rest into the next column, so that is watched. */
static void
find_unnamed_neighbours(struct layout *l, struct span row)
{
	const struct input_spec *spec = l->spec;
	struct cells c = {layout_dialect(l), row};

	for (struct layout_column *x = l->columns, *end = x + spec->column_count; x < end; x++) {
		const struct layout_column *next = x;
		size_t number;
		bool is_last;

		if (!role_table[input_role_of(spec, x->column, &is_last)].is_text ||
		    column_number(spec->columns[x->column], &number))
			continue;
		while (c.count < x->cell + 2 && cells_next(&c))
			continue;
		while (next < end && next->cell == x->cell)
			next++;
		x->precedes_unnamed = c.count == x->cell + 2 && span_trim(c.text).len == 0 &&
		    (next == end || next->cell != x->cell + 1);
	}
}

/* If all columns are kept, one of two with the same name would be lost. */
static int
check_names_differ(const struct layout *l, struct span row, struct error *err)
{
	struct strset seen = {0};
	struct buf number = {0};
	int rc = 0;

	for (struct cells c = {layout_dialect(l), row}; rc == 0 && cells_next(&c);) {
		number.len = 0;
		buf_add_number(&number, (int64_t)c.count);

		struct span name =
		    span_trim(c.text).len > 0 ? span_trim(c.text) : buf_span(&number);

		if (number.failed || strset_add(&seen, name) < 0)
			rc = error_memory(err);
		else if (seen.count < c.count)
			rc = error_set(err,
			    "several columns are named \"%.*s\"; in place of '*', give --keep their numbers, with --header",
			    SPAN_SHOWN(name));
	}
	strset_free(&seen);
	buf_free(&number);
	return rc;
}

static enum head
settle(const struct candidate *h, const struct trial *t, struct error *err)
{
	struct layout *l = h->layout;
	const struct input_spec *spec = l->spec;

	l->separator = t->dialect.separator;
	l->spaced = t->dialect.spaced;
	l->first_cells = t->cells;
	l->first_filled = t->filled;
	l->width = spec->reads_ids ? 0 : t->cells;
	for (size_t i = 0; i < spec->column_count; i++) {
		if (find_column(h, t, i) > 1) {
			error_format(err, false,
			    "several columns are named \"%.*s\"; give its number, with --header",
			    SPAN_SHOWN(spec->columns[i]));
			return HEAD_FAILED;
		}
		l->columns[i] = (struct layout_column){h->sightings[i].cell, i};
		if (l->width > 0)
			l->width = max_size(l->width, l->columns[i].cell + 1);
	}
	layout_sort_columns(l);
	if (!spec->header)
		return HEAD_RECORD;
	if (spec->all != NULL && check_names_differ(l, h->row, err) < 0)
		return HEAD_FAILED;
	find_unnamed_neighbours(l, h->row);
	return remember_header(l, h->row, err) < 0 ? HEAD_FAILED : HEAD_HEADER;
}

/* Excel's own way to name the separator. */
static bool
take_sep_line(struct layout *l, struct head_search *search, struct span row)
{
	if (l->format != &format_csv || search->passed_sep_line)
		return false;
	search->passed_sep_line = true;
	span_skip(&row, "\"");
	if ((!span_skip(&row, "sep=") && !span_skip(&row, "SEP=")) || row.len == 0 ||
	    (row.data[0] & 0x80) != 0)
		return false;
	for (size_t i = 1; i < row.len; i++)
		if (row.data[i] != row.data[0] && !ascii_is_in(row.data[i], "\" " CSV_SEPARATORS))
			return false;
	if (l->separator == '\0')
		l->separator = row.data[0];
	return true;
}

static enum head
refuse_as_header(const struct candidate *h, struct head_search *search, struct error *err)
{
	*err = search->best;
	error_append(err,
	    " (line %" PRIu64 " has the name, but the rows above it look like data; "
	    "if they are titles, put an empty row below them)",
	    h->as_read->line);
	err->line = search->best_line;
	return HEAD_FAILED;
}

static enum head
judge_valid(const struct candidate *h, struct head_search *search, struct error *err)
{
	struct layout *l = h->layout;
	const struct input_spec *spec = l->spec;
	char rivals[sizeof(CSV_SEPARATORS)];
	struct trial t = best_trial(h, rivals);
	/* If columns are numbers, a row that fills only a cell before the text's is a title. */
	bool title = !spec->by_name && t.filled == 1 && h->sightings[0].cell > 0;

	if (spec->header && (t.found < spec->column_count || title))
		return skip_title(h, search, &t);
	if (spec->header && lies_in_table(search, &t))
		return refuse_as_header(h, search, err);
	l->guessed = rivals[1] != '\0' ||
	    (l->separator == '\0' && separator_is_punctuation(rivals[0], h->row));
	if (rivals[1] != '\0') {
		int rc = separator_choose(l, h->as_read, rivals, err);

		if (rc <= 0)
			return rc < 0 ? HEAD_FAILED : HEAD_UNDECIDED;
		t = try_separator(h, rivals[0]);
	}

	enum head head = settle(h, &t, err);
	bool bad = t.cells == 0 || t.found < spec->column_count;

	return head == HEAD_RECORD && bad && spec->has_rejects ? HEAD_BAD_RECORD : head;
}

static enum head
judge_row(
    struct layout *l, struct head_search *search, const struct head_row *as_read, struct error *err)
{
	struct span row = as_read->text;
	struct buf repaired = {0};
	enum head head = HEAD_FAILED;

	if (take_sep_line(l, search, row))
		return HEAD_SKIPPED;
	if (search->bad_rows == 0)
		search->named_separator = l->separator;
	l->separator = search->named_separator;
	bool invalid = !l->spec->replace_invalid && utf8_valid_prefix(row) < row.len;

	if (invalid && (l->spec->header || !l->spec->has_rejects)) {
		format_describe_invalid(l, err);
		return HEAD_FAILED;
	}
	utf8_repair(&repaired, row);

	struct candidate h = {
	    l, buf_span(&repaired), as_read, calloc(l->spec->column_count, sizeof(*h.sightings))};

	repaired.failed |= h.sightings == NULL;
	if (buf_check(&repaired, err) == 0)
		head = judge_valid(&h, search, err);
	free(h.sightings);
	buf_free(&repaired);
	return invalid && head == HEAD_RECORD ? HEAD_BAD_RECORD : head;
}

enum head
header_judge(
    struct layout *l, struct head_search *search, const struct head_row *as_read, struct error *err)
{
	enum head head = judge_row(l, search, as_read, err);

	if (head != HEAD_SKIPPED || strset_add(&l->titles, as_read->text) >= 0)
		return head;
	(void)error_memory(err);
	return HEAD_FAILED;
}

/* The first byte of a row's text, in lower case if it is a letter. */
static int
initial(const struct layout *l, struct span row)
{
	for (size_t i = 0; i < row.len; i++)
		if (row.data[i] != '"' && row.data[i] != ' ' && row.data[i] != l->separator)
			return row.data[i] | 0x20;
	return 0;
}

bool
header_is_repeated(const struct layout *l, struct span row)
{
	struct cells a = {layout_dialect(l), buf_span(&l->header)}, b = {a.dialect, row};

	if (unlikely(l->titles.count > 0) && l->first_filled >= 2 &&
	    strset_find(&l->titles, row) >= 0)
		return true;
	/* Every row comes here, on one thread.  Quotes may triple a header's length. */
	if (l->first_filled < 2 || row.len > 3 * a.rest.len + 2 ||
	    initial(l, row) != initial(l, a.rest) || utf8_valid_prefix(row) < row.len)
		return false;
	while (!a.done || !b.done)
		if (!column_names_match(cells_next(&a) ? span_trim(a.text) : span_of(""),
			cells_next(&b) ? span_trim(b.text) : span_of("")))
			return false;
	return b.problem == NULL;
}

static int32_t
find_name(const struct layout *l, struct span cell)
{
	struct folded_name room;

	/* Names start with no digit, as a rule, and most cells this short are numbers. */
	if (cell.len > l->longest_name || cell.len == 0 || ascii_is_digit(cell.data[0]))
		return -1;
	return strset_find(&l->names, column_fold(cell, &room));
}

bool
header_has_name(const struct layout *l, struct span cell)
{
	return find_name(l, cell) >= 0;
}

bool
header_resembles(const struct layout *l, struct span row)
{
	int32_t previous = -1;
	size_t names = 0;

	for (struct cells c = {layout_dialect(l), row}; cells_next(&c);) {
		int32_t name = find_name(l, c.text);

		names += name >= 0 && name != previous;
		previous = name >= 0 ? name : previous;
	}
	return names >= 2 && 2 * names > l->names.count;
}
