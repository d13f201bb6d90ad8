/* Print the digest of each argument. */
#include <stdio.h>

#include "base/sha256.h"
#include "twin.h"

int
main(int argc, char **argv)
{
	char digits[SHA256_DIGITS + 1];

	for (int i = 1; i < argc; i++) {
		sha256(span_of(argv[i]), digits);
		REQUIRE(puts(digits) >= 0);
	}
	return 0;
}
