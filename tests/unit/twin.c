#include "twin.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "token/plain.h"
#include "token/units.h"

/* clang-format off */
const char *const twin_fragments[] = {
	"a", "b", "ab", "the", "The", "ING", "x1", "abcdefghijklmno", "#", "##",
	" ", " ", " ", " ", "\t", "\r\n", "\v", "\x01", "\x7f", "\xc2\x85", "\u00a0", "\u3000",
	".", ",", "$", "_", "[", "]", "\u2019", "\u3002", "\u2260", "\u037e", "\u1fef",
	"\u00e9", "\u00c9", "\u0130", "\u03a3", "\u043c\u0438\u0440", "\ud55c", "\u1161",
	"\u0301", "\u0323", "\u0344", "\u302e", "\u0f73", "\U0001d15e", "\u0dda",
	"\u6771", "\uf900", "\ufe31", "\U00020000", "\u304c", "\ufb01", "\u00a8", "\ufdfa",
	"\u200b", "\u00ad", "\ufffd", "\ue000", "\U0001f6b2", "[MASK]", "[SEP]", "[MAS"};
/* clang-format on */
const size_t twin_fragment_count = COUNT_OF(twin_fragments);

void
twin_fail(const char *file, int line, const char *condition)
{
	(void)fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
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
vary_rules(struct rules *r, uint64_t *state)
{
	r->removal = (enum removal)twin_random(state, 3);
	r->ideographs = (enum ideographs)twin_random(state, 3);
	r->punctuation = (enum punctuation)twin_random(state, 4);
	r->ascii_spaces = one_in(state, 3);
	r->nfkc = one_in(state, 3);
	r->marker_first = one_in(state, 3);
	r->whole_words = one_in(state, 6);
	r->max_word = one_in(state, 2) ? NO_LIMIT : 1 + twin_random(state, 30);
	r->max_word_bytes = one_in(state, 2);
	r->max_piece = one_in(state, 3) ? 1 + twin_random(state, 4) : NO_LIMIT;
	r->split_unknown = one_in(state, 3);
	r->split_special = one_in(state, 3);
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
	struct rules plain = {.lowercase = true, .strip_accents = true};
	struct normal normal = {0};
	struct buf text = {0};

	for (size_t i = 0; i < COUNT_OF(specials); i++)
		add_entry(&m->vocab, span_of(specials[i]));
	for (size_t i = 0; i < 600; i++) {
		add_entry(&m->vocab, make_up(&text, i % 2 == 0 ? "##" : "", state));
		REQUIRE(normal_apply(&normal, &plain, buf_span(&text)) == 0);
		add_entry(&m->vocab, buf_span(&normal.text));
	}
	normal_free(&normal);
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
twin_init(struct twin *t, uint64_t seed)
{
	struct model *m = &t->builder.model;
	const struct kernel *kernel;
	struct error err;

	builder_init(&t->builder);
	t->builder.case_known = true;
	t->builder.accents = (enum accents)twin_random(&seed, 3);
	m->rules.lowercase = one_in(&seed, 2);
	if (one_in(&seed, 2))
		vary_rules(&m->rules, &seed);
	fill_vocabulary(m, &seed);
	REQUIRE(vocab_index(&m->vocab, &err) == 0);
	add_tokens(m, &seed);
	REQUIRE(builder_finish(&t->builder, &err) == 0);
	for (t->kernel_count = 0; !(kernel = kernel_available(t->kernel_count))->plain;) {
		t->kernels[t->kernel_count] = kernel;
		for (size_t detail = 0; detail < 2; detail++) {
			struct tokenizer *made =
			    tokenizer_new((struct wordpiece){.model = m}, kernel);

			REQUIRE(made != NULL);
			t->tokenizers[t->kernel_count][detail] = made;
		}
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

static void
compare_tokens(const struct tokens *fast, const struct tokens *plain, size_t limit)
{
	REQUIRE(fast->count <= plain->count && fast->count >= min_size(plain->count, limit));
	for (size_t i = 0; i < fast->count; i++) {
		REQUIRE(fast->ids[i] == plain->ids[i]);
		if (!fast->detailed)
			continue;
		REQUIRE(fast->words[i] == plain->words[i]);
		REQUIRE(fast->offsets[i].start == plain->offsets[i].start);
		REQUIRE(fast->offsets[i].end == plain->offsets[i].end);
	}
}

static void
compare_units(const struct kernel *kernel, struct span text, enum unit unit)
{
	struct units units = {.kernel = kernel, .unit = unit};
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
	struct plain plain = {.pieces.model = &t->builder.model};
	struct tokens expected = {.detailed = true};
	struct buf text = {0};

	utf8_repair(&text, bytes);
	REQUIRE(plain_tokenize(&plain, buf_span(&text), &expected) == 0);
	for (size_t k = 0; k < t->kernel_count; k++) {
		const struct kernel *kernel = t->kernels[k];

		REQUIRE(kernel->is_utf8(bytes) == (utf8_valid_prefix(bytes) == bytes.len));
		REQUIRE(kernel->count(bytes, ' ') == span_count(bytes, ' '));
		compare_units(kernel, buf_span(&text), UNIT_CHAR);
		compare_units(kernel, buf_span(&text), UNIT_UTF16);
		for (size_t detail = 0; detail < 2; detail++) {
			struct tokens got = {.detailed = detail == 1};

			REQUIRE(tokenizer_run(
				    t->tokenizers[k][detail], buf_span(&text), limit, &got) == 0);
			compare_tokens(&got, &expected, limit);
			tokens_free(&got);
		}
	}
	tokens_free(&expected);
	plain_free(&plain);
	buf_free(&text);
}

void
twin_free(struct twin *t)
{
	for (size_t k = 0; k < t->kernel_count; k++) {
		tokenizer_free(t->tokenizers[k][0]);
		tokenizer_free(t->tokenizers[k][1]);
	}
	builder_free(&t->builder);
}
