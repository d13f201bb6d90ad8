/*
 * A trie over characters, for finding the keys that start a text.
 *
 * It is a double array: a node's child for a character lies at the node's base
 * plus the code point, and names its parent, so a match is exact.  The nodes are
 * packed depth first, so a word's path, and a script's words, share cache lines.
 *
 *	keys "a" = 7, "ab" = 9		slot 1: the root, base 3 - 'a'
 *					slot 3: parent 1, base 4 - 'b', value 7
 *					slot 4: parent 3, value 9
 */
#ifndef TOKEN_MODEL_TRIE_H
#define TOKEN_MODEL_TRIE_H

#include "base/bits.h"
#include "base/image.h"
#include "base/utf8.h"

/* A node, from its top bit: parent, value plus one, base.  Sums of bases wrap around. */
#define TRIE_SLOT_BITS 22
#define TRIE_VALUE_BITS 20
#define TRIE_SLOTS_MAX (UINT32_C(1) << TRIE_SLOT_BITS)
#define TRIE_PARENT_SHIFT (TRIE_SLOT_BITS + TRIE_VALUE_BITS)
_Static_assert(TRIE_PARENT_SHIFT + TRIE_SLOT_BITS == 64, "a node fills one word");

struct trie {
	uint64_t *nodes; /* 0 in an empty slot */
	size_t size;
	struct pages memory;
};

/* A place in a walk is a slot.  No node has either of these as a child, or the second as parent. */
#define TRIE_ROOT 1
#define TRIE_NOWHERE 2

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

/* Where a node's child for cp lies, if it has one.  Slot 0 is always empty. */
static inline size_t
trie_child(const struct trie *t, uint64_t node, uint32_t cp)
{
	size_t slot = (node + cp) % TRIE_SLOTS_MAX;

	return slot < t->size ? slot : 0;
}

/* Step from *slot, which holds *node, to its child for cp; false if there is none. */
static inline bool
trie_step(const struct trie *t, size_t *slot, uint64_t *node, uint32_t cp)
{
	size_t parent = *slot;

	*slot = (*node + cp) % TRIE_SLOTS_MAX;
	if (unlikely(*slot >= t->size))
		return false;
	*node = t->nodes[*slot];
	return *node >> TRIE_PARENT_SHIFT == parent;
}

/* The value of the key that ends at a node, or -1. */
static inline int32_t
trie_value(uint64_t node)
{
	return (int32_t)(node >> TRIE_SLOT_BITS & ((1U << TRIE_VALUE_BITS) - 1)) - 1;
}

/* The slot below a prefix; TRIE_NOWHERE if no key starts so. */
size_t trie_descend(const struct trie *t, struct span prefix);

/* Return the length of the longest key below a slot that starts the text, and set *value; or 0. */
static inline size_t
trie_longest(const struct trie *t, size_t slot, struct span text, int32_t *value)
{
	uint64_t node = t->nodes[slot];
	int32_t best = *value;
	size_t len = 0;

	for (size_t at = 0;
	     at < text.len && trie_step(t, &slot, &node, utf8_next(text.data, &at));) {
		len = trie_value(node) >= 0 ? at : len;
		best = trie_value(node) >= 0 ? trie_value(node) : best;
	}
	*value = best;
	return len;
}

/* What a trie points to.  The struct itself must be in the image already. */
void trie_image(struct image *im, struct trie *t);

void trie_free(struct trie *t);

#endif
