/* Vectors for any CPU.  The compiler makes what it can of its vectors. */
#include "base/bits.h"
#include "base/simd/simd.h"

#define KERNEL
#define WHEN(test) ((vec)(test))
#define LANES 4
#define HAS_SHUFFLE false

typedef uint8_t vec __attribute__((vector_size(16)));
typedef uint32_t lanes __attribute__((vector_size(16)));
typedef const uint8_t *lut;

static inline lut
lut_load(const uint8_t bytes[16])
{
	return bytes;
}

static inline vec
lut_lookup(lut t, vec index)
{
	uint64_t halves[2] = {0};

#pragma GCC unroll 16
	for (size_t i = 0; i < sizeof(vec); i++)
		halves[i / 8] |= (uint64_t)t[index[i]] << 8 * (i % 8);
	return (vec)(uint64_t __attribute__((vector_size(16)))){
	    little_endian(halves[0]), little_endian(halves[1])};
}

/* A product gathers a bit from each byte in its top one. */
static inline uint64_t
vec_bits(vec v)
{
	const uint64_t gather = UINT64_C(0x0002040810204081);

	v &= 0x80;
	return load64(&v) * gather >> 56 | load64((const char *)&v + 8) * gather >> 56 << 8;
}

static inline unsigned
lanes_bits(lanes v)
{
	uint64_t halves[2];

	v = (lanes)((int32_t __attribute__((vector_size(16))))v >> 31) & (lanes){1, 2, 4, 8};
	memcpy(halves, &v, sizeof(v));
	halves[0] |= halves[1];
	return (unsigned)(halves[0] | halves[0] >> 32);
}

static inline unsigned
lanes_nonzero(lanes v)
{
	return lanes_bits((lanes)(v != 0));
}

static inline void
lanes_pack(uint32_t *to, lanes v, unsigned bits)
{
	to[0] = v[0];
	to[bits & 1] = v[1];
	to[(bits & 1) + (bits >> 1 & 1)] = v[2];
	to[(bits & 1) + (bits >> 1 & 1) + (bits >> 2 & 1)] = v[3];
}

static inline lanes
lanes_widen(const uint16_t *values)
{
	return (lanes){values[0], values[1], values[2], values[3]};
}

/* The count is of whole bytes, and these come first in memory. */
static inline lanes
lanes_low_bits(lanes count, uint16_t less)
{
	const vec places = {0, 8, 16, 24, 0, 8, 16, 24, 0, 8, 16, 24, 0, 8, 16, 24};

	count |= count << 8;
	return (lanes)(places + (uint8_t)less < (vec)(count | count << 16));
}

static inline void
lanes_columns(const char *base, const uint16_t *places, size_t scale, lanes columns[4])
{
	lanes rows[4];

#pragma GCC unroll 4
	for (size_t i = 0; i < 4; i++)
		memcpy(&rows[i], base + places[i] * scale, sizeof(rows[i]));
#pragma GCC unroll 4
	for (size_t i = 0; i < 4; i++)
		columns[i] = (lanes){rows[0][i], rows[1][i], rows[2][i], rows[3][i]};
}

static inline lanes
least_of_two(lanes a, lanes b)
{
	return a ^ ((a ^ b) & (lanes)(b < a));
}

static inline uint32_t
least_of_rows(const uint32_t *first, const uint32_t *last)
{
	lanes least = ~(lanes){0}, row[2];

	for (; first < last + 8; first += 8) {
		memcpy(row, first < last ? first : last, sizeof(row));
		least = least_of_two(least, least_of_two(row[0], row[1]));
	}
	least = least_of_two(least, (lanes){least[2], least[3], least[0], least[1]});
	return least[0] < least[1] ? least[0] : least[1];
}

#include "base/simd/vec_narrow.h"

#include "base/simd/vec.h"
