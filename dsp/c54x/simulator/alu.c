/* The shifter and the 40-bit ALU, and the instructions that use them. SPRU131G 4.2 to 4.4, and SPRU172C. */

#define LOW_32 INT64_C(0xFFFFFFFF)
#define LOW_40 INT64_C(0xFFFFFFFFFF)

static int64_t clamped(int64_t value) { return value > INT32_MAX ? INT32_MAX : value < INT32_MIN ? INT32_MIN : value; }
static int64_t high(int64_t word) { return word * 0x10000; }

static bool sign_extension(step *s) { return seen(s, ON_SXM, has(s, HAS_OFFSET), SXM) & SXM; }

/* SXM makes no difference to a value whose sign bit is clear. */
static int64_t extended(step *s, int64_t value, int bits)
{
    return !has(s, UNSIGNED) && value >> (bits - 1) && sign_extension(s) ? signed_bits(value, bits) : value;
}

/* Exact, except that a result too large for 64 bits keeps only its sign, its size and its low 40 bits. */
static int64_t shifted(step *s, int64_t value, int left)
{
    int64_t lost;

    if (left < 0)
        return extended(s, value & LOW_40, 40) >> -left;
    lost = value >> (60 - left);
    if (lost == 0 || lost == -1)
        return value * ((int64_t)1 << left);
    return (int64_t)((uint64_t)value << left & LOW_40) + (value < 0 ? -1 : 1) * ((int64_t)1 << 60);
}

static int64_t t_as_seen(step *s, int bits) { return seen(s, ON_T, has(s, HAS_OFFSET), bits) & bits; }

static int shift_count(step *s)
{
    if (has(s, BY_TS)) {
        int count = (int)signed_bits(t_as_seen(s, 0x3F), 6);
        if (count < -16)
            fail(s, C54X_MISUSE, "a shift by T must be from -16 to 31");
        return count;
    }
    if (has(s, BY_ASM))
        return (int)signed_bits(seen(s, ON_ASM, has(s, HAS_OFFSET), ASM), 5);
    return has(s, BY_16) ? 16 : s->in.shift;
}

/* The ALU's two inputs. */
static int64_t shifter(step *s)
{
    int64_t value = has(s, FROM_ACC) ? ACC(s->in.src) : extended(s, has(s, READS) ? s->x : s->in.lk, 16);
    return shifted(s, value, shift_count(s));
}

static int64_t other_input(step *s) { return ACC(has(s, FROM_ACC) ? s->in.dst : s->in.src); }

static void set_acc(step *s, int which, int64_t value)
{
    ACC(which) = signed_bits(value, 40);
    if (!finishes_early(s))
        hold(s, which == A ? ON_A : ON_B, 1);
}

static void flag_overflow(step *s, int which, int64_t value)
{
    if (value != clamped(value))
        REG(ST0) |= which == A ? OVA : OVB;
}

static void set_result(step *s, int which, int64_t value)
{
    flag_overflow(s, which, value);
    set_acc(s, which, mode(s, OVM) ? clamped(value) : value);
}

/* The carry is out of bit 31. A subtraction clears it to borrow. */
static int64_t sum(step *s, int64_t a, int64_t b, bool carry)
{
    set_flag(s, CARRY, ((a & LOW_32) + (b & LOW_32) + carry) >> 32);
    return a + b + carry;
}

static int64_t difference(step *s, int64_t a, int64_t b) { return sum(s, a, ~b, true); }
static bool carry(const step *s) { return REG(ST0) & CARRY; }

/* A word added to the high half can set the carry but not clear it, and subtracted the reverse, for long sums. */
static bool chains_carry(const step *s) { return has(s, HAS_SMEM) && has(s, BY_16); }

static void add(step *s)
{
    bool before = carry(s);

    set_result(s, s->in.dst, sum(s, other_input(s), shifter(s), false));
    if (chains_carry(s) && before)
        set_flag(s, CARRY, true);
}

static void subtract(step *s)
{
    bool before = carry(s);

    set_result(s, s->in.dst, difference(s, other_input(s), shifter(s)));
    if (chains_carry(s) && !before)
        set_flag(s, CARRY, false);
}

static int64_t x_high(step *s) { return high(extended(s, s->x, 16)); }
static int64_t y_high(step *s) { return high(extended(s, s->y, 16)); }

static void add_pair(step *s) { set_result(s, s->in.dst, sum(s, x_high(s), y_high(s), false)); }
static void subtract_pair(step *s) { set_result(s, s->in.dst, difference(s, x_high(s), y_high(s))); }
static void add_carry(step *s) { set_result(s, s->in.dst, sum(s, ACC(s->in.src), s->x, carry(s))); }
static void subtract_borrow(step *s) { set_result(s, s->in.dst, sum(s, ACC(s->in.src), ~(int64_t)s->x, carry(s))); }
static void negate(step *s) { set_result(s, s->in.dst, difference(s, 0, ACC(s->in.src))); }

static void divide_step(step *s)
{
    int64_t trial = difference(s, ACC(s->in.src), extended(s, s->x, 16) * 0x8000);
    int64_t result = trial >= 0 ? 2 * trial + 1 : 2 * ACC(s->in.src);

    flag_overflow(s, s->in.dst, result);
    set_acc(s, s->in.dst, result);
}

static void absolute(step *s)
{
    int64_t value = ACC(s->in.src);

    set_flag(s, CARRY, value == 0);
    set_result(s, s->in.dst, value < 0 ? -value : value);
}

static void round_acc(step *s)
{
    int64_t value = ACC(s->in.src) + 0x8000;
    set_acc(s, s->in.dst, mode(s, OVM) ? clamped(value) : value);
}

static void saturate(step *s)
{
    int64_t value = ACC(s->in.src);

    set_flag(s, s->in.src == A ? OVA : OVB, value != clamped(value));
    set_acc(s, s->in.dst, clamped(value));
}

static void choose(step *s, bool a)
{
    set_flag(s, CARRY, !a);
    set_acc(s, s->in.dst, ACC(a ? A : B));
}

static void maximum(step *s) { choose(s, ACC(A) > ACC(B)); }
static void minimum(step *s) { choose(s, ACC(A) < ACC(B)); }

static void load(step *s) { (has(s, HAS_SHIFT | FROM_ACC) ? set_result : set_acc)(s, s->in.dst, shifter(s)); }
static void load_short(step *s) { set_acc(s, s->in.dst, s->in.k); }
static void load_rounded(step *s) { set_acc(s, s->in.dst, x_high(s) + 0x8000); }

static void bitwise_and(step *s) { set_acc(s, s->in.dst, other_input(s) & shifter(s)); }
static void bitwise_or(step *s) { set_acc(s, s->in.dst, other_input(s) | shifter(s)); }
static void bitwise_xor(step *s) { set_acc(s, s->in.dst, other_input(s) ^ shifter(s)); }
static void complement(step *s) { set_acc(s, s->in.dst, ~ACC(s->in.src)); }

/* Shifts and rotations. */

static void shift_arithmetic(step *s)
{
    int left = s->in.shift;

    /* Shifting left, the manual's formula and text take bit 39 - SHIFT, though its example does not. */
    set_flag(s, CARRY, ACC(s->in.src) >> (left < 0 ? -left - 1 : 39 - left) & 1);
    set_result(s, s->in.dst, shifter(s));
}

static void shift_logical(step *s)
{
    int64_t value = ACC(s->in.src) & LOW_32;
    int left = s->in.shift;

    set_flag(s, CARRY, value >> (left < 0 ? -left - 1 : 32 - left) & 1);
    set_acc(s, s->in.dst, (left < 0 ? value >> -left : value << left) & LOW_32);
}

static void shift_if_redundant(step *s)
{
    int64_t value = ACC(s->in.src);
    bool redundant = value != 0 && !((value >> 31 ^ value >> 30) & 1);

    set_flag(s, TC, !redundant);
    set_acc(s, s->in.dst, redundant ? 2 * value : value);
}

static void rotate_in(step *s, bool bit)
{
    int64_t value = ACC(s->in.src) & LOW_32;

    set_flag(s, CARRY, value >> 31);
    set_acc(s, s->in.dst, (value << 1 | bit) & LOW_32);
}

static void rotate_left(step *s) { rotate_in(s, carry(s)); }
static void rotate_left_tc(step *s) { rotate_in(s, REG(ST0) & TC); }

static void rotate_right(step *s)
{
    int64_t value = ACC(s->in.src) & LOW_32;

    set_acc(s, s->in.dst, value >> 1 | (int64_t)carry(s) << 31);
    set_flag(s, CARRY, value & 1);
}

static void exponent(step *s)
{
    int64_t value = ACC(s->in.src), bits = value < 0 ? ~value : value;
    int count = 31;

    for (; bits; bits >>= 1)
        count--;
    hold(s, ON_T, 1);
    REG(T) = (uint16_t)(value ? count : 0);
}

/* Long words. With C16 set, the halves are worked on apart, each with its own sign. */

static void long_sum(step *s, int64_t a, int64_t b, bool minus_high, bool minus_low)
{
    int64_t upper;

    if (!mode(s, C16)) {
        set_result(s, s->in.dst, minus_high ? difference(s, a, b) : sum(s, a, b, false));
        return;
    }
    upper = minus_high ? difference(s, high(a >> 16), high(b >> 16)) : sum(s, high(a >> 16), high(b >> 16), false);
    set_acc(s, s->in.dst, upper | ((minus_low ? a - b : a + b) & 0xFFFF));
}

static int64_t x_long(step *s) { return extended(s, s->x, 32); }
static int64_t t_twice(step *s) { return extended(s, t_as_seen(s, WHOLE) * 0x10001, 32); }

static void load_long(step *s) { set_acc(s, s->in.dst, x_long(s)); }
static void add_long(step *s) { long_sum(s, ACC(s->in.src), x_long(s), false, false); }
static void subtract_long(step *s) { long_sum(s, ACC(s->in.src), x_long(s), true, true); }
static void subtract_from_long(step *s) { long_sum(s, x_long(s), ACC(s->in.src), true, true); }
static void add_subtract_t(step *s) { long_sum(s, x_long(s), t_twice(s), false, true); }
static void subtract_add_t(step *s) { long_sum(s, x_long(s), t_twice(s), true, false); }
static void subtract_t(step *s) { long_sum(s, x_long(s), t_twice(s), true, true); }

/* Tests, and arithmetic in memory. */

static void test_bit(step *s) { set_flag(s, TC, s->x >> (15 - s->in.k) & 1); }
static void test_bit_t(step *s) { set_flag(s, TC, s->x >> (15 - t_as_seen(s, 15)) & 1); }
static void test_field(step *s) { set_flag(s, TC, s->x & s->in.lk); }
static void compare_memory(step *s) { set_flag(s, TC, s->x == s->in.lk); }

static void compare_register(step *s)
{
    uint16_t ar = seen(s, (resource)s->in.k, 0, WHOLE), index = seen(s, ON_AR0, 0, WHOLE);
    const bool outcomes[] = {ar == index, ar < index, ar > index, ar != index};

    set_flag(s, TC, outcomes[s->in.n]);
}

static void and_memory(step *s) { write_data(s, s->address, (uint16_t)(s->x & s->in.lk)); }
static void or_memory(step *s) { write_data(s, s->address, (uint16_t)(s->x | s->in.lk)); }
static void xor_memory(step *s) { write_data(s, s->address, (uint16_t)(s->x ^ s->in.lk)); }

static void add_memory(step *s)
{
    int64_t value = sum(s, x_high(s), high(extended(s, s->in.lk, 16)), false);

    flag_overflow(s, A, value);
    write_data(s, s->address, (uint16_t)((mode(s, OVM) ? clamped(value) : value) >> 16));
}
