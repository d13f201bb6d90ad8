/*
 * An image holds data as it lies in memory, so that a later run of the same build can use it in
 * place.  One function lists a struct's parts, and serves for both writing and reading:
 *
 *	image_value(im, list, sizeof(*list));
 *	image_borrow(im, &list->items, list->count * sizeof(*list->items), 0);
 *
 * The struct itself goes first.  Its pointers then say only whether they were NULL, so each must be
 * listed after it.  Reading leaves every pointer fit to be freed, even after a failure.
 */
#ifndef BASE_IMAGE_H
#define BASE_IMAGE_H

#include "base/pages.h"
#include "base/strset.h"

/* A zeroed one is ready to be written. */
struct image {
	struct buf written;
	char *next, *end; /* while it is read; else NULL */
	bool failed;      /* for want of memory */
};

static inline bool
image_is_read(const struct image *im)
{
	return im->next != NULL;
}

void image_value(struct image *im, void *value, size_t size);

/* An array that will point into the image, aligned to a cache line, with `spare` bytes after it. */
void image_borrow(struct image *im, void *pointer_address, size_t size, size_t spare);

/* The same for one that `memory` owned. */
void image_pages(struct image *im, void *pointer_address, size_t size, struct pages *memory);

/* These are copied out of the image, so they may grow and must be freed. */
void image_copy(struct image *im, void *pointer_address, size_t size);
void image_buf(struct image *im, struct buf *b); /* a NUL follows its contents */
void image_strset(struct image *im, struct strset *set);

#endif
