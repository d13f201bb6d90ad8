/* The merges that come of a rank file, against tiktoken's rule, on ranks in any order. */
#include "base/base64.h"
#include "load/ranks.h"
#include "twin.h"

#define SEEDS 300
#define WORDS 200
#define LETTERS 3
#define WORD_BYTES 24

static void
make_word(struct buf *word, size_t most, uint64_t *state)
{
	word->len = 0;
	for (size_t len = 1 + twin_random(state, most); len > 0; len--)
		buf_add_char(word, (char)('a' + twin_random(state, LETTERS)));
}

static void
make_file(struct strset *ranks, struct buf *file, uint64_t *state)
{
	struct buf word = {0};

	for (size_t i = 0; i < LETTERS; i++)
		REQUIRE(strset_add(ranks, (struct span){&"abc"[i], 1}) >= 0);
	for (size_t tries = twin_random(state, 150); tries > 0; tries--) {
		make_word(&word, 6, state);
		REQUIRE(strset_add(ranks, buf_span(&word)) >= 0);
	}
	for (size_t i = 0; i < ranks->count; i++) {
		base64_encode(file, strset_get(ranks, i));
		buf_printf(file, " %zu\n", i);
	}
	buf_free(&word);
}

/* Join the neighbours of the lowest rank, as long as any have one.  Return the number of parts. */
static size_t
join(const struct strset *ranks, struct span word, size_t starts[WORD_BYTES + 1])
{
	size_t count = strset_find(ranks, word) >= 0 ? 1 : word.len;

	for (size_t i = 0; i <= count; i++)
		starts[i] = i < count ? i : word.len;
	for (;; count--) {
		uint32_t lowest = UINT32_MAX;
		size_t best = 0;

		for (size_t i = 1; i < count; i++) {
			uint32_t rank = (uint32_t)strset_find(
			    ranks, span_slice(word, starts[i - 1], starts[i + 1]));

			best = rank < lowest ? i : best;
			lowest = rank < lowest ? rank : lowest;
		}
		if (best == 0)
			return count;
		memmove(starts + best, starts + best + 1, (count - best) * sizeof(*starts));
	}
}

static void
compare_words(struct encoder *e, const struct strset *ranks, uint64_t *state)
{
	struct tokens got = {0};
	struct buf word = {0};
	struct error err;

	for (size_t n = 0; n < WORDS; n++) {
		size_t starts[WORD_BYTES + 1];

		make_word(&word, WORD_BYTES, state);
		twin_input = buf_span(&word);
		REQUIRE(encoder_run_one(e, twin_input, NO_LIMIT, &got, &err) == 0);
		REQUIRE(got.count == join(ranks, twin_input, starts));
		for (size_t i = 0; i < got.count; i++)
			REQUIRE(got.ids[i] ==
			    strset_find(ranks, span_slice(twin_input, starts[i], starts[i + 1])));
	}
	tokens_free(&got);
	buf_free(&word);
}

int
main(void)
{
	static const struct ranks_encoding encoding = {.specials = {{"<|end|>", 200}}};

	for (twin_seed = 1; twin_seed <= SEEDS; twin_seed++) {
		struct loaded_model loaded = {0};
		struct strset ranks = {0};
		struct model_builder b;
		struct buf file = {0};
		uint64_t state = twin_seed;
		struct error err;

		make_file(&ranks, &file, &state);
		builder_init(&b);
		REQUIRE(ranks_parse(&b, buf_span(&file), &encoding, &err) == 0);
		REQUIRE(builder_finish(&b, &loaded, &err) == 0);

		struct encoder *e = encoder_new(loaded.plan, DETAIL_IDS);

		REQUIRE(e != NULL && model_find(&loaded.model, span_of("<|end|>")) == 200);
		compare_words(e, &ranks, &state);
		encoder_free(e);
		loaded_model_free(&loaded);
		builder_free(&b);
		buf_free(&file);
		strset_free(&ranks);
	}
	return 0;
}
