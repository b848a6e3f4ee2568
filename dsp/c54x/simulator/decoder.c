/* From words to an instruction, by the table in opcodes.c. */

enum { TWO_PART_OPCODE = 0x6F00 };

/* Gathers each letter's bits into `fields`, and counts them in `widths`. */
static bool matches(const char *pattern, uint32_t bits, int *fields, int *widths)
{
    for (; *pattern; pattern++) {
        int letter = *pattern, bit = (int)(bits >> 31);

        if (letter == ' ')
            continue;
        if (letter == '0' + !bit)
            return false;
        fields[letter] = widths[letter]++ ? 2 * fields[letter] + bit : bit;
        bits <<= 1;
    }
    return true;
}

static c54x_instruction with_fields(const struct c54x_opcode *opcode, const int *fields, const int *widths)
{
    c54x_instruction in = {.syntax = opcode->syntax, .opcode = opcode, .flags = opcode->flags};

    in.flags |= (widths['A'] ? HAS_SMEM : 0u) | (widths['X'] ? HAS_XMEM : 0u) | (widths['Y'] ? HAS_YMEM : 0u) |
                (widths['H'] ? HAS_SHIFT : 0u) | (strlen(opcode->pattern) > 17 ? TWO_PART : 0u);
    in.k = (int16_t)(widths['k'] ? signed_bits(fields['k'], widths['k']) : fields['K']);
    in.shift = (int8_t)(widths['H'] ? signed_bits(fields['H'], widths['H']) : fields['h']);
    in.smem = (uint8_t)fields['A'];
    in.xmem = (uint8_t)fields['X'];
    in.ymem = (uint8_t)fields['Y'];
    in.src = (uint8_t)fields[widths['S'] ? 'S' : 'D'];
    in.dst = (uint8_t)fields[widths['D'] ? 'D' : 'S'];
    in.round = (uint8_t)fields['R'];
    in.delayed = (uint8_t)fields['Z'];
    in.condition = (uint8_t)fields['C'];
    in.n = (uint8_t)fields['N'];
    return in;
}

static c54x_instruction look_up(uint16_t first, uint16_t second)
{
    for (size_t n = 0; n < sizeof opcodes / sizeof *opcodes; n++) {
        int fields[128], widths[128];

        if (opcodes[n].pattern[0] == '0' + !(first >> 15))
            continue;
        memset(widths, 0, sizeof widths);
        memset(fields, 0, sizeof fields);
        if (matches(opcodes[n].pattern, (uint32_t)first << 16 | second, fields, widths))
            return with_fields(opcodes + n, fields, widths);
    }
    return (c54x_instruction){0};
}

static bool is_two_part(uint16_t first) { return (first & 0xFF00) == TWO_PART_OPCODE; }

/* A long offset comes straight after the first word, and pushes back any other. */
static uint16_t second_part(const uint16_t *words) { return words[1 + needs_offset(words[0] & 0xFF)]; }

static void complete(c54x_instruction *in, const uint16_t *words)
{
    bool offset = (in->flags & (HAS_SMEM | REGISTER)) == HAS_SMEM && needs_offset(words[0] & 0xFF);

    in->smem = (uint8_t)words[0]; /* the two-part opcodes are remembered by their second word alone */
    in->flags |= offset ? HAS_OFFSET : 0u;
    in->offset = words[1];
    in->lk = words[1 + offset];
    in->words = (uint8_t)(1 + offset + !!(in->flags & (LK | TWO_PART)));
}

c54x_instruction c54x_decode(const uint16_t *words)
{
    c54x_instruction in = look_up(words[0], second_part(words));

    complete(&in, words);
    return in;
}

/* The same, but each opcode is looked up once. */
static void decode(c54x *cpu, const uint16_t *words, c54x_instruction *in)
{
    c54x_instruction *known = is_two_part(words[0]) ? cpu->decoded[1] + second_part(words) : cpu->decoded[0] + words[0];

    if (!known->opcode)
        *known = look_up(words[0], second_part(words));
    *in = *known;
    complete(in, words);
}
