#include "base/simd/simd.h"

#include "base/simd/vec_portable.h"

#include "base/simd/simd_generic.h"

const struct simd simd_portable = {"portable", SIMD_FUNCTIONS};
const struct simd simd_plain = {"plain", SIMD_FUNCTIONS};
