#include "token/model/byte_fallback.h"
#include "base/utf8.h"

#include <stdio.h>

void
byte_fallback_finish(struct byte_fallback *f, const struct vocab *v)
{
	char token[sizeof("<0xFF>")];

	f->complete = true;
	for (unsigned byte = 0; byte < COUNT_OF(f->ids); byte++) {
		(void)snprintf(token, sizeof(token), "<0x%02X>", byte);
		f->ids[byte] = f->wanted ? vocab_find(v, span_of(token)) : -1;
		f->complete &= f->ids[byte] >= 0 || !utf8_uses_byte(byte);
	}
}

bool
byte_fallback_applies(const struct byte_fallback *f, struct span text)
{
	for (size_t i = 0; !f->complete && i < text.len; i++)
		if (f->ids[(uint8_t)text.data[i]] < 0)
			return false;
	return true;
}

static int
hex_digit(char c)
{
	return ascii_is_digit(c)           ? c - '0' :
	    ascii_is_in(c, "abcdefABCDEF") ? (c | 0x20) - 'a' + 10 :
					     -1;
}

int
byte_fallback_value(struct span token)
{
	if (token.len != strlen("<0xFF>") || !span_skip(&token, "<0x") || token.data[2] != '>')
		return -1;

	/* Hugging Face parses the two as a number, which may have a sign. */
	int high = token.data[0] == '+' ? 0 : hex_digit(token.data[0]),
	    low = hex_digit(token.data[1]);

	return high < 0 || low < 0 ? -1 : high * 16 + low;
}
