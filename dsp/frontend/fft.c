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

/* Brings the bounds back to 16 bits, and returns the right shift that did it: 0 to 3. */
static fx_longs fit_bounds(fx_longs *bounds, int groups)
{
    fx_longs largest = fx_all(0), shift;
    int g;

    for (g = 0; g < groups; g++)
        largest = fx_max(largest, bounds[g]);
    shift = fx_within(fx_sub(fx_all(16), fx_headroom(largest)), fx_all(0), fx_all(3));
    for (g = 0; g < groups; g++)
        bounds[g] = fx_add(fx_right_by(bounds[g], shift), fx_all(VOX54_FFT_SLACK));
    return shift;
}

/* The left shift that puts a Q13 sum, shifted right by `shift`, into the high word. */
FX_INLINE fx_longs to_high_word(fx_longs shift) { return fx_sub(fx_all(16 - TWIDDLE_BITS), shift); }

/* The samples of group g. Those past the frame are zero. */
FX_INLINE void take_group(fx_longs *x, const fx_longs *windowed, int frame, int length, int groups, int g)
{
    int n;

    for (n = 0; n < length; n++)
        x[n] = g + n * groups < frame ? windowed[g + n * groups] : fx_all(0);
}

/* A bin from Q13 sums, and one from whole numbers. */
FX_INLINE fx_pairs q13_bin(fx_longs re, fx_longs im, fx_longs up)
{
    return fx_high_words(fx_raise(re, up), fx_raise(im, up));
}

FX_INLINE fx_pairs whole_bin(fx_longs re, fx_longs im, fx_longs up)
{
    return q13_bin(re, im, fx_add(up, fx_all(TWIDDLE_BITS)));
}

FX_INLINE void transform_4(const fx_longs *x, fx_longs up, fx_pairs *out)
{
    fx_longs even = fx_add(x[0], x[2]), odd = fx_add(x[1], x[3]);

    out[0] = whole_bin(fx_add(even, odd), fx_all(0), up);
    out[1] = whole_bin(fx_sub(x[0], x[2]), fx_sub(x[3], x[1]), up);
    out[2] = whole_bin(fx_sub(even, odd), fx_all(0), up);
}

/* `cosines_q13` is cos 45 and its negative, which are the only factors that need a multiplication. */
FX_INLINE void transform_8(const fx_longs *x, fx_pairs cosines_q13, fx_longs up, fx_pairs *out)
{
    fx_longs x04 = fx_add(x[0], x[4]), x26 = fx_add(x[2], x[6]), x15 = fx_add(x[1], x[5]), x37 = fx_add(x[3], x[7]);
    fx_longs even = fx_add(x04, x26), odd = fx_add(x15, x37);
    fx_longs re = fx_left(fx_sub(x[0], x[4]), TWIDDLE_BITS), im = fx_left(fx_sub(x[6], x[2]), TWIDDLE_BITS);
    fx_longs p = fx_dot(fx_words(x[1], x[5]), cosines_q13), q = fx_dot(fx_words(x[7], x[3]), cosines_q13);
    fx_longs turned_re = fx_add(q, p), turned_im = fx_sub(q, p);

    out[0] = whole_bin(fx_add(even, odd), fx_all(0), up);
    out[1] = q13_bin(fx_add(re, turned_re), fx_add(turned_im, im), up);
    out[2] = whole_bin(fx_sub(x04, x26), fx_sub(x37, x15), up);
    out[3] = q13_bin(fx_sub(re, turned_re), fx_sub(turned_im, im), up);
    out[4] = whole_bin(fx_sub(even, odd), fx_all(0), up);
}

/* The first transforms, of `length` samples each. */
FX_INLINE fx_longs seed(const vox54_analysis *analysis, int length, const fx_longs *windowed, fx_longs *bounds,
                        fx_pairs *out)
{
    int frame = VOX54_SIZE(analysis->frame, VOX54_MAX_FRAME);
    int groups = VOX54_SIZE(analysis->fft, VOX54_MAX_FFT) / length, g, n;
    fx_long cosine_q13 = analysis->seed_q13[2 * length + 1];
    fx_pairs cosines_q13 = fx_words(fx_all(cosine_q13), fx_all(-cosine_q13));
    fx_longs x[8], shift, up;

    for (g = 0; g < groups; g++) {
        fx_longs sum = fx_all(0);

        take_group(x, windowed, frame, length, groups, g);
        for (n = 0; n < length; n++)
            sum = fx_add(sum, fx_abs(x[n]));
        bounds[g] = sum;
    }
    shift = fit_bounds(bounds, groups);
    up = to_high_word(shift);

    for (g = 0; g < groups; g++, out += length / 2 + 1) {
        take_group(x, windowed, frame, length, groups, g);
        if (length == 4)
            transform_4(x, up, out);
        else
            transform_8(x, cosines_q13, up, out);
    }
    return shift;
}

/* Stores bin k, whose sums hold the half that rounds them; or in the last pass its power, from sums that do not. The
 * power also uses the low words, as (h + l)^2 ~ h^2 + 2 h l: rounding them away would bury the weak bins. It lies in
 * 0..2^30 - 1. */
FX_INLINE void put(int last, fx_pairs *bins, fx_longs *power, int k, fx_longs re, fx_longs im, fx_longs up)
{
    fx_longs wide_re = fx_raise(re, up), wide_im = fx_raise(im, up);

    if (!last) {
        bins[k] = fx_upper_words(wide_re, wide_im);
    } else {
        fx_pairs high = fx_high_words(wide_re, wide_im);
        fx_longs cross = fx_right(fx_add_dot(fx_all(0x4000), high, fx_low_words(wide_re, wide_im)), 15);

        power[k] = fx_within(fx_add_dot(cross, high, high), fx_all(0), fx_all(0x3FFFFFFFL));
    }
}

/* Merges four spectra of `length` samples, which lie `apart` bins from each other, into `bins`, or in the `last` pass
 * into `power`. Bins a, b, c and d are turned by 0, 1, 2 and 3 times an angle. A twiddle gives the imaginary part of
 * that, and from its second word on, the real part. */
FX_INLINE void merge(const fx_word *twiddle_q13, int twiddle_step, const fx_pairs *in, int apart, int length,
                     fx_longs up, int last, fx_pairs *bins, fx_longs *power)
{
    fx_longs half = last ? fx_all(0) : fx_right_by(fx_all(0x8000L), up);
    int k;

    FX_UNROLLED(17)
    for (k = 0; k <= length / 2; k++) {
        const fx_word *b_q13 = twiddle_q13 + 3 * k * twiddle_step;
        const fx_word *c_q13 = b_q13 + 3 * k * twiddle_step, *d_q13 = c_q13 + 3 * k * twiddle_step;
        fx_pairs a = in[k], b = in[k + apart], c = in[k + 2 * apart], d = in[k + 3 * apart];

        fx_butterfly ac_re = fx_plus_minus(a, fx_all_pairs(twiddle_q13 + 1), fx_dot(c, fx_all_pairs(c_q13 + 1)));
        fx_butterfly ac_im = fx_plus_minus(a, fx_all_pairs(twiddle_q13), fx_dot(c, fx_all_pairs(c_q13)));
        fx_butterfly db_re = fx_plus_minus(d, fx_all_pairs(d_q13 + 1), fx_dot(b, fx_all_pairs(b_q13 + 1)));
        fx_butterfly db_im = fx_plus_minus(d, fx_all_pairs(d_q13), fx_dot(b, fx_all_pairs(b_q13)));
        fx_longs outer_re = fx_add(ac_re.plus, half), outer_im = fx_add(db_im.plus, half);
        fx_longs inner_re = fx_add(ac_re.minus, half), inner_im = fx_add(db_re.minus, half);

        /* Two outputs lie past the middle of the spectrum, so their conjugates are stored, mirrored. */
        put(last, bins, power, k, fx_add(outer_re, db_re.plus), fx_add(outer_im, ac_im.plus), up);
        put(last, bins, power, length + k, fx_sub(inner_re, db_im.minus), fx_add(inner_im, ac_im.minus), up);
        put(last, bins, power, length - k, fx_add(inner_re, db_im.minus), fx_sub(inner_im, ac_im.minus), up);
        put(last, bins, power, 2 * length - k, fx_sub(outer_re, db_re.plus), fx_sub(outer_im, ac_im.plus), up);
    }
}

/* The bounds of the merged groups. Returns the shift that fits them. */
static fx_longs merge_bounds(fx_longs *bounds, int groups)
{
    int g;

    for (g = 0; g < groups; g++)
        bounds[g] = fx_add(fx_add(bounds[g], bounds[g + groups]),
                           fx_add(bounds[g + 2 * groups], bounds[g + 3 * groups]));
    return fit_bounds(bounds, groups);
}

/* Writes bins 0..fft / 2. Returns the total right shift: the true power is power * 4^shift. */
VOX54_API fx_longs vox54_power_spectrum(const vox54_analysis *analysis, const fx_longs *windowed,
                                        vox54_fft_scratch *scratch, fx_longs *power)
{
    int length = VOX54_SIZE(analysis->seed, VOX54_MIN_SEED), side = 0, groups, g;
    fx_longs *bounds = scratch->bounds, shift;
    fx_longs total = length == 4 ? seed(analysis, 4, windowed, bounds, scratch->spectra[0])
                                 : seed(analysis, 8, windowed, bounds, scratch->spectra[0]);

    FX_UNROLLED(4)
    for (groups = VOX54_SIZE(analysis->fft, VOX54_MAX_FFT) / (4 * length); groups > 1; groups /= 4) {
        const fx_pairs *in = scratch->spectra[side];
        fx_pairs *out = scratch->spectra[!side];
        int bins = length / 2 + 1;

        shift = merge_bounds(bounds, groups);
        total = fx_add(total, shift);
        for (g = 0; g < groups; g++, in += bins, out += 2 * length + 1)
            merge(analysis->twiddle_q13, groups, in, groups * bins, length, to_high_word(shift), 0, out, 0);
        length *= 4;
        side = !side;
    }
    shift = merge_bounds(bounds, 1);
    merge(analysis->twiddle_q13, 1, scratch->spectra[side], length / 2 + 1, length, to_high_word(shift), 1, 0, power);
    return fx_add(total, shift);
}
