#include "twin.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/units.h"
#include "base/utf8.h"
#include "token/reference.h"

/* clang-format off */
const char *const twin_fragments[] = {
	"a", "b", "ab", "the", "The", "ING", "x1", "abcdefghijklmno", "#", "##",
	" ", " ", " ", " ", "\t", "\r\n", "\v", "\x01", "\x7f", "\xc2\x85", "\u00a0", "\u3000",
	".", ",", "$", "_", "[", "]", "\u2019", "\u3002", "\u2260", "\u037e", "\u1fef",
	"\u00e9", "\u00c9", "\u0130", "\u03a3", "\u043c\u0438\u0440", "\ud55c", "\u1161",
	"\u0301", "\u0323", "\u0344", "\u302e", "\u0f73", "\U0001d15e", "\u0dda",
	"\u6771", "\uf900", "\ufe31", "\U00020000", "\u304c", "\ufb01", "\u00a8", "\ufdfa",
	"\u200b", "\u00ad", "\ufffd", "\ue000", "\U0001f6b2", "[MASK]", "[SEP]", "[MAS",
	"'", "'s", "=", "\u0338", "\u0600", "\u200d", "\u0120", "  ", "\u2581", "\u2581", "\n", "/", "123", "\u017f", "\u01c5", "\u02b0", "LL", "re", "\U00031350", "\u2ffc"};
/* clang-format on */
const size_t twin_fragment_count = COUNT_OF(twin_fragments);

uint64_t twin_seed;
struct span twin_input;

void
twin_fail(const char *file, int line, const char *condition)
{
	struct buf shown = {0};

	escape_terminal(&shown, twin_input);
	(void)fprintf(stderr, "%s:%d: failed: %s\nseed: %llu\ninput: \"%.*s\"\n", file, line,
	    condition, (unsigned long long)twin_seed, (int)shown.len, buf_span(&shown).data);
	abort();
}

size_t
twin_random(uint64_t *state, size_t bound)
{
	uint64_t z = *state += MIX_A;

	z = (z ^ z >> 31) * MIX_B;
	z = (z ^ z >> 29) * MIX_A;
	return (size_t)((z >> 32) % bound);
}

static bool
one_in(uint64_t *state, size_t n)
{
	return twin_random(state, n) == 0;
}

static void
vary_settings(struct model_builder *b, uint64_t *state)
{
	struct recipe *r = &b->about.recipe;
	struct wordpiece *w = &b->model.subword.wordpiece;

	r->removal = (enum removal)twin_random(state, 3);
	r->ideographs = (enum ideographs)twin_random(state, 3);
	r->punctuation = (enum punctuation)twin_random(state, 4);
	r->ascii_spaces = one_in(state, 3);
	r->nfkc = one_in(state, 3);
	w->marks_first = one_in(state, 3);
	b->model.subword.kind = one_in(state, 6) ? &subword_whole_words : &subword_wordpiece;
	w->max_word = one_in(state, 2) ? NO_LIMIT : 1 + twin_random(state, 30);
	w->max_word_in_bytes = one_in(state, 2);
	w->max_piece = one_in(state, 3) ? 1 + twin_random(state, 4) : NO_LIMIT;
	w->split_unknown = one_in(state, 3);
	b->model.added.split_special = one_in(state, 3);
}

static struct span
make_up(struct buf *b, const char *prefix, uint64_t *state)
{
	b->len = 0;
	buf_add_string(b, prefix);
	do
		buf_add_string(b, twin_fragments[twin_random(state, twin_fragment_count)]);
	while (one_in(state, 3));
	return buf_span(b);
}

static void
add_entry(struct vocab *v, struct span entry)
{
	struct buf copy = {0};
	struct error err;

	buf_add(&copy, entry);
	REQUIRE(vocab_add(v, buf_span(&copy), v->count, &err) == 0);
	buf_free(&copy);
}

static void
fill_vocabulary(struct model *m, uint64_t *state)
{
	static const char *const specials[] = {"[UNK]", "[CLS]", "[SEP]", "[MASK]"};
	struct steps uncased = {0};
	struct normalizer_state buffers = {0};
	struct aligned_text normal = {0};
	struct buf text = {0};

	REQUIRE(recipe_add_normalizer(
		    &(struct recipe){.lowercase = true}, &uncased, &(struct error){0}) == 0);
	for (size_t i = 0; i < COUNT_OF(specials); i++)
		add_entry(&m->vocab, span_of(specials[i]));
	/* Some models have a token for every byte, and some only for a few. */
	for (unsigned byte = one_in(state, 2) ? 0 : 0xa0; byte < 256; byte++) {
		text.len = 0;
		buf_printf(&text, "<0x%02X>", byte);
		add_entry(&m->vocab, buf_span(&text));
	}
	for (size_t i = 0; i < 600; i++) {
		add_entry(&m->vocab, make_up(&text, i % 2 == 0 ? "##" : "", state));
		aligned_clear(&normal, false);
		REQUIRE(normalizer_run(&uncased, &buffers, buf_span(&text), &normal) == 0);
		add_entry(&m->vocab, buf_span(&normal.text));
	}
	normalizer_state_free(&buffers);
	aligned_free(&normal);
	buf_free(&text);
}

static void
add_tokens(struct model *m, uint64_t *state)
{
	struct buf text = {0};
	struct error err;

	while (one_in(state, 2)) {
		struct added_token flags = {0};

		flags.special = one_in(state, 4);
		flags.normalized = one_in(state, 2);
		flags.single_word = one_in(state, 4);
		flags.lstrip = one_in(state, 6);
		flags.rstrip = one_in(state, 6);
		REQUIRE(
		    added_put(&m->added, &m->vocab, make_up(&text, "", state), flags, &err) == 0);
	}
	buf_free(&text);
}

void
twin_make_model(struct loaded_model *loaded, uint64_t seed)
{
	uint64_t state = twin_seed = seed;
	struct model_builder b;
	struct error err;

	builder_init(&b);
	b.case_known = true;
	b.about.recipe.accents = (enum accents)twin_random(&state, 3);
	b.about.recipe.lowercase = one_in(&state, 2);
	if (one_in(&state, 2))
		vary_settings(&b, &state);
	fill_vocabulary(&b.model, &state);
	if (seed % 5 == 4) {
		twin_make_byte_level(&b, &state);
	} else {
		REQUIRE(vocab_index(&b.model.vocab, &err) == 0);
		if (!one_in(&state, 3))
			twin_vary_stages(&b, &state);
	}
	add_tokens(&b.model, &state);
	buf_add_string(&b.about.source, "twin");
	REQUIRE(buf_string(&b.about.source) != NULL && builder_finish(&b, loaded, &err) == 0);
	builder_free(&b);
}

void
twin_init(struct twin *t, uint64_t seed)
{
	twin_make_model(&t->loaded, seed);
	twin_open(t);
}

void
twin_open(struct twin *t)
{
	const struct simd *simd;

	for (t->kernel_count = 0; (simd = simd_available(t->kernel_count)) != &simd_plain;) {
		t->simds[t->kernel_count] = simd;
		REQUIRE(simd_force(simd->name));
		for (size_t detail = 0; detail < 2; detail++)
			REQUIRE((t->encoders[t->kernel_count][detail] = encoder_new(t->loaded.plan,
				     detail == 1 ? DETAIL_OFFSETS : DETAIL_IDS)) != NULL);
		t->kernel_count++;
	}
}

void
twin_make_text(struct buf *text, uint64_t *state)
{
	size_t count = twin_random(state, twin_random(state, 8) == 0 ? 900 : 40);
	size_t kinds = twin_random(state, 2) == 0 ? 14 : twin_fragment_count;

	text->len = 0;
	while (count-- > 0) {
		const char *fragment = twin_fragments[twin_random(state, kinds)];
		size_t copies = twin_random(state, 200) == 0 ? twin_random(state, 600) : 1;

		while (copies-- > 0)
			buf_add_string(text, fragment);
		if (twin_random(state, 300) == 0)
			buf_add_char(text, (char)twin_random(state, 256));
	}
}

void
twin_require_same(const struct tokens *got, const struct tokens *expected, size_t limit)
{
	REQUIRE(got->count <= expected->count && got->count >= min_size(expected->count, limit));
	for (size_t i = 0; i < got->count; i++) {
		REQUIRE(got->ids[i] == expected->ids[i]);
		if (!got->detailed)
			continue;
		REQUIRE(got->words[i] == expected->words[i]);
		REQUIRE(got->offsets[i].start == expected->offsets[i].start);
		REQUIRE(got->offsets[i].end == expected->offsets[i].end);
	}
}

static void
compare_units(const struct simd *simd, struct span text, enum unit unit)
{
	struct units units = {.simd = simd, .unit = unit};
	uint32_t count = 0;

	REQUIRE(units_index(&units, text) == 0);
	for (size_t at = 0; at < text.len;) {
		count += utf8_next(text.data, &at) > 0xffff && unit == UNIT_UTF16 ? 2 : 1;
		REQUIRE(units_range(&units, (struct range){0, (uint32_t)at}).end == count);
	}
	units_free(&units);
}

void
twin_compare(struct twin *t, struct span bytes, size_t limit)
{
	struct reference reference = reference_for(&t->loaded.model);
	struct tokens expected = {.detailed = true};
	struct buf text = {0};

	twin_input = bytes;
	utf8_repair(&text, bytes);
	REQUIRE(reference_encode(&reference, buf_span(&text), &expected) == 0);
	for (size_t k = 0; k < t->kernel_count; k++) {
		const struct simd *simd = t->simds[k];

		REQUIRE(simd->is_utf8(bytes) == (utf8_valid_prefix(bytes) == bytes.len));
		REQUIRE(simd->count(bytes, ' ') == span_count(bytes, ' '));
		compare_units(simd, buf_span(&text), UNIT_CHAR);
		compare_units(simd, buf_span(&text), UNIT_UTF16);
		for (size_t detail = 0; detail < 2; detail++) {
			struct tokens got = {0};

			REQUIRE(encoder_run_one(t->encoders[k][detail], buf_span(&text), limit,
				    &got, &(struct error){0}) == 0);
			twin_require_same(&got, &expected, limit);
			tokens_free(&got);
		}
	}
	tokens_free(&expected);
	reference_free(&reference);
	buf_free(&text);
}

static void
require_reference(
    const struct twin *t, const struct cell *cell, const struct tokens *got, size_t limit)
{
	struct reference reference = reference_for(&t->loaded.model);
	struct tokens expected = {.detailed = true};

	REQUIRE(reference_encode_cell(&reference, cell, &expected) == 0);
	twin_require_same(got, &expected, limit);
	REQUIRE(!got->detailed || limit != NO_LIMIT || got->word_count == expected.word_count);
	tokens_free(&expected);
	reference_free(&reference);
}

void
twin_compare_batch(struct twin *t, struct span text, uint64_t *state)
{
	struct encoder *e = t->encoders[twin_random(state, t->kernel_count)][one_in(state, 2)];
	struct range items[64];
	struct cell cells[2 + COUNT_OF(items)] = {
	    {.text = text}, {.text = text, .is_list = true, .items = items}};
	struct encoding batch[COUNT_OF(cells)];
	struct tokens store = {0};
	size_t count = 0;

	twin_input = text;
	for (size_t at = 0; at <= text.len && count < COUNT_OF(items);
	     at = items[count++].end + 1) {
		size_t len = span_find(span_from(text, at), one_in(state, 3) ? '\t' : ' ');

		items[count] = (struct range){(uint32_t)at, (uint32_t)(at + len)};
		cells[2 + count].text = span_range(text, items[count]);
	}
	cells[1].item_count = count;
	count = one_in(state, 4) ? 2 + count : 2;
	for (size_t i = 0; i < count; i++)
		batch[i] = (struct encoding){
		    &cells[i], one_in(state, 3) ? NO_LIMIT : 1 + twin_random(state, 30)};
	REQUIRE(encoder_run(e, batch, count, &store) == 0);
	for (size_t i = 0; i < count; i++)
		require_reference(t, &cells[i], &batch[i].tokens, batch[i].limit);
	tokens_free(&store);
}

void
twin_compare_lines(struct twin *t, struct span text, uint64_t *state)
{
	struct encoder *e = t->encoders[twin_random(state, t->kernel_count)][0];
	struct cell cell = {.text = span_slice(text, 0, span_through_last(text, '\n'))};
	struct encoding lines = {
	    &cell, one_in(state, 2) ? NO_LIMIT : 1 + twin_random(state, 9), true};
	struct tokens store = {0};

	if (!encoder_takes_lines(e) || cell.text.len == 0)
		return;
	twin_input = text;
	REQUIRE(encoder_run(e, &lines, 1, &store) == 0 &&
	    lines.line_count == span_count(cell.text, '\n'));
	for (size_t i = 0; i < lines.line_count; i++) {
		uint32_t first = lines.line_ends[i] + 1;

		require_reference(t, &(struct cell){.text = span_take(&text, '\n')},
		    &(struct tokens){
			.ids = store.ids + first, .count = lines.line_ends[i + 1] - first},
		    lines.limit);
	}
	tokens_free(&store);
}

void
twin_free(struct twin *t)
{
	for (size_t k = 0; k < t->kernel_count; k++) {
		encoder_free(t->encoders[k][0]);
		encoder_free(t->encoders[k][1]);
	}
	loaded_model_free(&t->loaded);
}
