#include "token/stages/word_stream.h"

int
word_stream_normalize(struct word_stream *s, struct span text, bool with_sources)
{
	aligned_clear(&s->normal, with_sources);
	return normalizer_run(&s->model->normalizer, &s->normalizer, text, &s->normal);
}

int
word_stream_open(struct word_stream *s, struct span text, struct range stretch, bool with_sources)
{
	const struct model *m = s->model;
	bool is_guarded = s->cell != NULL && m->added.typed_is_normalized;

	s->normalizer.is_inner = false;
	s->normalizer.follows_token = stretch.start > 0;
	s->pretokenizer.opens_text = stretch.start == 0;
	with_sources |= is_guarded ||
	    (s->pretokenizer.opens_text && m->cuts.sees_start && m->pretokenizer.count > 0);
	if (word_stream_normalize(s, span_range(text, stretch), with_sources) < 0)
		return -1;
	if (s->normalizer.inserted_at_start && steps_find(&m->pretokenizer, "ByteLevel") != NULL) {
		s->normalizer.problem = NORMALIZER_INSERTION_PROBLEM;
		return -1;
	}
	word_stream_rewind(s);
	if (is_guarded) {
		s->search.cell = s->cell;
		s->search.origin = stretch.start;
		s->search.sources = s->normal.sources;
	}
	return 0;
}

void
stream_word_end(const struct stream_word *word, size_t first, struct tokens *out)
{
	uint32_t start = word->range.start;

	for (size_t i = first; out->detailed && i < out->count; i++)
		out->offsets[i] = aligned_source(word->text,
		    (struct range){start + out->offsets[i].start, start + out->offsets[i].end});
	out->word_count++;
}

void
word_stream_normal_form(struct word_stream *s, struct span text, struct buf *out)
{
	const struct step *nfkc = steps_find(s->steps, "NFKC");
	const struct words *words = NULL;
	struct steps rewriting;

	/* The other steps would drop or respell the spaces inside the text. */
	rewriting.count = nfkc != NULL;
	if (nfkc != NULL)
		rewriting.list[0] = *nfkc;
	if (word_stream_normalize(s, text, false) == 0)
		words = pretokenizer_run(&rewriting, &s->pretokenizer, &s->normal,
		    (struct range){0, (uint32_t)s->normal.text.len});
	out->failed |= words == NULL;
	if (words != NULL)
		buf_add(out, buf_span(&words->text->text));
}

const char *
word_stream_problem(struct word_stream *s, struct subword_state *subword)
{
	const char **places[] = {&s->normalizer.problem, &s->normalizer.regex.problem,
	    &s->pretokenizer.regex.problem, &subword->problem};
	const char *problem = NULL;

	for (size_t i = 0; i < COUNT_OF(places); i++) {
		problem = *places[i] != NULL ? *places[i] : problem;
		*places[i] = NULL;
	}
	return problem;
}

void
word_stream_free(struct word_stream *s)
{
	aligned_free(&s->normal);
	normalizer_state_free(&s->normalizer);
	pretokenizer_state_free(&s->pretokenizer);
}
