/* On seeded random models and texts, every kernel equals the reference path. */
#include "base/utf8.h"
#include "twin.h"

#define MODELS 450
#define TEXTS 60

/* More distinct words than the cache holds, so that it grows and forgets. */
static void
overflow_cache(struct buf *text)
{
	uint64_t state = 1;
	struct twin twin;

	twin_init(&twin, 2);
	for (size_t line = 0; line < 400; line++) {
		text->len = 0;
		for (size_t word = 0; word < 800; word++) {
			for (size_t len = word % 2 == 0 ? 5 : 40; len > 0; len--)
				buf_add_char(text, (char)('a' + twin_random(&state, 14)));
			buf_add_char(text, ' ');
		}
		twin_compare(&twin, buf_span(text), NO_LIMIT);
	}
	twin_free(&twin);
}

int
main(void)
{
	struct buf text = {0};

	for (uint64_t seed = 0; seed < MODELS; seed++) {
		uint64_t state = ~seed;
		struct twin twin;

		twin_init(&twin, seed);
		for (size_t i = 0; i < TEXTS; i++) {
			twin_make_text(&text, &state);
			twin_compare(&twin, buf_span(&text),
			    i % 4 == 0 ? twin_random(&state, 50) : NO_LIMIT);
			if (i % 8 == 0 && utf8_valid_prefix(buf_span(&text)) == text.len)
				twin_compare_parts(&twin, buf_span(&text), &state);
		}
		twin_free(&twin);
	}
	overflow_cache(&text);
	buf_free(&text);
	return 0;
}
