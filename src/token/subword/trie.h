/*
 * A trie over characters, for finding the keys that start a text.
 *
 * It is one hash table of nodes.  A node's place follows from the hash of the
 * characters that lead to it, so the loads of a walk do not wait for one
 * another.  Each node names its parent and its character, so a match is exact.
 *
 *	keys "a" = 7, "ab" = 9		slot 5: parent root, 'a', value 7, has children
 *					slot 2: parent 5,    'b', value 9
 */
#ifndef TOKEN_TRIE_H
#define TOKEN_TRIE_H

#include "base/bits.h"
#include "base/pages.h"
#include "base/utf8.h"

/* A node, from its top bit: parent, character, whether it has children, value plus one. */
#define TRIE_PARENT_BITS 22
#define TRIE_CHAR_BITS 21
#define TRIE_VALUE_BITS 20
#define TRIE_HAS_CHILDREN (UINT64_C(1) << TRIE_VALUE_BITS)
#define TRIE_EDGE_SHIFT (TRIE_VALUE_BITS + 1)
_Static_assert(TRIE_PARENT_BITS + TRIE_CHAR_BITS + TRIE_EDGE_SHIFT == 64, "a node fills one word");

struct trie {
	uint64_t *nodes; /* 0 in an empty slot */
	size_t mask;     /* the number of slots, less one */
	unsigned shift;  /* 64 less the log of that number */
	struct pages memory;
};

/* A place in a walk. */
struct trie_cursor {
	uint64_t hash;
	uint64_t slot;
};

/* No node lives in the first three slots, so they can stand for the root and for nowhere. */
#define TRIE_ROOT ((struct trie_cursor){MIX_B, 1})
#define TRIE_NOWHERE ((struct trie_cursor){0, 2})

/* The keys to build from: `key` returns the ith, and sets its value. */
struct trie_keys {
	const void *owner;
	struct span (*key)(const void *owner, size_t i, int32_t *value);
	size_t count;
};

/*
 * Build a zeroed trie from valid UTF-8.  Empty keys are left out, and of
 * duplicates the last wins.  Return 1; 0 if the keys or values are too many
 * for a node to name; or -1 for want of memory.
 */
int trie_build(struct trie *t, struct trie_keys keys);

/* The slot of the cursor's child for cp, or the empty one where it belongs. */
static inline size_t
trie_probe(const struct trie *t, struct trie_cursor *c, uint32_t cp)
{
	uint64_t edge = c->slot << TRIE_CHAR_BITS | cp;

	c->hash = (c->hash + cp) * MIX_A;

	size_t slot = (size_t)(c->hash >> t->shift);

	/* No bounds check: the table is never full. */
	while (unlikely(t->nodes[slot] >> TRIE_EDGE_SHIFT != edge) && t->nodes[slot] != 0)
		slot = (slot + 1) & t->mask;
	return slot;
}

/* Step to a child and return its node, or return 0 if there is none. */
static inline uint64_t
trie_step(const struct trie *t, struct trie_cursor *c, uint32_t cp)
{
	c->slot = trie_probe(t, c, cp);
	return t->nodes[c->slot];
}

/* The value of the key that ends at a node, or -1. */
static inline int32_t
trie_value(uint64_t node)
{
	return (int32_t)(node % TRIE_HAS_CHILDREN) - 1;
}

/* The cursor below a prefix; TRIE_NOWHERE if no key starts so. */
struct trie_cursor trie_descend(const struct trie *t, struct span prefix);

/* Return the length of the longest key below c that starts the text, and set *value; or return 0.
 */
static inline size_t
trie_longest(const struct trie *t, struct trie_cursor c, struct span text, int32_t *value)
{
	uint64_t node = TRIE_HAS_CHILDREN, best = 0;
	size_t len = 0;

	for (size_t at = 0; at < text.len && (node & TRIE_HAS_CHILDREN) != 0;) {
		node = trie_step(t, &c, utf8_next(text.data, &at));
		len = trie_value(node) >= 0 ? at : len;
		best = trie_value(node) >= 0 ? node : best;
	}
	if (len > 0)
		*value = trie_value(best);
	return len;
}

void trie_free(struct trie *t);

#endif
