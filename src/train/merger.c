/*
 * A merge makes a token that no word had, so every pair that it makes is new, and no other pair
 * ever gains a place.  So a pair's places are listed once, its count can only fall, and no table of
 * pairs is searched after the first words.  All merges together take time linear in the words.
 */
#include "train/merger.h"

#include <assert.h>
#include <stdlib.h>

#include "token/model/merges.h"

#define NONE UINT32_MAX
#define PREFETCHED_AHEAD 8

/* The rest of a queue item's first number is the left id. */
#define COUNT_MAX ((UINT64_C(1) << (63 - BPE_ID_BITS)) - 1)

struct merger_symbol {
	uint32_t pair;   /* of it and the next; NONE if it ends its word, or has been joined */
	uint32_t weight; /* how often its word occurs */
	uint32_t previous, next;
};

static int
add_pair(struct merger *m, int32_t left, int32_t right)
{
	if (ARRAY_RESERVE(m->pairs, m->pair_cap, m->pair_count + 1) < 0)
		return -1;
	m->pairs[m->pair_count++] = (struct merger_pair){0, left, right};
	m->id_limit = max_size(m->id_limit, (size_t)(left > right ? left : right) + 1);
	return 0;
}

/* `changed` has room. */
static inline void
set_pair(struct merger *m, uint32_t symbol, uint32_t pair)
{
	m->symbols[symbol].pair = pair;
	m->pairs[pair].count += m->symbols[symbol].weight;
	m->pairs[pair].size++;
	m->changed[m->changed_count++] = symbol;
}

static int
add_copy(struct merger *m, const int32_t *ids, size_t length, uint32_t weight)
{
	if (ARRAY_RESERVE(m->symbols, m->symbol_cap, m->symbol_count + length) < 0 ||
	    ARRAY_RESERVE(m->changed, m->changed_cap, m->changed_count + length) < 0)
		return -1;
	for (size_t i = 0; i < length; i++) {
		uint32_t at = (uint32_t)m->symbol_count++;

		m->symbols[at] = (struct merger_symbol){
		    NONE, weight, i > 0 ? at - 1 : NONE, i + 1 < length ? at + 1 : NONE};
		if (i + 1 == length)
			break;

		int32_t pair = strset_add(
		    &m->first_pairs, (struct span){(const char *)(ids + i), 2 * sizeof(*ids)});

		if (pair < 0 ||
		    ((size_t)pair == m->pair_count && add_pair(m, ids[i], ids[i + 1]) < 0))
			return -1;
		set_pair(m, at, (uint32_t)pair);
	}
	return 0;
}

int
merger_add_word(
    struct merger *m, const int32_t *ids, size_t length, uint64_t count, struct error *err)
{
	assert(m->listed == 0);
	for (uint32_t weight; length > 1 && count > 0; count -= weight) {
		weight = count < UINT32_MAX ? (uint32_t)count : UINT32_MAX;
		if (m->symbol_count + length > MERGER_SYMBOLS_MAX)
			return error_set(err,
			    "the corpus's distinct words have more than 2^30 bytes; train on a sample");
		if (add_copy(m, ids, length, weight) < 0)
			return error_memory(err);
	}
	return 0;
}

static struct heap_item
queue_item(const struct merger *m, uint32_t number)
{
	const struct merger_pair *p = &m->pairs[number];
	uint64_t rarity = p->count < COUNT_MAX ? COUNT_MAX - p->count : 0;

	return (struct heap_item){
	    rarity << BPE_ID_BITS | (uint64_t)p->left, (uint64_t)p->right << 32 | number};
}

/* Sort the changed symbols into their pairs' places, and queue those pairs. */
static int
list_new_pairs(struct merger *m, uint64_t min_count)
{
	if (ARRAY_RESERVE(m->places, m->place_cap, m->place_count + m->changed_count) < 0)
		return -1;
	for (; m->listed < m->pair_count; m->listed++) {
		struct merger_pair *p = &m->pairs[m->listed];

		p->first = (uint32_t)m->place_count;
		m->place_count += p->size;
		p->size = 0;
		if (p->count >= min_count &&
		    heap_push(&m->queue, queue_item(m, (uint32_t)m->listed)) < 0)
			return -1;
	}
	for (size_t i = 0; i < m->changed_count; i++) {
		struct merger_pair *p = &m->pairs[m->symbols[m->changed[i]].pair];

		m->places[p->first + p->size++] = m->changed[i];
	}
	m->changed_count = 0;
	return 0;
}

/* An item keeps the count that it was queued with, so one that is out of date goes back. */
int
merger_next(struct merger *m, uint64_t min_count, uint32_t *pair)
{
	assert(min_count > 0);
	if (list_new_pairs(m, min_count) < 0)
		return -1;
	while (m->queue.count > 0) {
		struct heap_item top = heap_pop(&m->queue),
				 now = queue_item(m, *pair = (uint32_t)top.minor);

		if (now.major == top.major)
			return 1;
		if (m->pairs[*pair].count >= min_count && heap_push(&m->queue, now) < 0)
			return -1;
	}
	return 0;
}

/* Give a symbol the pair of the new token and another, which is before it or after it. */
static inline int
set_new_pair(struct merger *m, uint32_t symbol, int32_t result, int32_t other, bool is_after)
{
	uint32_t *pair = &m->newest[other][is_after];

	if (*pair < m->listed) {
		*pair = (uint32_t)m->pair_count;
		if (add_pair(m, is_after ? result : other, is_after ? other : result) < 0)
			return -1;
	}
	set_pair(m, symbol, *pair);
	return 0;
}

static inline int
join_at(struct merger *m, uint32_t at, int32_t result)
{
	struct merger_symbol *left = &m->symbols[at], *right = &m->symbols[left->next];
	uint32_t after = right->pair;

	m->saved += left->weight;
	left->pair = right->pair = NONE;
	left->next = right->next;
	if (left->previous != NONE) {
		uint32_t before = m->symbols[left->previous].pair;

		m->pairs[before].count -= left->weight;
		/* The join just before may have made that pair, and then it was the last change. */
		if (before >= m->listed) {
			m->pairs[before].size--;
			m->changed_count--;
		}
		if (set_new_pair(m, left->previous, result, m->pairs[before].left, false) < 0)
			return -1;
	}
	if (after == NONE)
		return 0;
	m->symbols[left->next].previous = at;
	m->pairs[after].count -= left->weight;
	return set_new_pair(m, at, result, m->pairs[after].right, true);
}

static int
make_room(struct merger *m, size_t places, int32_t result)
{
	size_t known = m->newest_cap;

	if (ARRAY_RESERVE(m->changed, m->changed_cap, 2 * places) < 0 ||
	    ARRAY_RESERVE(m->newest, m->newest_cap, max_size(m->id_limit, (size_t)result + 1)) < 0)
		return -1;
	memset(m->newest + known, 0, (m->newest_cap - known) * sizeof(*m->newest));
	return 0;
}

/* The places are in order, so in a a a the first two are joined. */
int
merger_join(struct merger *m, uint32_t pair, int32_t result)
{
	size_t size = m->pairs[pair].size;
	const uint32_t *places = m->places + m->pairs[pair].first;

	assert(m->listed == m->pair_count);
	if (make_room(m, size, result) < 0)
		return -1;
	for (size_t i = 0; i < size; i++) {
		__builtin_prefetch(
		    &m->symbols[places[min_size(i + PREFETCHED_AHEAD, size - 1)]], 1);
		if (m->symbols[places[i]].pair == pair && join_at(m, places[i], result) < 0)
			return -1;
	}
	return 0;
}

void
merger_free(struct merger *m)
{
	free(m->symbols);
	free(m->pairs);
	strset_free(&m->first_pairs);
	free(m->places);
	free(m->changed);
	free(m->newest);
	free(m->queue.items);
}
