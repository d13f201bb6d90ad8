/* One generation of the word cache: its slots and its arena. */
#ifndef TOKEN_CACHE_TABLE_H
#define TOKEN_CACHE_TABLE_H

#include "token/fast/cache.h"

/* How many slots a search tries, from the start of its home's pair of cache lines. */
#define CACHE_WAYS 4

/* In `low`, while a thread fills the slot.  No key has a first byte of zero. */
#define CACHE_CLAIMED 0x100

/* The last byte of a key is zero, or has these bits if the slot points into the arena. */
#define CACHE_IN_ARENA (UINT64_C(1) << 56)
#define CACHE_LONG (UINT64_C(2) << 56)

struct cache_table {
	struct cache_slots slots;
	char *arena;
	size_t arena_size;
	atomic_size_t arena_used;
	atomic_size_t stores; /* those that found no room included */
	size_t generation;
	size_t users; /* guarded by the pool's lock */
	struct pages slot_memory, arena_memory;
};

/* The ith slot to try.  The second shares its home's cache line. */
static inline struct cache_slot *
cache_way(const struct cache_slots *s, const struct cache_slot *home, size_t i)
{
	return &s->slots[(size_t)(home - s->slots) ^ i];
}

/* Take a free slot near `home`, or return NULL.  cache_publish must follow. */
struct cache_slot *cache_claim(const struct cache_slots *s, const struct cache_slot *home);

static inline void
cache_publish(struct cache_slot *slot, struct cache_key key)
{
	atomic_store_explicit(&slot->high, key.high, memory_order_relaxed);
	atomic_store_explicit(&slot->low, key.low, memory_order_release);
}

/* Make sure that this thread's part of the arena has `size` bytes left; false if it is used up. */
bool cache_reserve_arena(struct cache *c, size_t size);

#endif
