#include "corpus/chunker.h"

#include <utf8proc.h>

#include "base/utf8.h"
#include "token/model/unicode.h"
#include "words/lexical.h"

/* How far ahead to look at first: enough for the budget and any ordinary word. */
#define BYTES_PER_TOKEN 8
#define SPARE_BYTES 1024

/* More white space than this before a line is not kept as its indentation. */
#define INDENT_BYTES_MAX 256

/* So much of a line's first word is looked at. */
#define WORD_CHARS_MAX 32

#define SENTENCE_ENDS ". ! ? … 。 ！ ？ । ؟ ։ ።"
#define UNSPACED_SENTENCE_ENDS "。 ！ ？"
#define CLOSERS "\" ' ) ] » ’ ” 」 』 ）"

/* How good a place is to cut at, worst first. */
enum boundary {
	INSIDE_LETTERS,
	INSIDE_UNSPACED, /* letters of a script that has no spaces */
	INSIDE_WORD,     /* of the model's, but beside a digit or a symbol */
	AFTER_HEADING,
	FENCED_WORD,
	FENCED_LINE,
	BETWEEN_WORDS,
	AT_SPACE,
	AT_WRAP, /* a line end in prose that is wrapped */
	AT_SENTENCE,
	AT_LINE,
	AT_PARAGRAPH
};

/* Only white space may be left out between chunks. */
static inline bool
is_gap(const struct chunker *c, uint32_t cp)
{
	return cp >= ' ' && cp < 0x80 ? cp == ' ' : model_is_space(c->model, cp);
}

/*
 * The run of white space around `at`, which may be empty.  Where each space is a
 * token, a run is asked about once for each, so the last one is remembered.
 */
static struct gap
gap_at(struct chunker *c, size_t at)
{
	const char *text = c->text.data;
	struct gap g = {at, at};

	if (c->gap.start < c->gap.end && c->gap.start <= at && at <= c->gap.end)
		return c->gap;
	while (g.start > 0 && is_gap(c, utf8_at(text, utf8_back(text, g.start))))
		g.start = utf8_back(text, g.start);
	for (size_t next = at; g.end < c->text.len && is_gap(c, utf8_next(text, &next));)
		g.end = next;
	for (size_t i = g.start; i < g.end; i++)
		g.line_ends += text[i] == '\n';
	return c->gap = g;
}

static size_t
skip_gap(struct chunker *c, size_t at)
{
	return gap_at(c, at).end;
}

static size_t
skip_gap_back(struct chunker *c, size_t at)
{
	return max_size(gap_at(c, at).start, c->start);
}

/*
 * Where the line starts whose indentation ends at `at`; or `at`, if it is not the start of a line.
 */
static size_t
line_start(struct chunker *c, size_t at)
{
	struct gap g = gap_at(c, at);
	size_t start = g.start + span_through_last(span_slice(c->text, g.start, at), '\n');

	return c->has_lines && (g.line_ends > 0 || g.start == 0) && at - start <= INDENT_BYTES_MAX ?
	    start :
	    at;
}

int
chunker_start(struct chunker *c, struct span prefix, struct span text, const struct encoding *known,
    struct error *err)
{
	c->known = known;
	c->prefix = prefix;
	c->text = text;
	c->start = 0;
	c->gap = (struct gap){0};
	c->is_inside_run = false;
	c->text.len = skip_gap_back(c, text.len);
	c->has_lines = span_has(text, '\n');
	c->covered = min_size(skip_gap(c, 0), c->text.len);
	c->start = c->covered < c->text.len ? line_start(c, c->covered) : c->covered;
	if (markdown_scan(&c->markdown, c->text) < 0)
		return error_memory(err);
	/* A space at the prefix's end may join the first word's token. */
	c->check.count = 0;
	if (prefix.len > 0 &&
	    encoder_run_one(c->encoder, span_trim_end(prefix), NO_LIMIT, &c->check, err) < 0)
		return -1;
	c->budget = c->limit - min_size(c->check.count, c->limit);
	if (c->budget > c->overlap)
		return 0;
	return error_set(
	    err, "the prefix's %zu tokens leave no room for new text; raise -n", c->check.count);
}

/*
 * Tokenize from the start until the budget is passed or the text ends.  Only a
 * bounded part of the text is looked at, to keep the work linear.  That part
 * may end inside a word, so it must reach well past the last token that is used.
 */
static int
look_ahead(struct chunker *c, struct error *err)
{
	struct span rest = span_from(c->text, c->start);

	if (rest.data == c->known->cell->text.data && rest.len == c->known->cell->text.len) {
		c->ahead = c->known->tokens;
		return 0;
	}
	for (size_t len = c->budget * BYTES_PER_TOKEN + SPARE_BYTES;; len *= 2) {
		struct span view = {rest.data, min_size(len, rest.len)};

		while (view.len < rest.len && utf8_is_continuation(rest.data[view.len]))
			view.len++;
		if (encoder_run_one(c->encoder, view, c->budget + 1, &c->store, err) < 0)
			return -1;
		c->ahead = c->store;
		if (view.len == rest.len ||
		    (c->ahead.count > c->budget &&
			c->ahead.offsets[c->budget].start + SPARE_BYTES / 2 < view.len))
			return 0;
	}
}

static size_t
token_start(const struct chunker *c, size_t i)
{
	return c->start + c->ahead.offsets[i].start;
}

/* Whether the text before `end` closes a sentence with one of these marks. */
static bool
ends_sentence(const struct chunker *c, size_t end, const char *marks)
{
	for (int closers = 0; closers < 3 && end > c->start; closers++) {
		size_t start = utf8_back(c->text.data, end);
		struct span last = span_slice(c->text, start, end);

		if (ascii_is_letter(last.data[0]))
			return false;
		if (!span_is_listed(last, CLOSERS))
			return span_is_listed(last, marks);
		end = start;
	}
	return false;
}

/* Thai and its neighbours, and the scripts of China and Japan, have no spaces between words. */
static bool
is_unspaced(uint32_t cp)
{
	return (cp >= 0xe00 && cp <= 0x109f) || (cp >= 0x1780 && cp <= 0x17ff) ||
	    (cp >= 0x3001 && cp <= 0x30ff) || (cp >= 0xff01 && cp <= 0xff9f) ||
	    unicode_is_ideograph(cp);
}

/*
 * How good a cut with no white space is.  A model's words may end at an
 * accent, and a reader's do not.
 */
static enum boundary
tight_boundary(const struct chunker *c, size_t i, size_t at)
{
	const unsigned marks = UNICODE_JOINER | UNICODE_SPACING;
	uint32_t before = utf8_at(c->text.data, utf8_back(c->text.data, at)),
		 after = utf8_at(c->text.data, at);

	if (unicode_classes(after) & marks)
		return INSIDE_LETTERS;
	if (unicode_is_letter(after) &&
	    (unicode_is_letter(before) || (unicode_classes(before) & marks)))
		return is_unspaced(before) || is_unspaced(after) ? INSIDE_UNSPACED : INSIDE_LETTERS;
	/*
	 * To some models a whole text is one word, and to all but WordPiece a run of ideographs is.
	 */
	if (!tokens_starts_word(&c->ahead, i) &&
	    (!is_unspaced(before) || c->model->subword.kind == &subword_wordpiece))
		return INSIDE_WORD;
	return after >= 0x80 && ends_sentence(c, at, UNSPACED_SENTENCE_ENDS) &&
		!span_is_listed(lexical_prefix(span_from(c->text, at)), CLOSERS) ?
	    AT_SENTENCE :
	    BETWEEN_WORDS;
}

/* How good a cut before token i is, leaving Markdown aside. */
static enum boundary
prose_boundary(struct chunker *c, size_t i)
{
	size_t end = skip_gap_back(c, token_start(c, i)), next = skip_gap(c, token_start(c, i));
	size_t line_ends = gap_at(c, next).line_ends;

	if (end == c->start)
		return INSIDE_LETTERS;
	if (end == next)
		return tight_boundary(c, i, end);
	if (line_ends > 1)
		return AT_PARAGRAPH;
	if (line_ends > 0 && c->layout != LAYOUT_WRAPPED)
		return AT_LINE;
	if (ends_sentence(c, end, SENTENCE_ENDS))
		return line_ends > 0 ? AT_LINE : AT_SENTENCE;
	return line_ends > 0 ? AT_WRAP : AT_SPACE;
}

/*
 * Whether a sentence seems to run on over the gap: from a word or a comma, to a word in
 * small letters.  Not so if the line before began with that word too, as in a log.
 */
static bool
runs_on(const struct chunker *c, struct gap g, size_t previous_line)
{
	uint32_t before = utf8_at(c->text.data, utf8_back(c->text.data, g.start));
	struct span rest = span_from(c->text, g.end), word;

	rest.len = utf8_advance(rest, WORD_CHARS_MAX);
	word = span_take_word(&rest);
	for (size_t i = 0; i < word.len; i++)
		if (ascii_is_digit(word.data[i]) || ascii_is_in(word.data[i], "[(:=_/"))
			return false;
	return (before == ',' || unicode_is_letter(before)) &&
	    utf8proc_category((int32_t)utf8_at(c->text.data, g.end)) == UTF8PROC_CATEGORY_LL &&
	    !span_starts(span_from(c->text, previous_line), word);
}

static bool
has_sentence_end(const struct chunker *c, size_t end)
{
	for (size_t at = c->start + 1; at < end; at++)
		if (ascii_is_space(c->text.data[at]) && ends_sentence(c, at, SENTENCE_ENDS))
			return true;
	return false;
}

/* Judge the text from the start to `end` by what most of its line ends are like. */
static enum text_layout
judge_layout(struct chunker *c, size_t end)
{
	size_t lines = 0, wraps = 0, paragraphs = 0;

	for (size_t line = skip_gap(c, c->start), next; line < end; line = next) {
		size_t at = line + span_find(span_slice(c->text, line, end), '\n');
		struct gap g = gap_at(c, at);

		next = max_size(g.end, at + 1);
		if (at == end || g.line_ends != 1)
			continue;
		lines++;
		wraps += runs_on(c, g, line);
		paragraphs +=
		    c->text.data[g.end - 1] == '\n' && ends_sentence(c, g.start, SENTENCE_ENDS);
	}
	if (2 * wraps > lines && has_sentence_end(c, end))
		return LAYOUT_WRAPPED;
	return 2 * paragraphs < lines ? LAYOUT_LINES : LAYOUT_PROSE;
}

static enum boundary
boundary_before(struct chunker *c, size_t i)
{
	enum boundary prose = prose_boundary(c, i);

	if (prose <= INSIDE_WORD || c->markdown.count == 0)
		return prose;

	size_t next = skip_gap(c, token_start(c, i));

	switch (markdown_place_at(&c->markdown, next)) {
	case MARKDOWN_BLOCK_START:
		return AT_PARAGRAPH;
	case MARKDOWN_HEADING:
		return AFTER_HEADING;
	case MARKDOWN_FENCE:
		return gap_at(c, next).line_ends > 0 ? FENCED_LINE : FENCED_WORD;
	case MARKDOWN_PROSE:
		break;
	}
	return prose;
}

/* A cut between words must fall in the last third.  To avoid a worse cut, look further back. */
static size_t
least_cut(const struct chunker *c, enum boundary best)
{
	if (best <= AFTER_HEADING)
		return 1;
	return max_size(best <= FENCED_LINE ? c->budget / 3 : c->budget - c->budget / 3, 1);
}

/* How many of at most `most` tokens to take: up to the best boundary of the last third. */
static size_t
choose_cut(struct chunker *c, size_t most, bool multiline)
{
	enum boundary best = INSIDE_LETTERS, enough = multiline ? AT_PARAGRAPH : AT_SENTENCE;
	size_t cut = most, i = most;

	for (; best < enough && i >= least_cut(c, best); i--) {
		enum boundary boundary = boundary_before(c, i);

		if (boundary > best && skip_gap_back(c, token_start(c, i)) > c->covered) {
			best = boundary;
			cut = i;
		}
	}
	/* A line of code or of a log is worth a shorter chunk. */
	for (; c->layout == LAYOUT_LINES && best < AT_LINE && i >= max_size(c->budget / 3, 1); i--)
		if (boundary_before(c, i) >= AT_LINE &&
		    skip_gap_back(c, token_start(c, i)) > c->covered)
			return i;
	/*
	 * Without what it repeats, the chunk may hold the run whole, unless it is the rest of one.
	 */
	if (best == INSIDE_UNSPACED && c->is_inside_run)
		return cut;
	return best <= AFTER_HEADING && c->start < c->covered ? 0 : cut;
}

/* Whether cutting at `end` leaves the tokens before it as they were. */
static bool
is_clean_cut(const struct chunker *c, size_t end, size_t tokens)
{
	return c->prefix.len == 0 && c->text.data[end] == ' ' && model_cuts_at_spaces(c->model) &&
	    c->start + c->ahead.offsets[tokens - 1].end <= end && token_start(c, tokens) > end;
}

struct span
chunker_join(struct chunker *c, struct range bytes)
{
	if (c->prefix.len == 0)
		return span_range(c->text, bytes);
	c->joined.len = 0;
	buf_add(&c->joined, c->prefix);
	buf_add(&c->joined, span_range(c->text, bytes));
	return buf_span(&c->joined);
}

/* Count the chunk's tokens, as far as one more than the limit. */
static int
measure(struct chunker *c, struct chunk *chunk, struct error *err)
{
	struct span text = chunker_join(c, chunk->bytes);

	if (buf_check(&c->joined, err) < 0 ||
	    encoder_run_one(c->encoder, text, c->limit + 1, &c->check, err) < 0)
		return -1;
	chunk->tokens = c->check.count;
	return 0;
}

/* Find where the chunk ends, and set *cut to the token there; 0 if none will do. */
static int
find_end(struct chunker *c, struct chunk *chunk, size_t *cut, struct error *err)
{
	size_t most = min_size(c->budget, c->ahead.count - (c->ahead.count > 0));
	bool multiline =
	    most > 0 && span_has(span_slice(c->text, c->start, token_start(c, most)), '\n');

	c->layout = multiline ? judge_layout(c, token_start(c, most)) : LAYOUT_PROSE;
	for (; most > 0 && (*cut = choose_cut(c, most, multiline)) > 0; most = *cut - 1) {
		size_t end = skip_gap_back(c, token_start(c, *cut));

		*chunk = (struct chunk){{(uint32_t)c->start, (uint32_t)end}, *cut};
		if (end <= c->covered)
			break;
		if (is_clean_cut(c, end, *cut))
			return 0;
		if (measure(c, chunk, err) < 0)
			return -1;
		if (chunk->tokens <= c->limit)
			return 0;
	}
	*cut = 0;
	return 0;
}

/* Whether a chunk can take in any indentation before `at`, and repeat no token before `first`. */
static bool
indentation_fits(struct chunker *c, size_t at, size_t first)
{
	return line_start(c, at) == at ||
	    c->start + c->ahead.offsets[first - 1].end <= line_start(c, at);
}

/* The start of the earliest whole line among the tokens [first, cut), or of the line after them. */
static size_t
first_line_start(struct chunker *c, size_t first, size_t cut)
{
	for (size_t i = first; i < cut; i++) {
		size_t at = skip_gap(c, token_start(c, i));
		struct gap g = gap_at(c, at);

		if (g.line_ends > 0 && g.start > c->start && at < c->covered &&
		    indentation_fits(c, at, first))
			return line_start(c, at);
	}
	return line_start(c, c->covered);
}

/*
 * The next chunk starts at the earliest line within the overlap, or in prose the earliest word
 * that follows white space.  Only where the script or the chunk has none will another do.
 */
static size_t
next_start(struct chunker *c, size_t cut)
{
	bool spaced =
	    span_take_word(&(struct span){c->text.data + c->start, c->covered - c->start}).len <
	    c->covered - c->start;
	size_t first = max_size(cut - min_size(c->overlap, cut), 1),
	       opening = skip_gap(c, c->start);
	size_t fallback = c->covered;

	if (c->layout == LAYOUT_LINES && gap_at(c, c->covered).line_ends > 0)
		return first_line_start(c, first, cut);
	for (size_t i = first; i < cut; i++) {
		size_t at = skip_gap(c, token_start(c, i));
		enum boundary boundary =
		    at > opening && at < c->covered ? prose_boundary(c, i) : INSIDE_WORD;

		if (boundary == INSIDE_LETTERS || boundary == INSIDE_WORD)
			continue;

		uint32_t before = utf8_at(c->text.data, utf8_back(c->text.data, at));

		/* Rather than lose a line's indentation, start at its second word. */
		if (is_gap(c, before) && indentation_fits(c, at, first))
			return line_start(c, at);
		if (fallback == c->covered && !is_gap(c, before) &&
		    (!spaced || is_unspaced(before)))
			fallback = at;
	}
	return fallback < c->covered ? fallback : line_start(c, c->covered);
}

/* The tokens of a word can all claim the same characters.  Then halve the text until it fits. */
static int
cut_by_halving(struct chunker *c, struct chunk *chunk, struct error *err)
{
	struct span rest = span_from(c->text, c->start);

	for (size_t chars = c->limit; chars > 0; chars /= 2) {
		chunk->bytes = (struct range){(uint32_t)c->start,
		    (uint32_t)skip_gap_back(c, c->start + utf8_advance(rest, chars))};
		if (measure(c, chunk, err) < 0)
			return -1;
		if (chunk->tokens <= c->limit) {
			c->start = c->covered = skip_gap(c, chunk->bytes.end);
			return 1;
		}
	}
	return error_set(err, "one character makes more tokens than a chunk holds; raise -n");
}

int
chunker_next(struct chunker *c, struct chunk *chunk, struct error *err)
{
	size_t cut = 0;

	while (c->covered < c->text.len) {
		if (look_ahead(c, err) < 0)
			return -1;
		*chunk =
		    (struct chunk){{(uint32_t)c->start, (uint32_t)c->text.len}, c->ahead.count};
		if (c->ahead.count <= c->budget && c->prefix.len > 0 && measure(c, chunk, err) < 0)
			return -1;
		if (c->ahead.count <= c->budget && chunk->tokens <= c->limit) {
			c->covered = c->text.len;
			return 1;
		}
		if (find_end(c, chunk, &cut, err) < 0)
			return -1;
		if (cut > 0) {
			c->covered = skip_gap(c, chunk->bytes.end);
			c->is_inside_run = prose_boundary(c, cut) <= INSIDE_UNSPACED;
			c->start = next_start(c, cut);
			return 1;
		}
		if (c->start == c->covered)
			return cut_by_halving(c, chunk, err);
		/*
		 * The overlap left no room for anything new, so go without it; and then
		 * without the indentation.
		 */
		c->start =
		    c->start < line_start(c, c->covered) ? line_start(c, c->covered) : c->covered;
	}
	return 0;
}

void
chunker_free(struct chunker *c)
{
	tokens_free(&c->store);
	tokens_free(&c->check);
	markdown_free(&c->markdown);
	buf_free(&c->joined);
}
