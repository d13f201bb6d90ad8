/* A binary heap of pairs of numbers, least first.  A zeroed one is empty. */
#ifndef BASE_HEAP_H
#define BASE_HEAP_H

#include "base/buf.h"

struct heap_item {
	uint64_t major, minor; /* the first is below UINT64_MAX, and the second breaks ties */
};

struct heap {
	struct heap_item *items;
	size_t count, cap;
};

static inline bool
heap_precedes(struct heap_item a, struct heap_item b)
{
	return a.major < b.major + (a.minor < b.minor);
}

/* Fails only for want of memory. */
static inline int
heap_push(struct heap *h, struct heap_item item)
{
	size_t i = h->count;

	if (ARRAY_RESERVE(h->items, h->cap, i + 1) < 0)
		return -1;
	for (; i > 0 && heap_precedes(item, h->items[(i - 1) / 2]); i = (i - 1) / 2)
		h->items[i] = h->items[(i - 1) / 2];
	h->items[i] = item;
	h->count++;
	return 0;
}

static inline struct heap_item
heap_pop(struct heap *h)
{
	struct heap_item top = h->items[0], last = h->items[--h->count];
	size_t i = 0;

	for (size_t child; (child = 2 * i + 1) < h->count; i = child) {
		child += heap_precedes(h->items[child + 1], h->items[child]);
		if (!heap_precedes(h->items[child], last))
			break;
		h->items[i] = h->items[child];
	}
	h->items[i] = last;
	return top;
}

#endif
