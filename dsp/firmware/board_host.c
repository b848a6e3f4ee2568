/* A PC or an emulator in the board's place, to try the firmware. It does one job, and prints each status.
 *
 *     firmware test
 *     firmware verify SPEAKER RATE [CODEC.raw]
 *     firmware record TAKE.dat RATE [CODEC.raw]
 *     firmware replay SPEAKER TAKE.dat
 *     firmware door NAME RATE PORT COUNTER [CODEC.raw]
 *
 * SPEAKER is an index. The codec's samples are mono, 16-bit and little-endian, at RATE, and come from standard input if
 * no file is named. The exit status is that of `vox54 verify`. PORT is a serial port set by
 * `stty raw -echo min 0 time 10`, and COUNTER is a file. BOARD_SERIAL may name a file with another serial line.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "vox54_board.h"

#define FAILED 2

static const char *const statuses[] = {"accept", "reject", "", "no-speech", "starting", "ready", "listening",
                                       "recorded", "wrong-answer", "wrong-rate", "lost-samples", "bad-request",
                                       "no-link", "wrong-model", "unit-fault", "locked-out"};
static board_job job;
static int chosen;
static long codec_rate;
static char **arguments;
static FILE *codec;

static fx_word signed_word(unsigned bits) { return (fx_word)((long)((bits & 0xFFFFU) ^ 0x8000U) - 0x8000L); }

long board_open(long rate) { return job == BOARD_REPLAY || job == BOARD_STOP ? rate : codec_rate; }

board_job board_wait(int *speaker)
{
    board_job now = job;

    job = BOARD_STOP;
    *speaker = chosen;
    return now;
}

int board_read(fx_word *samples, int count)
{
    unsigned char bytes[2];
    int n;

    for (n = 0; n < count && fread(bytes, 2, 1, codec) == 1; n++)
        samples[n] = signed_word(bytes[0] + 256U * bytes[1]);
    return ferror(codec) ? -1 : n;
}

void board_show(board_status status, fx_word score_q10)
{
    if (!VOX54_DOOR && status <= BOARD_REJECTED)
        printf("%s: score %.10f\n", statuses[status], score_q10 / 1024.0);
    else
        puts(statuses[status]);
}

void board_unlock(void) { puts("unlocked"); }

#if VOX54_DOOR
const char *board_name(void) { return arguments[2]; }
void board_drop_samples(void) {}

void board_prompt(const fx_word *digits, int count)
{
    fputs("say", stdout);
    while (count-- > 0)
        printf(" %d", *digits++);
    putchar('\n');
    fflush(stdout);
}

#ifdef BOARD_SERIAL
#include BOARD_SERIAL
#else
static FILE *line_in, *line_out;

void board_send(int byte)
{
    if (line_out || ((line_in = fopen(arguments[4], "rb")) != NULL && (line_out = fopen(arguments[4], "r+b")) != NULL))
        putc(byte, line_out);
}

int board_receive(void)
{
    int byte = line_out && fflush(line_out) == 0 ? (clearerr(line_in), getc(line_in)) : EOF;
    return byte == EOF ? -1 : byte;
}
#endif

/* The file grows by a byte each time. */
fx_ulong board_count(void)
{
    FILE *file = fopen(arguments[5], "ab");
    long size = file && putc('.', file) != EOF ? ftell(file) : 0;

    return file && fclose(file) == 0 && size > 0 ? (fx_ulong)size : 0;
}
#else
/* One job cannot lead to a lockout. */
int board_failures(void) { return 0; }
void board_set_failures(int count) { (void)count; }
void board_pause(int seconds) { (void)seconds; }
#endif

/* These two do what Code Composer's File > Data menu does, in its hexadecimal format. */
static int load(const char *path)
{
    FILE *file = fopen(path, "r");
    unsigned bits;
    int n;

    if (!file || fscanf(file, "1651 1 %*x %*x %x", &bits) != 1)
        return 0;
    for (n = 0; n < VOX54_RECORDING_WORDS && fscanf(file, "%x", &bits) == 1; n++)
        vox54_recording[n] = signed_word(bits);
    return fclose(file) == 0;
}

static int save(const char *path)
{
    FILE *file = fopen(path, "w");
    int n;

    if (!file)
        return 0;
    fprintf(file, "1651 1 0 1 %x\n", (unsigned)VOX54_RECORDING_WORDS);
    for (n = 0; n < VOX54_RECORDING_WORDS; n++)
        fprintf(file, "0x%04X\n", (unsigned)vox54_recording[n] & 0xFFFFU);
    return fclose(file) == 0;
}

static int fail(const char *message, const char *subject)
{
    fprintf(stderr, "firmware: %s%s\n", message, subject);
    return FAILED;
}

static int self_test(void)
{
    job = BOARD_STOP;
    if (firmware_run() != BOARD_READY)
        return fail("the known-answer test failed", "");
    puts("Known answer: the firmware agrees with the PC.");
    return 0;
}

int main(int argc, char **argv)
{
    static const char *const jobs[] = {"verify", "record", "replay", "door"};
    board_status status;
    int needed;
    char *end;

    if (argc == 2 && strcmp(argv[1], "test") == 0)
        return self_test();
    while (job < BOARD_STOP && (argc < 2 || strcmp(argv[1], jobs[job]) != 0))
        job = (board_job)(job + 1);
    needed = job == BOARD_DOOR ? 6 : 4;
    if (job == BOARD_STOP || argc < needed || argc > needed + (job != BOARD_REPLAY))
        return fail("usage: firmware test | verify SPEAKER RATE | record TAKE.dat RATE | replay SPEAKER TAKE.dat",
                    VOX54_DOOR ? " | door NAME RATE PORT COUNTER" : "");
    if ((codec = argc > needed ? fopen(argv[needed], "rb") : stdin) == NULL)
        return fail("cannot open ", argv[needed]);
    arguments = argv;
    chosen = (int)strtol(argv[2], &end, 10);
    if (job != BOARD_RECORD && job != BOARD_DOOR && (*end || end == argv[2]))
        return fail("SPEAKER is an index from 0, not ", argv[2]);
    codec_rate = atol(argv[3]);
    if (job == BOARD_REPLAY && !load(argv[3]))
        return fail("cannot read a hexadecimal data file at ", argv[3]);

    status = firmware_run();
    if (status == BOARD_RECORDED)
        return job == BOARD_DOOR || save(argv[2]) ? 0 : fail("cannot write ", argv[2]);
    return status <= BOARD_NO_SPEECH ? (int)status : FAILED;
}
