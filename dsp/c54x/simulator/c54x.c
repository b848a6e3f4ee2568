/* The simulator as one translation unit, and its main loop. Each part uses only those before it. */
#include "machine.h"

#include "hazards.c"
#include "memory.c"
#include "addressing.c"
#include "alu.c"
#include "multiplier.c"
#include "control.c"
#include "moves.c"
#include "opcodes.c"
#include "decoder.c"
#include "timing.c"

static void fetch(step *s)
{
    c54x *cpu = s->cpu;
    uint16_t words[3];
    const uint16_t *at = program_word(cpu, cpu->pc, &s->code_block);
    uint8_t written = *how_written(cpu, at, s->code_block);

    if (written == C54X_UNWRITTEN || (written == C54X_AS_DATA && cpu->strict))
        fail(s, C54X_WILD, NULL);
    if (written == C54X_AS_DATA && !cpu->data_run_at)
        cpu->data_run_at = cpu->pc;
    if ((cpu->pc & (RAM - 1)) >= RAM - 2) { /* the map may change before the instruction ends */
        for (int n = 0; n < 3; n++)
            words[n] = *c54x_word(cpu, 0, after(s, n));
        at = words;
    }
    decode(cpu, at, &s->in);
}

static void check_place(step *s)
{
    const c54x_pipeline *pipeline = &s->cpu->pipeline;

    if (pipeline->repeats && has(s, ONCE | FLOW | HAS_OFFSET))
        fail(s, C54X_MISUSE, "it cannot be repeated");
    if (pipeline->slot_words && (has(s, FLOW) || s->in.words > pipeline->slot_words))
        fail(s, C54X_MISUSE, "it cannot be in this delay slot");
    if (pipeline->guarded_words && s->in.words > pipeline->guarded_words)
        fail(s, C54X_MISUSE, "it has more words than XC covers");
}

/* Counts down the words that an earlier instruction governs. Returns whether this one ended them. */
static bool count_down(int *words, int before, int done)
{
    return before > 0 && (*words -= done) == 0;
}

static uint32_t next_in_block(step *s)
{
    if (!mode(s, BRAF) || (uint16_t)after(s, s->in.words - 1) != REG(REA))
        return after(s, s->in.words);
    use(s, ON_LOOP_END, 0);
    if (REG(BRC)-- > 0)
        return on_this_page(s, REG(RSA));
    REG(ST1) &= (uint16_t)~BRAF;
    return after(s, s->in.words);
}

static void execute(c54x *cpu)
{
    c54x_pipeline *pipeline = &cpu->pipeline;
    step one = {cpu, .d_block = NOWHERE, .c_block = NOWHERE, .p_block = NOWHERE, .e_block = NOWHERE}, *s = &one;
    int slot_words = pipeline->slot_words, guarded_words = pipeline->guarded_words, spent;
    bool repeating = pipeline->repeats > 0;
    uint32_t next = cpu->pc;

    fetch(s);
    if (!s->in.opcode)
        fail(s, C54X_UNKNOWN_OPCODE, NULL);
    if (cpu->stop != C54X_RUNNING)
        return;
    check_place(s);
    remember(cpu);
    pipeline->wrote_late = pipeline->writes_late;
    pipeline->writes_late = false;
    pipeline->finished_early = finishes_early(s) && !pipeline->repeated;

    if (guarded_words && pipeline->skipping) {
        s->cycles = s->in.words;
    } else {
        s->cycles = pipeline->repeated && has(s, STREAMS) ? 1 : s->in.opcode->cycles + has(s, HAS_OFFSET);
        if (pipeline->repeated && has(s, LK | TWO_PART) && !has(s, STREAMS) && (s->in.flags & WRITER) != SETS)
            s->cycles--; /* its second word is not fetched again */
        fetch_operands(s);
        s->in.opcode->run(s);
    }
    spent = s->cycles + stalls(s);
    cpu->cycles += (unsigned)spent;
    cpu->cycles_at[cpu->pc] += (unsigned)spent;

    if (repeating && --pipeline->repeats > 0) {
        pipeline->repeated++;
    } else {
        pipeline->repeated = 0;
        count_down(&pipeline->guarded_words, guarded_words, s->in.words);
        if (count_down(&pipeline->slot_words, slot_words, s->in.words)) {
            s->cycles += pipeline->cycles_after_slots;
            pipeline->cycles_after_slots = 0;
        }
        next = pipeline->jumping && !pipeline->slot_words ? pipeline->target : next_in_block(s);
        pipeline->jumping &= pipeline->slot_words > 0;
    }
    pipeline->clock += (unsigned)s->cycles;
    if (REG(SP) < cpu->lowest_sp)
        cpu->lowest_sp = REG(SP);
    if (cpu->stop == C54X_RUNNING)
        REG(XPC) = (uint16_t)((cpu->pc = next) >> 16);
}

c54x_stop c54x_run(c54x *cpu, uint64_t limit)
{
    cpu->pc %= C54X_PROGRAM_WORDS;
    for (cpu->stop = C54X_RUNNING; cpu->stop == C54X_RUNNING;) {
        execute(cpu);
        if (cpu->stop == C54X_RUNNING && cpu->breakpoints[cpu->pc] && !cpu->pipeline.repeated)
            cpu->stop = C54X_BREAKPOINT;
        if (cpu->stop == C54X_RUNNING && cpu->cycles >= limit)
            cpu->stop = C54X_CYCLE_LIMIT;
    }
    return cpu->stop;
}
