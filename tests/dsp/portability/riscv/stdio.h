/* All the C library that the known-answer test needs, as a 32-bit RISC-V process under Linux. It prints nothing. */
#define printf(...) (void)0

int main(void);

void *memmove(void *to, const void *from, unsigned size)
{
    for (unsigned n = 0; n < size; n++) {
        unsigned at = to < from ? n : size - 1 - n;
        ((volatile char *)to)[at] = ((const char *)from)[at];
    }
    return to;
}

void *memcpy(void *to, const void *from, unsigned size) { return memmove(to, from, size); }

void _start(void) { __asm__("mv a0, %0; li a7, 93; ecall" : : "r"(main()) : "a0", "a7"); }
