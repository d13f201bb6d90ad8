#include "output/numerals.h"

#include <stdlib.h>

#include "base/counters.h"
#include "base/pages.h"

/* Numbers beyond the table are put together from groups of three digits. */
#define GROUP 1000
#define TABLE_MIN (2 * GROUP)
#define TABLE_MAX 270000

#define ONE_LONGER ((uint64_t)1 << 56)

static uint64_t *
memory_of(const struct numerals *n)
{
	return n->table.texts != NULL ? n->table.texts - NUMERALS_NEGATIVE : NULL;
}

static int
extend(struct numerals *n, uint32_t count)
{
	uint64_t *texts = realloc(memory_of(n), (NUMERALS_NEGATIVE + count) * sizeof(*texts));
	uint64_t separator = (uint8_t)n->separator;

	if (texts == NULL)
		return -1;
	texts += NUMERALS_NEGATIVE;
	pages_touch(texts, count * sizeof(*texts));

	/* Ten numbers at a time: a shorter one's text, with each last digit. */
	for (size_t tens = n->table.count / 10; tens < count / 10; tens++) {
		uint64_t head = tens > 0 ? texts[tens] : ONE_LONGER | separator;
		uint64_t shift = 8 * ((head >> 56) - 1);

		head += ONE_LONGER + (separator << shift << 8) - (separator << shift);
		for (size_t digit = 0; digit < 10; digit++)
			texts[10 * tens + digit] = head + ((uint64_t)('0' + digit) << shift);
	}
	for (ptrdiff_t i = 1; i <= NUMERALS_NEGATIVE; i++)
		texts[-i] = ((texts[i] & ~(UINT64_MAX << 48)) << 8 | '-') + (texts[i] >> 56 << 56) +
		    ONE_LONGER;
	n->table = (struct numeral_table){texts, count};
	return 0;
}

int
numerals_init(struct numerals *n, char separator)
{
	*n = (struct numerals){.separator = separator};
	return extend(n, TABLE_MIN);
}

int
numerals_grow(struct numerals *n)
{
	size_t wanted = max_size(n->largest_missed, n->table.count);

	n->missed = 0;
	return extend(n, (uint32_t)min_size((wanted + wanted / 8) / 10 * 10, TABLE_MAX));
}

char *
numerals_put_rare(struct numerals *n, char *to, int32_t value)
{
	int32_t groups[3];
	size_t count = 0;

	if (value < 0) {
		*to++ = '-';
		value = -value;
	} else if (value < TABLE_MAX) {
		n->missed++;
		n->largest_missed = (uint32_t)max_size(n->largest_missed, (size_t)value);
	}
	counters_add(COUNTER_RARE_NUMBERS, 1);
	for (; value >= GROUP; value /= GROUP)
		groups[count++] = value % GROUP;
	store64(to, n->table.texts[value]);
	to += n->table.texts[value] >> 56;
	/* The text of 1000 + group, less its first digit, replaces the separator. */
	for (; count > 0; to += 3)
		store64(to - 1, n->table.texts[GROUP + groups[--count]] >> 8);
	return to;
}

char *
numerals_put_list(struct numerals *n, char *to, const int32_t *values, size_t count)
{
	struct numeral_table table = n->table;

#pragma GCC unroll 2
	for (size_t i = 0; i < count; i++)
		to = numerals_put(n, table, to, values[i]);
	return to;
}

char *
numerals_put_copies(struct numerals *n, char *to, int32_t value, size_t count)
{
	if (value < 0 || value > 9) {
		while (count-- > 0)
			to = numerals_put(n, n->table, to, value);
		return to;
	}

	/* Masks, segments and padding.  This overshoots into the buffer's slack. */
	uint64_t four = (n->table.texts[value] & 0xffff) * UINT64_C(0x0001000100010001);

	for (size_t at = 0; at < 2 * count; at += 64)
		for (size_t i = 0; i < 64; i += 8)
			store64(to + at + i, four);
	return to + 2 * count;
}

void
numerals_free(struct numerals *n)
{
	free(memory_of(n));
}
