/* UTF-8.  Only utf8_valid_prefix and utf8_repair accept invalid text. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include "base/buf.h"

#define UTF8_BOM "\xef\xbb\xbf"
#define UTF8_BYTES_MAX 4
#define UTF8_REPLACEMENT 0xfffd

static inline bool
utf8_is_continuation(char c)
{
	return (c & 0xc0) == 0x80;
}

static inline bool
utf8_uses_byte(unsigned byte)
{
	return byte != 0xc0 && byte != 0xc1 && byte <= 0xf4;
}

/* Return the code point at text[*at], and step over it. */
static inline uint32_t
utf8_next(const char *text, size_t *at)
{
	const unsigned char *p = (const unsigned char *)text + *at;

	if (p[0] < 0x80) {
		*at += 1;
		return p[0];
	}
	if (p[0] < 0xe0) {
		*at += 2;
		return (p[0] & 0x1fU) << 6 | (p[1] & 0x3fU);
	}
	if (p[0] < 0xf0) {
		*at += 3;
		return (p[0] & 0x0fU) << 12 | (p[1] & 0x3fU) << 6 | (p[2] & 0x3fU);
	}
	*at += 4;
	return (p[0] & 0x07U) << 18 | (p[1] & 0x3fU) << 12 | (p[2] & 0x3fU) << 6 | (p[3] & 0x3fU);
}

static inline uint32_t
utf8_at(const char *text, size_t at)
{
	return utf8_next(text, &at);
}

/* The start of the character that ends at text[at]. */
static inline size_t
utf8_back(const char *text, size_t at)
{
	while (utf8_is_continuation(text[--at]))
		continue;
	return at;
}

/* The bytes that a code point takes. */
static inline size_t
utf8_size(uint32_t cp)
{
	return 1U + (cp >= 0x80) + (cp >= 0x800) + (cp >= 0x10000);
}

/* Write a code point, and return its length. */
static inline size_t
utf8_put(char *to, uint32_t cp)
{
	size_t len = utf8_size(cp);

	for (size_t i = len - 1; i > 0; i--, cp >>= 6)
		to[i] = (char)(0x80 | (cp & 0x3f));
	to[0] = (char)(len == 1 ? cp : 0xf00U >> len | cp);
	return len;
}

void utf8_add(struct buf *b, uint32_t cp);

/* The number of code points. */
size_t utf8_length(struct span text);

/* The byte position after `count` code points, or text.len. */
size_t utf8_advance(struct span text, size_t count);

/* The length of the longest valid prefix. */
size_t utf8_valid_prefix(struct span text);

/* Append text, with U+FFFD for each maximal bad sequence. */
void utf8_repair(struct buf *b, struct span text);

#endif
