/* The table of numbers agrees with printf, before and after it grows. */
#include <stdio.h>

#include "output/numerals.h"
#include "twin.h"

static void
check(struct numerals *n, int32_t value)
{
	char expected[NUMERAL_BYTES], got[NUMERAL_BYTES];
	char *end = numerals_put_list(n, got, &value, 1);

	REQUIRE(snprintf(expected, sizeof(expected), "%d,", value) > 0);
	REQUIRE(span_is((struct span){got, (size_t)(end - got)}, expected));
	REQUIRE(numerals_adapt(n) == 0);
}

int
main(void)
{
	struct numerals n;

	REQUIRE(numerals_init(&n, ',') == 0);
	for (int32_t value = -200; value < 1100000; value++)
		check(&n, value);
	for (int32_t value = INT32_MAX; value > 0; value -= 100003)
		check(&n, value);
	REQUIRE(n.table.count > 100000);
	numerals_free(&n);
	return 0;
}
