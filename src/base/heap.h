/* A binary heap of numbers, least first.  A zeroed one is empty. */
#ifndef BASE_HEAP_H
#define BASE_HEAP_H

#include "base/buf.h"

struct heap {
	uint64_t *items;
	size_t count, cap;
};

/* Fails only for want of memory. */
static inline int
heap_push(struct heap *h, uint64_t item)
{
	size_t i = h->count;

	if (ARRAY_RESERVE(h->items, h->cap, i + 1) < 0)
		return -1;
	for (; i > 0 && h->items[(i - 1) / 2] > item; i = (i - 1) / 2)
		h->items[i] = h->items[(i - 1) / 2];
	h->items[i] = item;
	h->count++;
	return 0;
}

static inline uint64_t
heap_pop(struct heap *h)
{
	uint64_t top = h->items[0], last = h->items[--h->count];
	size_t i = 0;

	for (size_t child; (child = 2 * i + 1) < h->count; i = child) {
		child += h->items[child + 1] < h->items[child];
		if (last <= h->items[child])
			break;
		h->items[i] = h->items[child];
	}
	h->items[i] = last;
	return top;
}

#endif
