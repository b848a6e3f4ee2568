/* A simulator of the TMS320C54x, after TI's manuals SPRU172C (instructions) and SPRU131G (CPU and pipeline).
 *
 * cffi reads these declarations too: keep them free of macros.
 */
#ifndef C54X_H
#define C54X_H

#include <stdint.h>

enum { C54X_DATA_WORDS = 0x10000, C54X_PROGRAM_WORDS = 0x40000, C54X_WATCHED = 32, C54X_HAZARDS = 16 };

/* An instruction's fields, by the letters that opcodes.c gives them. */
typedef struct {
    const char *syntax; /* null for an unknown opcode */
    const struct c54x_opcode *opcode;
    uint32_t flags;
    int16_t k;              /* K, or k if signed */
    int8_t shift;           /* H, or h if unsigned */
    uint8_t smem, xmem, ymem; /* A, X, Y */
    uint8_t src, dst;       /* S, D: 0 is accumulator A. Where one is not given, it is the other */
    uint8_t round, delayed; /* R, Z */
    uint8_t condition, n;   /* C, N */
    uint8_t words;
    uint16_t offset, lk; /* the word that a long-offset operand adds, and the instruction's own second word */
} c54x_instruction;

typedef enum {
    C54X_RUNNING,
    C54X_BREAKPOINT,
    C54X_HALTED, /* at IDLE or ESTOP: no interrupt will come */
    C54X_CYCLE_LIMIT,
    C54X_UNKNOWN_OPCODE,
    C54X_WILD,   /* at a word that nothing has written, or if `strict`, at one that was stored as data */
    C54X_HAZARD, /* only if `strict`; it is the last of `hazards` */
    C54X_MISUSE  /* `fault` says what the chip does not allow */
} c54x_stop;

/* The instruction at `user` needed `what` before the one at `writer` had changed it, and that made a difference. */
typedef struct {
    const char *what;
    uint32_t user, writer;
} c54x_hazard;

/* How a word of memory came by its value. */
enum { C54X_UNWRITTEN, C54X_AS_CODE, C54X_AS_DATA };

/* The rest of an instruction in progress, and what the pipeline remembers of those before it. */
typedef struct {
    uint64_t clock; /* cycles without memory stalls, which no latency may count on */
    struct { uint64_t ready; uint32_t writer; int firm; uint16_t stale; } watched[C54X_WATCHED];
    struct { uint64_t clock; int64_t acc[2]; uint16_t st0; } past[4];
    unsigned newest;
    int finished_early;
    int wrote_late, writes_late;
    int written[2]; /* the memory blocks stored to one and two cycles ago */
    uint32_t repeats, repeated;
    int slot_words, cycles_after_slots, jumping;
    uint32_t target;
    int guarded_words, skipping; /* after XC */
    uint16_t interrupted;        /* the RTN register */
} c54x_pipeline;

/* All zeros, then c54x_reset. It is some megabytes, most of them never touched. */
typedef struct {
    uint32_t daram_end; /* of the RAM at 80h, which is program memory too while OVLY is set */
    int upper_ram;      /* whether the chip has the C5416's DARAM4-7 and SARAM */
    int strict;         /* whether to stop where the chip would go on, though hardly as the program means it to */

    int64_t acc[2]; /* 40 bits, sign-extended. The other registers are where the chip has them, in `data` */
    uint32_t pc;    /* with its page. After a fault it is still at the instruction */
    uint64_t cycles;
    uint16_t lowest_sp;
    int called_far; /* whether the latest call pushed XPC */

    c54x_stop stop;
    const char *fault;
    c54x_hazard hazards[C54X_HAZARDS]; /* the first few, each once */
    int hazard_count;
    uint32_t data_run_at; /* the first address at which a word ran that was stored as data, or 0 */

    c54x_pipeline pipeline;
    uint16_t data[C54X_DATA_WORDS], program[C54X_PROGRAM_WORDS], ports[C54X_DATA_WORDS];
    uint8_t data_written[C54X_DATA_WORDS], program_written[C54X_PROGRAM_WORDS];
    uint8_t breakpoints[C54X_PROGRAM_WORDS];
    uint64_t cycles_at[C54X_PROGRAM_WORDS];
    c54x_instruction decoded[2][0x10000]; /* by first word, and by second for the opcodes that need both */
} c54x;

/* `words` has three. */
c54x_instruction c54x_decode(const uint16_t *words);

/* Sets the registers as the RESET instruction does. */
void c54x_reset(c54x *cpu);

/* Where a word lies under the present PMST. Page 0 is program memory, 1 is data and 2 is I/O. */
uint16_t *c54x_word(c54x *cpu, int page, uint32_t address);
void c54x_load(c54x *cpu, int page, uint32_t address, const uint16_t *words, uint32_t count);

/* Runs at least one instruction, and on until `stop` says why not. `limit` is a value of `cycles`. */
c54x_stop c54x_run(c54x *cpu, uint64_t limit);

#endif
