/*
 * CR, CRLF and CR CR LF, rewritten as LF, for the formats other than CSV.
 *
 * A CR takes effect at once, so that a coprocess gets its answer, and an LF
 * that turns out to follow it is dropped.  The result does not depend on where
 * the reads fall.
 */
#ifndef INPUT_LINE_ENDS_H
#define INPUT_LINE_ENDS_H

#include "base/buf.h"

/* Zero it for each file, and set the first member. */
struct line_ends {
	/* As in TSV: if the first line ends in LF, a lone CR is part of a cell. */
	bool first_line_decides;

	bool cr_is_data, seen_lone_cr;
	bool seen_line_end, in_quotes, in_bare_cell; /* while looking for the first line's end */
	bool after_cr; /* the last byte was a CR, and has been rewritten */
	bool held_cr;  /* and another followed, whose meaning the next byte decides */
};

/* Rewrite the bytes of `text` from `from` on.  The caller checks `text`. */
void line_ends_rewrite(struct line_ends *e, struct buf *text, size_t from, bool last);

#endif
