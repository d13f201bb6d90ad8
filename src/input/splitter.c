#include "input/splitter.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/pages.h"
#include "base/utf8.h"
#include "input/quotes.h"

/* How much of a file's first line is awaited before judging the file. */
#define OPENING_BYTES ((size_t)64 << 10)

/* How many rows may stand above a header, or above the first good record. */
#define TITLES_MAX 100

static int
open_file(struct splitter *s, const char *file, struct error *err)
{
	const struct input_spec *spec = s->spec;
	struct layout *layout =
	    calloc(1, sizeof(*layout) + spec->column_count * sizeof(layout->columns[0]));

	if (layout == NULL)
		return error_memory(err);
	layout->spec = spec;
	layout->format = input_format_of(spec, file);
	layout->line_end = spec->nul_ends ? '\0' : '\n';
	layout->quoting = QUOTES_NONE; /* unless the format's `open` says otherwise */
	layout->earlier = s->layout;
	s->layout = layout;
	s->stage = layout->format->is_binary ? AT_RECORDS : AT_BOM;
	s->carry.len = 0; /* of a file that failed */
	s->line = 1;
	s->empty_rows = s->repeated_headers = 0;
	s->search = (struct head_search){0};
	s->entry = (struct extent){0};
	s->magic_len = 0;
	s->after_cr = false;
	s->line_ends = (struct line_ends){layout->format->lone_cr == CR_AS_FIRST_LINE_SAYS};
	return 0;
}

/* Look at the file's first bytes before any conversion can make text of them. */
static int
refuse_binary(struct splitter *s, struct batch *b)
{
	size_t more = min_size(batch_input(b).len, MAGIC_BYTES - s->magic_len);

	memcpy(s->magic + s->magic_len, batch_input(b).data, more);
	s->magic_len += more;
	if (more > 0 && magic_refuse_binary((struct span){s->magic, s->magic_len}, &b->err) < 0)
		return error_locate(&b->err, b->file, 0);
	return 0;
}

/*
 * A BOM says more than --encoding, which is for all the files.  While one may be arriving,
 * the batch is emptied, and its few bytes wait in s->magic.
 */
static int
choose_encoding(struct splitter *s, struct batch *b, size_t waiting)
{
	struct span opening = {s->magic, s->magic_len};
	const char *marked = magic_encoding(opening);

	if (magic_mark_is_incomplete(opening) && !b->ends_file) {
		b->in.len = b->start;
		return 0;
	}
	assert(waiting <= b->start);
	b->start -= waiting;
	memcpy(b->in.data + b->start, s->magic, waiting);
	s->stage = AT_START;
	if (marked == NULL || strcmp(marked, "utf-8") != 0)
		s->layout->encoding = marked != NULL ? marked : s->spec->encoding;
	return s->layout->encoding != NULL ?
	    recoder_start(&s->recoder, s->layout->encoding, &b->err) :
	    0;
}

/* Put the carry in front of the batch's bytes, as UTF-8. */
static int
prepend_carry(struct splitter *s, struct batch *b)
{
	if (s->layout->encoding != NULL) {
		recoder_convert(&s->recoder, batch_input(b), b->ends_file, &s->carry);
	} else if (s->carry.len <= b->start) {
		b->start -= s->carry.len;
		memcpy(b->in.data + b->start, buf_span(&s->carry).data, s->carry.len);
		s->carry.len = 0;
		return 0;
	} else {
		buf_add(&s->carry, batch_input(b));
	}
	buf_swap(&s->carry, &b->in);
	s->carry.len = b->start = 0;
	return buf_check(&b->in, &b->err);
}

static int
join(struct splitter *s, struct batch *b)
{
	const struct format *format = s->layout->format;
	size_t carried = s->carry.len, seen = s->magic_len;

	if ((!format->is_binary && refuse_binary(s, b) < 0) ||
	    (s->stage == AT_BOM && choose_encoding(s, b, seen) < 0) || prepend_carry(s, b) < 0)
		return -1;
	if (format->lone_cr == CR_ENDS_LINE || format->lone_cr == CR_AS_FIRST_LINE_SAYS)
		line_ends_rewrite(&s->line_ends, &b->in, b->start + carried, b->ends_file);
	if (s->after_cr && batch_input(b).len > 0) {
		b->start += batch_input(b).data[0] == '\n';
		s->after_cr = false;
	}
	return buf_check(&b->in, &b->err);
}

/* Keep `len` bytes in the batch, and carry the rest over. */
static int
hold_back(struct splitter *s, struct batch *b, size_t len)
{
	/*
	 * A file that is one record gets its memory at once, which saves most of the page faults.
	 */
	if (b->opens_file && s->layout->format == &format_files && b->file_size > b->bytes_read &&
	    b->file_size <= s->spec->max_record &&
	    buf_room(&s->carry, (size_t)b->file_size + 1) != NULL)
		pages_touch(s->carry.data, (size_t)b->file_size);
	if (len == 0 && b->start == 0)
		buf_swap(&s->carry, &b->in); /* a long record is not copied again */
	else
		buf_add(&s->carry, span_from(batch_input(b), len));
	b->in.len = b->start + len;
	return buf_check(&s->carry, &b->err);
}

/* Latin text in UTF-16 is valid UTF-8, in which every other byte is NUL. */
static bool
looks_like_utf16(struct span line)
{
	size_t nuls = line.len > 0 && line.data[0] == '\0' ? 0 : 1;

	for (size_t i = 0; i < line.len; i++)
		if ((line.data[i] == '\0') != (i % 2 == nuls))
			return false;
	return line.len >= 4;
}

static bool
opening_suffices(const struct layout *l, struct span opening)
{
	span_skip(&opening, UTF8_BOM);
	if (l->format->can_open != NULL)
		return l->format->can_open(opening);
	return span_has(opening, l->line_end) ||
	    (l->format->lone_cr == CR_ENDS_UNQUOTED && span_has(opening, '\r'));
}

static int
refuse_unmarked_utf16(const struct splitter *s, struct span opening, struct error *err)
{
	struct span line = {opening.data, span_find(opening, s->layout->line_end)};

	if (s->layout->format->lone_cr != CR_IS_TEXT)
		line.len = span_find(line, '\r');
	if (!looks_like_utf16(line) || s->spec->encoding_named)
		return 0;
	return error_set(err, "this looks like UTF-16 without a BOM; say so with --encoding %s",
	    line.data[0] == '\0' ? "utf-16be" : "utf-16le");
}

/* Judge a file by its opening, if enough of that has arrived. */
static int
read_opening(struct splitter *s, struct batch *b)
{
	const struct format *format = s->layout->format;
	struct span opening = batch_input(b);

	opening.len = min_size(opening.len, OPENING_BYTES);
	if (!opening_suffices(s->layout, opening) && opening.len < OPENING_BYTES && !b->ends_file)
		return 0;
	if (refuse_unmarked_utf16(s, opening, &b->err) < 0)
		return -1;
	if (span_skip(&opening, UTF8_BOM))
		b->start += strlen(UTF8_BOM);
	s->stage = format->head != NULL ? AT_HEAD : AT_RECORDS;
	return format->open != NULL ? format->open(s->layout, opening, &b->err) : 0;
}

/* A file of lines that has no LF arrives here whole, as one record.  Its lines end in CR. */
static void
end_lines_at_cr(struct splitter *s, struct batch *b)
{
	struct span text = batch_input(b);

	if (s->line > 1 || s->spec->nul_ends || text.len > s->spec->max_record ||
	    span_has(text, '\n'))
		return;
	for (size_t at = 0; (at += span_find(span_from(text, at), '\r')) < text.len;)
		b->in.data[b->start + at] = '\n';
	s->entry = (struct extent){0};
}

/* Lines need no search for each end: find the last, and count. */
static size_t
whole_lines(struct splitter *s, struct span data, bool last)
{
	char line_end = s->layout->line_end;
	size_t count = s->spec->simd->count(span_from(data, s->entry.scanned), line_end);
	size_t len = last ? data.len : count > 0 ? span_through_last(data, line_end) : 0;

	count += len > 0 && data.data[len - 1] != line_end;
	s->entry.scanned = data.len - len;
	s->line += count;
	s->record += count;
	return len;
}

/* Pass the entry that s->entry describes, and get ready for the next. */
static size_t
pass_entry(struct splitter *s)
{
	size_t size = s->entry.size;

	s->line += s->entry.lines;
	s->repeated_headers += s->entry.repeats_header;
	s->empty_rows += s->entry.blank && !s->entry.repeats_header && s->layout->format->tabular &&
	    !s->layout->in_array;
	s->entry = (struct extent){0};
	return size;
}

/* Return 1 if `rest` starts with a whole entry, which s->entry then describes; else 0 or -1. */
static inline int
cut_entry(struct splitter *s, struct span rest, bool last, struct error *err)
{
	struct layout *l = s->layout;
	bool is_whole = rest.len > 0 && l->format->cut(l, rest, last, &s->entry);

	if (unlikely(s->entry.quotes.end > 0 && l->quoting == QUOTES_UNDECIDED)) {
		if (quotes_decide(
			l, &s->entry, is_whole, s->stage == AT_HEAD || s->line == 1, err) < 0)
			return -1;
		if (l->quoting == QUOTES_NONE) {
			s->entry = (struct extent){0};
			is_whole = l->format->cut(l, rest, last, &s->entry);
		}
	}
	if (is_whole)
		s->after_cr = s->entry.size == rest.len && !l->format->is_binary &&
		    rest.data[rest.len - 1] == '\r';
	return is_whole;
}

static int
whole_entries(struct splitter *s, struct batch *b, size_t *len)
{
	int rc;

	while ((rc = cut_entry(s, span_from(batch_input(b), *len), b->ends_file, &b->err)) > 0) {
		s->record += !s->entry.blank;
		*len += pass_entry(s);
	}
	return rc;
}

/* Whether each line of the batch is a record.  A pair may be quoted, and so have several lines. */
static bool
has_plain_lines(const struct splitter *s, struct span data)
{
	return s->layout->format == &format_lines &&
	    (s->layout->quoting == QUOTES_NONE ||
		(s->entry.quotes.end == 0 && !span_has(span_from(data, s->entry.scanned), '"')));
}

static int
no_header(const struct splitter *s, struct error *err)
{
	*err = s->search.best;
	err->line = s->search.best_line;
	return -1;
}

static enum head
judge_entry(struct splitter *s, struct batch *b, struct span rest)
{
	struct head_row row = {
	    s->entry.text, span_from(rest, s->entry.size), s->line, b->ends_file};

	if (s->entry.text.len > s->spec->max_record) {
		format_describe_too_long(s->layout, s->entry.text, &b->err);
		return HEAD_FAILED;
	}
	if (!s->entry.blank)
		return s->layout->format->head(s->layout, &s->search, &row, &b->err);
	s->search.titles_in_block = 0;
	return HEAD_SKIPPED;
}

/* Drop a title or the header from the batch, and hold a bad record back until a good one comes. */
static void
pass_head_entry(struct splitter *s, struct batch *b, enum head head)
{
	if (head == HEAD_BAD_RECORD || (head == HEAD_SKIPPED && s->search.bad_rows > 0)) {
		s->search.bad_bytes += s->entry.size;
		s->stage = ++s->search.bad_rows > TITLES_MAX ? AT_RECORDS : AT_HEAD;
	} else if (head == HEAD_UNDECIDED) {
		s->after_cr = false;
	} else {
		b->start += head == HEAD_RECORD ? 0 : pass_entry(s);
		s->stage = head == HEAD_SKIPPED ? AT_HEAD : AT_RECORDS;
	}
	s->search.awaits_rows = head == HEAD_UNDECIDED;
	s->entry = (struct extent){0};
}

static int
read_head(struct splitter *s, struct batch *b)
{
	for (enum head head = HEAD_SKIPPED; s->stage == AT_HEAD && head != HEAD_UNDECIDED;) {
		struct span rest = span_from(batch_input(b), s->search.bad_bytes);
		int rc = cut_entry(s, rest, b->ends_file, &b->err);

		if (rc == 0)
			break;
		if (rc < 0 || (head = judge_entry(s, b, rest)) == HEAD_FAILED)
			return -1;
		if (s->search.titles > TITLES_MAX)
			return no_header(s, &b->err);
		pass_head_entry(s, b, head);
	}
	if (b->ends_file && s->search.bad_rows > 0)
		s->stage = AT_RECORDS;
	if (s->stage == AT_HEAD && b->ends_file && s->search.titles > 0)
		return no_header(s, &b->err);
	return 0;
}

static void
note_skipped_rows(struct splitter *s, const char *file)
{
	const struct {
		uint64_t count;
		const char *what;
	} kinds[] = {{s->search.titles, "title row"}, {s->empty_rows, "empty row"},
	    {s->repeated_headers, "repeated header"}};
	size_t start = s->notes.len;

	for (size_t i = 0; i < COUNT_OF(kinds); i++) {
		if (kinds[i].count == 0)
			continue;
		if (s->notes.len == start)
			buf_printf(&s->notes, "%s: skipped", file);
		else
			buf_add_string(&s->notes, " and");
		buf_printf(&s->notes, " %" PRIu64 " %s%s", kinds[i].count, kinds[i].what,
		    kinds[i].count > 1 ? "s" : "");
	}
	buf_add_string(&s->notes, s->notes.len > start ? "\n" : "");
}

/*
 * The reader checks finished records, exactly.  Here a BOM and CR may not count,
 * and the bytes that wait for a decision may turn out to be several records.
 */
static size_t
most_to_hold(const struct splitter *s)
{
	bool undecided = s->stage <= AT_START || s->search.awaits_rows ||
	    (s->layout->quoting == QUOTES_UNDECIDED && s->entry.quotes.end > 0);

	return s->spec->max_record + 4 + (undecided ? QUOTES_REACH : 0);
}

/* Set *len to the size of the whole records at the start of the batch. */
static int
find_records(struct splitter *s, struct batch *b, size_t *len)
{
	if (s->stage == AT_START && read_opening(s, b) < 0)
		return -1;
	if (s->stage == AT_HEAD && read_head(s, b) < 0)
		return -1;
	if (s->layout->format == &format_files && b->ends_file)
		buf_add_char(&b->in, '\n');
	if (buf_check(&b->in, &b->err) < 0)
		return -1;
	if (s->layout->format == &format_lines && b->ends_file)
		end_lines_at_cr(s, b);
	b->line = s->line;
	if (s->stage == AT_RECORDS && has_plain_lines(s, batch_input(b)))
		*len = whole_lines(s, batch_input(b), b->ends_file);
	else if (s->stage == AT_RECORDS && whole_entries(s, b, len) < 0)
		return -1;
	if (b->ends_file)
		note_skipped_rows(s, b->file);

	struct span unfinished =
	    span_from(batch_input(b), s->stage == AT_HEAD ? s->search.bad_bytes : *len);

	if (unfinished.len <= most_to_hold(s))
		return 0;
	format_describe_too_long(s->layout, unfinished, &b->err);
	return -1;
}

void
splitter_split(struct splitter *s, struct batch *b)
{
	size_t len = 0;

	b->record = s->record;
	b->position = s->position += b->bytes_read;
	if ((b->opens_file && open_file(s, b->file, &b->err) < 0) || join(s, b) < 0) {
		b->failed = true;
	} else if (find_records(s, b, &len) < 0) {
		error_add_place(&b->err, b->file, b->err.line > 0 ? b->err.line : s->line);
		b->failed = true;
	} else {
		b->failed = hold_back(s, b, len) < 0 || buf_check(&s->notes, &b->err) < 0;
	}
	b->in.len = b->start + len;
	b->layout = s->layout;
}

void
splitter_free(struct splitter *s)
{
	while (s->layout != NULL) {
		struct layout *layout = s->layout;

		s->layout = layout->earlier;
		buf_free(&layout->header);
		strset_free(&layout->titles);
		strset_free(&layout->names);
		free(layout);
	}
	buf_free(&s->notes);
	buf_free(&s->carry);
	recoder_free(&s->recoder);
}
