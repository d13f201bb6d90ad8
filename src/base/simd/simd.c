#include "base/simd/simd.h"

static const struct simd *const sets[] = {
#if defined(__x86_64__)
    &simd_avx512, &simd_avx2,
#elif SIMD_HAS_NEON
    &simd_neon,
#endif
    &simd_portable, &simd_plain};

const struct simd *
simd_available(size_t rank)
{
	for (size_t i = 0; i < COUNT_OF(sets); i++)
		if ((sets[i]->runs_here == NULL || sets[i]->runs_here()) && rank-- == 0)
			return sets[i];
	return NULL;
}

/* Kept, since asking the CPU is slow in a virtual machine. */
static const struct simd *_Atomic chosen;

bool
simd_force(const char *name)
{
	const struct simd *simd;

	for (size_t rank = 0; (simd = simd_available(rank)) != NULL; rank++)
		if (strcmp(name, simd->name) == 0)
			break;
	chosen = simd;
	return simd != NULL;
}

const struct simd *
simd_in_use(void)
{
	const struct simd *simd = chosen;

	if (simd == NULL)
		chosen = simd = simd_available(0);
	return simd;
}

/* The nth set bit lies after every prefix that has at most n bits set. */
#define ONES(b) __builtin_popcount(b)
#define NTH(b, n)                                                                         \
	((ONES((b) % 2) <= (n)) + (ONES((b) % 4) <= (n)) + (ONES((b) % 8) <= (n)) +       \
	    (ONES((b) % 16) <= (n)) + (ONES((b) % 32) <= (n)) + (ONES((b) % 64) <= (n)) + \
	    (ONES((b) % 128) <= (n)))
#define ROW(b)                                                                               \
	{                                                                                    \
		NTH(b, 0), NTH(b, 1), NTH(b, 2), NTH(b, 3), NTH(b, 4), NTH(b, 5), NTH(b, 6), \
		    NTH(b, 7)                                                                \
	}
#define ROWS4(b) ROW(b), ROW((b) + 1), ROW((b) + 2), ROW((b) + 3)
#define ROWS16(b) ROWS4(b), ROWS4((b) + 4), ROWS4((b) + 8), ROWS4((b) + 12)
#define ROWS64(b) ROWS16(b), ROWS16((b) + 16), ROWS16((b) + 32), ROWS16((b) + 48)

_Alignas(16) const uint16_t simd_bit_positions[256][8] = {
    ROWS64(0), ROWS64(64), ROWS64(128), ROWS64(192)};
