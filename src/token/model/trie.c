/*
 * Building needs no sorting.  The keys below a node are a range of an array,
 * which is partitioned by next character into its children's ranges.
 */
#include "token/model/trie.h"

#include <stdlib.h>

/* How many words of the bitmap a node's children try near the first free slot. */
#define NEAR_WORDS 4

/* What is left of a key, of which the next character has been read into `cp` for sorting. */
struct key {
	const char *rest;
	uint32_t len, cp;
	int32_t value;
};

/* A node whose children are still to be placed. */
struct pending {
	uint32_t slot;         /* or its character, until it is placed */
	uint32_t first, count; /* the keys below it */
};

struct builder {
	uint64_t *nodes;
	size_t size, capacity;
	struct key *keys, *unsorted;
	uint32_t
	    *places;    /* by character: a count and then a place, while a node's keys are sorted */
	uint64_t *used; /* a bit for each slot */
	size_t first_free, far;
	struct pending *stack;
	size_t depth;
};

/* The bits of the 64 slots from `slot` on. */
static inline uint64_t
used_from(const struct builder *b, size_t slot)
{
	return b->used[slot / 64] >> slot % 64 | b->used[slot / 64 + 1] << 1 << (63 - slot % 64);
}

static inline size_t
first_free(struct builder *b)
{
	while (used_from(b, b->first_free) == UINT64_MAX)
		b->first_free += 64;
	return b->first_free += (size_t)__builtin_ctzll(~used_from(b, b->first_free));
}

static inline void
take_slot(struct builder *b, size_t slot, size_t parent)
{
	b->nodes[slot] = (uint64_t)parent << TRIE_PARENT_SHIFT;
	b->used[slot / 64] |= UINT64_C(1) << slot % 64;
	b->size = max_size(b->size, slot + 1);
}

/* The slot for the child with the lowest character, such that its siblings' are free too. */
static size_t
find_room(struct builder *b, const struct pending *children, size_t count, uint32_t lowest)
{
	for (size_t tries = 0, at = first_free(b); at < b->capacity; tries++, at += 64) {
		uint64_t taken = 0;

		/* If there is no room nearby, resume the last far search, to stay linear. */
		if (tries >= NEAR_WORDS)
			at = b->far = max_size(at, b->far);
		for (size_t i = 0; i < count && taken != UINT64_MAX; i++)
			taken |= used_from(b, at + children[i].slot - lowest);
		if (taken != UINT64_MAX)
			return at + (size_t)__builtin_ctzll(~taken);
	}
	return b->capacity;
}

/* Push a child for each next character of a node's keys; return the node's value, or -1. */
static int32_t
count_keys(struct builder *b, struct pending node, size_t *longer)
{
	int32_t value = -1;

	*longer = 0;
	for (const struct key *key = b->keys + node.first; key < b->keys + node.first + node.count;
	     key++) {
		size_t len = 0;

		if (key->len == 0) {
			value = key->value;
			continue;
		}

		uint32_t cp = utf8_next(key->rest, &len);

		b->stack[b->depth].slot = cp;
		b->depth += b->places[cp]++ == 0;
		b->unsorted[(*longer)++] =
		    (struct key){key->rest + len, key->len - (uint32_t)len, cp, key->value};
	}
	return value;
}

/* Give each child its range of the keys, in their order, and return the lowest character. */
static uint32_t
sort_keys(struct builder *b, uint32_t first, struct pending *children, size_t count, size_t longer)
{
	uint32_t lowest = UINT32_MAX;

	for (size_t i = 0; i < count; first += children[i++].count) {
		children[i].first = first;
		children[i].count = b->places[children[i].slot];
		b->places[children[i].slot] = first;
		lowest = children[i].slot < lowest ? children[i].slot : lowest;
	}
	for (size_t i = 0; i < longer; i++)
		b->keys[b->places[b->unsorted[i].cp]++] = b->unsorted[i];
	return lowest;
}

/* Finish a node that has one key, and all below it; false if they do not fit. */
static bool
lay_chain(struct builder *b, size_t slot, struct key key)
{
	for (size_t at = 0, child; at < key.len; slot = child) {
		if ((child = first_free(b)) >= b->capacity)
			return false;
		b->nodes[slot] |= (child - utf8_next(key.rest, &at)) % TRIE_SLOTS_MAX;
		take_slot(b, child, slot);
	}
	b->nodes[slot] |= (uint64_t)(key.value + 1) << TRIE_SLOT_BITS;
	return true;
}

/* Finish the node on top of the stack; false if its children do not fit. */
static bool
expand(struct builder *b)
{
	struct pending node = b->stack[--b->depth], *children = b->stack + b->depth;
	size_t longer;

	if (node.count == 1)
		return lay_chain(b, node.slot, b->keys[node.first]);
	b->nodes[node.slot] |= (uint64_t)(count_keys(b, node, &longer) + 1) << TRIE_SLOT_BITS;
	if (longer == 0)
		return true;

	size_t count = (size_t)(b->stack + b->depth - children);
	uint32_t lowest = sort_keys(b, node.first, children, count, longer);
	size_t base = find_room(b, children, count, lowest) - lowest;

	b->nodes[node.slot] |= base % TRIE_SLOTS_MAX;
	for (size_t i = 0; i < count; i++) {
		size_t slot = base + children[i].slot;

		if (slot >= b->capacity)
			return false;
		b->places[children[i].slot] = 0;
		children[i].slot = (uint32_t)slot;
		take_slot(b, slot, node.slot);
	}
	return true;
}

/* Give the root all the keys; false if a value is too large. */
static bool
list_keys(struct builder *b, struct trie_keys keys)
{
	b->stack[b->depth++] = (struct pending){TRIE_ROOT};
	for (size_t i = 0; i < keys.count; i++) {
		int32_t value;
		struct span text = keys.key(keys.owner, i, &value);

		if (text.len == 0)
			continue;
		if (value >= (1 << TRIE_VALUE_BITS) - 1)
			return false;
		b->keys[b->stack->count++] = (struct key){text.data, (uint32_t)text.len, 0, value};
	}
	return true;
}

static int
fill(struct builder *b, struct trie_keys keys)
{
	b->used[0] = (2 << TRIE_NOWHERE) - 1;
	if (!list_keys(b, keys))
		return 0;
	while (b->depth > 0)
		if (!expand(b))
			return 0;
	return 1;
}

/* Return as trie_build does, for so many slots and characters.  Most of this is never touched. */
static int
build_within(struct trie *t, struct trie_keys keys, size_t capacity, size_t alphabet)
{
	struct pending *stack = calloc(keys.count + 1, sizeof(*stack));
	struct builder b = {.stack = stack, .size = TRIE_NOWHERE + 1, .capacity = capacity};
	int rc = -1;

	b.nodes = pages_alloc_lazily(&t->memory, capacity * sizeof(*b.nodes));
	b.keys = calloc(keys.count + 1, sizeof(*b.keys));
	b.unsorted = calloc(keys.count + 1, sizeof(*b.unsorted));
	b.places = calloc(alphabet, sizeof(*b.places));
	b.used = calloc((capacity + alphabet) / 64 + 3, sizeof(*b.used));
	if (b.nodes != NULL && b.keys != NULL && b.unsorted != NULL && b.stack != NULL &&
	    b.places != NULL && b.used != NULL)
		rc = fill(&b, keys);
	t->nodes = b.nodes;
	t->size = b.size;
	free(b.keys);
	free(b.unsorted);
	free(stack);
	free(b.places);
	free(b.used);
	if (rc <= 0)
		trie_free(t);
	return rc;
}

int
trie_build(struct trie *t, struct trie_keys keys)
{
	size_t bytes = 0, alphabet = 0x80;
	int32_t unused;

	for (size_t i = 0; i < keys.count; i++) {
		struct span text = keys.key(keys.owner, i, &unused);

		bytes += text.len;
		for (size_t at = 0; at < text.len && alphabet == 0x80; at++)
			alphabet = text.data[at] & 0x80 ? 0x110000 : 0x80;
	}

	/* A slot for each byte nearly always leaves enough room for the gaps. */
	size_t capacity = min_size(bytes + 2 * alphabet, TRIE_SLOTS_MAX);
	int rc = build_within(t, keys, capacity, alphabet);

	return rc == 0 && capacity < TRIE_SLOTS_MAX ?
	    build_within(t, keys, TRIE_SLOTS_MAX, alphabet) :
	    rc;
}

size_t
trie_descend(const struct trie *t, struct span prefix)
{
	size_t slot = TRIE_ROOT;
	uint64_t node = t->nodes[slot];

	for (size_t at = 0; at < prefix.len;)
		if (!trie_step(t, &slot, &node, utf8_next(prefix.data, &at)))
			return TRIE_NOWHERE;
	return slot;
}

void
trie_image(struct image *im, struct trie *t)
{
	image_pages(im, &t->nodes, t->size * sizeof(*t->nodes), &t->memory);
}

void
trie_free(struct trie *t)
{
	pages_free(&t->memory);
	t->nodes = NULL;
}
