#include "base/simd/simd.h"

#if defined(__x86_64__)
#include "base/simd/vec_avx2.h"

#include "base/simd/simd_generic.h"

static bool
runs_here(void)
{
	return cpu_has(bit_AVX2 | bit_BMI | bit_BMI2, 0, SAVES_YMM);
}

const struct simd simd_avx2 = {"avx2", runs_here, SIMD_FUNCTIONS};
#endif
