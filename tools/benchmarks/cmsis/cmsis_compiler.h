/* What CMSIS-DSP needs of CMSIS-Core, which its source archive lacks: each name for the same instruction. */
#include <arm_acle.h>
#include <stdint.h>

#define __STATIC_INLINE static inline
#define __STATIC_FORCEINLINE __attribute__((always_inline)) static inline
#define __ALIGNED(bytes) __attribute__((aligned(bytes)))
#define __RESTRICT __restrict

#define __CLZ(a) ((a) ? __builtin_clz(a) : 32)
#define __ROR(a, shift) ((uint32_t)(a) >> (shift) | (uint32_t)(a) << (32 - (shift)))
#define __SSAT __ssat
#define __USAT __usat
#define __QADD __qadd
#define __QSUB __qsub
#define __QADD8 __qadd8
#define __QSUB8 __qsub8
#define __QADD16 __qadd16
#define __QSUB16 __qsub16
#define __SHADD16 __shadd16
#define __SHSUB16 __shsub16
#define __QASX __qasx
#define __QSAX __qsax
#define __SHASX __shasx
#define __SHSAX __shsax
#define __SMUAD __smuad
#define __SMUADX __smuadx
#define __SMUSD __smusd
#define __SMUSDX __smusdx
#define __SMLAD __smlad
#define __SMLADX __smladx
#define __SMLSDX __smlsdx
#define __SMLALD __smlald
#define __SMLALDX __smlaldx
#define __SXTB16 __sxtb16

#define PACK(text, a, b, shift) ({ uint32_t both; __asm__(text : "=r"(both) : "r"(a), "r"(b), "I"(shift)); both; })
#define __PKHBT(a, b, shift) PACK("pkhbt %0, %1, %2, lsl %3", a, b, shift)
#define __PKHTB(a, b, shift) ((shift) ? PACK("pkhtb %0, %1, %2, asr %3", a, b, shift) : __PKHBT(b, a, 0))
