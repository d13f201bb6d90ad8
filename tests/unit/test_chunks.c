/* On seeded random models and texts, chunks fit their budget and lose nothing. */
#include "base/utf8.h"
#include "corpus/chunker.h"
#include "token/reference.h"
#include "twin.h"

/* Under BERT's recipe no character makes more tokens than this.  Other steps can pass it. */
#define LEAST_BUDGET 18

static size_t
count_plainly(const struct model *m, struct span text)
{
	struct reference reference = reference_for(m);
	struct tokens tokens = {0};

	REQUIRE(reference_encode(&reference, text, &tokens) == 0);
	tokens_free(&tokens);
	reference_free(&reference);
	return tokens.count;
}

static void
require_space(const struct model *m, struct span text, size_t start, size_t end)
{
	while (start < end)
		REQUIRE(model_is_space(m, utf8_next(text.data, &start)));
}

/* Return how many chunks there were. */
static size_t
check(struct chunker *c, struct span text)
{
	const struct encoding unknown = {&(struct cell){0}};
	struct range last = {0, 0};
	struct chunk chunk;
	struct error err;
	size_t count = 0;
	int rc;

	twin_input = text;
	REQUIRE(chunker_start(c, span_of(""), text, &unknown, &err) == 0);
	for (; (rc = chunker_next(c, &chunk, &err)) > 0; count++) {
		REQUIRE(chunk.tokens == count_plainly(c->model, span_range(text, chunk.bytes)));
		REQUIRE(chunk.tokens <= c->limit);
		REQUIRE(
		    chunk.bytes.end > last.end && (count == 0 || chunk.bytes.start > last.start));
		REQUIRE(c->overlap > 0 || chunk.bytes.start >= last.end);
		require_space(c->model, text, last.end, chunk.bytes.start);
		last = chunk.bytes;
	}
	if (rc < 0) {
		struct span rest = span_from(text, c->start);

		rest.len = utf8_advance(rest, 1);
		REQUIRE(count_plainly(c->model, rest) > c->limit);
		return count;
	}
	require_space(c->model, text, last.end, text.len);
	return count;
}

int
main(void)
{
	struct buf text = {0};
	size_t chunks = 0;

	for (uint64_t seed = 0; seed < 300; seed++) {
		uint64_t state = ~seed;
		struct twin twin;

		twin_init(&twin, seed);
		for (size_t i = 0; i < 20; i++) {
			struct chunker c = {&twin.loaded.model, twin.encoders[0][1],
			    LEAST_BUDGET + twin_random(&state, 20)};
			struct buf valid = {0};

			c.overlap = i % 2 == 0 ? 0 : twin_random(&state, c.limit);
			twin_make_text(&text, &state);
			utf8_repair(&valid, buf_span(&text));
			chunks += check(&c, buf_span(&valid));
			chunker_free(&c);
			buf_free(&valid);
		}
		twin_free(&twin);
	}
	REQUIRE(chunks > 10000);
	buf_free(&text);
	return 0;
}
