#include "token/stages/normalize/chars.h"
#include "base/utf8.h"

#include <assert.h>
#include <stdlib.h>

int
chars_copy(struct chars *c, const struct chars *from, size_t start, size_t end)
{
	for (size_t i = start; i < end; i++)
		if (chars_add(c, from->items[i].cp, from->items[i].source, 0) < 0)
			return -1;
	return 0;
}

int
chars_add_text(struct chars *c, struct span text, struct range source)
{
	for (size_t at = 0; at < text.len;)
		if (chars_add(c, utf8_next(text.data, &at), source, 0) < 0)
			return -1;
	return 0;
}

struct span
chars_spell(const struct chars *c, struct buf *store)
{
	store->len = 0;
	if (buf_room(store, c->count * UTF8_BYTES_MAX) != NULL)
		for (size_t i = 0; i < c->count; i++)
			store->len += utf8_put(store->data + store->len, c->items[i].cp);
	return buf_span(store);
}

/* A stable counting sort, since a run of marks may be as long as the text. */
static int
sort_marks(struct aligned_char *marks, size_t count, enum unicode_form form)
{
	struct aligned_char *copy = malloc(count * sizeof(*copy));
	size_t place[257] = {0};

	if (copy == NULL)
		return -1;
	memcpy(copy, marks, count * sizeof(*copy));
	for (size_t i = 0; i < count; i++)
		place[unicode_combining_class(copy[i].cp, form) + 1]++;
	for (size_t i = 1; i < COUNT_OF(place); i++)
		place[i] += place[i - 1];
	for (size_t i = 0; i < count; i++)
		marks[place[unicode_combining_class(copy[i].cp, form)]++] = copy[i];
	free(copy);
	return 0;
}

static int
order_marks(struct chars *c, enum unicode_form form)
{
	for (size_t start = 0, end; start < c->count; start = end + 1) {
		uint8_t before = 0, class;
		bool ordered = true;

		for (end = start; end < c->count &&
		     (class = unicode_combining_class(c->items[end].cp, form)) != 0;
		     end++) {
			ordered &= before <= class;
			before = class;
		}
		if (!ordered && sort_marks(c->items + start, end - start, form) < 0)
			return -1;
	}
	return 0;
}

int
chars_decompose(const struct chars *in, enum unicode_form form, struct chars *out)
{
	for (size_t at = 0; at < in->count; at++) {
		const struct aligned_char *c = &in->items[at];
		uint32_t parts[UNICODE_DECOMPOSITION_MAX];
		size_t count = unicode_decompose(c->cp, form, parts);

		for (size_t i = 0; i < count; i++)
			if (chars_add(out, parts[i], c->source, i > 0) < 0)
				return -1;
	}
	return order_marks(out, form);
}

void
chars_compose(struct chars *c)
{
	struct aligned_char *starter = NULL;
	size_t kept = 0;
	int blocking = -1; /* the combining class of the last character kept since the starter */

	for (size_t i = 0; i < c->count; i++) {
		struct aligned_char next = c->items[i];
		int class = unicode_combining_class(next.cp, UNICODE_NFD);
		uint32_t composite = starter != NULL && blocking < class ?
		    unicode_composite(starter->cp, next.cp) :
		    0;

		if (composite != 0) {
			starter->cp = composite;
			starter->change += next.change - 1;
			continue;
		}
		blocking = class == 0 ? -1 : class;
		starter = class == 0 ? &c->items[kept] : starter;
		c->items[kept++] = next;
	}
	c->count = kept;
}

void
chars_realign(const struct chars *in, struct chars *out)
{
	size_t next = 0;

	for (size_t i = 0; i < out->count; i++) {
		struct aligned_char *c = &out->items[i];

		assert(c->change > 0 || next < in->count);
		if (c->change > 0) {
			c->source = next > 0 ? in->items[next - 1].source : (struct range){0, 0};
		} else {
			c->source = in->items[next].source;
			next += (size_t)(1 - c->change);
		}
	}
}
