#include "cpu.h"

#ifdef VOX54_NEON
#define FX_BACKEND "fx_lanes_neon.h"
#define BACKEND_TABLE vox54_neon
#define BACKEND_NAME "neon"
#include "batch.h"
#endif
