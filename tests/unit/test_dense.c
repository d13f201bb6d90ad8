/*
 * Vocabularies over a few characters, in which merges compete everywhere and scores nearly tie.
 * With BPE's tables and with SentencePiece's sums, every kernel equals the reference path.
 */
#include <stdlib.h>

#include "base/counters.h"
#include "base/utf8.h"
#include "load/sentencepiece.h"
#include "token/fast/engine.h"
#include "token/stages/pretokenize/byte_level.h"
#include "twin.h"

#define MODELS 80
#define TEXTS 25
#define SYMBOLS_MAX 32
#define UNITS_MAX 8192

enum family { BYTE_LEVEL, METASPACE, MODEL_BPE, MODEL_UNIGRAM, FAMILY_COUNT };

/* The later characters are rarer, and those of one length share their first bytes. */
static const char *const letters[] = {"a", "b", " ", "\u6771", "\u6770", "\u00e9", "\u4eac",
    "\u00e8", "\U0001f6b2", "1", ".", "\u0301", "\n", "\u2581", "\U0001f6b3"};

struct draft {
	uint64_t state;
	enum family family;
	size_t letter_count;
	struct strset pieces;
	struct strset merges; /* each is the length of its left half in one byte, and its text */
};

static size_t
pick(struct draft *d, size_t bound)
{
	return twin_random(&d->state, bound);
}

static void
add_letters(struct draft *d, struct buf *text, size_t count, bool as_piece)
{
	while (count-- > 0) {
		const char *letter = letters[pick(d, 1 + pick(d, d->letter_count + !as_piece))];

		if (as_piece && d->family != BYTE_LEVEL && letter[0] == ' ')
			letter = text->len == 0 || pick(d, 40) == 0 ? CUT_MARK_TEXT : "a";
		buf_add_string(text, letter);
	}
}

static void
add_piece(struct draft *d, struct span text)
{
	REQUIRE(strset_add(&d->pieces, text) >= 0);
}

/* Join a text's symbols in a random order, as training might have. */
static void
learn_text(struct draft *d, struct span text)
{
	size_t starts[SYMBOLS_MAX + 1] = {0}, count = 0;
	struct buf merge = {0};

	for (size_t at = 0; at < text.len; starts[++count] = at) {
		utf8_next(text.data, &at);
		add_piece(d, span_slice(text, starts[count], at));
	}
	for (size_t last = pick(d, 3) == 0 ? 2 : 1; count > last; count--) {
		size_t i = pick(d, count - 1);

		add_piece(d, span_slice(text, starts[i], starts[i + 2]));
		merge.len = 0;
		buf_add_char(&merge, (char)(starts[i + 1] - starts[i]));
		buf_add(&merge, span_slice(text, starts[i], starts[i + 2]));
		REQUIRE(strset_add(&d->merges, buf_span(&merge)) >= 0);
		memmove(starts + i + 1, starts + i + 2, (count - i - 1) * sizeof(*starts));
	}
	buf_free(&merge);
}

static void
learn(struct draft *d)
{
	char spelled[2 * SYMBOLS_MAX + BUF_SLACK];
	struct buf text = {0};

	if (d->family != BYTE_LEVEL)
		add_piece(d, span_of(CUT_MARK_TEXT));
	for (size_t byte = 0; d->family == BYTE_LEVEL && byte < 256; byte++)
		add_piece(d,
		    (struct span){
			spelled, byte_level_spell(spelled, (struct span){&(char){(char)byte}, 1})});
	for (size_t texts = 5 + pick(d, 150); texts > 0; texts--) {
		/* The first texts of half the models are lone characters, as in real ones. */
		text.len = 0;
		add_letters(d, &text,
		    d->merges.count < d->letter_count % 2 * 8 && pick(d, 8) > 0 ? 1 :
										  1 + pick(d, 5),
		    true);
		learn_text(d,
		    d->family == BYTE_LEVEL ?
			(struct span){spelled, byte_level_spell(spelled, buf_span(&text))} :
			buf_span(&text));
	}
	buf_free(&text);
}

/* Some models have their merges out of order, so that a half is made after its whole. */
static void
add_merges(struct draft *d, struct model *m)
{
	size_t count = d->merges.count, stride = pick(d, 4) == 0 ? 7919 : 1;

	for (size_t i = 0; i < count; i++) {
		struct span merge = strset_get(&d->merges, i * stride % count);
		size_t middle = 1 + (uint8_t)merge.data[0];

		REQUIRE(bpe_add_merge(&m->subword.bpe, &m->vocab, span_slice(merge, 1, middle),
			    span_from(merge, middle), &(struct error){0}) == 0);
	}
}

static void
add_steps(struct draft *d, struct model *m)
{
	struct step marks = {.mark = CUT_MARK, .scheme = pick(d, 3), .splits = pick(d, 3) == 0};
	struct error err;

	if (d->family == METASPACE) {
		REQUIRE(steps_add(
			    &m->pretokenizer, &stage_pretokenizer, "Metaspace", marks, &err) == 0);
		return;
	}
	for (size_t steps = pick(d, 4); steps > 0; steps--) {
		twin_add_step(&m->pretokenizer, &stage_pretokenizer,
		    stage_kind(&stage_pretokenizer, span_of("\"Split\"")), &d->state);
		steps_last(&m->pretokenizer)->behavior = SPLIT_ISOLATED;
	}
	REQUIRE(
	    steps_add(&m->pretokenizer, &stage_pretokenizer, "ByteLevel",
		(struct step){.splits = m->pretokenizer.count == 0 || pick(d, 3) == 0}, &err) == 0);
}

static void
build_bpe(struct draft *d, struct model_builder *b)
{
	struct model *m = &b->model;
	struct buf name = {0};
	struct error err;

	m->subword.fallback.wanted = d->family == METASPACE && pick(d, 4) > 0;
	for (unsigned byte = 0; m->subword.fallback.wanted && byte < 256; byte++, name.len = 0) {
		buf_printf(&name, "<0x%02X>", byte);
		add_piece(d, buf_span(&name));
	}
	add_piece(d, span_of("[UNK]"));
	for (size_t i = 0; i < d->pieces.count; i++, name.len = 0) {
		buf_add(&name, strset_get(&d->pieces, i));
		REQUIRE(vocab_add(&m->vocab, buf_span(&name), i, &err) == 0);
	}
	buf_free(&name);
	REQUIRE(vocab_index(&m->vocab, &err) == 0);
	buf_add_string(&b->about.own_normalizer, "null");
	b->case_known = b->about.own_pretokenizer = true;
	b->template = "A";
	m->subword.kind = &subword_bpe;
	m->subword.bpe.ignore_merges = pick(d, 3) == 0;
	add_steps(d, m);
	add_merges(d, m);
}

static void
put_varint(struct buf *out, uint64_t n)
{
	for (; n >= 0x80; n >>= 7)
		buf_add_char(out, (char)(n | 0x80));
	buf_add_char(out, (char)n);
}

static void
put_number(struct buf *out, uint64_t field, uint64_t n)
{
	put_varint(out, field << 3);
	put_varint(out, n);
}

static void
put_bytes(struct buf *out, uint64_t field, struct span bytes)
{
	put_varint(out, field << 3 | 2);
	put_varint(out, bytes.len);
	buf_add(out, bytes);
}

static void
put_piece(struct buf *file, struct span text, float score, enum piece_type type)
{
	struct buf piece = {0};

	put_bytes(&piece, 1, text);
	put_varint(&piece, 2 << 3 | 5);
	buf_add(&piece, (struct span){(const char *)&score, sizeof(score)});
	put_number(&piece, 3, type);
	put_bytes(file, 1, buf_span(&piece));
	buf_free(&piece);
}

/* Every character scores about the same in any piece, so that rounding decides. */
static void
put_pieces(struct draft *d, struct buf *file, bool has_bytes)
{
	float scale = pick(d, 2) == 0 ? 3.1F : 47.3F, noise = 1.0F / (float)(1 << pick(d, 20));
	struct buf name = {0};

	put_piece(file, span_of("<unk>"), 0, PIECE_UNKNOWN);
	for (unsigned byte = 0; has_bytes && byte < 256; byte++, name.len = 0) {
		buf_printf(&name, "<0x%02X>", byte);
		put_piece(file, buf_span(&name), 0, PIECE_BYTE);
	}
	buf_free(&name);
	for (size_t i = 0; i < d->pieces.count; i++) {
		struct span text = strset_get(&d->pieces, i);
		size_t rarity = i == 0 || noise > 0.01F ? 2 : pick(d, 100);

		put_piece(file, text,
		    d->family == MODEL_BPE ?
			-(float)(i - i % (1 + d->letter_count % 3)) :
			-scale * (float)utf8_length(text) - noise * (float)pick(d, 9),
		    rarity == 0     ? PIECE_USER_DEFINED :
			rarity == 1 ? PIECE_CONTROL :
				      PIECE_NORMAL);
	}
}

/* In this double array each node has a block of its own. */
static void
put_charsmap(struct draft *d, struct buf *normalizer)
{
	static const char texts[] = "b\0\0 a\0\u6771\u00e9";
	static const uint32_t places[] = {0, 2, 3, 6};
	uint32_t *words = calloc(1 + UNITS_MAX, sizeof(*words)), *units = words + 1, count = 512;
	struct buf key = {0}, map = {0};

	REQUIRE(words != NULL);
	units[0] = 256 << 10;
	for (size_t keys = 1 + pick(d, 3); keys > 0; keys--, key.len = 0) {
		uint32_t block = 256, slot = 0;

		for (size_t i = 1 + pick(d, 2); i > 0; i--)
			buf_add_string(&key, letters[3 + pick(d, COUNT_OF(letters) - 3)]);
		for (size_t i = 0; i < key.len; i++, block = slot ^ units[slot] >> 10) {
			slot = block ^ (uint8_t)key.data[i];
			if (units[slot] == 0) {
				units[slot] = (slot ^ count) << 10 | (uint8_t)key.data[i];
				count += 256;
			}
		}
		units[slot] |= 0x100;
		units[block] = UINT32_C(1) << 31 | places[pick(d, COUNT_OF(places))];
	}
	words[0] = 4 * count;
	buf_add(&map, (struct span){(const char *)words, 4 + 4 * (size_t)count});
	buf_add(&map, (struct span){texts, sizeof(texts)});
	put_bytes(normalizer, 2, buf_span(&map));
	free(words);
	buf_free(&key);
	buf_free(&map);
}

static void
build_model_file(struct draft *d, struct model_builder *b)
{
	struct buf file = {0}, trainer = {0}, normalizer = {0};
	bool has_bytes = pick(d, 2) == 0;

	put_pieces(d, &file, has_bytes);
	put_number(&trainer, 3, d->family == MODEL_BPE ? 2 : 1);
	put_number(&trainer, 35, has_bytes);
	put_bytes(&file, 2, buf_span(&trainer));
	if (pick(d, 2) == 0)
		put_charsmap(d, &normalizer);
	put_number(&normalizer, 3, pick(d, 4) > 0);
	put_number(&normalizer, 4, pick(d, 2));
	put_bytes(&file, 3, buf_span(&normalizer));
	REQUIRE(sentencepiece_parse(b, buf_span(&file), &(struct error){0}) == 0);
	buf_free(&file);
	buf_free(&trainer);
	buf_free(&normalizer);
}

/* This one gets the tables built, takes a sum past its limit, and has a key longer than a chunk. */
static void
make_long_text(struct draft *d, struct buf *text)
{
	add_letters(d, text, 15000, false);
	for (size_t end = text->len + ENGINE_BYTES; text->len < end;)
		buf_add_string(text, letters[pick(d, 2)]);
	add_letters(d, text, 5000, false);
}

static void
compare_model(uint64_t seed, struct buf *text)
{
	struct draft d = {twin_seed = seed, (enum family)(seed % FAMILY_COUNT)};
	struct model_builder b;
	struct twin twin;

	d.letter_count = 3 + pick(&d, COUNT_OF(letters) - 3);
	learn(&d);
	builder_init(&b);
	buf_add_string(&b.about.source, "dense");
	REQUIRE(buf_string(&b.about.source) != NULL);
	(d.family < MODEL_BPE ? build_bpe : build_model_file)(&d, &b);
	REQUIRE(builder_finish(&b, &twin.loaded, &(struct error){0}) == 0);
	twin_open(&twin);
	make_long_text(&d, text);
	for (size_t i = 0; i < TEXTS; i++, text->len = 0) {
		add_letters(&d, text, pick(&d, i % 5 == 0 ? 1500 : 100), false);
		twin_compare(&twin, buf_span(text), i % 4 == 3 ? pick(&d, 50) : NO_LIMIT);
		if (i > 0)
			twin_compare_batch(&twin, buf_span(text), &d.state);
		twin_compare_lines(&twin, buf_span(text), &d.state);
	}
	twin_free(&twin);
	builder_free(&b);
	strset_free(&d.pieces);
	strset_free(&d.merges);
}

int
main(int argc, char **argv)
{
	uint64_t models = argc > 1 ? strtoull(argv[1], NULL, 10) : MODELS;
	struct buf text = {0};

	for (uint64_t seed = 0; seed < models; seed++)
		compare_model(seed, &text);
	buf_free(&text);
	REQUIRE(
	    counters_of_thread[COUNTER_WHOLE_KEYS] > 0 && counters_of_thread[COUNTER_RESPLIT] > 0);
	return 0;
}
