/* What dsk.c needs of one starter kit: from board_c5402.c or board_c5416.c, and from codec.asm. */
#ifndef DSK_H
#define DSK_H

#include "vox54_board.h"

#ifndef DSK_REGISTER
#define DSK_REGISTER(address) (*(volatile unsigned *)(address))
#endif

/* Raises the clock to VOX54_MIPS, and starts the codec. */
void dsk_start(long rate);

int dsk_button(void);
void dsk_lights(board_status status);

/* The serial line of a door unit. dsk_get does not wait, and gives -1 if no byte has come. */
void dsk_start_serial(void);
void dsk_put(int byte);
int dsk_get(void);

/* A number that survives a reset, and may only grow. It is 0 at first. Remembering it returns whether that worked. */
fx_ulong dsk_recall(void);
int dsk_remember(fx_ulong number);

/* From then on, the codec's interrupt counts each word in dsk_count, and puts it at that place in dsk_ring. */
void dsk_start_interrupts(void);
extern volatile unsigned short dsk_count;
extern volatile fx_word dsk_ring[VOX54_RING];

#endif
