/* The coefficients of fx_lanes.h's approximations, by the power of x. The assembly and the Python host use them too. */
#ifndef FX_POLYNOMIALS_H
#define FX_POLYNOMIALS_H

/* log2(1.5 + x) for |x| <= 0.5: the quartic through the Chebyshev points. */
#define FX_LOG2_4_Q14 (-1285)
#define FX_LOG2_3_Q14 2546
#define FX_LOG2_2_Q14 (-5245)
#define FX_LOG2_1_Q14 15745
#define FX_LOG2_0_Q14 9584

/* 2^-x for 0 <= x < 1: a cubic that is exact at 0. */
#define FX_EXP2_3_Q14 (-650)
#define FX_EXP2_2_Q14 3788
#define FX_EXP2_1_Q14 (-11331)
#define FX_EXP2_0_Q14 16384

#endif
