/* Operators on lanes. A lane holds one frame's value: there is one lane on a chip, and 4, 8 or 16 on a PC.
 *
 * fx_lanes_one.h defines what each operator means. The other back ends give the same bits in every lane.
 */
#ifndef FX_LANES_H
#define FX_LANES_H

#include "fx_polynomials.h"
#include "fx_scalar.h"

#ifdef FX_BACKEND
#include FX_BACKEND
FX_INLINE fx_pairs fx_words(fx_longs a, fx_longs b) { return fx_low_words(a, b); }
#else
#include "fx_lanes_one.h"
#endif

/* How many lanes are used when at least one thing is `left`. With one lane, the compiler then knows. */
FX_INLINE int fx_lanes_for(int left) { return FX_LANES == 1 ? 1 : (int)fx_lesser(FX_LANES, left); }

/* One lane of a value in memory, for the stages that take frames in order. */
FX_INLINE fx_long fx_lane(const fx_longs *a, int lane) { return ((const fx_long *)a)[lane]; }
FX_INLINE void fx_set_lane(fx_longs *a, int lane, fx_long value) { ((fx_long *)a)[lane] = value; }

/* a, which the caller has shown to lie in least..most by an argument beyond static analysis. A 16-bit build holds it
 * there, so that Frama-C's proof does not rest on the argument. A PC passes it on, so that the tests put the argument
 * itself to trial. */
FX_INLINE fx_longs fx_within(fx_longs a, fx_longs least, fx_longs most)
{
    return INT_MAX == 32767 ? fx_max(least, fx_min(a, most)) : a;
}

/* a / 2^shift, for shift >= 1. Halves round up. */
FX_INLINE fx_longs fx_round_right(fx_longs a, int shift)
{
    return fx_right(fx_add(a, fx_all((fx_long)1 << (shift - 1))), shift);
}

/* The rounded high words of a and of b, so that a = high * 2^16 + low. */
FX_INLINE fx_pairs fx_high_words(fx_longs a, fx_longs b)
{
    return fx_upper_words(fx_add(a, fx_all(0x8000L)), fx_add(b, fx_all(0x8000L)));
}

/* a, held within -limit..limit. */
FX_INLINE fx_longs fx_clamp(fx_longs a, fx_long limit) { return fx_max(fx_all(-limit), fx_min(a, fx_all(limit))); }

/* a . b + c, and a . b - c. FX_FUSED_DOT says that adding a dot product costs no more than finding it. */
typedef struct { fx_longs plus, minus; } fx_butterfly;

FX_INLINE fx_butterfly fx_plus_minus(fx_pairs a, fx_pairs b, fx_longs c)
{
    fx_butterfly both;

    both.plus = fx_add_dot(c, a, b);
#ifdef FX_FUSED_DOT
    both.minus = fx_sub(both.plus, fx_add(c, c));
#else
    both.minus = fx_sub(fx_dot(a, b), c);
#endif
    return both;
}

/* The two words of a pair. */
FX_INLINE fx_longs fx_first(fx_pairs a) { return fx_dot(a, fx_words(fx_all(1), fx_all(0))); }
FX_INLINE fx_longs fx_second(fx_pairs a) { return fx_dot(a, fx_words(fx_all(0), fx_all(1))); }

/* a b / 2^31, within 4 of the last place, from each one's high word and next 15 bits. |a| < 2^30. */
FX_INLINE fx_longs fx_mul_q31(fx_longs a, fx_longs b)
{
    fx_longs a_high = fx_right(a, 16), a_low = fx_right(fx_and(a, fx_all(0xFFFFL)), 1);
    fx_longs b_high = fx_right(b, 16), b_low = fx_right(fx_and(b, fx_all(0xFFFFL)), 1);
    fx_longs high = fx_mul(a_high, b_high), cross = fx_dot(fx_words(a_high, a_low), fx_words(b_low, b_high));

    return fx_add(fx_add(high, high), fx_round_right(cross, 14));
}

/* The left shift, at most 16, after which a magnitude up to `bound` rounds to a high word of at most 32736.
 * The part in 1024 that this leaves free absorbs later rounding errors. 0 <= bound < 0.999 * 2^31. */
FX_INLINE fx_longs fx_headroom(fx_longs bound)
{
    return fx_min(fx_norm(fx_add(bound, fx_right(bound, 10))), fx_all(16));
}

/* a * 2^shift, where the shift came from the headroom of a bound on a. Its high word fits, even rounded. */
FX_INLINE fx_longs fx_raise(fx_longs a, fx_longs shift)
{
    fx_longs most;

    /*@ split shift; */ /* Frama-C takes each shift as a case of its own */
    most = fx_right_by(fx_all(0x7FFF0000L), shift);
    return fx_left_by(fx_within(a, fx_sub(fx_all(0), most), most), shift);
}

/* log2(a) in Q10, within 0.7 of the last place. a >= 0, and 0 counts as 1. */
FX_INLINE fx_longs fx_log2_q10(fx_longs a)
{
    fx_longs positive = fx_max(a, fx_all(1));
    fx_longs shift = fx_norm(positive);
    fx_longs x_q15 = fx_sub(fx_right(fx_left_by(positive, shift), 15), fx_all(49152L));

    /* log2(1.5 + x), by Horner's rule. */
    fx_longs y_q14 = fx_all(FX_LOG2_4_Q14);
    y_q14 = fx_add(fx_round_right(fx_mul(y_q14, x_q15), 15), fx_all(FX_LOG2_3_Q14));
    y_q14 = fx_add(fx_round_right(fx_mul(y_q14, x_q15), 15), fx_all(FX_LOG2_2_Q14));
    y_q14 = fx_add(fx_round_right(fx_mul(y_q14, x_q15), 15), fx_all(FX_LOG2_1_Q14));
    y_q14 = fx_add(fx_round_right(fx_mul(y_q14, x_q15), 15), fx_all(FX_LOG2_0_Q14));

    return fx_add(fx_left(fx_sub(fx_all(30), shift), 10), fx_round_right(y_q14, 4));
}

/* fx_norm of a single value. */
FX_INLINE fx_long fx_long_norm(fx_long a)
{
    fx_longs shift = fx_norm(fx_all(a));
    return fx_lane(&shift, 0);
}

/* 2^a in Q21, within 2 parts in 10,000 and 1 of the last place. a is Q10, and -2^30 <= a <= 0. */
FX_INLINE fx_longs fx_exp2_q21(fx_longs a_q10)
{
    fx_longs down = fx_sub(fx_all(0), a_q10), x_q10 = fx_and(down, fx_all(1023));

    /* 2^-x, by Horner's rule. */
    fx_longs y_q14 = fx_all(FX_EXP2_3_Q14);
    y_q14 = fx_add(fx_round_right(fx_mul(y_q14, x_q10), 10), fx_all(FX_EXP2_2_Q14));
    y_q14 = fx_add(fx_round_right(fx_mul(y_q14, x_q10), 10), fx_all(FX_EXP2_1_Q14));
    y_q14 = fx_add(fx_round_right(fx_mul(y_q14, x_q10), 10), fx_all(FX_EXP2_0_Q14));

    return fx_right_by(fx_left(y_q14, 7), fx_min(fx_right(down, 10), fx_all(30)));
}

#endif
