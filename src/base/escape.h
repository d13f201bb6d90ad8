/* Users' text, made safe for the place it is written to. */
#ifndef BASE_ESCAPE_H
#define BASE_ESCAPE_H

#include "base/buf.h"

/* The length of the prefix that a JSON string holds without escapes. */
static inline size_t
escape_json_prefix(struct span text)
{
	size_t at = 0;

	for (; at + 8 <= text.len; at += 8) {
		uint64_t word = load64(text.data + at);
		uint64_t found =
		    bytes_below(word, ' ') | bytes_equal(word, '"') | bytes_equal(word, '\\');

		if (found != 0)
			return at + (size_t)__builtin_ctzll(found) / 8;
	}
	while (at < text.len && (uint8_t)text.data[at] >= ' ' && text.data[at] != '"' &&
	    text.data[at] != '\\')
		at++;
	return at;
}

/* A JSON string, quotes included. */
void escape_json(struct buf *b, struct span text);

/* A TSV cell: tab, LF, CR and backslash become \t, \n, \r and \\. */
void escape_tsv(struct buf *b, struct span text);

/* The same, but backslashes stay: for text that must keep its spelling. */
void escape_breaks(struct buf *b, struct span text);

/*
 * For a terminal: control characters, other invisible ones, and
 * invalid bytes are spelled out, as \x1b or \u202e.
 */
void escape_terminal(struct buf *b, struct span text);

#endif
