/* The one function of MSVC's header that dispatch.c needs beside those of immintrin.h. */
static void __cpuidex(int *out, int leaf, int subleaf)
{
    __asm__("cpuid" : "=a"(out[0]), "=b"(out[1]), "=c"(out[2]), "=d"(out[3]) : "a"(leaf), "c"(subleaf));
}
