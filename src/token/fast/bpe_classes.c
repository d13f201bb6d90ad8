/* Which keys BPE can lay out as they stand, without the normalizer and the pre-tokenizer. */
#include <stdlib.h>

#include "token/fast/bpe_makers.h"
#include "token/stages/word_stream.h"

/* Any other class will do for a model that has no words to find. */
#define ANY_CLASS (WORD_REFUSED + 1)

/* A key is then one word: a mark for its space, and its other characters. */
static bool
suits_marked_keys(const struct bpe_builder *b)
{
	const struct steps *n = &b->model->normalizer;

	/* Another pattern might join what a text is given in front to its first character. */
	for (const struct step *s = n->list; s < n->list + n->count; s++)
		if (step_is(s, "Replace") && !pattern_is(&s->pattern, " "))
			return false;
	return b->tables->chars[CUT_MARK].count == 1;
}

static bool
suits_byte_keys(const struct bpe_builder *b)
{
	const struct cuts *cuts = &b->model->cuts;

	return !cuts->sees_start && !cuts->marks_spaces &&
	    word_automaton_suits(&b->plan->pretokenizer);
}

/* Refuse the characters that the normalizer changes, and mark those that it must see in context. */
static int
classify(struct bpe_builder *b, struct word_stream *s, const uint8_t *classes)
{
	const struct steps *normalizer = &b->model->normalizer;

	for (uint32_t cp = 0; cp < BPE_LISTED_CHARS; cp++) {
		struct bpe_char *c = &b->tables->chars[cp];
		char bytes[UTF8_BYTES_MAX];
		bool is_local = true;

		if (c->count == 0 || (!b->takes_bytes && normalizer_is_spacing(cp)))
			continue;
		aligned_clear(&s->normal, false);
		if (normalizer->count > 0 &&
		    normalizer_run_char(normalizer, &s->normalizer, cp, &s->normal, &is_local) < 0)
			return -1;
		if (!is_local && cp >= 0x80)
			c->class = classes[cp] | BPE_NONLOCAL;
		else if (is_local &&
		    (normalizer->count == 0 ||
			span_equal(
			    buf_span(&s->normal.text), (struct span){bytes, utf8_put(bytes, cp)})))
			c->class = classes[cp];
	}
	return 0;
}

/* See what the stages make of "a", at the start of a text or after an added token. */
static int
probe_opening(struct word_stream *s, bool opens_text, enum bpe_opening *opening)
{
	const struct words *words;

	if (word_stream_open(
		s, span_of("aa"), (struct range){!opens_text, 1U + !opens_text}, true) < 0 ||
	    (words = pretokenizer_run(s->steps, &s->pretokenizer, &s->normal,
		 (struct range){0, (uint32_t)s->normal.text.len})) == NULL)
		return -1;

	struct span word = words->count == 1 ?
	    span_range(buf_span(&words->text->text), words->ranges[0]) :
	    span_of("");

	*opening = span_is(word, "a")        ? OPENS_BARE :
	    span_is(word, CUT_MARK_TEXT "a") ? OPENS_WITH_MARK :
					       OPENS_UNKNOWN;
	return 0;
}

int
bpe_classify_chars(struct bpe_builder *b)
{
	struct bpe_tables *t = b->tables;

	t->takes_keys = b->takes_bytes ? suits_byte_keys(b) : suits_marked_keys(b);
	if (!t->takes_keys)
		return 0;

	struct word_stream s = {b->model, &b->plan->pretokenizer};
	uint8_t *classes = malloc(BPE_LISTED_CHARS);
	int rc = classes == NULL ? -1 : 0;

	if (rc == 0 && b->takes_bytes)
		rc = word_automaton_build(&t->words, s.steps, classes);
	else if (rc == 0)
		memset(classes, ANY_CLASS, BPE_LISTED_CHARS);
	for (size_t i = 0; rc == 0 && !b->takes_bytes && i < COUNT_OF(t->openings); i++)
		rc = probe_opening(&s, i, &t->openings[i]);
	if (rc == 0)
		rc = classify(b, &s, classes);
	word_stream_free(&s);
	free(classes);
	return rc;
}
