#include "cpu.h"

#ifdef VOX54_X86
#define FX_BACKEND "fx_lanes_sse2.h"
#define BACKEND_TABLE vox54_sse2
#define BACKEND_NAME "sse2"
#include "batch.h"
#endif
