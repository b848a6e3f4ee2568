#include "cpu.h"

#ifdef VOX54_X86
#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#elif defined(__GNUC__)
#pragma GCC target("avx2")
#pragma GCC optimize("no-tree-pre") /* which would copy every running sum in every loop */
#endif

#define FX_BACKEND "fx_lanes_avx2.h"
#define BACKEND_TABLE vox54_avx2
#define BACKEND_NAME "avx2"
#include "batch.h"

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
