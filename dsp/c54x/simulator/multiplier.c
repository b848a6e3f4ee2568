/* The 17 x 17 multiplier with its adder, and the instructions that use them. SPRU131G 4.5, and SPRU172C. */

static int64_t word(int64_t bits) { return signed_bits(bits, 16); }
static int64_t a_high(const step *s) { return signed_bits(ACC(A) >> 16, 17); }

static int64_t product(const step *s, int64_t a, int64_t b)
{
    if (!mode(s, FRCT))
        return a * b;
    return mode(s, OVM) && REG(PMST) & SMUL ? clamped(2 * a * b) : 2 * a * b;
}

static void accumulate(step *s, int which, int64_t onto, int64_t a, int64_t b)
{
    set_result(s, which, onto + (has(s, MINUS) ? -1 : 1) * product(s, a, b) + (s->in.round ? 0x8000 : 0));
    if (s->in.round)
        ACC(which) &= ~INT64_C(0xFFFF);
}

/* Most forms have loaded T with their first operand by now. This is the other. */
static int64_t multiplicand(const step *s) { return word(has(s, READS_Y) ? s->y : has(s, LK) ? s->in.lk : s->x); }

static void multiply(step *s) { accumulate(s, s->in.dst, 0, word(REG(T)), multiplicand(s)); }
static void multiply_add(step *s) { accumulate(s, s->in.dst, ACC(s->in.src), word(REG(T)), multiplicand(s)); }
static void multiply_unsigned(step *s) { accumulate(s, s->in.dst, 0, REG(T), s->x); }
static void multiply_add_mixed(step *s) { accumulate(s, s->in.dst, ACC(s->in.src), s->x, word(s->y)); }

static void multiply_a(step *s) { accumulate(s, s->in.dst, 0, word(REG(T)), a_high(s)); }
static void multiply_a_add(step *s) { accumulate(s, s->in.dst, ACC(s->in.src), word(REG(T)), a_high(s)); }
static void multiply_a_to_b(step *s) { accumulate(s, B, 0, word(REG(T)), a_high(s)); }
static void multiply_a_add_to_b(step *s) { accumulate(s, B, ACC(B), word(REG(T)), a_high(s)); }
static void square_a(step *s) { accumulate(s, s->in.dst, 0, a_high(s), a_high(s)); }

static void multiply_add_code(step *s) { accumulate(s, s->in.dst, ACC(s->in.src), word(s->x), word(*code_at_lk(s))); }

static void multiply_add_delay(step *s)
{
    multiply_add_code(s);
    write_data(s, (uint16_t)(s->address + 1), (uint16_t)s->x);
}

static void load_multiply_add(step *s)
{
    accumulate(s, !s->in.dst, ACC(!s->in.dst), word(REG(T)), word(s->y));
    set_acc(s, s->in.dst, x_high(s));
}

static void polynomial(step *s)
{
    s->in.round = true;
    accumulate(s, A, ACC(B), a_high(s), word(REG(T)));
    set_acc(s, B, x_high(s));
}

static void symmetric_filter(step *s)
{
    accumulate(s, B, ACC(B), a_high(s), word(*code_at_lk(s)));
    set_result(s, A, sum(s, x_high(s), y_high(s), false));
}

static void least_mean_square(step *s)
{
    accumulate(s, B, ACC(B), word(s->x), word(s->y));
    set_result(s, A, sum(s, ACC(A), x_high(s) + 0x8000, false));
}

static void distance_step(step *s, int64_t factor)
{
    accumulate(s, B, ACC(B), a_high(s), factor);
    set_result(s, A, difference(s, x_high(s), y_high(s)));
}

static void square_distance(step *s) { distance_step(s, a_high(s)); }
static void absolute_distance(step *s) { distance_step(s, a_high(s) < 0 ? -1 : 1); }
