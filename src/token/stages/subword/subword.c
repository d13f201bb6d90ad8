#include "token/stages/subword/subword.h"

#include <assert.h>
#include <stdlib.h>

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
subword_index(struct model *m, struct error *err)
{
	if (m->subword.is_indexed)
		return 0;
	m->subword.is_indexed = true;
	byte_fallback_finish(&m->subword.fallback, &m->vocab);
	return m->subword.kind->build_index != NULL ? m->subword.kind->build_index(m, err) : 0;
}

int
subword_finish(struct model *m, struct error *err)
{
	if (check_lengths(&m->subword, &m->vocab, err) < 0)
		return -1;
	if (m->subword.sentencepiece.unknown > 0)
		m->unk_id = m->subword.sentencepiece.unknown - 1;
	return 0;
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

static int
list_crossings_of(struct subword *s, struct span piece)
{
	/* An earlier mark may still be a space where the endings are looked for. */
	size_t start = 0, byte_len = strlen("<0xFF>");

	for (size_t at = 0; at < piece.len; at++) {
		if (unlikely(piece.data[at] == '<') && piece.len > byte_len &&
		    at + byte_len <= piece.len)
			s->has_bytes_in_pieces |= s->fallback.wanted &&
			    byte_fallback_value(span_slice(piece, at, at + byte_len)) >= 0;
		if (piece.data[at] != CUT_MARK_TEXT[0] ||
		    !span_starts(span_from(piece, at), span_of(CUT_MARK_TEXT)))
			continue;
		if (start < at && s->crossings.count <= CROSSINGS_MAX &&
		    strset_add(&s->crossings, span_slice(piece, start, at)) < 0)
			return -1;
		start = at + strlen(CUT_MARK_TEXT);
	}
	return 0;
}

static inline bool
has_byte(struct sixteen s, char c)
{
	uint64_t ones = EACH_BYTE(1), low = s.low ^ ones * (uint8_t)c,
		 high = s.high ^ ones * (uint8_t)c;

	return (((low - ones) & ~low) | ((high - ones) & ~high)) & ones << 7;
}

int
subword_list_crossings(struct model *m)
{
	for (size_t i = 0; i < m->vocab.indexed; i++) {
		struct span piece = vocab_entry_text(&m->vocab, i);
		struct sixteen s = load_sixteen(piece.data, piece.len);

		/* Nearly every piece is short, and has a mark only at its start. */
		if (piece.len <= sizeof(s) && !has_byte(s, '<') &&
		    !has_byte((struct sixteen){s.low >> 8, s.high}, CUT_MARK_TEXT[0]))
			continue;
		if (list_crossings_of(&m->subword, piece) < 0)
			return -1;
	}
	return 0;
}

void
subword_state_free(struct subword_state *state)
{
	free(state->bpe.symbols);
	free(state->bpe.heap.items);
	free(state->left_lengths);
	free(state->tilings);
}
