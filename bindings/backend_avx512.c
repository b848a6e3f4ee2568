#include "cpu.h"

#ifdef VOX54_AVX512
#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx512f,avx512bw,avx512cd"))), apply_to = function)
#else
#pragma GCC target("avx512f,avx512bw,avx512cd")
#pragma GCC optimize("no-tree-pre") /* which would copy every running sum in every loop */
#endif

#define FX_BACKEND "fx_lanes_avx512.h"
#define BACKEND_TABLE vox54_avx512
#define BACKEND_NAME "avx512"
#include "batch.h"

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
