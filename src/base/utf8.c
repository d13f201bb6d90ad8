#include "base/utf8.h"

#include "base/bits.h"

void
utf8_add(struct buf *b, uint32_t cp)
{
	char *to = buf_room(b, UTF8_BYTES_MAX);

	if (to != NULL)
		b->len += utf8_put(to, cp);
}

size_t
utf8_length(struct span text)
{
	size_t count = text.len, i = 0;

	/* A continuation byte has its top bit set, and the next one clear. */
	for (; i + 8 <= text.len; i += 8) {
		uint64_t word = load64(text.data + i);

		count -= (size_t)((word >> 7 & ~word >> 6 & EACH_BYTE(1)) * EACH_BYTE(1) >> 56);
	}
	for (; i < text.len; i++)
		count -= utf8_is_continuation(text.data[i]);
	return count;
}

size_t
utf8_advance(struct span text, size_t count)
{
	size_t at = 0;

	for (; at < text.len && count > 0; count--)
		utf8_next(text.data, &at);
	return at;
}

/*
 * Return how many bytes at the start of text fit one sequence of the Unicode
 * Standard's table 3-7, at least one, and whether they complete it.
 */
static size_t
sequence_length(struct span text, bool *whole)
{
	const unsigned char *p = (const unsigned char *)text.data;
	size_t need = p[0] < 0x80 ? 1 : p[0] < 0xe0 ? 2 : p[0] < 0xf0 ? 3 : 4;
	unsigned low = p[0] == 0xe0 ? 0xa0 : p[0] == 0xf0 ? 0x90 : 0x80;
	unsigned high = p[0] == 0xed ? 0x9f : p[0] == 0xf4 ? 0x8f : 0xbf;
	size_t len = 1;

	if (p[0] >= 0xc2 && p[0] <= 0xf4)
		for (; len < min_size(need, text.len); len++) {
			if (p[len] < low || p[len] > high)
				break;
			low = 0x80;
			high = 0xbf;
		}
	*whole = len == need;
	return len;
}

size_t
utf8_valid_prefix(struct span text)
{
	size_t at = 0;

	while (at < text.len) {
		bool whole;
		size_t len = sequence_length(span_from(text, at), &whole);

		if (!whole)
			break;
		at += len;
	}
	return at;
}

void
utf8_repair(struct buf *b, struct span text)
{
	for (;;) {
		size_t valid = utf8_valid_prefix(text);
		bool whole;

		buf_add(b, span_slice(text, 0, valid));
		if (valid == text.len)
			return;
		utf8_add(b, UTF8_REPLACEMENT);
		text = span_from(text, valid);
		text = span_from(text, sequence_length(text, &whole));
	}
}
