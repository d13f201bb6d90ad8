#include "base/image.h"

#include <assert.h>
#include <stdlib.h>

static void *
pointer_at(const void *address)
{
	void *pointer;

	memcpy(&pointer, address, sizeof(pointer));
	return pointer;
}

/* Step over so many bytes, and return them if the image is read.  Otherwise write zeros. */
static char *
skip(struct image *im, size_t size)
{
	char *start = image_is_read(im) ? im->next : buf_room(&im->written, size);

	if (image_is_read(im)) {
		assert(size <= (size_t)(im->end - start));
		im->next += size;
	} else if (start != NULL) {
		memset(start, 0, size);
		im->written.len += size;
	}
	return start;
}

void
image_value(struct image *im, void *value, size_t size)
{
	if (image_is_read(im))
		memcpy(value, skip(im, size), size);
	else
		buf_add(&im->written, (struct span){value, size});
}

void
image_borrow(struct image *im, void *pointer_address, size_t size, size_t spare)
{
	void *array = pointer_at(pointer_address);

	if (array == NULL)
		return;
	skip(im, -(image_is_read(im) ? (uintptr_t)im->next : im->written.len) % CACHE_LINE);
	if (image_is_read(im)) {
		array = skip(im, size);
		memcpy(pointer_address, &array, sizeof(array));
	} else {
		image_value(im, array, size);
	}
	skip(im, spare + BUF_SLACK);
}

void
image_pages(struct image *im, void *pointer_address, size_t size, struct pages *memory)
{
	image_borrow(im, pointer_address, size, 0);
	if (image_is_read(im))
		*memory = (struct pages){0};
}

void
image_copy(struct image *im, void *pointer_address, size_t size)
{
	void *array = pointer_at(pointer_address);

	if (array == NULL)
		return;
	if (image_is_read(im)) {
		array = malloc(size + 1 + BUF_SLACK);
		memcpy(pointer_address, &array, sizeof(array));
		im->failed |= array == NULL;
	}
	if (array != NULL)
		image_value(im, array, size);
	else
		skip(im, size);
}

void
image_buf(struct image *im, struct buf *b)
{
	image_copy(im, &b->data, b->len);
	if (!image_is_read(im))
		return;
	*b = b->data != NULL ? (struct buf){b->data, b->len, b->len + 1, b->failed} :
			       (struct buf){0};
	if (b->data != NULL)
		b->data[b->len] = '\0';
}

void
image_strset(struct image *im, struct strset *set)
{
	image_buf(im, &set->text);
	image_copy(im, &set->ends, set->count * sizeof(*set->ends));
	image_copy(im, &set->slots, set->slot_count * sizeof(*set->slots));
	if (image_is_read(im))
		set->cap = set->count;
}
