/* A board that keeps its failures across resets:  mock_board STEP...
 *
 * A step is "reset", "replay", the file of an attempt by speaker 0, or "+" and a file to record. It prints what the
 * firmware does.
 */
#include <stdio.h>
#include <string.h>

#include "vox54_board.h"

static char **step;
static FILE *codec;
static int failures;

long board_open(long rate) { return rate; }
int board_read(fx_word *samples, int count) { return (int)fread(samples, 2, (size_t)count, codec); }
void board_unlock(void) { printf("unlock "); }
int board_failures(void) { return failures; }
void board_set_failures(int count) { printf("%d ", failures = count); }
void board_pause(int seconds) { printf("%ds ", seconds); }

board_job board_wait(int *speaker)
{
    *speaker = 0;
    if (!*++step || strcmp(*step, "reset") == 0)
        return BOARD_STOP;
    if (strcmp(*step, "replay") == 0)
        return BOARD_REPLAY;
    codec = freopen(*step + (**step == '+'), "rb", stdin);
    return **step == '+' ? BOARD_RECORD : BOARD_VERIFY;
}

void board_show(board_status status, fx_word score_q10)
{
    (void)score_q10;
    if (status <= BOARD_NO_SPEECH || status == BOARD_LOCKED_OUT)
        printf("%s ", status == BOARD_LOCKED_OUT ? "locked" : status == BOARD_ACCEPTED ? "yes" : "no");
}

int main(int argc, char **argv)
{
    for (step = argv; step < argv + argc;)
        firmware_run();
}
