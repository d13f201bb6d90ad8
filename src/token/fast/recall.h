/*
 * The added tokens that one thread has met, by their first eight bytes.  A chat template spells the
 * same few in every turn, and each step through the trie must wait for the one before it.
 */
#ifndef TOKEN_FAST_RECALL_H
#define TOKEN_FAST_RECALL_H

#include "base/counters.h"
#include "token/stages/added.h"

#define RECALL_BITS 6

/* A zeroed one is empty.  The first token to take a slot keeps it, so none is stored twice. */
struct recall {
	struct recalled_token {
		struct span pattern;
		int32_t index;
		uint32_t node; /* the trie's slot below the pattern */
	} slots[1 << RECALL_BITS];
};

/* As added_longest.  All of a recall's searches must have one matcher. */
static inline struct added_spelling
recall_longest(struct recall *r, const struct added_search *s, const struct vocab *v)
{
	const struct trie *trie = &s->matcher->trie;
	struct span rest = span_from(s->text, s->cursor);

	if (rest.len < 8)
		return added_longest(s);

	struct recalled_token *t = &r->slots[load64(rest.data) * MIX_A >> (64 - RECALL_BITS)];
	struct added_spelling found = {t->pattern.len, t->index};

	if (found.len > 0 && span_starts(rest, t->pattern)) {
		counters_add(COUNTER_RECALLED, 1);
		/* A longer token may start with this one. */
		found.len += trie_longest(trie, t->node, span_from(rest, found.len), &found.index);
		return found;
	}
	found = added_longest(s);
	if (t->pattern.len == 0 && found.len >= 8) {
		t->pattern = added_pattern(s->added, v, (size_t)found.index);
		t->index = found.index;
		t->node = (uint32_t)trie_descend(trie, t->pattern);
	}
	return found;
}

#endif
