/* Which back ends this compiler builds. */
#include <string.h>

#include "backend.h"

#if defined(__x86_64__) && defined(__GNUC__)
#define VOX54_X86 1
#define VOX54_AVX512 1
#include <immintrin.h>
#elif defined(_M_X64) && !defined(_M_ARM64EC) && (!defined(__clang__) || defined(__AVX2__))
/* MSVC takes any intrinsic without a flag. Clang in its place does not. */
#define VOX54_X86 1
#include <immintrin.h>
#include <intrin.h>
#elif defined(__AARCH64EL__) && defined(__ARM_NEON)
#define VOX54_NEON 1
#endif

extern const vox54_backend vox54_portable, vox54_sse2, vox54_avx2, vox54_avx512, vox54_neon;
