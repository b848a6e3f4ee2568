/* The names that the board code takes from TI's libraries, as public programs use them. It is for checking syntax. */
#ifndef MOCK_KITS_H
#define MOCK_KITS_H

typedef unsigned long Uint32;
typedef void *HANDLE, *MCBSP_Handle;
typedef struct {
    unsigned a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, last;
} MCBSP_Config;
typedef struct { unsigned a, b, c, d; } DSK5416_PCM3002_Config;
enum { HANDSET_CODEC, CODEC_ADC_15BIT, CODEC_AIN_12dB, SR_16000, MCBSP_PORT2, MCBSP_OPEN_RESET };

int brd_init(int);
HANDLE codec_open(int);
void codec_adc_mode(HANDLE, int), codec_ain_gain(HANDLE, int), codec_sample_rate(HANDLE, int);

MCBSP_Handle MCBSP_open(int, int);
int DSK5416_PCM3002_openCodec(int, DSK5416_PCM3002_Config *);
void CSL_init(void), MCBSP_config(MCBSP_Handle, MCBSP_Config *), DSK5416_PCM3002_setFreq(int, Uint32);
void DSK5416_init(void), DSK5416_LED_init(void), DSK5416_LED_on(Uint32), DSK5416_LED_off(Uint32);

#endif
