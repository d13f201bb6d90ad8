/* Vectors for x86-64 with AVX-512 VBMI2, which packs lanes in one instruction. */
#include "base/bits.h"
#include "base/simd/simd.h"
#include <immintrin.h>

#define KERNEL __attribute__((target("bmi,bmi2,popcnt,avx512bw,avx512dq,avx512vl,avx512vbmi2")))
#define WHEN(test) ((vec)(test))
#define LANES 16
#define KERNEL_HAS_MASKS

typedef uint8_t vec __attribute__((vector_size(64)));
typedef uint32_t lanes __attribute__((vector_size(64)));
typedef __m512i lut;

static inline KERNEL lut
lut_load(const uint8_t bytes[16])
{
	return _mm512_broadcast_i32x4(_mm_loadu_si128((const void *)bytes));
}

static inline KERNEL vec
lut_lookup(lut t, vec index)
{
	return (vec)_mm512_shuffle_epi8(t, (__m512i)index);
}

static inline KERNEL uint64_t
vec_bits(vec v)
{
	return _mm512_movepi8_mask((__m512i)v);
}

static inline KERNEL uint64_t
vec_equal(vec a, vec b)
{
	return _mm512_cmpeq_epi8_mask((__m512i)a, (__m512i)b);
}

static inline KERNEL uint64_t
vec_overlap(vec a, vec b)
{
	return _mm512_test_epi8_mask((__m512i)a, (__m512i)b);
}

static inline KERNEL uint16_t *
list_bits(uint16_t *to, uint64_t bits, size_t base)
{
	const __m512i counting = _mm512_set_epi64(0x3f3e3d3c3b3a3938, 0x3736353433323130,
	    0x2f2e2d2c2b2a2928, 0x2726252423222120, 0x1f1e1d1c1b1a1918, 0x1716151413121110,
	    0x0f0e0d0c0b0a0908, 0x0706050403020100);
	__m512i places = _mm512_maskz_compress_epi8(bits, counting),
		offset = _mm512_set1_epi16((short)base);
	size_t count = (size_t)__builtin_popcountll(bits);

	_mm512_storeu_si512(
	    to, _mm512_add_epi16(offset, _mm512_cvtepu8_epi16(_mm512_castsi512_si256(places))));
	if (count > 32)
		_mm512_storeu_si512(to + 32,
		    _mm512_add_epi16(
			offset, _mm512_cvtepu8_epi16(_mm512_extracti64x4_epi64(places, 1))));
	return to + count;
}

static inline KERNEL unsigned
lanes_bits(lanes v)
{
	return _mm512_movepi32_mask((__m512i)v);
}

static inline KERNEL unsigned
lanes_nonzero(lanes v)
{
	return _mm512_test_epi32_mask((__m512i)v, (__m512i)v);
}

static inline KERNEL void
lanes_pack(uint32_t *to, lanes v, unsigned bits)
{
	_mm512_storeu_si512(to, _mm512_maskz_compress_epi32((__mmask16)bits, (__m512i)v));
}

static inline KERNEL lanes
lanes_widen(const uint16_t *values)
{
	return (lanes)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const void *)values));
}

static inline KERNEL lanes
lanes_low_bits(lanes count, uint16_t less)
{
	return ~(lanes)_mm512_sllv_epi32(
	    _mm512_set1_epi32(-1), _mm512_subs_epu16((__m512i)count, _mm512_set1_epi32(less)));
}

static inline KERNEL void
lanes_columns(const char *base, const uint16_t *places, size_t scale, lanes columns[4])
{
	__m512i rows[4];

#define ROW(i) _mm_loadu_si128((const void *)(base + places[i] * scale))
#pragma GCC unroll 4
	for (size_t i = 0; i < 4; i++) {
		rows[i] = _mm512_inserti32x4(_mm512_castsi128_si512(ROW(i)), ROW(i + 4), 1);
		rows[i] =
		    _mm512_inserti32x4(_mm512_inserti32x4(rows[i], ROW(i + 8), 2), ROW(i + 12), 3);
	}

	__m512i low[] = {
	    _mm512_unpacklo_epi32(rows[0], rows[1]), _mm512_unpacklo_epi32(rows[2], rows[3])};
	__m512i high[] = {
	    _mm512_unpackhi_epi32(rows[0], rows[1]), _mm512_unpackhi_epi32(rows[2], rows[3])};

	columns[0] = (lanes)_mm512_unpacklo_epi64(low[0], low[1]);
	columns[1] = (lanes)_mm512_unpackhi_epi64(low[0], low[1]);
	columns[2] = (lanes)_mm512_unpacklo_epi64(high[0], high[1]);
	columns[3] = (lanes)_mm512_unpackhi_epi64(high[0], high[1]);
}

#include "base/simd/vec_x86.h"

#include "base/simd/vec.h"
