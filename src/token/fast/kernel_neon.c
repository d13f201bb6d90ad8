#include "token/fast/kernel.h"

#if SIMD_HAS_NEON
#include "base/simd/vec_neon.h"

#include "token/fast/kernel_generic.h"

const struct kernel kernel_neon = {&simd_neon, KERNEL_FUNCTIONS};
#endif
