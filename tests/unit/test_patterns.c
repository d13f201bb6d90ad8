/* Each known expression's scanner finds what Oniguruma does.  An argument makes it try harder. */
#include "base/utf8.h"
#include "twin.h"

#define TEXTS 6000

static void
require_same_matches(const struct pattern *p, struct span text, struct regex_state *state)
{
	struct matches slow = {p, text, state}, quick = {p, text, state, true};
	struct range expected, got;
	int rc;

	twin_input = text;
	regex_allow(state, text.len);
	do {
		rc = matches_next(&slow, &expected);
		REQUIRE(rc >= 0 && matches_next(&quick, &got) == rc);
		REQUIRE(rc == 0 || (got.start == expected.start && got.end == expected.end));
	} while (rc > 0);
}

/* Every character is tried in a text that tells the classes apart. */
static void
check_chars(const struct pattern *p, struct regex_state *state, uint32_t step)
{
	struct buf text = {0};

	for (uint32_t cp = 0; cp < 0x32400; cp += cp < 0x400 ? 1 : step) {
		text.len = 0;
		for (const char *c = "a%A %a'%1%.%  %"; *c != '\0' && (cp < 0xd800 || cp > 0xdfff);
		     c++)
			utf8_add(&text, *c == '%' ? cp : (uint32_t)*c);
		require_same_matches(p, buf_span(&text), state);
	}
	buf_free(&text);
}

int
main(int argc, char **argv)
{
	struct regex_state state = {0};
	struct buf text = {0};

	(void)argv;
	for (; known_pattern_at(twin_seed) != NULL; twin_seed++) {
		struct pattern p = {.is_regex = true};
		uint64_t dice = twin_seed;

		buf_add_string(&p.source, known_pattern_at(twin_seed)->source);
		REQUIRE(pattern_compile(&p, &(struct error){0}) == 0 && p.known != NULL);
		for (size_t i = 0; p.known->scan != NULL && i < (argc > 1 ? 100 * TEXTS : TEXTS);
		     i++) {
			text.len = 0;
			for (size_t n = 0; n < 8; n++)
				buf_add_string(
				    &text, twin_fragments[twin_random(&dice, twin_fragment_count)]);
			require_same_matches(&p, buf_span(&text), &state);
		}
		if (p.known->scan != NULL)
			check_chars(&p, &state, argc > 1 ? 1 : 97);
		pattern_free(&p);
	}
	regex_state_free(&state);
	buf_free(&text);
	return 0;
}
