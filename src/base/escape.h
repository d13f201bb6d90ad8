/* Users' text, made safe for the place it is written to. */
#ifndef BASE_ESCAPE_H
#define BASE_ESCAPE_H

#include "base/buf.h"

/* The length of the prefix that a JSON string holds without escapes. */
size_t escape_json_prefix(struct span text);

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
