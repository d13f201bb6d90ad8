/*
 * Vectors of bytes, for the generic loops.  An instruction set's header first defines
 *
 *	KERNEL		the attributes of a function for its instruction set
 *	vec		a vector of bytes
 *	WHEN(test)	a comparison's result as a vec of 0xff and 0
 *	lut, lut_load(), lut_lookup()	16 bytes, indexed by a vec
 *	vec_bits()	one bit for each byte of a WHEN, the first lowest
 *	same_32()	whether up to 32 bytes are the same, all of which it may read
 *	least_of_rows()	the least number from one row of eight to another, which may overlap it
 *
 * and what lanes.h lists, and then includes this file.
 */
#include "base/bits.h"
#include "base/simd/lanes.h"

#define BLOCK 64

#ifndef HAS_SHUFFLE
#define HAS_SHUFFLE true
#endif

static inline KERNEL vec
vec_load(const char *p)
{
	vec v;

	memcpy(&v, p, sizeof(v));
	return v;
}

/* The bits of a block that belong to a text with `left` bytes to go. */
static inline KERNEL uint64_t
live_bits(size_t left)
{
	return left >= BLOCK ? UINT64_MAX : ((uint64_t)1 << left) - 1;
}

/* Each byte's bit, moved to the byte after it.  *carry joins one block to the next. */
static inline KERNEL uint64_t
previous(uint64_t bits, uint64_t *carry)
{
	uint64_t moved = bits << 1 | *carry;

	*carry = bits >> 63;
	return moved;
}

#ifndef KERNEL_HAS_MASKS
/* A bit for each byte that is the same in both; and for each that has a bit set in both. */
static inline KERNEL uint64_t
vec_equal(vec a, vec b)
{
	return vec_bits(WHEN(a == b));
}

static inline KERNEL uint64_t
vec_overlap(vec a, vec b)
{
	return vec_bits(WHEN((a & b) != 0));
}

/*
 * Append the position of each set bit, without a branch: store eight positions
 * for every byte of the mask, and advance past those that are real.
 */
static inline KERNEL uint16_t *
list_bits(uint16_t *to, uint64_t bits, size_t base)
{
	typedef uint16_t row __attribute__((vector_size(16)));
	row offset = (row){0} + (uint16_t)base;

#pragma GCC unroll 8
	for (int i = 0; i < 8; i++, bits >>= 8, offset += 8) {
		row positions;

		memcpy(&positions, simd_bit_positions[bits & 0xff], sizeof(row));
		positions += offset;
		memcpy(to, &positions, sizeof(row));
		to += LANES == 4 ? lanes_count(bits & 15) + lanes_count(bits >> 4 & 15) :
				   lanes_count(bits & 0xff);
	}
	return to;
}
#endif

static inline KERNEL vec
vec_of(uint8_t byte)
{
	return (vec){0} | byte;
}

static inline KERNEL uint64_t
vec_in_set(lut rows, vec v)
{
	static const uint8_t columns[16] = {1, 2, 4, 8, 16, 32, 64, 128};

	return vec_overlap(lut_lookup(rows, v & 15), lut_lookup(lut_load(columns), v >> 4));
}

/* As vec_in_set, a byte at a time, for an instruction set that has no quick shuffle. */
static inline KERNEL uint64_t
vec_in_table(const bool table[256], const char *p)
{
	uint64_t bits = 0;

#pragma GCC unroll 16
	for (size_t i = sizeof(vec); i-- > 0;)
		bits = 2 * bits + table[(uint8_t)p[i]];
	return bits;
}

static inline KERNEL uint64_t
block_equal(const char *p, char c)
{
	uint64_t bits = 0;

	for (size_t i = 0; i < BLOCK; i += sizeof(vec))
		bits |= vec_equal(vec_load(p + i), vec_of((uint8_t)c)) << i;
	return bits;
}

/* A bit for each byte of a block that is in the set. */
static inline KERNEL uint64_t
block_in_set(const struct byteset *set, const char *p)
{
	uint64_t bits = 0;

#pragma GCC unroll 4
	for (size_t i = 0; i < BLOCK; i += sizeof(vec))
		bits |= (HAS_SHUFFLE ? vec_in_set(lut_load(set->rows), vec_load(p + i)) :
				       vec_in_table(set->has, p + i))
		    << i;
	return bits;
}
