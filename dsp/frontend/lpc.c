/* Linear prediction of the windowed frame: x[n] ~ a1 x[n - 1] + a2 x[n - 2] + ..., and the cepstrum of that model.
 *
 * The recursions need more than 16 bits, so they work in Q25. Each running sum is held within a limit, and no term
 * exceeds it, so nothing overflows whatever the frame. Speech stays far below the limit.
 */
#include "vox54_stages.h"

FX_INLINE fx_longs held(fx_longs a) { return fx_clamp(a, VOX54_LPC_WIDE_LIMIT); }

static fx_longs correlation(const fx_pairs *pairs, int frame, int lag)
{
    fx_longs sum = fx_all(0);
    int n;

    for (n = 0; n + lag < frame; n += 2)
        sum = fx_add(sum, fx_round_right(fx_dot(pairs[n], pairs[n + lag]), VOX54_LPC_LAG_SHIFT));
    return sum;
}

/* Writes lags 0..order, scaled so that the first is at least 2^30, or is zero. No other is larger. */
static void autocorrelate(const fx_longs *windowed, int frame, int order, fx_pairs *pairs, fx_longs *lags)
{
    fx_longs energy, up;
    int lag, n;

    for (n = 0; n < frame; n++)
        pairs[n] = fx_words(windowed[n], n + 1 < frame ? windowed[n + 1] : fx_all(0));
    energy = correlation(pairs, frame, 0);
    energy = fx_add(energy, fx_right(energy, VOX54_LPC_NOISE_SHIFT));
    up = fx_min(fx_norm(energy), fx_all(30));

    lags[0] = fx_left_by(energy, up);
    for (lag = 1; lag <= order; lag++)
        lags[lag] = fx_left_by(fx_max(fx_min(correlation(pairs, frame, lag), energy), fx_sub(fx_all(0), energy)), up);
}

/* top / bottom in Q31, cut towards zero after VOX54_LPC_QUOTIENT_BITS. |top| < bottom <= 2^30. */
static fx_longs fraction_q31(fx_longs top, fx_longs bottom)
{
    fx_longs rest = fx_abs(top), quotient = fx_all(0);
    int bit;

    for (bit = 30; bit > 30 - VOX54_LPC_QUOTIENT_BITS; bit--) {
        rest = fx_add(rest, rest);
        quotient = fx_if_less(rest, bottom, quotient, fx_add(quotient, fx_all((fx_long)1 << bit)));
        rest = fx_if_less(rest, bottom, rest, fx_sub(rest, bottom));
    }
    return fx_if_less(top, fx_all(0), fx_sub(fx_all(0), quotient), quotient);
}

/* Levinson and Durbin's recursion. Writes a[1..order]. If a reflection would reach 1, and so make the model unstable,
 * the error is set to zero and the model keeps the order that it has. Silence has order 0. */
static void solve(const fx_longs *lags, int order, fx_longs *a_q25)
{
    fx_longs zero = fx_all(0), error = fx_right(lags[0], 1);
    int m, j;

    for (m = 1; m <= order; m++) {
        fx_longs missed = fx_right(lags[m], 6), room = fx_right(error, 5), reflection_q31;

        for (j = 1; j < m; j++)
            missed = held(fx_sub(missed, fx_mul_q31(a_q25[j], lags[m - j])));
        error = fx_if_less(fx_abs(missed), room, error, zero);
        missed = fx_left(fx_if_less(zero, error, missed, zero), 5);
        reflection_q31 = fraction_q31(missed, fx_max(error, fx_all(1)));
        error = fx_sub(error, fx_mul_q31(missed, reflection_q31));

        for (j = 1; 2 * j <= m; j++) {
            fx_longs early = a_q25[j], late = a_q25[m - j];
            a_q25[j] = held(fx_sub(early, fx_mul_q31(late, reflection_q31)));
            a_q25[m - j] = held(fx_sub(late, fx_mul_q31(early, reflection_q31)));
        }
        a_q25[m] = fx_right(reflection_q31, 6);
    }
}

/* n c[n] = n a[n] + the sum of k c[k] a[n - k]. It is also the sum of the poles' nth powers, so at most the order. */
static void to_cepstrum(const fx_longs *a_q25, int order, fx_longs *c_q25)
{
    int n, k;

    for (n = 1; n <= order; n++) {
        fx_longs sum_q19 = fx_mul_q31(a_q25[n], fx_all((fx_long)n << 25));
        for (k = 1; k < n; k++)
            sum_q19 = held(fx_add(sum_q19, fx_mul_q31(c_q25[k], a_q25[n - k])));
        c_q25[n] = fx_left(fx_clamp(sum_q19, VOX54_LPC_WIDE_LIMIT >> 6), 6);
    }
    for (n = 2; n <= order; n++)
        c_q25[n] = fx_mul_q31(c_q25[n], fx_all(FX_LONG_MAX / n));
}

static void put_values(const fx_longs *values_q25, int count, vox54_frame *frames, int first)
{
    fx_long lanes[FX_LANES];
    int j, lane;

    for (j = 0; j < count; j++) {
        fx_store(lanes, fx_clamp(fx_round_right(values_q25[j], 14), FX_WORD_MAX));
        for (lane = 0; lane < FX_LANES; lane++)
            frames[lane].values[first + j] = (fx_word)lanes[lane];
    }
}

/* Adds the streams that the recipe has to the frames just analysed, after their mel cepstra. Both are Q11. */
VOX54_API void vox54_predict(vox54_analyser *analyser, const vox54_recipe *recipe)
{
    const vox54_extras *extras = &recipe->extras;
    fx_longs lags[VOX54_MAX_ORDER + 1], a_q25[VOX54_MAX_ORDER + 1], c_q25[VOX54_MAX_ORDER + 1];
    int order = (int)fx_greater(extras->lpc, extras->lpcc), first = recipe->analysis.cepstra;

    autocorrelate(analyser->windowed, recipe->analysis.frame, order, analyser->scratch.pairs, lags);
    solve(lags, order, a_q25);
    to_cepstrum(a_q25, extras->lpcc, c_q25);
    put_values(a_q25 + 1, extras->lpc, analyser->frames, first);
    put_values(c_q25 + 1, extras->lpcc, analyser->frames, first + extras->lpc);
}
