/* Prints each operator's result for every pair of 32-bit values in a file, on the back end that FX_BACKEND names. */
#include <stdio.h>

#include "fx_lanes.h"

#define OPERATORS 11

int main(int argc, char **argv)
{
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    fx_long in[2][FX_LANES], out[OPERATORS][FX_LANES], pair[2];
    int filled = 0;

    while (file && fread(pair, sizeof pair, 1, file) == 1) {
        in[0][filled] = pair[0];
        in[1][filled] = pair[1];
        if (++filled < FX_LANES)
            continue;

        static const fx_word weights[] = {3, -2};
        fx_longs a = fx_load(in[0]), b = fx_load(in[1]), size = fx_abs(a);
        fx_store(out[0], fx_norm(size));
        fx_store(out[1], fx_log2_q10(size));
        fx_store(out[2], fx_headroom(size));
        fx_store(out[3], fx_dot(fx_high_words(a, b), fx_all_pairs(weights)));
        fx_store(out[4], fx_dot(fx_low_words(a, b), fx_all_pairs(weights)));
        fx_store(out[5], fx_mul(fx_right(a, 16), fx_right(b, 16)));
        fx_store(out[6], fx_if_less(a, b, fx_all(1), fx_all(0)));
        fx_store(out[7], fx_mul_q31(fx_right(a, 1), b));
        fx_store(out[8], fx_exp2_q21(fx_sub(fx_all(0), fx_right(size, 14))));
        fx_store(out[9], fx_sub(fx_first(fx_low_words(a, b)), fx_clamp(fx_second(fx_low_words(a, b)), 999)));
        fx_longs down = fx_add(fx_and(b, fx_all(15)), fx_all(15));
        fx_store(out[10], fx_left_by(fx_right_by(a, down), fx_and(a, fx_all(15))));
        for (int lane = 0; lane < FX_LANES; lane++) {
            for (int n = 0; n < OPERATORS; n++)
                printf("%d ", out[n][lane]);
            printf("%d\n", fx_divide(in[0][lane], fx_magnitude(in[1][lane]) + 1, 14));
        }
        filled = 0;
    }
    return !file || fclose(file);
}
