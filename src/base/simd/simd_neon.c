#include "base/simd/simd.h"

#if SIMD_HAS_NEON
#include "base/simd/vec_neon.h"

#include "base/simd/simd_generic.h"

const struct simd simd_neon = {"neon", SIMD_FUNCTIONS};
#endif
