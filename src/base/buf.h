/* Growing byte buffers and arrays.  A zeroed one is empty and ready. */
#ifndef BASE_BUF_H
#define BASE_BUF_H

#include "base/bits.h"
#include "base/error.h"
#include "base/span.h"

/*
 * This many bytes past a buffer's capacity may be read or overwritten, so
 * that hot loops can move whole vectors without looking at the length.
 */
#define BUF_SLACK 128

/*
 * After a failed allocation `failed` stays set and appends do nothing, so a
 * series of appends needs one check, at its end.
 */
struct buf {
	char *data;
	size_t len, cap;
	bool failed;
};

char *buf_grow(struct buf *b, size_t more);

/* Return space for `more` bytes at b->len, or NULL.  The caller advances len. */
static inline char *
buf_room(struct buf *b, size_t more)
{
	if (b->cap - b->len > more && !b->failed)
		return b->data + b->len;
	return buf_grow(b, more);
}

/* Set the length from a pointer just past the last byte written. */
static inline void
buf_end_at(struct buf *b, const char *end)
{
	b->len = (size_t)(end - b->data);
}

static inline void
buf_add(struct buf *b, struct span s)
{
	char *to = buf_room(b, s.len);

	if (to != NULL && s.len > 0) {
		memcpy(to, s.data, s.len);
		b->len += s.len;
	}
}

static inline void
buf_add_string(struct buf *b, const char *string)
{
	buf_add(b, span_of(string));
}

static inline void
buf_add_char(struct buf *b, char c)
{
	buf_add(b, (struct span){&c, 1});
}

/* Append the low `size` bytes of a number, lowest first.  The slack takes the rest. */
static inline void
buf_add_binary(struct buf *b, uint64_t value, size_t size)
{
	char *to = buf_room(b, size);

	if (to != NULL) {
		store64(to, value);
		b->len += size;
	}
}

/* A buffer as a set of small numbers, which grows to hold the highest. */
void buf_set_bit(struct buf *b, size_t n);

static inline bool
buf_has_bit(const struct buf *b, size_t n)
{
	return n / 8 < b->len && (b->data[n / 8] >> n % 8 & 1);
}

void buf_add_number(struct buf *b, int64_t n);
void buf_printf(struct buf *b, const char *format, ...) PRINTF_LIKE(2);

/* The contents, valid until the next append. */
struct span buf_span(const struct buf *b);

/* The contents with a NUL after them, or NULL if an append failed. */
char *buf_string(struct buf *b);

static inline int
buf_check(const struct buf *b, struct error *err)
{
	return b->failed ? error_memory(err) : 0;
}

void buf_swap(struct buf *a, struct buf *b);
void buf_free(struct buf *b);

/* Make the array `items`, which has room for `cap` elements, hold `need`. */
#define ARRAY_RESERVE(items, cap, need) \
	((need) <= (cap) ? 0 : array_grow(&(items), &(cap), need, sizeof(*(items))))

int array_grow(void *items_address, size_t *cap, size_t need, size_t size);

#endif
