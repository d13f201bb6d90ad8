#include "corpus/markdown.h"

#include <stdlib.h>

#include "token/model/unicode.h"

/* A longer line is prose, whatever it starts with. */
#define HEADING_BYTES_MAX 300

static size_t
run_length(struct span line)
{
	size_t len = 0;

	while (len < line.len && line.data[len] == line.data[0])
		len++;
	return len;
}

static bool
is_heading(struct span line)
{
	size_t marks = run_length(line);

	return marks < line.len && line.data[0] == '#' && marks <= 6 &&
	    ascii_is_space(line.data[marks]) && line.len <= HEADING_BYTES_MAX;
}

static bool
has_same_marks(struct span line, struct span other)
{
	return other.len > 0 && other.data[0] == '#' && run_length(other) == run_length(line);
}

/* A line like a heading is a comment in code if it is indented, or one of a block. */
static bool
is_comment(struct span line, struct span before, struct span rest, size_t indent)
{
	return indent > 0 || has_same_marks(line, before) ||
	    has_same_marks(line, span_trim(span_take(&rest, '\n')));
}

static bool
is_underline(struct span line)
{
	return line.len >= 3 && ascii_is_in(line.data[0], "=-") && run_length(line) == line.len;
}

static bool
opens_fence(struct span line)
{
	return run_length(line) >= 3 && ascii_is_in(line.data[0], "`~") &&
	    !span_has(span_from(line, run_length(line)), '`');
}

static bool
closes_fence(struct span line, struct span opening)
{
	return line.len >= run_length(opening) && line.data[0] == opening.data[0] &&
	    run_length(line) == line.len;
}

static int
add_block(struct markdown *m, struct span text, struct span first, struct span last,
    enum markdown_place inside)
{
	size_t end = (size_t)(last.data - text.data) + last.len;

	if (inside == MARKDOWN_HEADING)
		end = unicode_skip_space(text, end) + 1;
	if (end > text.len)
		return 0;
	if (ARRAY_RESERVE(m->blocks, m->cap, m->count + 1) < 0)
		return -1;
	m->blocks[m->count++] =
	    (struct markdown_block){{(uint32_t)(first.data - text.data), (uint32_t)end}, inside};
	return 0;
}

int
markdown_scan(struct markdown *m, struct span text)
{
	struct span rest = text, fence = span_of(""), previous = fence, line = fence;
	int rc = 0;

	for (m->count = 0; rest.len > 0 && rc == 0;) {
		struct span before = line, untrimmed = span_take(&rest, '\n'), title = previous;

		line = span_trim(untrimmed);
		previous.len = 0;
		if (fence.len > 0) {
			if (!closes_fence(line, fence))
				continue;
			rc = add_block(m, text, fence, line, MARKDOWN_FENCE);
			fence.len = 0;
		} else if (opens_fence(line)) {
			fence = line;
		} else if (is_heading(line)) {
			if (!is_comment(line, before, rest, (size_t)(line.data - untrimmed.data)))
				rc = add_block(m, text, line, line, MARKDOWN_HEADING);
		} else if (is_underline(line) && title.len > 0 && title.len <= HEADING_BYTES_MAX) {
			rc = add_block(m, text, title, line, MARKDOWN_HEADING);
		} else {
			previous = line;
		}
	}
	return rc;
}

enum markdown_place
markdown_place_at(const struct markdown *m, size_t at)
{
	size_t low = 0, high = m->count;

	/* Find the first block that ends after it. */
	while (low < high) {
		size_t middle = (low + high) / 2;

		if (m->blocks[middle].bytes.end <= at)
			low = middle + 1;
		else
			high = middle;
	}
	if (low == m->count || at < m->blocks[low].bytes.start)
		return MARKDOWN_PROSE;
	return at == m->blocks[low].bytes.start ? MARKDOWN_BLOCK_START : m->blocks[low].inside;
}

void
markdown_free(struct markdown *m)
{
	free(m->blocks);
}
