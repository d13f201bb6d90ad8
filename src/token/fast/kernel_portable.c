/* The kernel for any CPU: its vector is a single byte, or a single number. */
#include "base/buf.h"

#define KERNEL
#define WHEN(test) ((test) ? 0xff : 0)
#define LANES 1

typedef uint8_t vec;
typedef uint32_t lanes __attribute__((vector_size(4)));
typedef const uint8_t *lut;

static inline lut
lut_load(const uint8_t bytes[16])
{
	return bytes;
}

static inline vec
lut_lookup(lut t, vec index)
{
	return t[index];
}

static inline uint64_t
vec_bits(vec v)
{
	return v & 1;
}

static inline unsigned
lanes_bits(lanes v)
{
	return v[0] >> 31;
}

static inline unsigned
lanes_nonzero(lanes v)
{
	return v[0] != 0;
}

static inline lanes
lanes_pack(lanes v, unsigned bits)
{
	(void)bits;
	return v;
}

static inline lanes
lanes_widen(const uint16_t *values)
{
	return (lanes){values[0]};
}

static inline lanes
lanes_low_bits(lanes count, uint16_t less)
{
	static const uint8_t ones[32] = {
	    255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255};
	lanes mask;

	memcpy(&mask, ones + 16 - min_size(count[0] / 8, 16) + less / 8, sizeof(mask));
	return mask;
}

static inline void
lanes_columns(const char *base, const uint16_t *places, size_t scale, lanes columns[4])
{
	memcpy(columns, base + places[0] * scale, 16);
}

static inline uint32_t
least_of_rows(const uint32_t *first, const uint32_t *last)
{
	uint32_t least = UINT32_MAX;

	for (; first <= last; first += 8)
#pragma GCC unroll 8
		for (size_t i = 0; i < 8; i++)
			least = first[i] < least ? first[i] : least;
	return least;
}

static inline uint32_t
find_in_row(const uint32_t *row, uint32_t value)
{
	uint32_t bits = 0;

#pragma GCC unroll 8
	for (size_t i = 0; i < 8; i++)
		bits |= (uint32_t)(row[i] == value) << i;
	return bits;
}

#include "token/fast/kernel_words.h"

#include "token/fast/kernel_generic.h"

const struct kernel kernel_portable = {.name = "portable", KERNEL_FUNCTIONS};
const struct kernel kernel_reference = {.name = "plain", KERNEL_FUNCTIONS};
