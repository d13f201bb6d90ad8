#include "input/header.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "input/cells.h"

/* The cells of a row that could be one of the wanted columns. */
struct sighting {
	size_t exact, loose; /* how many have its spelling, and how many match it */
	size_t cell;
};

/* A row that may be the header. */
struct candidate {
	struct layout *layout;
	struct span row;
	struct sighting *sightings; /* for each column, from the latest trial */
};

/* What one row looks like with one separator. */
struct trial {
	struct dialect dialect;
	size_t cells;  /* 0 if the row is malformed */
	size_t filled; /* up to the last cell that is not empty */
	size_t found;  /* of the wanted columns */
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
		if (spec->by_name)
			match_cell(h, c.text, c.count - 1);
	}
	t.cells = c.problem == NULL ? c.count : 0;
	for (size_t i = 0; i < spec->column_count; i++)
		t.found += find_column(h, &t, i) > 0;
	return t;
}

/*
 * The best separator reveals the most columns.  Of equals, with names it is
 * the one that makes most cells; with numbers, the first that makes several.
 */
static struct trial
best_trial(const struct candidate *h)
{
	struct layout *l = h->layout;
	char known[] = {l->separator, '\0'};
	const char *separators = known[0] != '\0' ? known : CSV_SEPARATORS;
	struct trial best = try_separator(h, *separators);

	l->guessed = false;
	while (*++separators != '\0') {
		struct trial t = try_separator(h, *separators);
		bool rival = t.found == best.found && t.cells > 1;

		if (t.found > best.found ||
		    (rival && (l->spec->by_name ? t.cells > best.cells : best.cells < 2)))
			best = t;
		else if (rival && !l->spec->by_name)
			l->guessed = true;
	}
	/* Again, to leave its sightings. */
	return try_separator(h, best.dialect.separator);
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
		format_bad_quotes(l, c.problem, err);
	else if (c.count == 1 && l->format == &format_csv)
		error_append(err, " (-d names the separator)");
	else if (l->format == &format_tsv && has_column_as_csv(h, column))
		error_append(err, " (tsv has only tabs; use -i csv)");
	else if (l->quoting == QUOTES_NONE && span_has(h->row, '"'))
		error_append(err, " (see --quotes)");
}

static enum head
skip_title(
    const struct candidate *h, struct head_search *search, const struct trial *t, uint64_t line)
{
	/* A header has some of the names, or at least is the first row of several cells. */
	size_t score = 1 + 2 * t->found + (t->filled > 1);

	if (score > search->best_score) {
		search->best_score = score;
		search->best_line = line;
		describe_lack(h, t, &search->best);
	}
	search->titles++;
	return HEAD_SKIPPED;
}

/* Keep the header's names, to know it if it comes again. */
static int
remember_names(struct layout *l, struct span row, struct error *err)
{
	for (struct cells c = {layout_dialect(l), row}; cells_next(&c);) {
		struct folded_name room;

		if (span_trim(c.text).len > 0 &&
		    strset_add(&l->header, column_fold(c.text, &room)) < 0)
			return error_memory(err);
		l->longest_name = max_size(l->longest_name, c.text.len + strlen(" "));
	}
	return 0;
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
	/* A guessed separator is trusted only while every row has the same width. */
	l->width = spec->header || l->guessed ? t->cells : 0;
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
	return remember_names(l, h->row, err) < 0 ? HEAD_FAILED : HEAD_HEADER;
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
judge_valid(const struct candidate *h, struct head_search *search, uint64_t line, struct error *err)
{
	const struct input_spec *spec = h->layout->spec;
	struct trial t = best_trial(h);
	/* If columns are numbers, a row that fills only a cell before the text's is a title. */
	bool title = !spec->by_name && t.filled == 1 && h->sightings[0].cell > 0;

	if (spec->header && (t.found < spec->column_count || title))
		return skip_title(h, search, &t, line);
	enum head head = settle(h, &t, err);
	bool bad = t.cells == 0 || t.found < spec->column_count;

	return head == HEAD_RECORD && bad && spec->has_rejects ? HEAD_BAD_RECORD : head;
}

enum head
header_judge(
    struct layout *l, struct head_search *search, struct span row, uint64_t line, struct error *err)
{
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
	    l, buf_span(&repaired), calloc(l->spec->column_count, sizeof(*h.sightings))};

	repaired.failed |= h.sightings == NULL;
	if (buf_check(&repaired, err) == 0)
		head = judge_valid(&h, search, line, err);
	free(h.sightings);
	buf_free(&repaired);
	return invalid && head == HEAD_RECORD ? HEAD_BAD_RECORD : head;
}
