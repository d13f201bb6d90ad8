/*
 * Numbers as ready-made text, so that writing one is a load and a store.  The
 * entry for 101 is the bytes "101 " with the length 4 in its top byte: all
 * eight are stored, and the position advances by four.
 */
#ifndef OUTPUT_NUMERALS_H
#define OUTPUT_NUMERALS_H

#include "base/bits.h"
#include "base/span.h"

/* The most that one number and its separator take, and scribble on. */
#define NUMERAL_BYTES 16

/* The table reaches so far below 0, for the -100 of a token that has no label. */
#define NUMERALS_NEGATIVE 100

struct numeral_table {
	uint64_t *texts; /* the digits, the separator, and in the top byte a length */
	uint32_t count;
};

/* One thread's table, which starts small and grows to the numbers it meets. */
struct numerals {
	struct numeral_table table;
	char separator;
	uint32_t missed, largest_missed;
};

/* These fail only for want of memory. */
int numerals_init(struct numerals *n, char separator);
int numerals_grow(struct numerals *n);

static inline int
numerals_adapt(struct numerals *n)
{
	return unlikely(n->missed > 1000) ? numerals_grow(n) : 0;
}

/* The rest write each value and a separator, and return the new end. */
char *numerals_put_rare(struct numerals *n, char *to, int32_t value);

/* `table` is n's, passed by value so that stores through `to` cannot alias it. */
static inline char *
numerals_put(struct numerals *n, struct numeral_table table, char *to, int32_t value)
{
	if (unlikely((uint32_t)value + NUMERALS_NEGATIVE >= table.count + NUMERALS_NEGATIVE))
		return numerals_put_rare(n, to, value);

	uint64_t text = table.texts[value];

	store64(to, text);
	return to + (text >> 56);
}

char *numerals_put_list(struct numerals *n, char *to, const int32_t *values, size_t count);
char *numerals_put_copies(struct numerals *n, char *to, int32_t value, size_t count);

void numerals_free(struct numerals *n);

#endif
