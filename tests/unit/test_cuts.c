/*
 * At every cut that a made-up model declares, its tokens are those of the two
 * halves.  The models are drawn from the tables, so this names no kind.
 */
#include <stdlib.h>

#include "base/utf8.h"
#include "token/stages/word_stream.h"
#include "twin.h"

#define MODELS 2500
#define TEXTS 12
#define KINDS_MAX 32

struct driver {
	struct word_stream stream;
	struct subword_state subword;
	struct strset *numbered_words; /* if set, it stands in for the subword model */
};

static bool
is_cut_around(struct driver *r, char c)
{
	const struct model *m = r->stream.model;
	bool local;

	aligned_clear(&r->stream.normal, false);
	REQUIRE(normalizer_run_char(&m->normalizer, &r->stream.normalizer, (uint32_t)c & 0x7f,
		    &r->stream.normal, &local) == 0);
	if ((c & 0x80) || !local || r->stream.normal.text.len != 1)
		return false;
	c = r->stream.normal.text.data[0];

	enum char_role role = pretokenizer_role(&m->pretokenizer, (uint32_t)c);

	return (role == CHAR_SEPARATOR && ascii_is_space(c)) ||
	    (role == CHAR_ISOLATED && (m->cuts.sorts & CUT_AROUND_SYMBOL));
}

static bool
is_declared(struct driver *r, char left, struct span rest)
{
	unsigned sorts = r->stream.model->cuts.sorts;
	char right = rest.data[0];

	return ((sorts & CUT_BEFORE_WORD) && right == ' ' && rest.len > 1 &&
		   ascii_is_letter(rest.data[1])) ||
	    ((sorts & CUT_BEFORE_SPACE) && right == ' ') ||
	    ((sorts & CUT_AFTER_LETTER) && ascii_is_alphanumeric(left) && cut_is_symbol(right)) ||
	    ((sorts & CUT_BEFORE_LETTER) && cut_is_symbol(left) && ascii_is_alphanumeric(right)) ||
	    ((sorts & CUT_AROUND_SPACE) && (is_cut_around(r, left) || is_cut_around(r, right)));
}

static void
run(struct driver *r, struct span text, struct range part, struct tokens *out)
{
	struct stream_word word;
	int rc;

	if (part.start == 0)
		out->count = (size_t)(out->word_count = 0);

	size_t part_first = out->count;

	if (part.start == 0) {
		REQUIRE(word_stream_open(&r->stream, text, part, out->detailed) == 0);
	} else {
		r->stream.normalizer.is_inner = true;
		r->stream.pretokenizer.opens_text = false;
		REQUIRE(
		    word_stream_normalize(&r->stream, span_range(text, part), out->detailed) == 0);
		word_stream_rewind(&r->stream);
	}
	while ((rc = word_stream_next(&r->stream, &word)) > 0) {
		struct span letters = stream_word_text(&word);
		size_t first = out->count;

		out->word_count -= word.continues;
		if (word.added_id < 0 && r->numbered_words != NULL)
			word.added_id = strset_add(r->numbered_words, letters);
		REQUIRE((word.added_id >= 0 ? tokens_push(out, word.added_id, 0, letters.len) :
					      subword_split(&r->subword, letters, out)) == 0);
		stream_word_end(&word, first, out);
	}
	REQUIRE(rc == 0);
	tokens_shift(out, part_first, part.start);
}

/* Return how many cuts there were. */
static size_t
check_text(struct driver *r, struct span text)
{
	struct tokens whole = {.detailed = r->numbered_words == NULL}, halves = whole;
	uint32_t len = (uint32_t)text.len;
	size_t cuts = 0;

	twin_input = text;
	run(r, text, (struct range){0, len}, &whole);
	for (uint32_t at = 1; at < len; at++) {
		if (!is_declared(r, text.data[at - 1], span_from(text, at)))
			continue;
		run(r, text, (struct range){0, at}, &halves);
		if (r->stream.normalizer.needs_whole ||
		    cuts_is_open(&r->stream.model->cuts, buf_span(&r->stream.normal.text),
			r->stream.normalizer.ends_in_space))
			continue;
		run(r, text, (struct range){at, len}, &halves);
		twin_require_same(&halves, &whole, NO_LIMIT);
		cuts++;
	}
	tokens_free(&whole);
	tokens_free(&halves);
	return cuts;
}

/* The model's added tokens are frequent in it, since they can make the cuts beside them void. */
static void
make_text(struct buf *text, const struct strset *added, uint64_t *state)
{
	text->len = 0;
	for (size_t n = 0; n < 12; n++) {
		if (added->count > 0 && twin_random(state, 4) == 0)
			buf_add(text, strset_get(added, twin_random(state, added->count)));
		buf_add_string(text,
		    twin_fragments[twin_random(state, n % 3 == 0 ? 14 : twin_fragment_count)]);
	}
}

/* Numbering the words shows a difference that an unknown token would hide. */
static size_t
check_model(const struct model *m, uint64_t state)
{
	struct driver r = {{m, &m->pretokenizer}, {m}};
	struct strset words = {0};
	struct buf text = {0};
	size_t cuts = 0;

	for (size_t i = 0; i < TEXTS; i++) {
		make_text(&text, &m->added.contents, &state);
		r.numbered_words = i % 2 == 0 && !m->cuts.inside_words ? &words : NULL;
		cuts += check_text(&r, buf_span(&text));
	}
	word_stream_free(&r.stream);
	subword_state_free(&r.subword);
	strset_free(&words);
	buf_free(&text);
	return cuts;
}

static void
count_cuts(
    size_t counts[KINDS_MAX], const struct steps *steps, const struct stage *stage, size_t cuts)
{
	for (size_t i = 0; i < steps->count; i++)
		counts[steps->list[i].kind - stage->kinds] += cuts;
}

/* Whether every kind that can allow a cut has been seen to. */
static bool
is_covered(const struct stage *stage, const size_t *counts)
{
	REQUIRE(stage->count <= KINDS_MAX);
	for (size_t i = 0; i < stage->count; i++)
		if (counts[i] == 0 &&
		    (stage->kinds[i].cut_rule != NULL || stage->kinds[i].rule.keeps != 0))
			return false;
	return true;
}

/* What each kind writes reads back as the same. */
static void
check_kinds(const struct stage *stage, uint64_t state)
{
	for (size_t i = 0; i < stage->count; i++) {
		const struct step_kind *kind = &stage->kinds[i];
		struct steps *first = calloc(2, sizeof(*first)), *second = first + 1;
		struct buf json[2] = {0};

		twin_input = span_of(kind->name);
		REQUIRE(first != NULL);
		twin_add_step(first, stage, kind, &state);
		if (first->count == 1 && !kind->is_internal) {
			steps_write(first, stage, &json[0]);
			REQUIRE(
			    steps_read(second, stage, buf_span(&json[0]), &(struct error){0}) == 0);
			steps_write(second, stage, &json[1]);
			REQUIRE(span_equal(buf_span(&json[0]), buf_span(&json[1])));
		}
		for (size_t k = 0; k < 2; k++) {
			steps_free(first + k);
			buf_free(&json[k]);
		}
		free(first);
	}
}

int
main(int argc, char **argv)
{
	uint64_t models = argc > 1 ? strtoull(argv[1], NULL, 10) : MODELS;
	size_t counts[2][KINDS_MAX] = {0}, inside_words = 0;

	for (uint64_t seed = 0;
	     seed < models || inside_words == 0 || !is_covered(&stage_normalizer, counts[0]) ||
	     !is_covered(&stage_pretokenizer, counts[1]);
	     seed++) {
		struct loaded_model loaded;
		const struct model *m = &loaded.model;

		REQUIRE(seed < 20 * models);
		twin_make_model(&loaded, seed);

		size_t cuts = m->cuts.sorts != 0 ? check_model(m, ~seed) : 0;

		count_cuts(counts[0], &m->normalizer, &stage_normalizer, cuts);
		count_cuts(counts[1], &m->pretokenizer, &stage_pretokenizer, cuts);
		inside_words += m->cuts.inside_words ? cuts : 0;
		loaded_model_free(&loaded);
	}
	check_kinds(&stage_normalizer, 1);
	check_kinds(&stage_pretokenizer, 2);
	check_kinds(&stage_decoder, 3);
	return 0;
}
