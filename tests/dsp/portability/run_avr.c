/* Runs on_avr.c in simavr:  run_avr PROGRAM.elf INPUT OUTPUT
 *
 * No real AVR has RAM enough for the tables, so this one gets 64 KB, full of junk.
 */
#include <stdio.h>
#include <stdlib.h>

#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>

enum { GPIOR1 = 0x4A, GPIOR2 = 0x4B, RAM_START = 0x100, RAM_END = 0xFEFF };

static uint8_t get(avr_t *avr, avr_io_addr_t address, void *file) { return (uint8_t)getc(file); }
static void put(avr_t *avr, avr_io_addr_t address, uint8_t byte, void *file) { putc(byte, file); }

int main(int argc, char **argv)
{
    avr_t *avr = avr_make_mcu_by_name("atmega1284p");
    FILE *input = fopen(argv[2], "rb"), *output = fopen(argv[3], "wb");
    elf_firmware_t program = {0};
    int state;

    if (!avr || !input || !output || elf_read_firmware(argv[1], &program))
        return 1;
    avr->ramend = RAM_END;
    avr_init(avr);
    avr_load_firmware(avr, &program);
    for (int address = RAM_START; address <= RAM_END; address++)
        avr->data[address] = (uint8_t)(rand() >> 8 | 1);
    avr_register_io_read(avr, GPIOR1, get, input);
    avr_register_io_write(avr, GPIOR2, put, output);

    while ((state = avr_run(avr)) != cpu_Done && state != cpu_Crashed)
        continue;
    return fclose(output) || state != cpu_Done;
}
