/* The power spectrum of a real frame, by a radix-4 FFT in block floating point.
 *
 * Group g holds the spectrum of samples g, g + groups, g + 2 groups, ... They are real, so bins 0..length / 2 say
 * it all. Short transforms seed the groups, and each pass merges four groups into one, until one is left.
 *
 * No bin can exceed the summed magnitudes of its samples. Each group carries that bound, and a pass shifts only as
 * far as the largest bound demands, so nothing overflows and no pass has to search its data for a peak.
 * A bound is at most 32741 and a twiddle 2^13, so eight products fit 32 bits. Each sum is rounded once.
 */
#include "vox54_stages.h"

#define TWIDDLE_BITS 13

typedef struct {
    fx_longs re, im;
} complex_q13;

/* Brings the bounds back to 16 bits, and returns the right shift that did it: 0 to 3. */
static fx_longs fit_bounds(fx_longs *bounds, int groups)
{
    fx_longs largest = fx_all(0), shift;
    int g;

    for (g = 0; g < groups; g++)
        largest = fx_max(largest, bounds[g]);
    shift = fx_within(fx_sub(fx_all(16), fx_headroom(largest)), fx_all(0), fx_all(3));
    for (g = 0; g < groups; g++)
        bounds[g] = fx_add(fx_right(bounds[g], shift), fx_all(VOX54_FFT_SLACK));
    return shift;
}

/* The left shift that puts a Q13 sum, shifted right by `shift`, into the high word. */
FX_INLINE fx_longs to_high_word(fx_longs shift) { return fx_sub(fx_all(16 - TWIDDLE_BITS), shift); }

/* The first transforms, straight from their definition. Samples past the frame are zero, and cost nothing. */
static fx_longs seed(const vox54_analysis *analysis, const fx_longs *windowed, fx_longs *bounds, fx_pairs *out)
{
    int frame = analysis->frame, length = analysis->seed, groups = analysis->fft / length, g, k, n, j;
    fx_longs shift, up;

    for (g = 0; g < groups; g++) {
        fx_longs sum = fx_all(0);
        for (n = g; n < frame; n += groups)
            sum = fx_add(sum, fx_abs(windowed[n]));
        bounds[g] = sum;
    }
    shift = fit_bounds(bounds, groups);
    up = to_high_word(shift);

    for (g = 0; g < groups; g++) {
        const fx_word *cosines = analysis->seed_q13;
        fx_pairs pairs[4];
        int count = 0;

        for (n = g; n < frame; n += 2 * groups)
            pairs[count++] = fx_words(windowed[n], n + groups < frame ? windowed[n + groups] : fx_all(0));
        for (k = 0; k <= length / 2; k++, cosines += 2 * length) {
            fx_longs re = fx_all(0), im = fx_all(0);
            for (j = 0; j < count; j++) {
                re = fx_add(re, fx_dot(pairs[j], fx_all_pairs(cosines + 2 * j)));
                im = fx_add(im, fx_dot(pairs[j], fx_all_pairs(cosines + length + 2 * j)));
            }
            *out++ = fx_high_words(fx_raise(re, up), fx_raise(im, up));
        }
    }
    return shift;
}

FX_INLINE complex_q13 rotate(fx_pairs bin, const fx_word *twiddle_q13)
{
    complex_q13 turned;
    turned.re = fx_dot(bin, fx_all_pairs(twiddle_q13 + 1));
    turned.im = fx_dot(bin, fx_all_pairs(twiddle_q13));
    return turned;
}

/* Stores bin k, or in the last pass its power. The power also uses the low words, as (h + l)^2 ~ h^2 + 2 h l:
 * rounding them away would bury the weak bins. It lies in 0..2^30 - 1. */
FX_INLINE void put(fx_pairs *bins, fx_longs *power, int k, fx_longs re, fx_longs im, fx_longs up)
{
    fx_longs wide_re = fx_raise(re, up), wide_im = fx_raise(im, up);
    fx_pairs high = fx_high_words(wide_re, wide_im);

    if (bins) {
        bins[k] = high;
    } else {
        fx_longs cross = fx_round_right(fx_dot(high, fx_low_words(wide_re, wide_im)), 15);
        power[k] = fx_within(fx_add(fx_dot(high, high), cross), fx_all(0), fx_all(0x3FFFFFFFL));
    }
}

/* Merges four spectra of `length` samples, which lie `apart` bins from each other, into `bins` or into `power`. */
FX_INLINE void merge(const fx_word *twiddle_q13, int twiddle_step, const fx_pairs *in, int apart, int length,
                     fx_longs up, fx_pairs *bins, fx_longs *power)
{
    int k;

    for (k = 0; k <= length / 2; k++) {
        int turn = 3 * k * twiddle_step;
        complex_q13 a = rotate(in[k], twiddle_q13);
        complex_q13 b = rotate(in[k + apart], twiddle_q13 + turn);
        complex_q13 c = rotate(in[k + 2 * apart], twiddle_q13 + 2 * turn);
        complex_q13 d = rotate(in[k + 3 * apart], twiddle_q13 + 3 * turn);
        fx_longs ac_re = fx_add(a.re, c.re), ac_im = fx_add(a.im, c.im);
        fx_longs bd_re = fx_add(b.re, d.re), bd_im = fx_add(b.im, d.im);
        fx_longs a_c_re = fx_sub(a.re, c.re), a_c_im = fx_sub(a.im, c.im);
        fx_longs d_b_re = fx_sub(d.re, b.re), d_b_im = fx_sub(d.im, b.im);

        /* Two outputs lie past the middle of the spectrum, so their conjugates are stored, mirrored. */
        put(bins, power, k, fx_add(ac_re, bd_re), fx_add(ac_im, bd_im), up);
        put(bins, power, length + k, fx_sub(a_c_re, d_b_im), fx_add(a_c_im, d_b_re), up);
        put(bins, power, length - k, fx_add(a_c_re, d_b_im), fx_sub(d_b_re, a_c_im), up);
        put(bins, power, 2 * length - k, fx_sub(ac_re, bd_re), fx_sub(bd_im, ac_im), up);
    }
}

/* Writes bins 0..fft / 2. Returns the total right shift: the true power is power * 4^shift. */
VOX54_API fx_longs vox54_power_spectrum(const vox54_analysis *analysis, const fx_longs *windowed,
                                        vox54_fft_scratch *scratch, fx_longs *power)
{
    fx_longs *bounds = scratch->bounds;
    fx_longs total = seed(analysis, windowed, bounds, scratch->spectra[0]);
    int length = analysis->seed, groups, side = 0, g;

    for (groups = analysis->fft / (4 * length); groups > 0; groups /= 4, length *= 4, side = !side) {
        const fx_pairs *in = scratch->spectra[side];
        fx_pairs *out = scratch->spectra[!side];
        int bins = length / 2 + 1;
        fx_longs shift;

        for (g = 0; g < groups; g++)
            bounds[g] = fx_add(fx_add(bounds[g], bounds[g + groups]),
                               fx_add(bounds[g + 2 * groups], bounds[g + 3 * groups]));
        shift = fit_bounds(bounds, groups);
        total = fx_add(total, shift);

        if (groups == 1)
            merge(analysis->twiddle_q13, 1, in, bins, length, to_high_word(shift), 0, power);
        else
            for (g = 0; g < groups; g++, in += bins, out += 2 * length + 1)
                merge(analysis->twiddle_q13, groups, in, groups * bins, length, to_high_word(shift), out, 0);
    }
    return total;
}
