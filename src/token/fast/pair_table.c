#include "token/fast/pair_table.h"

#include <stdlib.h>

#define PAIRS_PER_PILOT 4

/* Pairs that differ are spread evenly, unless they were chosen to collide. */
#define BUCKET_PAIRS_MAX 64

#define EMPTY UINT64_MAX

/* The items by bucket.  Bucket i has counts[i] of them, from starts[i] on. */
struct buckets {
	uint64_t *items;
	uint32_t *starts, *counts;
	size_t count, item_count, fullest;
};

int
pair_list_add(struct pair_list *list, uint32_t left, uint32_t right, uint32_t value)
{
	if (ARRAY_RESERVE(list->items, list->cap, list->count + 1) < 0)
		return -1;
	list->items[list->count++] = pair_of(left, right) << PAIR_VALUE_BITS | value;
	return 0;
}

/* The shift that makes a hash into one of at least so many places. */
static unsigned
shift_for(size_t count)
{
	unsigned bits = 6;

	while ((size_t)1 << bits < count)
		bits++;
	return 64 - bits;
}

static size_t
places_of(unsigned shift)
{
	return (size_t)1 << (64 - shift);
}

static bool
sort_items(struct buckets *b, const struct pair_list *list, unsigned shift)
{
	for (size_t i = 0; i < list->count; i++)
		b->starts[((list->items[i] >> PAIR_VALUE_BITS) * MIX_A >> shift) + 1]++;
	for (size_t i = 0; i < b->count; i++)
		b->starts[i + 1] += b->starts[i];
	for (size_t i = 0; i < list->count && b->fullest <= BUCKET_PAIRS_MAX; i++) {
		uint64_t item = list->items[i], bucket = (item >> PAIR_VALUE_BITS) * MIX_A >> shift;
		uint64_t *at = b->items + b->starts[bucket], *end = at + b->counts[bucket];

		while (at < end && (*at ^ item) >> PAIR_VALUE_BITS != 0)
			at++;
		*at = at == end || item < *at ? item : *at;
		b->item_count += at == end;
		b->fullest = max_size(b->fullest, b->counts[bucket] += at == end);
	}
	return b->fullest <= BUCKET_PAIRS_MAX;
}

static bool
place_bucket(struct pair_table *t, size_t bucket, const uint64_t *items, size_t count)
{
	do {
		size_t placed = 0;

		for (uint64_t *slot; placed < count &&
		     *(slot = pair_table_slot(t, items[placed] >> PAIR_VALUE_BITS)) == EMPTY;)
			*slot = items[placed++];
		if (placed == count)
			return true;
		while (placed > 0)
			*pair_table_slot(t, items[--placed] >> PAIR_VALUE_BITS) = EMPTY;
	} while (++t->pilots[bucket] != 0);
	return false;
}

static size_t
size_of(const struct pair_table *t)
{
	return places_of(t->slot_shift) * sizeof(*t->slots) +
	    places_of(t->pilot_shift) * sizeof(*t->pilots);
}

/* The fullest buckets go first, while most slots are free. */
static int
place_buckets(struct pair_table *t, const struct buckets *b)
{
	t->slot_shift = shift_for(b->item_count + b->item_count / 4);
	if ((t->slots = pages_alloc(&t->memory, size_of(t))) == NULL)
		return -1;
	t->pilots = (void *)(t->slots + places_of(t->slot_shift));
	memset(t->slots, 0xff, places_of(t->slot_shift) * sizeof(*t->slots));
	for (size_t size = b->fullest; size > 0; size--)
		for (size_t i = 0; i < b->count; i++)
			if (b->counts[i] == size &&
			    !place_bucket(t, i, b->items + b->starts[i], size))
				return 0;
	return 1;
}

int
pair_table_build(struct pair_table *t, struct pair_list *list)
{
	t->pilot_shift = shift_for(list->count / PAIRS_PER_PILOT);

	size_t count = places_of(t->pilot_shift);
	struct buckets b = {calloc(list->count + 1, sizeof(*b.items)),
	    calloc(count + 1, sizeof(*b.starts)), calloc(count, sizeof(*b.counts)), count};
	int rc = -1;

	if (b.items != NULL && b.starts != NULL && b.counts != NULL)
		rc = sort_items(&b, list, t->pilot_shift) ? place_buckets(t, &b) : 0;
	free(b.items);
	free(b.starts);
	free(b.counts);
	list->count = 0;
	return rc;
}

void
pair_table_image(struct image *im, struct pair_table *t)
{
	image_pages(im, &t->slots, size_of(t), &t->memory);
	t->pilots = (void *)(t->slots + places_of(t->slot_shift));
}
