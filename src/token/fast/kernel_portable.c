#include "token/fast/kernel.h"

#include "base/simd/vec_portable.h"

#include "token/fast/kernel_generic.h"

const struct kernel kernel_portable = {&simd_portable, KERNEL_FUNCTIONS};
