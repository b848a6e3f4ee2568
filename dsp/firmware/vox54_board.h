/* All that the firmware asks of a board. dsk.c is this for TI's starter kits, and board_host.c for a PC or an
 * emulator. `vox54 simulate --program` stands in for these functions, so keep every access to hardware behind them.
 */
#ifndef VOX54_BOARD_H
#define VOX54_BOARD_H

#include "fx_types.h"
#include "vox54_target.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    BOARD_VERIFY, /* a speaker, from the codec */
    BOARD_RECORD, /* from the codec into vox54_recording */
    BOARD_REPLAY, /* verify a speaker from vox54_recording */
    BOARD_DOOR,   /* an attempt through the server, by board_name() */
    BOARD_STOP
} board_job;

/* The first three are the verdicts of vox54.h. None may open a door: board_unlock alone does that. */
typedef enum {
    BOARD_ACCEPTED = 0,
    BOARD_REJECTED = 1,
    BOARD_NO_SPEECH = 3,
    BOARD_STARTING,
    BOARD_READY,
    BOARD_LISTENING,
    BOARD_RECORDED,
    BOARD_WRONG_ANSWER, /* this build does not give the PC's scores; the firmware stops */
    BOARD_WRONG_RATE,   /* of the codec, and the firmware stops; or of the recording */
    BOARD_LOST_SAMPLES, /* the chip fell behind the codec */
    BOARD_BAD_REQUEST,  /* no such job or speaker, or nothing recorded */
    BOARD_NO_LINK,
    BOARD_WRONG_MODEL,  /* the person was enrolled with another recipe */
    BOARD_UNIT_FAULT,   /* the counter failed, or samples were lost */
    BOARD_LOCKED_OUT    /* by too many failures in a row */
} board_status;

/* Starts the codec at `rate`, in Hz. Returns the rate at which it really runs. */
long board_open(long rate);

/* Waits to be given a job, and the index of its speaker. Samples from before are dropped. */
board_job board_wait(int *speaker);

/* Waits for `count` samples. Returns fewer if the input has ended, and -1 if some were lost. */
int board_read(fx_word *samples, int count);

void board_show(board_status status, fx_word score_q10);

/* Opens the lock for a few seconds. No reset, failed boot or hang may do so, or keep it open. */
void board_unlock(void);

#if VOX54_DOOR
const char *board_name(void); /* the one just claimed, in UTF-8 */
void board_send(int byte);
int board_receive(void);     /* a byte; or -1 once a second has passed since the last was sent */
fx_ulong board_count(void);  /* more than ever before, even across a reset; or 0 if it cannot */
void board_drop_samples(void);
void board_prompt(const fx_word *digits, int count); /* shows what the person is to say, until the next verdict */
#else
int board_failures(void); /* as last set, even before a reset; at first 0 */
void board_set_failures(int count);
void board_pause(int seconds);
#endif

/* What the firmware gives a board. The recording begins with a mark, its rate and its count of samples, so that a
 * .dat file of it says all that `vox54 enroll` needs. */
enum { RECORDING_MARK, RECORDING_RATE = 2, RECORDING_COUNT, RECORDING_SAMPLES };
extern fx_word vox54_recording[VOX54_RECORDING_WORDS];

/* Returns when told to stop, or at a fault. The result is the last status. */
board_status firmware_run(void);

#ifdef __cplusplus
}
#endif

#endif
