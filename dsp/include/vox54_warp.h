/* The step of dynamic time warping (Sakoe and Chiba, 1978): a warp stays in its place, or moves on by one or two. */
#ifndef VOX54_WARP_H
#define VOX54_WARP_H

#include "fx_scalar.h"

/* The least of the costs from which place j can be reached. They may be words or longs. */
#define VOX54_WARP_FROM(costs, j) \
    fx_lesser((costs)[j], fx_lesser((costs)[(j) - ((j) > 0)], (costs)[(j) - 2 * ((j) > 1)]))

#endif
