/*
 * A perfect hash from a pair of ids to a value.  A pair's bucket has a pilot, which leads to the
 * only slot that the pair can have, so a look-up never branches.
 */
#ifndef TOKEN_FAST_PAIR_TABLE_H
#define TOKEN_FAST_PAIR_TABLE_H

#include "base/image.h"

/* A slot holds the pair above its value, or all ones. */
#define PAIR_ID_BITS 20
#define PAIR_VALUE_BITS 24

struct pair_table {
	uint64_t *slots;
	uint16_t *pilots;
	unsigned slot_shift, pilot_shift;
	struct pages memory;
};

/* Slots that are yet to be placed.  A zeroed list is empty. */
struct pair_list {
	uint64_t *items;
	size_t count, cap;
};

static inline uint64_t
pair_of(uint32_t left, uint32_t right)
{
	return (uint64_t)left << PAIR_ID_BITS | right;
}

static inline uint64_t *
pair_table_slot(const struct pair_table *t, uint64_t pair)
{
	uint64_t hash = pair * MIX_A;

	return &t->slots[(hash ^ t->pilots[hash >> t->pilot_shift]) * MIX_B >> t->slot_shift];
}

/* Fails only for want of memory. */
int pair_list_add(struct pair_list *list, uint32_t left, uint32_t right, uint32_t value);

/*
 * Build a zeroed table, in which a pair has the least of its values, and empty the list.
 * Return 1; 0 if some bucket finds no pilot; or -1 for want of memory.
 */
int pair_table_build(struct pair_table *t, struct pair_list *list);

/* What a table points to.  The struct itself must be in the image already. */
void pair_table_image(struct image *im, struct pair_table *t);

#endif
