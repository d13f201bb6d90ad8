/* CoNLL and CoNLL-U: a word on each line, and a blank line after each sentence. */
#include "input/reader.h"

static const char *const conllu_columns[] = {
    "id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"};

/* CoNLL-2012 has at least so many columns, and one more for each of a sentence's predicates. */
#define CONLL_2012_COLUMNS 12

static bool
find_conllu_name(struct span name, size_t *index)
{
	for (*index = 0; *index < COUNT_OF(conllu_columns); ++*index)
		if (column_names_match(name, span_of(conllu_columns[*index])))
			return true;
	return false;
}

int
format_conll_column(
    const struct format *format, struct span column, size_t *index, struct error *err)
{
	if (column_number(column, index) ||
	    (format == &format_conllu && find_conllu_name(column, index)))
		return 0;
	error_format(err, true, "there is no column \"%.*s\"; the columns of %s are",
	    SPAN_SHOWN(column), format->name);
	for (size_t i = 0; format == &format_conllu && i < COUNT_OF(conllu_columns); i++)
		error_append(err, " %s,", conllu_columns[i]);
	error_append(err, "%s numbered from 1", format == &format_conllu ? " also" : "");
	return -1;
}

/* The cells of a line, which are split at tabs, or in a line without any, at spaces. */
struct word_cells {
	struct span rest;
	bool tabbed, done;
};

/* A tab at the end of a line counts only where the file's words have tabs. */
static struct word_cells
word_cells(const struct layout *l, struct span line)
{
	return (struct word_cells){line, span_has(l->tabbed ? line : span_trim_end(line), '\t')};
}

static bool
next_cell(struct word_cells *c, struct span *cell)
{
	if (!c->tabbed)
		return (*cell = span_take_word(&c->rest)).len > 0;
	if (c->done)
		return false;
	c->done = !span_has(c->rest, '\t');
	*cell = span_take(&c->rest, '\t');
	/* Spaces at the end of a line are an accident, but a word may be a space. */
	if (c->done && span_trim_end(*cell).len > 0)
		*cell = span_trim_end(*cell);
	return true;
}

static size_t
count_cells(const struct layout *l, struct span line)
{
	struct word_cells c = word_cells(l, span_trim_end(line));
	struct span cell;
	size_t count = 0;

	while (next_cell(&c, &cell))
		count++;
	return count;
}

static bool
starts_document(struct span line)
{
	return span_starts(line, span_of("-DOCSTART-"));
}

/* Find the first line that cannot be a comment, and say whether its end has come. */
static bool
find_first_word(struct span rest, struct span *line)
{
	while (rest.len > 0) {
		bool ended = span_has(rest, '\n');

		*line = span_trim_end(span_take(&rest, '\n'));
		span_skip(line, UTF8_BOM);
		if (line->len > 0 && line->data[0] != '#' && !starts_document(*line))
			return ended;
	}
	*line = rest;
	return false;
}

static bool
can_open_conll(struct span opening)
{
	struct span line;

	return find_first_word(opening, &line);
}

/* The file's first word shows what a word's line looks like. */
static int
open_conll(struct layout *l, struct span opening, struct error *err)
{
	struct span line, first = span_of("");

	for (size_t i = 0; i < l->spec->column_count; i++) {
		l->columns[i].column = i;
		if (format_conll_column(l->format, l->spec->columns[i], &l->columns[i].cell, err) <
		    0)
			return -1;
	}
	find_first_word(opening, &line);

	struct word_cells cells = word_cells(l, line);
	bool text_first = l->columns[0].cell == 0;

	next_cell(&cells, &first);
	l->tabbed = cells.tabbed;
	l->first_cells = count_cells(l, line);
	if (l->format == &format_conllu)
		l->numbered = !text_first || l->first_cells >= COUNT_OF(conllu_columns);
	else
		l->numbered = !text_first &&
		    (span_is(first, "1") || span_is(first, "0") || span_is(first, "1-2"));
	layout_sort_columns(l);
	if (l->format == &format_conll && text_first &&
	    l->first_cells >= COUNT_OF(conllu_columns) &&
	    (span_is(first, "1") || span_is(first, "1-2")) && !l->spec->as_is)
		return error_set(err,
		    "the first column seems to number the words, as in CoNLL-U; "
		    "use -i conllu or --text 2, or --as-is to read the numbers");
	return 0;
}

/* "# key = value", "# key=value", or a mark that CoNLL-U or CoNLL-2012 defines. */
static bool
has_comment_form(struct span line)
{
	struct span hash = span_take_word(&line), key = span_take_word(&line);
	struct span third = span_take_word(&line);

	if (span_is(hash, "#begin") || span_is(hash, "#end"))
		return span_is(key, "document");
	return span_is(third, "=") || span_is(key, "newdoc") || span_is(key, "newpar") ||
	    (third.len == 0 && key.len > 1 && span_has(key, '='));
}

/*
 * A line that starts with # is a word, as "#" and "#tag" are, unless it cannot
 * be one in this file.  The first two are comments by GermEval and KLUE:
 *
 *	#<TAB>source<TAB>date		where words start with their index
 *	## id<TAB>sentence		there is a space in its first cell
 *	# id 7 domain=en		it opens a sentence, and has another width
 */
static bool
is_comment(const struct layout *l, struct span line, bool opens_sentence)
{
	struct word_cells cells = word_cells(l, line);

	if (l->numbered)
		return true;
	if (cells.tabbed)
		return span_has(span_trim(span_take(&line, '\t')), ' ');

	struct span hashes = span_take_word(&cells.rest);

	return has_comment_form(line) ||
	    (opens_sentence && span_count(hashes, '#') == hashes.len && count_cells(l, line) > 1 &&
		count_cells(l, line) != l->first_cells);
}

/* In CoNLL-U, 1-2 is a range and 1.1 an empty node. */
static bool
has_compound_index(struct span line)
{
	size_t digits = 0;

	while (digits < line.len && ascii_is_digit(line.data[digits]))
		digits++;
	return digits > 0 && digits < line.len && ascii_is_in(line.data[digits], "-.");
}

static bool
is_word(const struct layout *l, struct span line, bool opens_sentence)
{
	if (span_trim_end(line).len == 0 || starts_document(line))
		return false;
	if (line.data[0] == '#')
		return !is_comment(l, line, opens_sentence);
	return l->format != &format_conllu || !l->numbered || !has_compound_index(line);
}

/* Here u->size is where the current line starts, and u->state counts the words. */
static bool
cut_sentence(const struct layout *l, struct span rest, bool last, struct extent *u)
{
	while (u->size < rest.len) {
		struct extent line = {.scanned = u->scanned};

		if (!cut_line(l, span_from(rest, u->size), last, &line)) {
			u->scanned = line.scanned;
			return false;
		}
		u->scanned = 0;
		/* Spaces on the closing line count toward the limit, since they must be held. */
		u->text = span_slice(rest, 0, u->size + line.text.len);
		u->size += line.size;
		u->lines++;
		u->blank = u->state == 0;
		if (span_trim_end(line.text).len == 0)
			return true;
		u->state += is_word(l, line.text, u->state == 0);
	}
	u->text = rest;
	u->blank = u->state == 0;
	return last;
}

static int
add_word(struct reader *r, struct span line, struct error *err)
{
	const struct layout_column *next = r->layout->columns, *end = next + r->spec->column_count;
	struct word_cells cells = word_cells(r->layout, line);
	struct span cell;

	for (size_t index = 0; next < end && next_cell(&cells, &cell); index++)
		for (; next < end && next->cell == index; next++)
			if (reader_add_item(r, next->column, cell, err) < 0)
				return -1;
	if (next < end)
		return error_set(err, "the line has too few columns for column %.*s: %.*s",
		    SPAN_SHOWN(r->spec->columns[next->column]), SPAN_SHOWN(line));
	return 0;
}

/* The sentence's first word says how many columns there are. */
static int
add_extra_items(struct reader *r, struct span line, bool is_first, struct error *err)
{
	struct word_cells cells = word_cells(r->layout, line);
	size_t index = 0, column;

	for (struct span cell; next_cell(&cells, &cell); index++) {
		bool is_named =
		    r->layout->format == &format_conllu && index < COUNT_OF(conllu_columns);

		column = r->spec->column_count + index;
		if (is_first &&
		    reader_add_extra(r,
			is_named ? span_of(conllu_columns[index]) : (struct span){0}, &column,
			err) < 0)
			return -1;
		if (is_first)
			reader_begin_list(r, column);
		if (index < r->extra_count && reader_add_item(r, column, cell, err) < 0)
			return -1;
	}
	if (index != r->extra_count)
		return error_set(err,
		    "the line has other columns than its sentence's first word: %.*s",
		    SPAN_SHOWN(line));
	return 0;
}

/* Where spaces part the cells, a word that has one of its own shows as a line of another width. */
static int
check_word(const struct layout *l, struct span line, size_t width, struct error *err)
{
	size_t cells = word_cells(l, line).tabbed || width == 0 ? width : count_cells(l, line);
	bool lacks_tab = l->tabbed && !span_has(line, '\t');

	if (l->numbered && has_compound_index(line))
		return error_set(
		    err, "this is a range or an empty node, not a word; -i conllu skips those");
	if (lacks_tab && cells == 1 && line.data[0] != ' ')
		return 0;
	if (cells != width || (lacks_tab && line.data[0] == '#'))
		return error_set(err,
		    "the line has other columns than the first word's %zu: %.*s; "
		    "a word with a space needs tabs between the columns, and a comment the form \"# key = value\"",
		    width, SPAN_SHOWN(line));
	return 0;
}

static int
parse_sentence(struct reader *r, struct span rest, struct error *err)
{
	size_t words = 0, width = r->layout->first_cells;

	for (size_t i = 0; i < r->spec->column_count; i++)
		reader_begin_list(r, i);
	for (uint32_t number = 0; rest.len > 0; number++) {
		struct extent line = {0};

		cut_line(r->layout, rest, true, &line);
		rest = span_from(rest, line.size);
		if (!is_word(r->layout, line.text, words == 0))
			continue;
		if (ARRAY_RESERVE(r->word_lines, r->word_line_cap, words + 1) < 0)
			return error_memory(err);
		if (words == 0 && width >= CONLL_2012_COLUMNS)
			width = count_cells(r->layout, line.text);
		r->word_lines[words++] = number;
		if (add_word(r, line.text, err) < 0 ||
		    check_word(r->layout, line.text, width, err) < 0 ||
		    (r->spec->all != NULL && add_extra_items(r, line.text, words == 1, err) < 0)) {
			r->line += number;
			return -1;
		}
	}
	return 0;
}

const struct format format_conll = {.name = "conll",
    .extensions = {".conll"},
    .per_word = true,
    .lone_cr = CR_ENDS_LINE,
    .can_open = can_open_conll,
    .open = open_conll,
    .cut = cut_sentence,
    .parse = parse_sentence};
const struct format format_conllu = {.name = "conllu",
    .extensions = {".conllu"},
    .per_word = true,
    .lone_cr = CR_ENDS_LINE,
    .can_open = can_open_conll,
    .open = open_conll,
    .cut = cut_sentence,
    .parse = parse_sentence};
