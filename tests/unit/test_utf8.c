/* Each kernel's validator agrees with utf8proc, at every place in a block. */
#include <utf8proc.h>

#include "twin.h"

static bool
utf8proc_accepts(struct span text)
{
	return utf8proc_decompose(
		   (const uint8_t *)text.data, (utf8proc_ssize_t)text.len, NULL, 0, 0) >= 0;
}

int
main(void)
{
	/* The bytes on either side of each bound in the definition of UTF-8. */
	static const char edges[] =
	    "a\x80\x8f\x90\x9f\xa0\xbf\xc1\xc2\xdf\xe0\xe1\xed\xef\xf0\xf1\xf4\xf5";
	const size_t n = sizeof(edges) - 1;
	const struct simd *simd;
	uint64_t state = 0;
	char bytes[200];

	for (size_t code = 0; code < n * n * n * n; code++) {
		size_t at = twin_random(&state, 140);
		struct span text = {bytes, at + 1 + twin_random(&state, code % 2 == 0 ? 5 : 50)};

		memset(bytes, 'a', sizeof(bytes));
		for (size_t i = 0, rest = code; i < 4; i++, rest /= n)
			bytes[at + i] = edges[rest % n];
		for (size_t rank = 0; (simd = simd_available(rank)) != NULL; rank++)
			REQUIRE(simd->is_utf8(text) == utf8proc_accepts(text));
	}
	return 0;
}
