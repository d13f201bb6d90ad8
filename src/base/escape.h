/* Users' text, made safe for the place it is written to. */
#ifndef BASE_ESCAPE_H
#define BASE_ESCAPE_H

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/buf.h"

typedef uint8_t escape_block __attribute__((vector_size(16)));

/* The place of the first of 16 bytes that a JSON string must escape, or 16. */
static inline size_t
escape_json_block(const char *p)
{
	escape_block v;

	memcpy(&v, p, sizeof(v));
	/* The XOR moves the quote to the space. */
	v = (escape_block)(((escape_block)(v ^ 2) <= ' ') | (v == '\\'));
#ifdef __SSE2__
	return (size_t)__builtin_ctz((unsigned)_mm_movemask_epi8((__m128i)v) | 1U << 16);
#else
	uint64_t low = load64(&v), high = load64((const char *)&v + 8);

	return low != 0 ? (size_t)__builtin_ctzll(low) / 8 :
	    high != 0   ? 8 + (size_t)__builtin_ctzll(high) / 8 :
			  16;
#endif
}

/* The length of the prefix that a JSON string holds without escapes. */
static inline size_t
escape_json_prefix(struct span text)
{
	size_t at = 0;

	for (; at + 16 <= text.len; at += 16) {
		size_t plain = escape_json_block(text.data + at);

		if (plain < 16)
			return at + plain;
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
