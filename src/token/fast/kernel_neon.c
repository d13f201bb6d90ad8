/* The kernel for little-endian AArch64, which always has NEON. */
#include "token/fast/kernel.h"

#if KERNEL_HAS_NEON
#include <arm_neon.h>

#define KERNEL
#define WHEN(test) ((vec)(test))

typedef uint8_t vec __attribute__((vector_size(16)));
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

#include "token/fast/kernel_generic.h"

const struct kernel kernel_neon = {.name = "neon", KERNEL_FUNCTIONS};
#endif
