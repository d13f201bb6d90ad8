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
longest_entry(const void *model, bool is_first, struct span rest, int32_t *id)
{
	const struct model *m = model;
	const struct wordpiece *w = &m->subword.wordpiece;
	char piece[MARKER_BYTES_MAX + PIECE_BYTES_MAX];
	size_t marked = is_first == w->marks_first ? w->marker.len : 0;
	size_t len = min_size(rest.len, min_size(m->vocab.longest, PIECE_BYTES_MAX));

	memcpy(piece, w->marker.bytes, marked);
	memcpy(piece + marked, rest.data, len);
	while (len > 0 && (*id = vocab_find(&m->vocab, (struct span){piece, marked + len})) < 0)
		len--;
	return len;
}

int
wordpiece_split(const struct model *m, struct span word, wordpiece_finder *find, const void *pieces,
    struct tokens *out)
{
	const struct wordpiece *w = &m->subword.wordpiece;
	size_t first = out->count, at = 0;

	for (size_t len = !wordpiece_too_long(w, word); len > 0 && at < word.len; at += len) {
		struct span rest = span_from(word, at);
		int32_t id = -1;

		if (rest.len > w->max_piece)
			rest.len = utf8_advance(rest, w->max_piece);
		len = find(pieces, at == 0, rest, &id);
		if (len == 0 && w->split_unknown)
			len = utf8_advance(rest, 1);
		if (tokens_push(out, id < 0 ? m->unk_id : id, at, at + len) < 0)
			return -1;
	}
	if (at == word.len)
		return 0;
	out->count = first;
	return tokens_push(out, m->unk_id, 0, word.len);
}

static int
split(struct subword_state *state, struct span word, struct tokens *out)
{
	return wordpiece_split(state->model, word, longest_entry, state->model, out);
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
