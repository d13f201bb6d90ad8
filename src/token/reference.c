#include "token/reference.h"

int
reference_word(
    struct reference *r, const struct aligned_text *text, struct range word, struct tokens *out)
{
	struct span letters = span_range(buf_span(&text->text), word);
	size_t first = out->count;

	if (r->queues_words)
		return word_queue_add(&r->subword.queue, text, word, out);
	if (r->numbered_words != NULL) {
		int32_t number = strset_add(r->numbered_words, letters);

		return number < 0 ? -1 : tokens_push_word(out, number, 0, 0);
	}
	if (subword_split(&r->subword, letters, out) < 0)
		return -1;
	for (size_t i = first; out->detailed && i < out->count; i++) {
		struct range piece = out->offsets[i];

		out->offsets[i] = aligned_source(
		    text, (struct range){word.start + piece.start, word.start + piece.end});
	}
	out->word_count++;
	return 0;
}

static int
split_part(struct reference *r, struct range part, struct tokens *out)
{
	const struct words *words =
	    pretokenizer_run(&r->model->pretokenizer, &r->pretokenizer, &r->normal, part);

	if (words == NULL)
		return -1;
	/* The word before the cut goes on. */
	out->word_count -= r->model->cuts.inside_words && r->normalizer.is_inner &&
	    part.start == 0 && words->count > 0;
	for (size_t i = 0; i < words->count; i++)
		if (reference_word(r, words->text, words->ranges[i], out) < 0)
			return -1;
	return 0;
}

int
reference_split(struct reference *r, struct tokens *out)
{
	const struct added *added = &r->model->added;
	struct added_search search = {
	    added, &r->model->vocab, &added->normalized, r->kernel, buf_span(&r->normal.text)};

	if (r->cell != NULL && added->typed_is_normalized) {
		search.cell = r->cell;
		search.origin = r->stretch_start;
		search.sources = r->normal.sources;
	}
	for (;;) {
		struct added_step step = added_next(&search);

		if (split_part(r, step.before, out) < 0)
			return -1;
		if (step.id < 0)
			return 0;
		if (reference_added_token(r, step.id,
			out->detailed ? aligned_source(&r->normal, step.match) : step.match,
			out) < 0)
			return -1;
	}
}

int
reference_normalize(struct reference *r, struct span text, bool with_sources)
{
	aligned_clear(&r->normal, with_sources);
	return normalizer_run(&r->model->normalizer, &r->normalizer, text, &r->normal);
}

int
reference_stretch(
    struct reference *r, struct span text, struct range stretch, bool is_inner, struct tokens *out)
{
	bool opens_text = stretch.start == 0 && !is_inner;
	bool with_sources = out->detailed || (opens_text && r->model->cuts.sees_start) ||
	    (r->cell != NULL && r->model->added.typed_is_normalized);
	size_t first = out->count;

	r->stretch_start = stretch.start;
	r->normalizer.is_inner = is_inner;
	r->normalizer.follows_token = stretch.start > 0;
	r->pretokenizer.opens_text = opens_text;
	if (reference_normalize(r, span_range(text, stretch), with_sources) < 0)
		return -1;
	if (r->normalizer.inserted_at_start &&
	    steps_find(&r->model->pretokenizer, "ByteLevel") != NULL) {
		r->normalizer.problem = NORMALIZER_INSERTION_PROBLEM;
		return -1;
	}
	if (reference_split(r, out) < 0)
		return -1;
	tokens_shift(out, first, stretch.start);
	return 0;
}

int
reference_encode(struct reference *r, struct span text, struct tokens *out)
{
	const struct added *added = &r->model->added;
	struct added_search search = {
	    added, &r->model->vocab, &added->raw, r->kernel, text, r->cell};

	for (;;) {
		struct added_step step = added_next(&search);

		if (reference_stretch(r, text, step.before, false, out) < 0)
			return -1;
		if (step.id < 0)
			return 0;
		if (reference_added_token(r, step.id, step.match, out) < 0)
			return -1;
	}
}

int
reference_failure(struct reference *r, struct error *err)
{
	const char **places[] = {&r->normalizer.problem, &r->normalizer.regex.problem,
	    &r->pretokenizer.regex.problem, &r->subword.problem};
	const char *problem = NULL;

	for (size_t i = 0; i < COUNT_OF(places); i++) {
		problem = *places[i] != NULL ? *places[i] : problem;
		*places[i] = NULL;
	}
	return error_or_memory(err, problem);
}

void
reference_free(struct reference *r)
{
	aligned_free(&r->normal);
	normalizer_state_free(&r->normalizer);
	pretokenizer_state_free(&r->pretokenizer);
	subword_state_free(&r->subword);
}
