/* BPE for one word that no batch takes.  The stage merges it, perhaps a window at a time. */
#include "base/counters.h"
#include "token/fast/bpe_batch.h"
#include "token/stages/pretokenize/byte_level.h"

static int
merge(struct keys *k, struct span word, struct tokens *out)
{
	const struct subword_kind *kind = k->model->subword.kind;
	struct bpe_state *s = &k->subword.bpe;

	if (!k->plan->takes[SHORTCUT_BYTES])
		return (kind->has_merges ? bpe_merge_word : kind->split)(&k->subword, word, out);
	if (ARRAY_RESERVE(s->symbols, s->cap, word.len) < 0)
		return -1;
	for (s->count = 0; s->count < word.len; s->count++)
		s->symbols[s->count] =
		    (struct bpe_symbol){k->plan->byte_ids[(uint8_t)word.data[s->count]], 1};
	return bpe_merge_symbols(&k->subword, out);
}

/*
 * How many of a window's tokens to keep: up to a character that starts after three quarters of it.
 * None, if a character was unknown, since dropping or fusing it would upset the offsets.
 */
static size_t
count_kept(const struct model *m, const struct tokens *t, struct span window, bool is_last)
{
	size_t kept = is_last ? t->count : 0;

	for (size_t i = 0; i < t->count; i++) {
		size_t start = t->offsets[i].start;

		if (t->ids[i] == m->unk_id)
			return 0;
		if (kept == 0 && start >= window.len / 4 * 3 && start > t->offsets[i - 1].start &&
		    !utf8_is_continuation(window.data[start]))
			kept = i;
	}
	return t->count > 0 && t->offsets[t->count - 1].end == window.len ? kept : 0;
}

/*
 * A heap for a whole long word would miss the processor's cache at every step.  A list of pieces
 * is right if BPE splits the text of each two neighbours into those same two.  So two windows can
 * be joined if the second starts with the piece that the first had there.  Return 1; 0 if they
 * cannot be; or -1.
 */
static int
merge_in_windows(struct keys *k, struct span word, struct tokens *out)
{
	struct tokens *t = &k->window;
	int32_t shared = -1;

	t->detailed = true;
	for (size_t start = 0;;) {
		struct span window = span_from(word, start);

		window.len = utf8_advance(window, BPE_WINDOW_CHARS);
		t->count = 0;
		if (merge(k, window, t) < 0)
			return -1;

		size_t kept = count_kept(k->model, t, window, start + window.len == word.len);

		if (kept == 0 || (shared >= 0 && t->ids[0] != shared))
			return 0;
		for (size_t i = 0; i < kept; i++)
			if (tokens_push(out, t->ids[i], start + t->offsets[i].start,
				start + t->offsets[i].end) < 0)
				return -1;
		if (kept == t->count)
			return 1;
		shared = t->ids[kept];
		start += t->offsets[kept].start;
	}
}

int
bpe_find_whole(struct keys *k, struct span word, int32_t *id)
{
	*id = -1;
	if (word.len > k->model->vocab.longest)
		return 0;

	char *to = buf_room(&k->spelling, 2 * word.len);

	if (to == NULL)
		return -1;
	*id = vocab_find(&k->model->vocab,
	    k->plan->takes[SHORTCUT_BYTES] ? (struct span){to, byte_level_spell(to, word)} : word);
	return 0;
}

int
bpe_split_word(struct keys *k, struct span word, struct tokens *out)
{
	size_t first = out->count;
	int32_t whole = -1;
	int rc = 0;

	if (k->model->subword.bpe.ignore_merges && bpe_find_whole(k, word, &whole) < 0)
		return -1;
	if (whole >= 0)
		return tokens_push(out, whole, 0, word.len);
	if (k->plan->takes[SHORTCUT_WINDOWS] && word.len > 2 * BPE_WINDOW_CHARS)
		rc = merge_in_windows(k, word, out);
	counters_add(COUNTER_WINDOWED, rc > 0);
	if (rc != 0)
		return rc < 0 ? -1 : 0;
	out->count = first;
	return merge(k, word, out);
}
