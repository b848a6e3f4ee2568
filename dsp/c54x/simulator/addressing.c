/* The addressing modes, and the operands that they fetch. SPRU131G chapter 5. */

enum { INDIRECT = 0x80, FIRST_LONG_MODE = 12, ABSOLUTE = 15 };

static bool needs_offset(int smem) { return smem & INDIRECT && (smem >> 3 & 15) >= FIRST_LONG_MODE; }

static int address_slack(const step *s) { return has(s, LATE) && !has(s, HAS_OFFSET); }

static uint16_t reversed(unsigned word)
{
    unsigned out = 0;

    for (int bit = 0; bit < 16; bit++)
        out |= (word >> bit & 1) << (15 - bit);
    return (uint16_t)out;
}

static uint16_t within_buffer(uint16_t ar, int by, int size)
{
    int mask = size, index;

    if (size == 0)
        return (uint16_t)(ar + by);
    for (int shift = 1; shift < 16; shift *= 2)
        mask |= mask >> shift;
    index = (ar & mask) + by;
    return (uint16_t)((ar & ~mask) | ((index >= size ? index - size : index < 0 ? index + size : index) & mask));
}

static uint16_t circular(step *s, uint16_t ar, int by)
{
    uint16_t size = seen(s, ON_BK, address_slack(s), 0), next = within_buffer(ar, by, size);

    if (size != REG(BK) && next != within_buffer(ar, by, REG(BK)))
        note_hazard(s, ON_BK);
    return next;
}

static int index_register(step *s) { return (int)signed_bits(seen(s, ON_AR0, address_slack(s), WHOLE), 16); }

/* What becomes of an auxiliary register: SPRU131G Table 5-4. */
static uint16_t modified(step *s, uint16_t ar, int modifier)
{
    int one = has(s, LONG) ? 2 : 1, offset = (int)signed_bits(s->in.offset, 16);

    switch (modifier) {
    case 1: return (uint16_t)(ar - one);
    case 2:
    case 3: return (uint16_t)(ar + one);
    case 4: return reversed((unsigned)(reversed(ar) - reversed((unsigned)index_register(s))));
    case 5: return (uint16_t)(ar - index_register(s));
    case 6: return (uint16_t)(ar + index_register(s));
    case 7: return reversed((unsigned)(reversed(ar) + reversed((unsigned)index_register(s))));
    case 8: return circular(s, ar, -one);
    case 9: return circular(s, ar, -index_register(s));
    case 10: return circular(s, ar, one);
    case 11: return circular(s, ar, index_register(s));
    case 12:
    case 13: return (uint16_t)(ar + offset);
    case 14: return circular(s, ar, offset);
    default: return ar;
    }
}

/* The address that auxiliary register n gives. */
static uint16_t indirect(step *s, int n, int modifier)
{
    uint16_t before, next;

    if (modifier == ABSOLUTE)
        return s->in.offset;
    before = seen(s, (resource)n, address_slack(s), WHOLE);
    next = modified(s, before, modifier);
    if (modifier != FIRST_LONG_MODE)
        modify(s, (resource)n, address_slack(s), next);
    return modifier == 3 || modifier >= FIRST_LONG_MODE ? next : before;
}

static uint16_t direct(step *s, int offset)
{
    if (has(s, REGISTER))
        return (uint16_t)offset;
    if (seen(s, ON_CPL, has(s, LATE), CPL) & CPL)
        return (uint16_t)(offset + seen(s, ON_SP_BASE, has(s, LATE), WHOLE));
    return (uint16_t)(offset + ((seen(s, ON_DP, has(s, LATE), DP) & DP) << 7));
}

static uint16_t single_operand(step *s)
{
    int n = s->in.smem & 7, modifier = s->in.smem >> 3 & 15;
    uint16_t address;

    if (!(s->in.smem & INDIRECT))
        return direct(s, s->in.smem);
    if (modifier != ABSOLUTE) {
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
