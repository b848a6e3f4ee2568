/* What the parts of the simulator share: registers, status bits, and the instruction in progress. */
#include <stdbool.h>
#include <string.h>

#include "c54x.h"

/* Registers, by their addresses. */
enum { IFR = 1, ST0 = 6, ST1, AL, AH, AG, BL, BH, BG, T, TRN, AR0, SP = 0x18, BK, BRC, RSA, REA, PMST, XPC };
enum { PERIPHERALS = 0x20, SWWSR = 0x28, SCRATCH_PAD = 0x60, RAM = 0x80 };
enum { A, B };
enum { WHOLE = 0xFFFF }; /* of a register's bits */

enum { ARP = 0xE000, TC = 0x1000, CARRY = 0x800, OVA = 0x400, OVB = 0x200, DP = 0x1FF };                /* ST0 */
enum { BRAF = 0x8000, CPL = 0x4000, XF = 0x2000, INTM = 0x800, OVM = 0x200, SXM = 0x100, C16 = 0x80 }; /* ST1 */
enum { FRCT = 0x40, CMPT = 0x20, ASM = 0x1F };
enum { IPTR = 0xFF80, OVLY = 0x20, DROM = 8, SMUL = 2, SST = 1 }; /* PMST */

/* The flags of an opcode. */
enum {
    /* How it writes a register, which decides the latency. SPRU131G Tables 7-4 and 7-5. */
    STORES = 1, SETS, MOVES, MOVES_CODE, POPS, FLIPS, WRITER = 7,

    READS = 1 << 3,      /* its Smem or Xmem, before it runs */
    READS_Y = 1 << 4,
    LOADS_T = 1 << 5,    /* with what it read */
    LONG = 1 << 6,       /* the operand has 32 bits */
    REGISTER = 1 << 7,   /* the operand is on page 0 */
    LK = 1 << 8,         /* a constant or an address follows the opcode */
    FROM_ACC = 1 << 9,   /* the shifter takes src, and the ALU's other input is dst */
    UNSIGNED = 1 << 10,
    BY_16 = 1 << 11, BY_TS = 1 << 12, BY_ASM = 1 << 13,
    ONCE = 1 << 14,      /* it cannot be repeated */
    STREAMS = 1 << 15,   /* repeated, it takes one cycle a time and steps its address */
    FLOW = 1 << 16,      /* it may change the PC: it can be neither repeated nor in a delay slot */
    FAR = 1 << 17,
    LATE = 1 << 18,      /* it forms its address a cycle late: category II in SPRU131G 7.5 */
    MINUS = 1 << 19,     /* it subtracts its product */

    /* Worked out from the pattern. */
    HAS_SMEM = 1 << 20, HAS_XMEM = 1 << 21, HAS_YMEM = 1 << 22, HAS_SHIFT = 1 << 23, TWO_PART = 1 << 24,
    HAS_OFFSET = 1 << 25
};

enum { NOWHERE = -1, OFF_CHIP = -2, PERIPHERAL = -3, SARAM = -4 }; /* or the number of a DARAM block */

typedef struct {
    c54x *cpu;
    c54x_instruction in;
    uint16_t address, y_address; /* of Smem or Xmem, and of Ymem */
    uint32_t x;                  /* what was read */
    uint16_t y;
    int cycles;

    /* The memory blocks that it used, by bus, and its wait states. */
    int code_block, d_block, c_block, p_block, e_block, stores, waits;
} step;

struct c54x_opcode {
    const char *pattern, *syntax;
    void (*run)(step *);
    int cycles; /* with operands in DARAM; a branch is taken and not delayed */
    uint32_t flags;
};

#define REG(name) (s->cpu->data[name])
#define ACC(which) (s->cpu->acc[which])

static bool has(const step *s, uint32_t flags) { return s->in.flags & flags; }
static bool mode(const step *s, int bit) { return REG(ST1) & bit; }
static void set_flag(step *s, int bit, bool on) { REG(ST0) = (uint16_t)(on ? REG(ST0) | bit : REG(ST0) & ~bit); }

/* Whether its result is ready a cycle before it ends, as that of most longer instructions is. SPRU131G Table 7-28. */
static bool finishes_early(const step *s) { return s->in.words > 1 && (!has(s, TWO_PART) || has(s, HAS_OFFSET)); }

static int64_t signed_bits(int64_t value, int bits)
{
    int64_t sign = (int64_t)1 << (bits - 1);
    return ((value & (2 * sign - 1)) ^ sign) - sign;
}

/* The first fault of an instruction is the one reported. */
static void fail(step *s, c54x_stop stop, const char *fault)
{
    if (s->cpu->stop == C54X_RUNNING) {
        s->cpu->stop = stop;
        s->cpu->fault = fault;
    }
}
