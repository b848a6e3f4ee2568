/* The memory map of the C5402 and C5416 on their starter kits, and the buses. The on-chip ROM is not modelled.
 *
 * A kit has one SRAM off the chip. Data memory reaches only its lower half, which is program memory below 8000h too.
 */

enum { BLOCK_BITS = 13, UPPER_HALF = 0x8000 };

static uint16_t *data_word(c54x *cpu, uint16_t address, int *block)
{
    bool on_chip = address < cpu->daram_end || (cpu->upper_ram && cpu->data[PMST] & DROM);

    *block = !on_chip                ? OFF_CHIP
             : address >= SCRATCH_PAD ? address >> BLOCK_BITS
             : address >= PERIPHERALS ? PERIPHERAL
                                      : NOWHERE;
    return on_chip ? cpu->data + address : cpu->program + address % UPPER_HALF;
}

static uint16_t *program_word(c54x *cpu, uint32_t address, int *block)
{
    uint32_t page = address % C54X_PROGRAM_WORDS >> 16, low = address & 0xFFFF;
    bool upper = cpu->upper_ram && page > 0 && low >= UPPER_HALF;

    if (upper ? page == 1 : cpu->data[PMST] & OVLY && low >= RAM && low < cpu->daram_end) {
        *block = (int)(low >> BLOCK_BITS);
        return cpu->data + low;
    }
    *block = upper ? SARAM : OFF_CHIP;
    return cpu->program + (page << 16 | low);
}

static uint8_t *how_written(c54x *cpu, const uint16_t *word, int block)
{
    return block == OFF_CHIP || block == SARAM ? cpu->program_written + (word - cpu->program)
                                               : cpu->data_written + (word - cpu->data);
}

static uint16_t *memory_word(c54x *cpu, int page, uint32_t address, int *block)
{
    return page == 0 ? program_word(cpu, address, block) : data_word(cpu, (uint16_t)address, block);
}

uint16_t *c54x_word(c54x *cpu, int page, uint32_t address)
{
    int block;

    return page == 2 ? cpu->ports + (uint16_t)address : memory_word(cpu, page, address, &block);
}

void c54x_load(c54x *cpu, int page, uint32_t address, const uint16_t *words, uint32_t count)
{
    for (uint32_t n = 0; n < count; n++) {
        int block;

        *c54x_word(cpu, page, address + n) = words[n];
        if (page < 2) {
            const uint16_t *word = memory_word(cpu, page, address + n, &block);
            *how_written(cpu, word, block) = page == 0 ? C54X_AS_CODE : C54X_AS_DATA;
        }
    }
}

/* SWWSR has three bits for each half of program memory, then of data memory, then for I/O. */
static int wait_states(const step *s, int page, uint32_t address)
{
    return REG(SWWSR) >> (6 * page + (page < 2 && address & UPPER_HALF ? 3 : 0)) & 7;
}

static uint16_t *on_data_bus(step *s, uint16_t address, int *block)
{
    uint16_t *word = data_word(s->cpu, address, block);

    if (address >= UPPER_HALF)
        use(s, ON_DROM, 0);
    s->waits += *block == PERIPHERAL;
    return word;
}

static bool in_accumulator(uint16_t address) { return address >= AL && address <= BG; }

static uint16_t part_of(int64_t acc, int part) { return (uint16_t)(acc >> 16 * part & (part == 2 ? 0xFF : 0xFFFF)); }

static uint16_t read_accumulator(step *s, int which, int part)
{
    const c54x_pipeline *pipeline = &s->cpu->pipeline;
    resource what = which == A ? ON_A : ON_B;
    uint16_t now = part_of(ACC(which), part), stale = part_of(pipeline->past[cycles_ago(pipeline, 1)].acc[which], part);

    if (stale == now || !too_soon(s, what, has(s, HAS_OFFSET | LATE)))
        return now;
    note_hazard(s, what);
    return stale;
}

static uint16_t read_through(step *s, uint16_t address, int *bus)
{
    uint16_t word = *on_data_bus(s, address, bus);

    if (*bus == OFF_CHIP)
        s->waits += wait_states(s, 1, address);
    return in_accumulator(address) ? read_accumulator(s, (address - AL) / 3, (address - AL) % 3) : word;
}

static uint16_t read_data(step *s, uint16_t address) { return read_through(s, address, &s->d_block); }

static void write_data(step *s, uint16_t address, uint16_t value)
{
    uint16_t *word = on_data_bus(s, address, &s->e_block);

    s->stores++;
    if (in_accumulator(address)) {
        int which = (address - AL) / 3, shift = 16 * ((address - AL) % 3);
        ACC(which) = signed_bits((ACC(which) & ~((int64_t)0xFFFF << shift)) | (int64_t)value << shift, 40);
        return;
    }
    if (address < PERIPHERALS)
        wrote_register(s, address, value);
    *word = address == IFR ? *word & (uint16_t)~value : value;
    *how_written(s->cpu, word, s->e_block) = C54X_AS_DATA;
}

/* A program word as an operand. Under RPT the address steps. */
static uint16_t *program_operand(step *s, uint32_t address)
{
    uint16_t *word = program_word(s->cpu, address + s->cpu->pipeline.repeated, &s->p_block);

    if (s->p_block == OFF_CHIP)
        s->waits += wait_states(s, 0, address);
    return word;
}

static void write_program(step *s, uint16_t *word, uint16_t value)
{
    *word = value;
    *how_written(s->cpu, word, s->p_block) = C54X_AS_CODE;
}

static uint32_t on_this_page(const step *s, uint32_t address) { return (s->cpu->pc & ~0xFFFFu) | (address & 0xFFFF); }
static uint16_t *code_at_lk(step *s) { return program_operand(s, on_this_page(s, s->in.lk)); }

/* Returns SP as it was. */
static uint16_t move_sp(step *s, int by, int slack)
{
    uint16_t before = seen(s, ON_STACK, slack, WHOLE);

    if (!has(s, FLOW))
        hold(s, ON_SP_BASE, 1);
    modify(s, ON_STACK, slack, (uint16_t)(before + by));
    return before;
}

static void push(step *s, uint16_t value)
{
    write_data(s, (uint16_t)(move_sp(s, -1, has(s, HAS_OFFSET | LATE)) - 1), value);
}

static uint16_t pop(step *s) { return read_data(s, move_sp(s, 1, has(s, HAS_OFFSET))); }
