#include "token/fast/warm.h"

#include "base/counters.h"
#include "token/fast/cache_table.h"

/* Few pieces are longer. */
#define WALK_STEPS 12

struct walk {
	uint32_t slot, parent; /* the node to look at next, and whose child it must be */
	uint16_t at, end;      /* the text after that node's character */
};

struct walks {
	const struct trie *index;
	const char *text;
	struct walk list[SCAN_BYTES];
	size_t count;
};

/* Aim a walk at the child of a node for its next character, and ask for that memory. */
static inline struct walk
aim(const struct walks *w, struct walk walk, size_t slot, uint64_t node)
{
	size_t at = walk.at, child = trie_child(w->index, node, utf8_next(w->text, &at));

	__builtin_prefetch(&w->index->nodes[child]);
	return (struct walk){(uint32_t)child, (uint32_t)slot, (uint16_t)at, walk.end};
}

static inline void
start(struct walks *w, size_t slot, size_t at, size_t end)
{
	struct walk walk = {0, 0, (uint16_t)at, (uint16_t)end};

	w->list[w->count++] = aim(w, walk, slot, w->index->nodes[slot]);
}

static void
step_once(struct walks *w)
{
	size_t count = w->count;

	w->count = 0;
	for (size_t i = 0; i < count; i++) {
		struct walk walk = w->list[i];
		uint64_t node = w->index->nodes[walk.slot];
		bool found = node >> TRIE_PARENT_SHIFT == walk.parent,
		     alive = found & (walk.at < walk.end);

		__builtin_prefetch(&w->index->weights[walk.slot & -(uint32_t)found]);
		walk.at &= (uint16_t)-alive;
		w->list[w->count] = aim(w, walk, walk.slot, node);
		w->count += alive;
	}
}

static void
start_key(struct walks *w, const struct subword_state *subword, size_t at, size_t end)
{
	if (w->text[at] == ' ' && ++at == end)
		return;
	start(w, subword->first_piece, at, end);
	for (size_t next = at; w->count < SCAN_BYTES - 1 && next < end; utf8_next(w->text, &next))
		start(w, TRIE_ROOT, next, end);
}

/* Ask for a stored key's entry, or else for the slots that have not been asked for. */
static inline bool
is_stored(const struct cache *c, const struct cache_slot *home, uint64_t key)
{
	const struct cache_slot *other = cache_way(&c->slots, home, 1);
	bool at_home = atomic_load_explicit(&home->low, memory_order_acquire) == key;
	const struct cache_slot *slot = at_home ? home : other;
	uint64_t low = atomic_load_explicit(&slot->low, memory_order_acquire);

	if (low == key)
		__builtin_prefetch(c->arena + (uint32_t)slot->ids[0]);
	else if (low != 0)
		__builtin_prefetch(cache_way(&c->slots, home, 2));
	return low == key;
}

void
warm_block(const struct scan_block *b, size_t count, const struct cache *cache,
    const struct subword_state *subword)
{
	uint16_t missed[SCAN_BYTES + 1] = {0};
	size_t misses = 0;
	struct walks w;

	counters_add(COUNTER_WARMED, 1);
	w.index = subword->index;
	w.text = b->text;
	w.count = 0;
	for (size_t i = 0; i < count; i++) {
		missed[misses] = (uint16_t)i;
		misses += !cache_holds(b->homes[i], b->keys[i]);
	}
	for (size_t m = 0; m < misses && w.count < SCAN_BYTES - 1; m++)
		if (!is_stored(cache, b->homes[missed[m]], b->keys[missed[m]].low))
			start_key(&w, subword, b->starts[missed[m]], b->ends[missed[m]]);
	for (size_t steps = 0; steps < WALK_STEPS && w.count > 1; steps++)
		step_once(&w);
}
