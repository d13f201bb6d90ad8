#include "input/line_ends.h"

#include "base/utf8.h"

/* The reading and writing positions of a rewrite in place. */
struct rewrite {
	char *to;
	struct span rest;
};

static void
copy(struct rewrite *r, size_t len)
{
	if (r->to != r->rest.data)
		memmove(r->to, r->rest.data, len);
	r->to += len;
	r->rest = span_from(r->rest, len);
}

static void
saw_lf(struct line_ends *e)
{
	e->cr_is_data |= e->first_line_decides && !e->seen_lone_cr;
}

/* Drop the rest of a line end whose CR has been rewritten. */
static void
finish_line_end(struct line_ends *e, struct rewrite *r, bool last)
{
	/* Python's csv module writes CR CR LF to a text file on Windows. */
	bool doubled_possible = !e->seen_lone_cr;

	if (doubled_possible && !last && span_is(r->rest, "\r")) {
		e->held_cr = true;
		r->rest.len = 0;
		return;
	}
	if (span_skip(&r->rest, "\n"))
		saw_lf(e);
	else if (!doubled_possible || !span_skip(&r->rest, "\r\n"))
		e->seen_lone_cr = true;
	e->after_cr = false;
}

/* Copy up to the first line's end, but past any that is inside a quoted cell. */
static void
copy_first_line(struct line_ends *e, struct rewrite *r)
{
	size_t len = 0;

	for (; len < r->rest.len; len++) {
		char c = r->rest.data[len];

		if (!e->in_quotes && ascii_is_in(c, "\r\n"))
			break;
		if (c == '"' && (e->in_quotes || !e->in_bare_cell))
			e->in_quotes = !e->in_quotes;
		else if (!e->in_quotes && !ascii_is_in(c, UTF8_BOM))
			e->in_bare_cell = c != '\t';
	}
	e->seen_line_end = len < r->rest.len;
	copy(r, len);
}

/* Copy up to the next CR, and write LF in its place. */
static void
copy_line(struct line_ends *e, struct rewrite *r)
{
	size_t len = span_find(r->rest, '\r');

	if (span_has(span_slice(r->rest, 0, len), '\n'))
		saw_lf(e);
	copy(r, len);
	if (r->rest.len > 0 && !e->cr_is_data) {
		*r->to++ = '\n';
		r->rest = span_from(r->rest, 1);
		e->after_cr = true;
	}
}

void
line_ends_rewrite(struct line_ends *e, struct buf *text, size_t from, bool last)
{
	if (buf_room(text, 1) == NULL)
		return;
	if (e->held_cr) {
		memmove(text->data + from + 1, text->data + from, text->len++ - from);
		text->data[from] = '\r';
		e->held_cr = false;
	}

	struct rewrite r = {text->data + from, span_from(buf_span(text), from)};

	while (r.rest.len > 0 && !e->cr_is_data)
		if (e->first_line_decides && !e->seen_line_end)
			copy_first_line(e, &r);
		else if (e->after_cr)
			finish_line_end(e, &r, last);
		else
			copy_line(e, &r);
	copy(&r, r.rest.len);
	buf_end_at(text, r.to);
}
