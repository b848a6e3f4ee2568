/* From reset to the C library's own start, on Arm's MPS2 boards as qemu has them. */
#include <string.h>
#include <unistd.h>

#define CPACR (*(volatile unsigned long *)0xE000ED88UL)
#define FULL_ACCESS_TO_FPU (0xFUL << 20)

extern char data_image[], data_start[], data_end[], stack_top[]; /* from mps2.ld */
void _start(void);

void reset(void)
{
#ifdef __ARM_FP /* vox54 uses no float, but the C library then does */
    CPACR |= FULL_ACCESS_TO_FPU;
    __asm__ volatile("dsb\n\tisb");
#endif
    memcpy(data_start, data_image, (size_t)(data_end - data_start));
    _start();
}

static void fault(void) { _exit(2); }

/* No interrupt is enabled, and every other fault becomes a hard fault. */
__attribute__((section(".vectors"), used)) static const struct {
    char *stack;
    void (*reset)(void), (*nmi)(void), (*hard_fault)(void);
} vectors = {stack_top, reset, fault, fault};
