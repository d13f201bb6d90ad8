#include "train/extension.h"

int
extension_vocabulary(
    const struct model *m, const struct strset *pieces, struct vocab *out, struct error *err)
{
	const struct vocab *v = &m->vocab;

	for (size_t i = 0; i < v->indexed; i++)
		if (vocab_add(out, vocab_entry_text(v, i), (size_t)v->ids[i], err) < 0)
			return -1;
	for (size_t i = 0; i < m->added.contents.count; i++) {
		struct span content = strset_get(&m->added.contents, i);

		if (vocab_find(v, content) < 0 &&
		    vocab_add(out, content, (size_t)m->added.tokens[i].id, err) < 0)
			return -1;
	}
	for (size_t i = 0; i < pieces->count; i++)
		if (vocab_add(out, strset_get(pieces, i), v->id_limit + i, err) < 0)
			return -1;
	return vocab_index(out, err);
}

/* Return whether the word is unknown, or -1. */
static int
split_word(struct subword_state *state, struct span word, struct tokens *tokens)
{
	tokens->count = 0;
	if (subword_split(state, word, tokens) < 0)
		return -1;
	for (size_t i = 0; i < tokens->count; i++)
		if (tokens->ids[i] == state->model->unk_id)
			return 1;
	return 0;
}

int
extension_measure(
    const struct model *m, const struct word_counts *words, struct extension_cost *cost)
{
	struct subword_state state = {m};
	struct tokens tokens = {0};
	int unknown = 0;

	*cost = (struct extension_cost){0};
	for (size_t i = 0; i < words->count &&
	     (unknown = split_word(&state, word_counts_word(words, i), &tokens)) >= 0;
	     i++) {
		cost->tokens += tokens.count * words->entries[i].count;
		cost->unknown_words += unknown ? words->entries[i].count : 0;
	}
	tokens_free(&tokens);
	return unknown < 0 ? -1 : 0;
}

int
extension_drop_unknown(const struct model *m, struct word_counts *words)
{
	struct subword_state state = {m};
	struct tokens tokens = {0};
	size_t kept = 0;
	int unknown = 0;

	for (size_t i = 0; i < words->count &&
	     (unknown = split_word(&state, word_counts_word(words, i), &tokens)) >= 0;
	     i++)
		if (!unknown)
			words->entries[kept++] = words->entries[i];
	words->count = kept;
	tokens_free(&tokens);
	return unknown < 0 ? -1 : 0;
}
