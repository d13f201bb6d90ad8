#include "base/buf.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

char *
buf_grow(struct buf *b, size_t more)
{
	size_t cap = max_size(b->len + more + 1, b->cap + b->cap / 2 + 64);
	char *data = NULL;

	if (!b->failed && more < SIZE_MAX / 4 && b->cap < SIZE_MAX / 4)
		data = realloc(b->data, cap + BUF_SLACK);
	if (data == NULL) {
		b->failed = true;
		return NULL;
	}
	b->data = data;
	b->cap = cap;
	return data + b->len;
}

void
buf_set_bit(struct buf *b, size_t n)
{
	while (b->len <= n / 8 && !b->failed)
		buf_add_binary(b, 0, sizeof(uint64_t));
	if (!b->failed)
		((uint8_t *)b->data)[n / 8] |= (uint8_t)(1U << n % 8);
}

void
buf_add_number(struct buf *b, int64_t n)
{
	uint64_t rest = n < 0 ? -(uint64_t)n : (uint64_t)n;
	char digits[20];
	size_t at = sizeof(digits);

	do {
		digits[--at] = (char)('0' + rest % 10);
		rest /= 10;
	} while (rest > 0);
	if (n < 0)
		digits[--at] = '-';
	buf_add(b, (struct span){digits + at, sizeof(digits) - at});
}

void
buf_printf(struct buf *b, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	int len = vsnprintf(NULL, 0, format, args);
	va_end(args);

	char *to = buf_room(b, len < 0 ? SIZE_MAX : (size_t)len);

	if (to == NULL)
		return;
	va_start(args, format);
	b->len += (size_t)vsnprintf(to, (size_t)len + 1, format, args);
	va_end(args);
}

struct span
buf_span(const struct buf *b)
{
	static const char nothing[BUF_SLACK];

	return (struct span){b->data != NULL ? b->data : nothing, b->len};
}

char *
buf_string(struct buf *b)
{
	char *end = buf_room(b, 1);

	if (end == NULL)
		return NULL;
	*end = '\0';
	return b->data;
}

void
buf_swap(struct buf *a, struct buf *b)
{
	struct buf held = *a;

	*a = *b;
	*b = held;
}

void
buf_free(struct buf *b)
{
	free(b->data);
	*b = (struct buf){0};
}

int
array_grow(void *items_address, size_t *cap, size_t need, size_t size)
{
	size_t count = max_size(need, *cap + *cap / 2 + 16);
	void *items;

	if (count > SIZE_MAX / 2 / size)
		return -1;
	memcpy(&items, items_address, sizeof(items));
	items = realloc(items, count * size);
	if (items == NULL)
		return -1;
	memcpy(items_address, &items, sizeof(items));
	*cap = count;
	return 0;
}
