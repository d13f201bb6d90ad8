/*
 * Sets of characters, and the parts of a regular expression that stand for one character:
 * a literal, an escape such as \p{L}, a dot, or a class in brackets.
 *
 * A set is a buffer of ascending 32-bit edges.  Each edge starts or ends a range.
 *
 *	[a-cx]  ->  97 100 120 121
 */
#ifndef TOKEN_MODEL_CHAR_SET_H
#define TOKEN_MODEL_CHAR_SET_H

#include "base/buf.h"

#define CHAR_SET_END 0x110000

struct char_set_reader {
	struct span rest;     /* of the expression */
	bool ignores_case;    /* set by the caller */
	bool uses_properties; /* so far, such as \p{L} or \d */
	bool spells_beyond_ascii;
};

/*
 * Take one such part off r->rest, and add its characters to an empty set, which the caller checks.
 * Return false if there is none, or if it is written in a way that this does not know.
 */
bool char_set_read(struct char_set_reader *r, struct buf *set);

static inline const uint32_t *
char_set_edges(struct span set, size_t *count)
{
	*count = set.len / sizeof(uint32_t);
	return (const void *)set.data;
}

#endif
