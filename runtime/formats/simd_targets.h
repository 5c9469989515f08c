#pragma once

// Highway compiles a file once for each instruction set that is left here. Files must agree on
// them, because they share the inline function that picks one when the program runs.
#define HWY_DISABLED_TARGETS                                                                    \
  (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3 | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2 | HWY_ALL_SVE | \
   HWY_NEON_BF16)
