#include "base/base64.h"

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

bool
base64_decode(struct buf *out, struct span text)
{
	uint8_t values[256] = {0}; /* each plus one */
	char *to = buf_room(out, text.len);
	uint32_t bits = 0;

	for (uint8_t i = 0; i < 64; i++)
		values[(uint8_t)digits[i]] = i + 1;
	while (span_ends(text, "="))
		text.len--;
	for (size_t i = 0; to != NULL && i < text.len; i++) {
		if (values[(uint8_t)text.data[i]] == 0)
			return false;
		bits = bits << 6 | (values[(uint8_t)text.data[i]] - 1U);
		if (i % 4 != 0)
			*to++ = (char)(bits >> (6 - i % 4 * 2));
	}
	if (to != NULL)
		buf_end_at(out, to);
	return text.len % 4 != 1;
}

void
base64_encode(struct buf *out, struct span bytes)
{
	for (size_t at = 0; at < bytes.len; at += 3) {
		size_t count = min_size(bytes.len - at, 3);
		uint32_t bits = 0;

		for (size_t i = 0; i < count; i++)
			bits |= (uint32_t)(uint8_t)bytes.data[at + i] << (16 - 8 * i);
		for (size_t i = 0; i < 4; i++)
			buf_add_char(
			    out, (char)(i <= count ? digits[bits >> (18 - 6 * i) & 63] : '='));
	}
}
