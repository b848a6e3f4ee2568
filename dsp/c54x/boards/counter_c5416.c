/* A number that only grows, in two sectors near the top of the C5416 kit's flash, which is an Am29LV400BT.
 *
 * Each number is appended as four words: its halves, and their complements. An entry that a power cut has spoilt fails
 * that check, and the sector that holds the greatest number is never erased. So no cut can take the number back.
 */
#define FLASH_WINDOW 0x8000U /* of data memory, onto one page */
#define LAST_PAGE 7
#define FIRST_SECTOR 0xC000U
#define SECTOR_WORDS 0x1000U
#define ENTRY_WORDS 4
#define BLANK 0xFFFFU
#define MOST_POLLS 30000000L /* about 15 s */

#define SWWSR DSK_REGISTER(0x28)
#define SWCR DSK_REGISTER(0x2B)
volatile ioport unsigned port5; /* DM_CNTL, in the kit's CPLD */

enum { PROGRAM_WORD = 0xA0, PREPARE_TO_ERASE = 0x80, ERASE_SECTOR = 0x30, READ_AGAIN = 0xF0 };

/* One word, at an address in the window. They are in flash.inc. */
unsigned dsk_read_flash(unsigned address);
void dsk_write_flash(unsigned address, unsigned word);

static void command(unsigned address, unsigned code)
{
    dsk_write_flash(FLASH_WINDOW + 0x555, 0xAA);
    dsk_write_flash(FLASH_WINDOW + 0x2AA, 0x55);
    dsk_write_flash(address, code);
}

/* While the flash is busy, one bit changes at each read. */
static void await_flash(unsigned address)
{
    long polls = MOST_POLLS;

    while (dsk_read_flash(address) != dsk_read_flash(address) && --polls > 0)
        continue;
    dsk_write_flash(address, READ_AGAIN);
}

static fx_ulong long_at(unsigned address)
{
    return (fx_ulong)dsk_read_flash(address) << 16 | dsk_read_flash(address + 1);
}

static fx_ulong greatest(unsigned *address)
{
    fx_ulong most = 0, number;
    unsigned at;

    SWWSR = 0x7FFF; /* doubled, these are 14 wait states, and the flash needs 12 */
    SWCR = 1;
    port5 = LAST_PAGE;
    for (*address = at = FIRST_SECTOR; at < FIRST_SECTOR + 2 * SECTOR_WORDS; at += ENTRY_WORDS)
        if ((number = long_at(at)) > most && number == (fx_ulong)~long_at(at + 2))
            most = number, *address = at;
    return most;
}

static unsigned blank_entry(void)
{
    unsigned at, other;

    greatest(&at);
    other = (at & ~(SECTOR_WORDS - 1)) ^ SECTOR_WORDS;
    do {
        if ((long_at(at) & long_at(at + 2)) == 0xFFFFFFFFUL)
            return at;
    } while ((at += ENTRY_WORDS) % SECTOR_WORDS != 0);
    command(FLASH_WINDOW + 0x555, PREPARE_TO_ERASE);
    command(other, ERASE_SECTOR);
    await_flash(other);
    return other;
}

fx_ulong dsk_recall(void)
{
    unsigned at;
    return greatest(&at);
}

int dsk_remember(fx_ulong number)
{
    unsigned at = blank_entry(), n;

    for (n = 0; n < ENTRY_WORDS; n++) {
        command(FLASH_WINDOW + 0x555, PROGRAM_WORD);
        dsk_write_flash(at + n, (unsigned)((n < 2 ? number : ~number) >> (n % 2 ? 0 : 16) & BLANK));
        await_flash(at + n);
    }
    return dsk_recall() == number;
}
