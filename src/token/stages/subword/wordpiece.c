/*
 * WordPiece: take the longest entry that starts the word, then repeat on the
 * rest with the marker in front.  If some part has no entry, the whole word is
 * unknown.
 *
 *	unaffable  ->  una  ##ffa  ##ble
 */
#include "token/stages/subword/subword.h"

bool
wordpiece_too_long(const struct wordpiece *w, struct span word)
{
	return word.len > w->max_word &&
	    (w->max_word_in_bytes || utf8_advance(word, w->max_word) < word.len);
}

/* Try each length in turn, longest first. */
static size_t
longest_entry(const struct vocab *v, struct span marker, struct span rest, int32_t *id)
{
	char piece[MARKER_BYTES_MAX + PIECE_BYTES_MAX];
	size_t len = min_size(rest.len, min_size(v->longest, PIECE_BYTES_MAX));

	memcpy(piece, marker.data, marker.len);
	memcpy(piece + marker.len, rest.data, len);
	for (; len > 0; len--) {
		int32_t found = vocab_find(v, (struct span){piece, marker.len + len});

		if (found >= 0) {
			*id = found;
			break;
		}
	}
	return len;
}

static int
split(struct subword_state *state, struct span word, struct tokens *out)
{
	const struct model *m = state->model;
	const struct wordpiece *w = &m->subword.wordpiece;
	size_t first = out->count;

	if (wordpiece_too_long(w, word))
		return tokens_push(out, m->unk_id, 0, word.len);
	for (size_t at = 0, len; at < word.len; at += len) {
		int32_t id = m->unk_id;
		struct span rest = span_from(word, at);

		rest.len = w->max_piece == NO_LIMIT ? rest.len : utf8_advance(rest, w->max_piece);
		len = longest_entry(&m->vocab,
		    (at == 0) == w->marks_first ? marker_text(&w->marker) : span_of(""), rest, &id);
		if (len == 0 && !w->split_unknown) {
			out->count = first;
			return tokens_push(out, m->unk_id, 0, word.len);
		}
		if (len == 0)
			len = utf8_advance(span_from(word, at), 1);
		if (tokens_push(out, id, at, at + len) < 0)
			return -1;
	}
	return 0;
}

static int
match_whole_word(struct subword_state *state, struct span word, struct tokens *out)
{
	const struct model *m = state->model;
	int32_t id =
	    wordpiece_too_long(&m->subword.wordpiece, word) ? -1 : vocab_find(&m->vocab, word);

	return tokens_push(out, id < 0 ? m->unk_id : id, 0, word.len);
}

const struct subword_kind subword_wordpiece = {"WordPiece",
    PARAMETERS({SUBWORD("continuing_subword_prefix", MARKER, wordpiece.marker)},
	{SUBWORD("max_input_chars_per_word", NUMBER, wordpiece.max_word)}),
    .searches_pieces = true, .split = split};

const struct subword_kind subword_whole_words = {"WordLevel", .split = match_whole_word};
