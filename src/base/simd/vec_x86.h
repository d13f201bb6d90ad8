/* What the two instruction sets for x86-64 do alike. */
#include <cpuid.h>

/* The registers that the system must save, as bits of XCR0. */
enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xe6 };

/*
 * Whether the CPU has these bits of leaf 7.  __builtin_cpu_supports would do, but
 * with Zig's runtime library, which the wheel is built with, it can find nothing.
 */
static inline bool
cpu_has(unsigned in_ebx, unsigned in_ecx, unsigned saved)
{
	const unsigned basics = bit_OSXSAVE | bit_AVX | bit_POPCNT;
	unsigned a, b, c, d;

	if (!__get_cpuid(1, &a, &b, &c, &d) || (c & basics) != basics)
		return false;
	__asm__("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
	return (a & saved) == saved && __get_cpuid_count(7, 0, &a, &b, &c, &d) &&
	    (b & in_ebx) == in_ebx && (c & in_ecx) == in_ecx;
}

static inline KERNEL bool
same_32(const char *a, const char *b, size_t len)
{
	__m256i same = _mm256_cmpeq_epi8(
	    _mm256_loadu_si256((const void *)a), _mm256_loadu_si256((const void *)b));

	return _bzhi_u32(~(uint32_t)_mm256_movemask_epi8(same), (uint32_t)len) == 0;
}

static inline KERNEL uint32_t
least_of_rows(const uint32_t *first, const uint32_t *last)
{
	__m256i row = _mm256_min_epu32(
	    _mm256_loadu_si256((const void *)first), _mm256_loadu_si256((const void *)last));

	for (first += 8; first < last; first += 8)
		row = _mm256_min_epu32(row, _mm256_loadu_si256((const void *)first));

	__m128i half = _mm_min_epu32(_mm256_castsi256_si128(row), _mm256_extracti128_si256(row, 1));

	half = _mm_min_epu32(half, _mm_shuffle_epi32(half, 0x4e));
	return (uint32_t)_mm_cvtsi128_si32(_mm_min_epu32(half, _mm_shuffle_epi32(half, 0xb1)));
}
