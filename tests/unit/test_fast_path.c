/* On seeded random models and texts, every kernel equals the reference path. */
#include <stdlib.h>

#include "base/utf8.h"
#include "token/fast/engine.h"
#include "twin.h"

#define MODELS 300
#define TEXTS 60

/* More distinct words than the first memo holds, so that another takes its place. */
static void
overflow_memo(struct buf *text)
{
	uint64_t state = 1;
	struct twin twin;

	twin_init(&twin, 2);
	for (size_t line = 0; line < 40; line++) {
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

/* A text of several chunks, in which some fragment may fill one. */
static void
compare_long_text(struct twin *twin, struct buf *text, uint64_t *state)
{
	struct buf part = {0};

	for (text->len = 0; text->len < 2 * (size_t)ENGINE_BYTES;) {
		const char *fragment = twin_fragments[twin_random(state, twin_fragment_count)];
		size_t end = text->len + (twin_random(state, 100) == 0 ? ENGINE_BYTES : 0);

		while (text->len < end)
			buf_add_string(text, fragment);
		twin_make_text(&part, state);
		buf_add(text, buf_span(&part));
	}
	twin_compare(twin, buf_span(text), NO_LIMIT);
	buf_free(&part);
}

static void
compare_model(uint64_t seed, size_t texts, struct buf *text)
{
	uint64_t state = ~seed;
	struct twin twin;

	twin_init(&twin, seed);
	for (size_t i = 0; i < texts; i++) {
		twin_make_text(text, &state);
		twin_compare(
		    &twin, buf_span(text), i % 4 == 0 ? twin_random(&state, 50) : NO_LIMIT);
		if (utf8_valid_prefix(buf_span(text)) < text->len)
			continue;
		twin_compare_batch(&twin, buf_span(text), &state);
		if (i % 4 == 0)
			twin_compare_lines(&twin, buf_span(text), &state);
	}
	if (seed % 7 == 0 && texts == TEXTS)
		compare_long_text(&twin, text, &state);
	twin_free(&twin);
}

/* The mask that leaves a shortcut alone, with only those that it works through. */
static unsigned
all_but(enum shortcut s)
{
	static const unsigned helpers[SHORTCUT_COUNT] = {[SHORTCUT_FRONT] = 1U << SHORTCUT_MEMO,
	    [SHORTCUT_CLUSTERS] = 1U << SHORTCUT_CHARS,
	    [SHORTCUT_BATCHES] = 1U << SHORTCUT_INDEX,
	    [SHORTCUT_WHOLE_KEYS] = 1U << SHORTCUT_BATCHES | 1U << SHORTCUT_BYTES,
	    [SHORTCUT_LINES] = 1U << SHORTCUT_SHARING};

	return ~(1U << s | helpers[s] | (s > SHORTCUT_KEYS ? 1U << SHORTCUT_KEYS : 0));
}

int
main(int argc, char **argv)
{
	uint64_t models = argc > 1 ? strtoull(argv[1], NULL, 10) : MODELS;
	struct buf text = {0};

	for (uint64_t seed = 0; seed < models; seed++)
		compare_model(seed, TEXTS, &text);
	overflow_memo(&text);
	/* Each shortcut alone, and then all but each.  Every fifth model is byte-level. */
	for (uint64_t seed = 0; seed < models + (uint64_t)SHORTCUT_COUNT * 2; seed++) {
		enum shortcut s = seed % SHORTCUT_COUNT;

		plan_switch_off(seed / SHORTCUT_COUNT % 2 == 0 ? all_but(s) : 1U << s);
		compare_model(seed, TEXTS / 6, &text);
	}
	buf_free(&text);
	return 0;
}
