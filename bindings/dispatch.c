/* Asks the CPU which back ends it can run. */
#include "cpu.h"

#ifdef VOX54_AVX512
static int has_avx2(void) { return __builtin_cpu_supports("avx2"); }
#elif defined(VOX54_X86)
enum { EAX, EBX, ECX };
enum { AVX_AND_XSAVE = 3 << 27, WIDE_REGISTERS = 6, AVX2 = 1 << 5 };

/* The system must save the wide registers too. */
static int has_avx2(void)
{
    int leaves[4], basic[4], extended[4];

    __cpuidex(leaves, 0, 0);
    __cpuidex(basic, 1, 0);
    __cpuidex(extended, 7, 0);
    return leaves[EAX] >= 7 && (basic[ECX] & AVX_AND_XSAVE) == AVX_AND_XSAVE &&
           (_xgetbv(0) & WIDE_REGISTERS) == WIDE_REGISTERS && extended[EBX] & AVX2;
}
#endif

const vox54_backend *vox54_usable_backend(int index)
{
#ifdef VOX54_X86
    if (index == 1)
        return &vox54_sse2;
    if (index == 2 && has_avx2())
        return &vox54_avx2;
#endif
#ifdef VOX54_AVX512
    if (index == 3 && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512cd"))
        return &vox54_avx512;
#endif
#ifdef VOX54_NEON
    if (index == 1)
        return &vox54_neon;
#endif
    return index == 0 ? &vox54_portable : NULL;
}
