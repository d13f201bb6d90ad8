/* Vectors for little-endian AArch64, which always has NEON. */
#include "base/bits.h"
#include "base/simd/simd.h"
#include <arm_neon.h>

#define KERNEL
#define WHEN(test) ((vec)(test))
#define LANES 4

typedef uint8_t vec __attribute__((vector_size(16)));
typedef uint32_t lanes __attribute__((vector_size(16)));
typedef uint8x16_t lut;

static inline lut
lut_load(const uint8_t bytes[16])
{
	return vld1q_u8(bytes);
}

static inline vec
lut_lookup(lut t, vec index)
{
	return (vec)vqtbl1q_u8(t, (uint8x16_t)index);
}

/* NEON has no instruction for this: give each byte its bit, and add them up. */
static inline uint64_t
vec_bits(vec v)
{
	const vec weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
	uint8x16_t bits = (uint8x16_t)(v & weights);

	return vaddv_u8(vget_low_u8(bits)) | (uint64_t)vaddv_u8(vget_high_u8(bits)) << 8;
}

static inline unsigned
lanes_bits(lanes v)
{
	return vaddvq_u32((uint32x4_t)(v >> 31 << (lanes){0, 1, 2, 3}));
}

static inline unsigned
lanes_nonzero(lanes v)
{
	return lanes_bits((lanes)(v != 0));
}

static inline lanes
lanes_widen(const uint16_t *values)
{
	return (lanes)vmovl_u16(vld1_u16(values));
}

/* Each lane's number becomes those of its four bytes.  One past the last gives 0. */
static inline void
lanes_pack(uint32_t *to, lanes v, unsigned bits)
{
	lanes bytes = lanes_widen(simd_bit_positions[bits]) * 0x04040404 + 0x03020100;

	vst1q_u8((uint8_t *)to, vqtbl1q_u8((uint8x16_t)v, (uint8x16_t)bytes));
}

/* A shift by 32 to 128 gives 0, whichever way it is taken. */
static inline lanes
lanes_low_bits(lanes count, uint16_t less)
{
	return ~(lanes)vshlq_u32(
	    vdupq_n_u32(UINT32_MAX), (int32x4_t)vqsubq_u32((uint32x4_t)count, vdupq_n_u32(less)));
}

static inline void
lanes_columns(const char *base, const uint16_t *places, size_t scale, lanes columns[4])
{
	uint32x4_t rows[4];

	for (size_t i = 0; i < 4; i++)
		memcpy(&rows[i], base + places[i] * scale, sizeof(rows[i]));

	uint32x4x2_t even = vzipq_u32(rows[0], rows[2]), odd = vzipq_u32(rows[1], rows[3]);

	for (size_t i = 0; i < 2; i++) {
		columns[2 * i] = (lanes)vzip1q_u32(even.val[i], odd.val[i]);
		columns[2 * i + 1] = (lanes)vzip2q_u32(even.val[i], odd.val[i]);
	}
}

static inline uint32_t
least_of_rows(const uint32_t *first, const uint32_t *last)
{
	uint32x4_t least = vminq_u32(vld1q_u32(last), vld1q_u32(last + 4));

	do
		least = vminq_u32(least, vminq_u32(vld1q_u32(first), vld1q_u32(first + 4)));
	while ((first += 8) < last);
	return vminvq_u32(least);
}

#include "base/simd/vec_narrow.h"

#include "base/simd/vec.h"
