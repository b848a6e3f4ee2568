/* The cycles that memory adds to an instruction: SPRU172C chapter 3, and SPRU131G 7.3.
 *
 * Neither chip has single-access memory in its data space, so the conflicts of SPRU131G 7.4 cannot arise.
 */

static bool same_daram(int a, int b) { return a >= 0 && a == b; }

/* Under RPT nothing is fetched after the first time. */
static int fetch_stalls(step *s)
{
    int fetched = s->in.words + (has(s, FLOW) && s->cycles == s->in.opcode->cycles ? DELAY_WORDS : 0), stalls;

    if (s->cpu->pipeline.repeated)
        return 0;
    if (s->code_block != OFF_CHIP) /* RPT and LD DP have cycles to spare for the clash */
        return same_daram(s->d_block, s->code_block) && !(has(s, ONCE) && s->in.opcode->cycles == 3);
    stalls = fetched * wait_states(s, 0, s->cpu->pc) + (s->d_block == OFF_CHIP || s->c_block == OFF_CHIP);
    return stalls + (s->e_block == OFF_CHIP ? s->stores * (3 + wait_states(s, 1, s->address)) : 0);
}

static int operand_stalls(step *s)
{
    const int *written = s->cpu->pipeline.written;
    int stalls = s->waits + (s->d_block == OFF_CHIP && s->c_block == OFF_CHIP);

    /* A store shares its half cycle with the second operand two instructions on. Another store leaves it no room. */
    stalls += same_daram(s->c_block, written[1]) && written[0] != NOWHERE;

    /* A coefficient shares one with the first operand: in FIRS and MACD, which also use the other half. */
    stalls += same_daram(s->p_block, s->d_block) && (s->c_block != NOWHERE || s->stores);

    /* A store off the chip takes two cycles, which shows only if another follows. */
    if (s->e_block == OFF_CHIP && s->code_block != OFF_CHIP)
        stalls += (s->stores - 1 + (written[0] == OFF_CHIP)) * (1 + wait_states(s, 1, s->address));
    return stalls;
}

static int stalls(step *s)
{
    int *written = s->cpu->pipeline.written, total = fetch_stalls(s) + operand_stalls(s);

    written[1] = s->stores > 1 ? s->e_block : s->cycles > 1 ? NOWHERE : written[0];
    written[0] = s->e_block;
    return total;
}
