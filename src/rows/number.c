#include "rows/number.h"

#include <math.h>
#include <stdlib.h>

#include "token/model/unicode.h"

/* Accept strtod's decimal syntax, but not hexadecimal, "inf" or "nan". */
#define DECIMAL "0123456789+-.eE"

/* A larger number that was written with an exponent has probably been rounded. */
#define EXPONENT_FORM_MAX INT64_C(1000000000000000)

struct span
number_without_zero_fraction(struct span text)
{
	size_t point = span_find(text, '.');

	if (point < text.len && span_count(span_from(text, point), '0') == text.len - point - 1)
		text.len = point;
	return text;
}

static bool
signed_number(struct span text, int64_t *number)
{
	bool negative = span_skip(&text, "-");
	uint64_t size;

	if (!negative)
		span_skip(&text, "+");
	if (!span_number(text, (uint64_t)INT64_MAX + negative, &size))
		return false;
	*number = negative && size > 0 ? -(int64_t)(size - 1) - 1 : (int64_t)size;
	return true;
}

/*
 * numpy.savetxt writes the whole number 1 as 1.000000000000000000e+00.  This moves the
 * point in the text, since strtod would round 1e-400 to a whole number.
 */
static bool
whole_with_exponent(struct span text, int64_t *number)
{
	struct span fraction = span_take(&text, span_has(text, 'e') ? 'e' : 'E');
	struct span whole = span_take(&fraction, '.');
	bool negative = span_skip(&whole, "-");
	int64_t exponent, value = 0;

	if (!negative)
		span_skip(&whole, "+");
	if (!signed_number(text, &exponent) || exponent > 400 || exponent == INT64_MIN ||
	    whole.len + fraction.len == 0)
		return false;

	int64_t digits = (int64_t)(whole.len + fraction.len), point = (int64_t)whole.len + exponent;

	for (int64_t i = 0; i < digits || i < point; i++) {
		size_t at = (size_t)i;
		char c = (char)(i >= digits ? '0' :
			at < whole.len      ? whole.data[at] :
					      fraction.data[at - whole.len]);

		if (!ascii_is_digit(c) || (i >= point && c != '0') || value > EXPONENT_FORM_MAX)
			return false;
		if (i < point)
			value = value * 10 + (c - '0');
	}
	*number = negative ? -value : value;
	return value <= EXPONENT_FORM_MAX;
}

bool
number_read_whole(struct span text, int64_t *number)
{
	text = number_without_zero_fraction(unicode_trim(text));
	if (span_has(text, 'e') || span_has(text, 'E'))
		return whole_with_exponent(text, number);
	return signed_number(text, number);
}

bool
number_read_real(struct span text, struct buf *scratch, double *number)
{
	char *end;

	scratch->len = 0;
	buf_add(scratch, text);

	const char *string = buf_string(scratch);

	if (string == NULL || text.len == 0 || strspn(string, DECIMAL) != text.len)
		return false;
	*number = strtod(string, &end);
	return end == string + text.len && isfinite(*number);
}
