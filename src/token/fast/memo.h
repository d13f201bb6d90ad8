/*
 * The memo: every key that has been split, with its tokens.
 *
 * All the threads of a model share it, so a word is computed once.  Entries are
 * appended to an arena and never change, so reading needs no lock.  A bucket names
 * its newest few, and a collision costs a miss and no more.  When the arena is full,
 * an empty table takes its place, and each thread moves over between two chunks.
 */
#ifndef TOKEN_FAST_MEMO_H
#define TOKEN_FAST_MEMO_H

#include <pthread.h>
#include <stdatomic.h>

#include "base/pages.h"
#include "base/span.h"

#define MEMO_WAYS 4

/* A way has a hash's top bits, and below them a place in the arena.  Place 0 has an empty key. */
#define MEMO_PLACES (UINT32_C(1) << 22)

/* Loops may read and write so many places past the end of an entry. */
#define MEMO_SLACK 8

enum memo_flag {
	MEMO_OPEN = 1, /* the cut after the key is void, so its tokens hold only at a text's end */
	MEMO_DOUBT = 0x3e, /* five bits, for sums.h */
	MEMO_SINGLE =
	    0x40 /* the front table can stand for it; the look-up needs this to be highest */
};

/* An entry's header.  The key's bytes follow it, and then its tokens, aligned to four bytes. */
struct memo_entry {
	uint8_t len, count, word_count, flags;
};

/* What the threads share.  Zero it and initialize the lock before use. */
struct memo_pool {
	pthread_mutex_t lock; /* for replacing the table, and for counting its users */
	struct memo_table *newest;
};

/* One thread's hold on a table.  Zero it and set `pool` before use. */
struct memo {
	struct memo_pool *pool;
	struct memo_table *table;
	_Atomic uint32_t (*buckets)[MEMO_WAYS];
	uint32_t mask;
	uint64_t *arena;
};

static inline size_t
memo_tokens_offset(size_t len)
{
	return (sizeof(struct memo_entry) + len + 3) / 4 * 4;
}

/* The entry that may be the key's, or the empty one. */
static inline const struct memo_entry *
memo_find(const struct memo *m, uint32_t hash)
{
	_Atomic uint32_t *ways = m->buckets[hash & m->mask];
	uint32_t tag = hash & ~(MEMO_PLACES - 1), place = 0;

#pragma GCC unroll 4
	for (size_t i = MEMO_WAYS; i-- > 0;) {
		uint32_t way = atomic_load_explicit(&ways[i], memory_order_acquire) ^ tag;

		place = way < MEMO_PLACES ? way : place;
	}
	return (const struct memo_entry *)(m->arena + place);
}

/*
 * Call before each chunk.  No earlier entry may be used after it.  Fails only for want of memory.
 */
int memo_refresh(struct memo *m);

/* Return the first of so many places, which have slack after them; or 0 if the arena is full. */
size_t memo_reserve(struct memo *m, size_t places);

/* Let an entry be found, once it and all others of its reservation have been written. */
static inline void
memo_publish(const struct memo *m, uint32_t hash, size_t place)
{
	_Atomic uint32_t *ways = m->buckets[hash & m->mask];

#pragma GCC unroll 4
	for (size_t i = MEMO_WAYS - 1; i > 0; i--)
		atomic_store_explicit(&ways[i],
		    atomic_load_explicit(&ways[i - 1], memory_order_acquire), memory_order_release);
	atomic_store_explicit(
	    &ways[0], (hash & ~(MEMO_PLACES - 1)) | (uint32_t)place, memory_order_release);
}

void memo_release(struct memo *m);
void memo_pool_free(struct memo_pool *pool);

#endif
