#include <stdlib.h>

#include "token/stages/stages.h"

/* If more pieces than this reach across a mark, too few cuts would be left to pay. */
#define CROSSINGS_MAX 256

const struct subword_kind *
subword_kind_at(size_t i)
{
	static const struct subword_kind *const kinds[] = {
	    &subword_wordpiece, &subword_whole_words, &subword_bpe, &subword_unigram};

	return i < COUNT_OF(kinds) ? kinds[i] : NULL;
}

/* A longer piece would be overlooked, so refuse one that could match. */
static int
check_lengths(const struct subword *s, const struct vocab *v, struct error *err)
{
	const struct wordpiece *w = &s->wordpiece;
	size_t entry = 0;

	if (!s->kind->searches_pieces || v->longest <= PIECE_BYTES_MAX ||
	    min_size(w->max_word, w->max_piece) <= PIECE_BYTES_MAX / UTF8_BYTES_MAX)
		return 0;
	while (vocab_entry_text(v, entry).len <= PIECE_BYTES_MAX)
		entry++;
	return error_set(err, "the entry \"%.*s...\" is longer than %d bytes",
	    SPAN_SHOWN(vocab_entry_text(v, entry)), PIECE_BYTES_MAX);
}

int
subword_finish(struct model *m, struct error *err)
{
	byte_fallback_finish(&m->subword.fallback, &m->vocab);
	if (check_lengths(&m->subword, &m->vocab, err) < 0)
		return -1;
	return m->subword.kind->finish != NULL ? m->subword.kind->finish(m, err) : 0;
}

void
subword_number_words(struct span text, size_t first, struct tokens *out)
{
	for (size_t i = first; out->detailed && i < out->count; i++) {
		size_t start = out->offsets[i].start;

		out->word_count += i > first && start > out->offsets[i - 1].start &&
		    span_starts(span_from(text, start), span_of(CUT_MARK_TEXT)) &&
		    !span_ends(span_slice(text, 0, start), CUT_MARK_TEXT);
		out->words[i] = out->word_count;
	}
}

int
subword_split(struct subword_state *state, struct span word, struct tokens *out)
{
	const struct subword_kind *kind = state->model->subword.kind;
	size_t first = out->count;

	assert(word.len > 0);
	if (kind->split(state, word, out) < 0)
		return -1;
	if (kind->numbers_words)
		subword_number_words(word, first, out);
	return 0;
}

int
subword_add_unknown(
    const struct model *m, struct span word, size_t start, size_t end, struct tokens *out)
{
	const struct byte_fallback *fallback = &m->subword.fallback;

	if (!byte_fallback_applies(fallback, span_slice(word, start, end)))
		return tokens_push(out, m->unk_id, start, end);
	for (size_t at = start; at < end; at++)
		if (tokens_push(out, fallback->ids[(uint8_t)word.data[at]], start, end) < 0)
			return -1;
	return 0;
}

int
subword_add_crossing(struct cuts *cuts, struct span left)
{
	size_t start = left.len;

	/* An earlier mark may still be a space where the endings are looked for. */
	while (start > 0 && !span_ends(span_slice(left, 0, start), CUT_MARK_TEXT))
		start--;
	if (start < left.len && cuts_add_open_ending(cuts, span_from(left, start)) < 0)
		return -1;
	return cuts->open_endings.count <= CROSSINGS_MAX;
}

void
subword_state_free(struct subword_state *state)
{
	free(state->bpe.symbols);
	free(state->bpe.heap.items);
	free(state->left_lengths);
	free(state->tilings);
}
