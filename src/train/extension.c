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

static bool
has_unknown(const struct model *m, const struct tokens *tokens)
{
	for (size_t i = 0; i < tokens->count; i++)
		if (tokens->ids[i] == m->unk_id)
			return true;
	return false;
}

int
extension_sift(const struct model *m, struct word_counts *words, struct extension_cost *cost)
{
	struct subword_state state = {m};
	struct tokens tokens = {0};
	size_t kept = 0;
	int rc = 0;

	*cost = (struct extension_cost){0};
	for (size_t i = 0; i < words->count; i++) {
		uint64_t count = words->entries[i].count;

		tokens.count = 0;
		if ((rc = subword_split(&state, word_counts_word(words, i), &tokens)) < 0)
			break;
		cost->tokens += tokens.count * count;
		if (has_unknown(m, &tokens)) {
			cost->unknown_words += count;
		} else {
			cost->known_tokens += tokens.count * count;
			words->entries[kept++] = words->entries[i];
		}
	}
	words->count = kept;
	tokens_free(&tokens);
	return rc;
}
