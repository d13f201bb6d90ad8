#include "token/model/added.h"

#include <stdlib.h>

int
added_put(struct added *a, const struct vocab *v, struct span content, struct added_token flags,
    struct error *err)
{
	struct added_token *token = added_find(a, content);

	if (content.len == 0)
		return 0;
	if (token != NULL) {
		flags.id = token->id;
		flags.special |= token->special;
		*token = flags;
		return 0;
	}
	flags.id = vocab_find(v, content);
	if (flags.id < 0 && a->next_id == 0)
		a->next_id = vocab_count_distinct(v);
	while (flags.id < 0 && vocab_uses(v, a->next_id))
		a->next_id++;
	if (flags.id < 0)
		flags.id = (int32_t)a->next_id++;
	if (ARRAY_RESERVE(a->tokens, a->cap, a->contents.count + 1) < 0 ||
	    strset_add(&a->contents, content) < 0)
		return error_memory(err);
	a->tokens[a->contents.count - 1] = flags;
	return 0;
}

struct added_token *
added_find(const struct added *a, struct span content)
{
	int32_t i = strset_find(&a->contents, content);

	return i < 0 ? NULL : &a->tokens[i];
}

bool
added_expect_typed(struct added *a, struct span typed, bool has_normalizer)
{
	bool spelled = false;

	for (size_t i = 0; i < a->contents.count && typed.len > 0; i++) {
		struct added_token *token = &a->tokens[i];
		struct span text = strset_get(&a->contents, i);
		bool is_bracketed =
		    ascii_is_in(text.data[0], "<[") && ascii_is_in(text.data[text.len - 1], ">]");

		if (!(token->special || is_bracketed) ||
		    !memmem(typed.data, typed.len, text.data, text.len))
			continue;
		/* With no normalizer this flag changes no result, but it would rule out keys. */
		token->normalized &= has_normalizer || token->special;
		spelled = token->special = true;
		a->typed_is_normalized |= token->normalized;
	}
	return spelled;
}

void
added_expect_any_typed(struct added *a, bool has_normalizer)
{
	for (size_t i = 0; i < a->contents.count; i++) {
		struct added_token *token = &a->tokens[i];

		token->normalized &= has_normalizer || !token->special;
		a->typed_is_normalized |= token->normalized && token->special;
	}
}

void
added_free(struct added *a)
{
	strset_free(&a->contents);
	free(a->tokens);
	trie_free(&a->raw.trie);
	trie_free(&a->normalized.trie);
}
