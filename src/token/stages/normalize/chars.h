/* Text as an array of code points, which is how the normalizer's steps see it. */
#ifndef TOKEN_STAGES_CHARS_H
#define TOKEN_STAGES_CHARS_H

#include "base/buf.h"
#include "token/model/unicode.h"

struct aligned_char {
	uint32_t cp;
	struct range source; /* in the original text */
	int32_t change;      /* for chars_realign */
};

/* A zeroed one is empty. */
struct chars {
	struct aligned_char *items;
	size_t count, cap;
};

/* Functions that return int fail only for want of memory. */
static inline int
chars_add(struct chars *c, uint32_t cp, struct range source, int32_t change)
{
	if (ARRAY_RESERVE(c->items, c->cap, c->count + 1) < 0)
		return -1;
	c->items[c->count++] = (struct aligned_char){cp, source, change};
	return 0;
}

/* Append the decomposition of `in`, with its marks in canonical order.  Sources move with them. */
int chars_decompose(const struct chars *in, enum unicode_form form, struct chars *out);

/* Compose decomposed text in place.  A composite's change accounts for both its parts. */
void chars_compose(struct chars *c);

/*
 * Give `out` the sources of `in` as Hugging Face does, by position alone.  A
 * character whose change is 0 takes the next source, and one with -n also skips
 * n more.  One with 1 is an addition, and repeats the source before it.
 */
void chars_realign(const struct chars *in, struct chars *out);

/* Append from->items[start..end). */
int chars_copy(struct chars *c, const struct chars *from, size_t start, size_t end);

/* Append the characters of a text, all with one source. */
int chars_add_text(struct chars *c, struct span text, struct range source);

/* Replace the contents of `store`, which the caller checks, with the characters in UTF-8. */
struct span chars_spell(const struct chars *c, struct buf *store);

#endif
