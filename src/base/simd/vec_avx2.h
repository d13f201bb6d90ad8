/* Vectors for x86-64 with AVX2 and BMI2.  Only these functions use them. */
#include "base/bits.h"
#include "base/simd/simd.h"
#include <immintrin.h>

#define KERNEL __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define WHEN(test) ((vec)(test))
#define LANES 8

typedef uint8_t vec __attribute__((vector_size(32)));
typedef uint32_t lanes __attribute__((vector_size(32)));
typedef __m256i lut;

static inline KERNEL lut
lut_load(const uint8_t bytes[16])
{
	return _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)bytes));
}

static inline KERNEL vec
lut_lookup(lut t, vec index)
{
	return (vec)_mm256_shuffle_epi8(t, (__m256i)index);
}

static inline KERNEL uint64_t
vec_bits(vec v)
{
	return (uint32_t)_mm256_movemask_epi8((__m256i)v);
}

static inline KERNEL unsigned
lanes_bits(lanes v)
{
	return (unsigned)_mm256_movemask_ps((__m256)v);
}

static inline KERNEL unsigned
lanes_nonzero(lanes v)
{
	return lanes_bits((lanes)(v == 0)) ^ 0xff;
}

static inline KERNEL lanes
lanes_widen(const uint16_t *values)
{
	return (lanes)_mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)values));
}

static inline KERNEL void
lanes_pack(uint32_t *to, lanes v, unsigned bits)
{
	_mm256_storeu_si256((void *)to,
	    _mm256_permutevar8x32_epi32(
		(__m256i)v, (__m256i)lanes_widen(simd_bit_positions[bits])));
}

static inline KERNEL lanes
lanes_low_bits(lanes count, uint16_t less)
{
	return ~(lanes)_mm256_sllv_epi32(
	    _mm256_set1_epi32(-1), _mm256_subs_epu16((__m256i)count, _mm256_set1_epi32(less)));
}

static inline KERNEL void
lanes_columns(const char *base, const uint16_t *places, size_t scale, lanes columns[4])
{
	__m256i rows[4];

#pragma GCC unroll 4
	for (size_t i = 0; i < 4; i++)
		rows[i] = _mm256_loadu2_m128i((const void *)(base + places[i + 4] * scale),
		    (const void *)(base + places[i] * scale));

	__m256i low[] = {
	    _mm256_unpacklo_epi32(rows[0], rows[1]), _mm256_unpacklo_epi32(rows[2], rows[3])};
	__m256i high[] = {
	    _mm256_unpackhi_epi32(rows[0], rows[1]), _mm256_unpackhi_epi32(rows[2], rows[3])};

	columns[0] = (lanes)_mm256_unpacklo_epi64(low[0], low[1]);
	columns[1] = (lanes)_mm256_unpackhi_epi64(low[0], low[1]);
	columns[2] = (lanes)_mm256_unpacklo_epi64(high[0], high[1]);
	columns[3] = (lanes)_mm256_unpackhi_epi64(high[0], high[1]);
}

#include "base/simd/vec_x86.h"

#include "base/simd/vec.h"
