/* The kernel for any CPU: its vector is a single byte. */
#include "base/bits.h"

#define KERNEL
#define WHEN(test) ((test) ? 0xff : 0)

typedef uint8_t vec;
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

#include "token/fast/kernel_generic.h"

const struct kernel kernel_portable = {.name = "portable", KERNEL_FUNCTIONS};
const struct kernel kernel_reference = {.name = "plain", KERNEL_FUNCTIONS};
