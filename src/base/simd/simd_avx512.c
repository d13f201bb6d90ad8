#include "base/simd/simd.h"

#if defined(__x86_64__)
#include "base/simd/vec_avx512.h"

#include "base/simd/simd_generic.h"

static bool
runs_here(void)
{
	return cpu_has(bit_AVX2 | bit_BMI | bit_BMI2 | bit_AVX512F | bit_AVX512BW | bit_AVX512DQ |
		bit_AVX512VL,
	    bit_AVX512VBMI2, SAVES_ZMM);
}

const struct simd simd_avx512 = {"avx512", runs_here, SIMD_FUNCTIONS};
#endif
