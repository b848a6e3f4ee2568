/* Conditions, branches, repeats and the status registers. SPRU131G chapter 6, and SPRU172C. */

enum { ABOUT_ACC = 0x40, DELAY_WORDS = 2 };

/* A flag's test has two bits: whether to test it, and for which value. */
static bool is_reserved(int code)
{
    return code & 0x80 || (code & 0x30) == 0x10 ||
           (code & ABOUT_ACC ? (code & 7) == 1 : (code & 0xC) == 4 || (code & 3) == 1);
}

/* Testing an overflow flag clears it. The BIO pin reads as high. */
static bool holds(step *s, int code, const int64_t *acc, uint16_t st0)
{
    int which = code >> 3 & 1, overflow = which == A ? OVA : OVB;
    int64_t value = acc[which];
    const bool compared[] = {true, true, value >= 0, value < 0, value != 0, value == 0, value > 0, value <= 0};

    if (is_reserved(code))
        fail(s, C54X_MISUSE, "its condition is a reserved code");
    if (!(code & ABOUT_ACC))
        return (!(code & 0x20) || !(st0 & TC) == !(code & 0x10)) && (!(code & 8) || !(st0 & CARRY) == !(code & 4)) &&
               (code & 3) != 3;
    if (!(code & 0x20))
        return compared[code & 7];
    set_flag(s, overflow, false);
    return compared[code & 7] && !(st0 & overflow) == !(code & 0x10);
}

static bool holds_now(step *s, int code) { return holds(s, code, s->cpu->acc, REG(ST0)); }

static uint32_t after(const step *s, int words) { return on_this_page(s, s->cpu->pc + (unsigned)words); }
static uint16_t after_slots(const step *s) { return (uint16_t)after(s, s->in.words + s->in.delayed * DELAY_WORDS); }

/* Two words have been fetched behind a branch. They cost nothing if they run: when it is delayed, or not taken. */
static bool taken(step *s, bool condition)
{
    if (s->in.delayed || !condition)
        s->cycles -= DELAY_WORDS;
    if (s->in.delayed)
        s->cpu->pipeline.slot_words = DELAY_WORDS;
    return condition;
}

static void jump(step *s, uint32_t address)
{
    c54x_pipeline *pipeline = &s->cpu->pipeline;

    pipeline->target = has(s, FAR) ? address & 0x7FFFFF : on_this_page(s, address);
    pipeline->jumping = true;
    if (pipeline->target >= C54X_PROGRAM_WORDS)
        fail(s, C54X_MISUSE, "only program pages 0 to 3 are simulated");
    if ((address & 0xFFFF) < s->cpu->daram_end)
        use(s, ON_OVLY, s->in.opcode->cycles - 3);
}

static uint32_t destination(const step *s)
{
    return has(s, LK) ? (uint32_t)s->in.k << 16 | s->in.lk : (uint32_t)ACC(s->in.src);
}

static void branch(step *s)
{
    if (taken(s, holds_now(s, s->in.condition)))
        jump(s, destination(s));
}

static void branch_on_register(step *s)
{
    if (taken(s, s->address != 0))
        jump(s, destination(s));
}

static void call(step *s)
{
    if (!taken(s, holds_now(s, s->in.condition)))
        return;
    push(s, s->cpu->pipeline.interrupted = after_slots(s));
    if ((s->cpu->called_far = has(s, FAR)))
        push(s, (uint16_t)(s->cpu->pc >> 16));
    jump(s, destination(s));
}

static void return_to_caller(step *s)
{
    uint32_t page;

    if (!taken(s, holds_now(s, s->in.condition)))
        return;
    page = has(s, FAR) ? pop(s) : 0;
    jump(s, page << 16 | pop(s));
    s->cpu->pipeline.cycles_after_slots = s->in.delayed * DELAY_WORDS; /* the stack is read while the slots run */
}

static void return_enabled(step *s)
{
    return_to_caller(s);
    REG(ST1) &= (uint16_t)~INTM;
}

static void return_fast(step *s)
{
    taken(s, true);
    hold(s, ON_SP_BASE, s->in.delayed);
    pop(s);
    jump(s, s->cpu->pipeline.interrupted);
    REG(ST1) &= (uint16_t)~INTM;
}

static void trap(step *s)
{
    push(s, s->cpu->pipeline.interrupted = after_slots(s));
    jump(s, (uint32_t)((seen(s, ON_IPTR, 0, IPTR) & IPTR) + 4 * s->in.k));
}

static void interrupt(step *s)
{
    trap(s);
    REG(ST1) |= INTM;
    if (s->in.k >= 16)
        REG(IFR) &= (uint16_t) ~(1 << (s->in.k - 16));
}

void c54x_reset(c54x *cpu)
{
    cpu->data[ST0] = TC | CARRY;
    cpu->data[ST1] = XF | INTM | SXM;
    cpu->data[IFR] = cpu->data[XPC] = 0;
    cpu->pipeline.written[0] = cpu->pipeline.written[1] = NOWHERE;
}

static void reset(step *s)
{
    c54x_reset(s->cpu);
    jump(s, REG(PMST) & IPTR);
    s->cpu->pipeline.target &= 0xFFFF;
}

static void halt(step *s) { fail(s, C54X_HALTED, NULL); }
static void nothing(step *s) { (void)s; }

/* XC samples its condition two cycles early. */
static void execute_if(step *s)
{
    c54x_pipeline *pipeline = &s->cpu->pipeline;
    unsigned then = cycles_ago(pipeline, 2);

    pipeline->guarded_words = s->in.n + 1;
    pipeline->skipping = !holds(s, s->in.condition, pipeline->past[then].acc, pipeline->past[then].st0);
}

static void repeat(step *s)
{
    s->cpu->pipeline.repeats = 1 + (has(s, READS) ? s->x : has(s, LK) ? s->in.lk : (uint32_t)s->in.k);
}

static void repeat_cleared(step *s)
{
    set_acc(s, s->in.dst, 0);
    repeat(s);
}

static void repeat_block(step *s)
{
    seen(s, ON_BRC, 0, WHOLE);
    use(s, ON_BRAF, 0);
    taken(s, true);
    REG(RSA) = after_slots(s);
    REG(REA) = s->in.lk;
    REG(ST1) |= BRAF;
}

static void clear_bit(step *s) { write_data(s, ST0 + s->in.n, REG(ST0 + s->in.n) & (uint16_t) ~(1 << s->in.k)); }
static void set_bit(step *s) { write_data(s, ST0 + s->in.n, REG(ST0 + s->in.n) | (uint16_t)(1 << s->in.k)); }

/* These loads are protected: they have no latency. */
static void load_field(step *s, int status, int mask, int shift)
{
    unsigned value = has(s, READS) ? s->x : (unsigned)s->in.k;
    REG(status) = (uint16_t)((REG(status) & ~mask) | ((int)(value << shift) & mask));
}

static void load_dp(step *s) { load_field(s, ST0, DP, 0); }
static void load_arp(step *s) { load_field(s, ST0, ARP, 13); }
static void load_asm(step *s) { load_field(s, ST1, ASM, 0); }
