/* Stores and moves, and the instructions that store in parallel. SPRU172C. */

/* src as it leaves for memory: shifted, and saturated if SST is set. */
static int64_t outgoing(step *s)
{
    int64_t value = shifted(s, ACC(s->in.src), shift_count(s));

    if (!(REG(PMST) & SST))
        return value;
    return sign_extension(s) ? clamped(value) : (value & LOW_40) > LOW_32 ? LOW_32 : value;
}

static void store(step *s, int64_t value) { write_data(s, s->address, (uint16_t)value); }

static void store_low(step *s) { store(s, outgoing(s)); }
static void store_high(step *s) { store(s, outgoing(s) >> 16); }
static void store_t(step *s) { store(s, REG(T)); }
static void store_trn(step *s) { store(s, REG(TRN)); }
static void store_constant(step *s) { store(s, s->in.lk); }

static void store_long(step *s)
{
    int64_t value = outgoing(s);

    store(s, value >> 16);
    write_data(s, s->address ^ 1, (uint16_t)value);
}

static void store_if(step *s, int64_t value)
{
    store(s, holds_now(s, ABOUT_ACC | s->in.condition) ? value : *c54x_word(s->cpu, 1, s->address));
}

static void store_high_if(step *s) { store_if(s, shifted(s, ACC(s->in.src), shift_count(s)) >> 16); }
static void store_t_if(step *s) { store_if(s, REG(T)); }

static void store_brc_if(step *s)
{
    hold(s, ON_LOOP_END, mode(s, BRAF) ? 2 : 0);
    store_if(s, REG(BRC));
}

/* CMPS compares in the read stage, so it sees the accumulator one cycle early. */
static void store_greater_half(step *s)
{
    int64_t value = s->cpu->pipeline.past[cycles_ago(&s->cpu->pipeline, !has(s, HAS_OFFSET))].acc[s->in.src];
    bool low = word(value >> 16) <= word(value);

    store(s, low ? value : value >> 16);
    REG(TRN) = (uint16_t)(REG(TRN) << 1 | low);
    set_flag(s, TC, low);
}

/* Each parallel form stores src first, as it was. */
static void store_beside(step *s) { write_data(s, s->y_address, (uint16_t)(outgoing(s) >> 16)); }

static void store_and_add(step *s)
{
    store_beside(s);
    set_result(s, s->in.dst, sum(s, ACC(!s->in.dst), x_high(s), false));
}

static void store_and_subtract(step *s)
{
    store_beside(s);
    set_result(s, s->in.dst, difference(s, x_high(s), ACC(!s->in.dst)));
}

static void store_and_load(step *s)
{
    store_beside(s);
    set_acc(s, s->in.dst, x_high(s));
}

static void store_and_multiply(step *s)
{
    store_beside(s);
    multiply(s);
}

static void store_and_multiply_add(step *s)
{
    store_beside(s);
    accumulate(s, s->in.dst, ACC(s->in.dst), word(REG(T)), word(s->x));
}

static uint16_t streamed(const step *s) { return (uint16_t)(s->in.lk + s->cpu->pipeline.repeated); }
static uint16_t *code_at_a(step *s) { return program_operand(s, (uint32_t)ACC(A) & 0x7FFFFF); }

static void move_to_y(step *s) { write_data(s, s->y_address, (uint16_t)s->x); }
static void move_to_lk(step *s) { write_data(s, streamed(s), (uint16_t)s->x); }
static void move_from_lk(step *s) { store(s, read_data(s, streamed(s))); }
static void move_to_code(step *s) { write_program(s, code_at_lk(s), (uint16_t)s->x); }
static void move_from_code(step *s) { store(s, *code_at_lk(s)); }
static void write_at_a(step *s) { write_program(s, code_at_a(s), (uint16_t)s->x); }
static void read_at_a(step *s) { store(s, *code_at_a(s)); }
static void delay(step *s) { write_data(s, (uint16_t)(s->address + 1), (uint16_t)s->x); }

static uint16_t *port(step *s)
{
    s->waits += wait_states(s, 2, 0);
    return s->cpu->ports + s->in.lk;
}

static void read_port(step *s) { store(s, *port(s)); }
static void write_port(step *s) { *port(s) = (uint16_t)s->x; }

static void push_operand(step *s) { push(s, (uint16_t)s->x); }
static void pop_operand(step *s) { store(s, pop(s)); }

static void frame(step *s) { move_sp(s, s->in.k, 0); }

static void move_register(step *s)
{
    int from = AR0 + s->in.n, to = AR0 + s->in.k;

    if (from > SP || to > SP) {
        fail(s, C54X_MISUSE, "MVMM moves only AR0 to AR7 and SP");
        return;
    }
    hold(s, ON_SP_BASE, to == SP);
    REG(to) = seen(s, from == SP ? ON_STACK : (resource)s->in.n, 0, WHOLE);
}
