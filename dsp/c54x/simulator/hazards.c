/* The latencies that the pipeline does not protect: SPRU131G 7.5, Tables 7-4 to 7-28.
 *
 * The chip goes on with the old value, and so does the simulator. A write notes that value and when the new one will be
 * ready, and each use compares that with the clock. It is a hazard only if the old value makes a difference.
 */

typedef enum {
    ON_AR0, ON_BK = 8, ON_SP_BASE, ON_STACK, ON_T, ON_ARP, ON_DP, ON_CPL, ON_SXM, ON_ASM, ON_BRC, ON_BRAF, ON_LOOP_END,
    ON_OVLY, ON_IPTR, ON_DROM, ON_A, ON_B
} resource;

/* The cycles that must lie between a writer and a user of category I, by the writer's kind. */
static const struct {
    const char *name;
    uint8_t address, after[WRITER];
} latencies[] = {
    /*                                               STORES SETS MOVES MOVES_CODE POPS FLIPS */
    [ON_AR0]      = {"an auxiliary register", AR0,  {0, 2,   0,    1,      1,      1,    0}},
    [ON_BK]       = {"BK",                    BK,   {0, 3,   1,    2,      2,      2,    0}},
    [ON_SP_BASE]  = {"SP",                    SP,   {0, 3,   1,    2,      2,      2,    0}},
    [ON_STACK]    = {"SP",                    SP,   {0, 2,   0,    1,      1,      1,    0}},
    [ON_T]        = {"T",                     T,    {0, 1,   0,    1,      1,      1,    0}},
    [ON_ARP]      = {"ARP or CMPT",           ST0,  {0, 3,   2,    3,      3,      3,    3}},
    [ON_DP]       = {"DP",                    ST0,  {0, 3,   2,    3,      3,      3,    3}},
    [ON_CPL]      = {"CPL",                   ST1,  {0, 3,   2,    3,      3,      3,    3}},
    [ON_SXM]      = {"SXM",                   ST1,  {0, 1,   0,    1,      1,      1,    1}},
    [ON_ASM]      = {"ASM",                   ST1,  {0, 1,   0,    1,      1,      1,    1}},
    [ON_BRC]      = {"BRC",                   BRC,  {0, 1,   0,    1,      1,      1,    0}},
    [ON_BRAF]     = {"ST1",                   ST1,  {0, 1,   0,    1,      1,      1,    0}},
    [ON_LOOP_END] = {"BRC or BRAF",           BRC,  {0, 6,   5,    6,      6,      6,    5}},
    [ON_OVLY]     = {"OVLY",                  PMST, {0, 3,   2,    3,      3,      3,    0}},
    [ON_IPTR]     = {"IPTR",                  PMST, {0, 3,   2,    3,      3,      3,    0}},
    [ON_DROM]     = {"DROM",                  PMST, {0, 3,   2,    3,      3,      3,    0}},
    [ON_A]        = {"accumulator A",         AL,   {0}},
    [ON_B]        = {"accumulator B",         BL,   {0}},
};

static resource row_of(resource what) { return what < ON_BK ? ON_AR0 : what; }

static uint16_t *register_of(step *s, resource what)
{
    return &REG(latencies[row_of(what)].address + (what < ON_BK ? what : 0));
}

/* Whether a write has yet to land. `slack` is how many cycles later than category I this instruction needs it. */
static inline bool too_soon(const step *s, resource what, int slack)
{
    const c54x_pipeline *pipeline = &s->cpu->pipeline;
    uint64_t ready = pipeline->watched[what].ready;

    return pipeline->clock < ready && (pipeline->watched[what].firm || pipeline->clock + (unsigned)slack < ready);
}

static void note_hazard(step *s, resource what)
{
    c54x *cpu = s->cpu;
    c54x_hazard hazard = {latencies[row_of(what)].name, cpu->pc, cpu->pipeline.watched[what].writer};
    bool known = false;

    for (int n = 0; n < cpu->hazard_count; n++)
        known |= cpu->hazards[n].user == hazard.user;
    if (!known && cpu->hazard_count < C54X_HAZARDS)
        cpu->hazards[cpu->hazard_count++] = hazard;
    if (cpu->strict)
        fail(s, C54X_HAZARD, NULL);
}

/* A register as this instruction finds it. Only its `bits` make a difference. */
static inline uint16_t seen(step *s, resource what, int slack, int bits)
{
    uint16_t now = *register_of(s, what), stale = s->cpu->pipeline.watched[what].stale;

    if (!too_soon(s, what, slack))
        return now;
    if ((stale ^ now) & bits)
        note_hazard(s, what);
    return stale;
}

/* Steps an address register. A write that has yet to land undoes that. */
static inline void modify(step *s, resource what, int slack, uint16_t value)
{
    if (!too_soon(s, what, slack))
        *register_of(s, what) = value;
    else if (value != *register_of(s, what))
        note_hazard(s, what);
}

/* For the uses of which the manual does not say what the chip would do. They go on with the new value. */
static inline void use(step *s, resource what, int slack)
{
    if (too_soon(s, what, slack))
        note_hazard(s, what);
}

/* Call it before the register changes. */
static void hold(step *s, resource what, int latency)
{
    c54x_pipeline *pipeline = &s->cpu->pipeline;
    uint64_t ready = pipeline->clock + (unsigned)(s->cycles + latency);

    if (latency > 0 && ready > pipeline->watched[what].ready) {
        pipeline->watched[what].ready = ready;
        pipeline->watched[what].writer = s->cpu->pc;
        pipeline->watched[what].firm = false;
        pipeline->watched[what].stale = *register_of(s, what);
    }
}

static void wrote(step *s, resource what, int extra)
{
    uint32_t writer = s->in.flags & WRITER;
    bool status = what == ON_ARP || what == ON_DP;

    hold(s, what, latencies[row_of(what)].after[writer] + extra);
    if ((status && writer == SETS) || ((status || what == ON_CPL) && writer == MOVES_CODE))
        s->cpu->pipeline.watched[what].firm = true;
}

/* The address registers take one write a cycle, so an early write waits behind a late one. SPRU131G 7.5.3. */
static int wait_for_address_registers(step *s)
{
    c54x_pipeline *pipeline = &s->cpu->pipeline;
    uint32_t writer = s->in.flags & WRITER;
    bool early = writer == SETS || writer == POPS;
    bool waits = early && pipeline->wrote_late && !has(s, HAS_OFFSET);

    pipeline->writes_late = early ? waits && writer == POPS : writer != 0;
    return waits;
}

/* A status bit that keeps its value is no hazard. */
static void wrote_bits(step *s, int changed, int bits, resource what)
{
    if (changed & bits)
        wrote(s, what, 0);
}

static void wrote_register(step *s, uint16_t address, uint16_t value)
{
    int changed = REG(address) ^ value, wait;

    switch (address) {
    case ST0:
        wrote_bits(s, changed, mode(s, CMPT) ? ARP : 0, ON_ARP);
        wrote_bits(s, changed, DP, ON_DP);
        break;
    case ST1:
        wrote(s, ON_BRAF, 0);
        wrote_bits(s, changed, CMPT, ON_ARP);
        wrote_bits(s, changed, CPL, ON_CPL);
        wrote_bits(s, changed, SXM, ON_SXM);
        wrote_bits(s, changed, ASM, ON_ASM);
        wrote_bits(s, changed, REG(ST1) & BRAF, ON_LOOP_END);
        break;
    case PMST:
        wrote_bits(s, changed, OVLY, ON_OVLY);
        wrote_bits(s, changed, IPTR, ON_IPTR);
        wrote_bits(s, changed, DROM, ON_DROM);
        break;
    case T:
        wrote(s, ON_T, 0);
        break;
    case BRC:
        wrote(s, ON_BRC, 0);
        if (mode(s, BRAF))
            wrote(s, ON_LOOP_END, 0);
        break;
    case SP:
        wait = wait_for_address_registers(s);
        wrote(s, ON_SP_BASE, wait);
        wrote(s, ON_STACK, wait);
        break;
    case BK:
        wrote(s, ON_BK, wait_for_address_registers(s));
        break;
    default:
        if (address >= AR0 && address < SP)
            wrote(s, (resource)(address - AR0), wait_for_address_registers(s));
    }
}

/* XC and CMPS look back on purpose, so the last few states are kept, each with the time from which it held. */
static void remember(c54x *cpu)
{
    c54x_pipeline *pipeline = &cpu->pipeline;
    unsigned at = pipeline->newest = (pipeline->newest + 1) % 4;

    pipeline->past[at].clock = pipeline->clock - (unsigned)pipeline->finished_early;
    pipeline->past[at].acc[A] = cpu->acc[A];
    pipeline->past[at].acc[B] = cpu->acc[B];
    pipeline->past[at].st0 = cpu->data[ST0];
}

/* The place in `past` of the state one or two cycles ago. */
static unsigned cycles_ago(const c54x_pipeline *pipeline, unsigned cycles)
{
    unsigned at = pipeline->newest;

    for (unsigned n = 0; n < cycles && pipeline->past[at].clock + cycles > pipeline->clock; n++)
        if (pipeline->past[at].clock > 0)
            at = (at + 3) % 4;
    return at;
}
