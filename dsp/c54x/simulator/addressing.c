/* The addressing modes, and the operands that they fetch. SPRU131G chapter 5. */

enum { INDIRECT = 0x80, FIRST_LONG_MODE = 12 };

static bool needs_offset(int smem) { return smem & INDIRECT && (smem >> 3 & 15) >= FIRST_LONG_MODE; }

static int address_slack(const step *s) { return has(s, LATE) && !has(s, HAS_OFFSET); }

static uint16_t reversed(unsigned word)
{
    unsigned out = 0;

    for (int bit = 0; bit < 16; bit++)
        out |= (word >> bit & 1) << (15 - bit);
    return (uint16_t)out;
}

static uint16_t circular(step *s, uint16_t ar, int by)
{
    int size = REG(BK), mask = size, index;

    use(s, ON_BK, address_slack(s));
    if (size == 0)
        return (uint16_t)(ar + by);
    for (int shift = 1; shift < 16; shift *= 2)
        mask |= mask >> shift;
    index = (ar & mask) + by;
    return (uint16_t)((ar & ~mask) | ((index >= size ? index - size : index < 0 ? index + size : index) & mask));
}

static int index_register(step *s)
{
    use(s, ON_AR0, address_slack(s));
    return (int)signed_bits(REG(AR0), 16);
}

/* The address in auxiliary register n, which is modified as SPRU131G Table 5-4 says. */
static uint16_t indirect(step *s, int n, int modifier)
{
    uint16_t *ar = &REG(AR0 + n), before = *ar;
    int one = has(s, LONG) ? 2 : 1, offset = (int)signed_bits(s->in.offset, 16);

    if (modifier == 15)
        return s->in.offset;
    use(s, (resource)n, address_slack(s));
    switch (modifier) {
    case 1: *ar = (uint16_t)(before - one); break;
    case 2: *ar = (uint16_t)(before + one); break;
    case 3: return *ar = (uint16_t)(before + one);
    case 4: *ar = reversed((unsigned)(reversed(before) - reversed((unsigned)index_register(s)))); break;
    case 5: *ar = (uint16_t)(before - index_register(s)); break;
    case 6: *ar = (uint16_t)(before + index_register(s)); break;
    case 7: *ar = reversed((unsigned)(reversed(before) + reversed((unsigned)index_register(s)))); break;
    case 8: *ar = circular(s, before, -one); break;
    case 9: *ar = circular(s, before, -index_register(s)); break;
    case 10: *ar = circular(s, before, one); break;
    case 11: *ar = circular(s, before, index_register(s)); break;
    case 12: return (uint16_t)(before + offset);
    case 13: return *ar = (uint16_t)(before + offset);
    case 14: return *ar = circular(s, before, offset);
    }
    return before;
}

static uint16_t direct(step *s, int offset)
{
    if (has(s, REGISTER))
        return (uint16_t)offset;
    use(s, ON_CPL, has(s, LATE));
    use(s, mode(s, CPL) ? ON_SP_BASE : ON_DP, has(s, LATE));
    return (uint16_t)(offset + (mode(s, CPL) ? REG(SP) : (REG(ST0) & DP) << 7));
}

static uint16_t single_operand(step *s)
{
    int n = s->in.smem & 7, modifier = s->in.smem >> 3 & 15;
    uint16_t address;

    if (!(s->in.smem & INDIRECT))
        return direct(s, s->in.smem);
    if (modifier != 15) {
        use(s, ON_ARP, address_slack(s));
        if (mode(s, CMPT)) {
            n = n ? n : REG(ST0) >> 13;
            REG(ST0) = (uint16_t)((REG(ST0) & ~ARP) | n << 13);
        }
    }
    address = indirect(s, n, modifier);
    if (!has(s, REGISTER))
        return address;
    if (modifier >= FIRST_LONG_MODE)
        fail(s, C54X_MISUSE, "a register operand cannot have a long offset");
    REG(AR0 + n) &= 0x7F;
    return address & 0x7F;
}

static uint16_t dual_operand(step *s, int field)
{
    static const int modifiers[] = {0, 1, 2, 11};
    return indirect(s, 2 + (field & 3), modifiers[field >> 2]);
}

static void fetch_operands(step *s)
{
    if (has(s, HAS_SMEM))
        s->address = single_operand(s);
    else if (has(s, HAS_XMEM))
        s->address = dual_operand(s, s->in.xmem);
    if (has(s, HAS_YMEM)) /* one register in both places is modified once, as Xmem says */
        s->y_address = (s->in.xmem ^ s->in.ymem) & 3 ? dual_operand(s, s->in.ymem) : s->address;

    if (has(s, READS) && has(s, LONG)) {
        s->x = (uint32_t)read_through(s, s->address, &s->c_block) << 16;
        s->x |= read_data(s, s->address ^ 1);
    } else if (has(s, READS)) {
        s->x = read_data(s, s->address);
    }
    if (has(s, READS_Y)) {
        if (s->y_address < SCRATCH_PAD)
            fail(s, C54X_MISUSE, "a second operand cannot be a register");
        s->y = read_through(s, s->y_address, &s->c_block);
    }
    if (has(s, LOADS_T))
        REG(T) = (uint16_t)s->x;
}
