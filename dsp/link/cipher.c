/* ChaCha20-Poly1305, as in RFC 8439. No branch or index depends on a key or a text. */
#include "vox54_door.h"

#define BLOCK_BYTES 64
#define LIMBS 10 /* of 13 bits, so that a column of products stays below 2^32 */
#define LIMB_BITS 13
#define LIMB_MASK 0x1FFF

static fx_ulong little_endian(const fx_word *bytes)
{
    return (fx_ulong)bytes[0] | (fx_ulong)bytes[1] << 8 | (fx_ulong)bytes[2] << 16 | (fx_ulong)bytes[3] << 24;
}

static void stir(fx_ulong *sum, fx_ulong term, fx_ulong *other, int turn)
{
    fx_ulong mixed = *other ^ (*sum += term);
    *other = mixed << turn | mixed >> (32 - turn);
}

/* Adds the key stream to the text, from the start of `block`. */
VOX54_API void vox54_chacha20(const fx_word *key, const fx_word *nonce, fx_ulong block, fx_word *text, int count)
{
    static const fx_ulong constants[4] = {0x61707865UL, 0x3320646EUL, 0x79622D32UL, 0x6B206574UL};
    fx_ulong start[16], x[16];
    int n, round;

    for (n = 0; n < 16; n++)
        start[n] = n < 4    ? constants[n]
                   : n < 12 ? little_endian(key + 4 * (n - 4))
                   : n > 12 ? little_endian(nonce + 4 * (n - 13))
                            : block;
    for (; count > 0; count -= n, text += n, start[12]++) {
        for (n = 0; n < 16; n++)
            x[n] = start[n];
        for (round = 0; round < 20; round++)
            for (n = 0; n < 4; n++) {
                int slant = round & 1; /* columns, then diagonals */
                fx_ulong *a = x + n, *b = x + 4 + (n + slant) % 4, *c = x + 8 + (n + 2 * slant) % 4;
                fx_ulong *d = x + 12 + (n + 3 * slant) % 4;

                stir(a, *b, d, 16);
                stir(c, *d, b, 12);
                stir(a, *b, d, 8);
                stir(c, *d, b, 7);
            }
        for (n = 0; n < BLOCK_BYTES && n < count; n++)
            text[n] = (fx_word)(text[n] ^ (fx_word)((x[n / 4] + start[n / 4]) >> 8 * (n % 4) & 0xFF));
    }
}

/* Adds up to 16 bytes, as one little-endian number. */
static void add_bytes(fx_ulong *limbs, const fx_word *bytes, int count)
{
    int n;

    for (n = 0; n < count; n++) {
        fx_ulong placed = (fx_ulong)bytes[n] << 8 * n % LIMB_BITS;
        limbs[8 * n / LIMB_BITS] += placed & LIMB_MASK;
        if (8 * n / LIMB_BITS + 1 < LIMBS)
            limbs[8 * n / LIMB_BITS + 1] += placed >> LIMB_BITS;
    }
}

/* Modulo 2^130 - 5, where what passes the top comes back times 5. Afterwards no limb exceeds 2^13 + 4. */
static void carry(fx_ulong *limbs)
{
    fx_ulong over = 0;
    int n;

    for (n = 0; n < 2 * LIMBS; n++) {
        over += limbs[n % LIMBS];
        limbs[n % LIMBS] = over & LIMB_MASK;
        over = (over >> LIMB_BITS) * (n % LIMBS == LIMBS - 1 ? 5U : 1U);
    }
    limbs[0] += over;
}

/* The text is taken in blocks of 16 bytes, the last padded with zeros. */
static void absorb(fx_ulong *sum, const fx_ulong *r, const fx_word *text, int count)
{
    fx_ulong product[LIMBS];
    int i, j;

    for (; count > 0; count -= 16) {
        add_bytes(sum, text, count < 16 ? count : 16);
        text += count < 16 ? count : 16;
        sum[LIMBS - 1] += 1U << 128 % LIMB_BITS;
        carry(sum);
        for (i = 0; i < LIMBS; i++)
            for (product[i] = 0, j = 0; j < LIMBS; j++)
                product[i] += sum[j] * (j <= i ? r[i - j] : 5 * r[LIMBS + i - j]);
        for (i = 0; i < LIMBS; i++)
            sum[i] = product[i];
    }
    carry(sum);
}

/* Of the `clear` bytes and the enciphered ones after them, `count` in all. */
static void make_tag(const fx_word *key, const fx_word *nonce, const fx_word *text, int clear, int count, fx_word *tag)
{
    fx_word once[32], lengths[16];
    fx_ulong r[LIMBS], sum[LIMBS], over = 5;
    int n, bits = 0, limb = 0;

    for (n = 0; n < 32; n++)
        r[n % LIMBS] = sum[n % LIMBS] = (fx_ulong)(once[n] = lengths[n % 16] = 0);
    vox54_chacha20(key, nonce, 0, once, 32);
    for (n = 3; n < 16; n++)
        once[n] &= n % 4 == 3 ? 0x0F : n % 4 == 0 ? 0xFC : 0xFF;
    add_bytes(r, once, 16);
    for (n = 0; n < 2; n++) {
        lengths[n] = (fx_word)(clear >> 8 * n & 0xFF);
        lengths[8 + n] = (fx_word)((count - clear) >> 8 * n & 0xFF);
    }
    absorb(sum, r, text, clear);
    absorb(sum, r, text + clear, count - clear);
    absorb(sum, r, lengths, 16);

    for (n = 0; n < LIMBS; n++) /* whether the sum has reached the modulus */
        over = (over + sum[n]) >> LIMB_BITS;
    for (over *= 5, n = 0; n < VOX54_TAG_BYTES; n++, over >>= 8, bits -= 8) {
        if (bits < 8) {
            over += sum[limb++] << bits;
            bits += LIMB_BITS;
        }
        over += (fx_ulong)(once[16 + n] & 0xFF);
        tag[n] = (fx_word)(over & 0xFF);
    }
}

/* Enciphers all but the first `clear` of `count` bytes, and puts the tag after them. */
VOX54_API void vox54_seal(const fx_word *key, const fx_word *nonce, fx_word *text, int clear, int count)
{
    vox54_chacha20(key, nonce, 1, text + clear, count - clear);
    make_tag(key, nonce, text, clear, count, text + count);
}

/* The reverse. Returns 0, and changes nothing, unless the tag is right. */
VOX54_API int vox54_unseal(const fx_word *key, const fx_word *nonce, fx_word *text, int clear, int count)
{
    fx_word tag[VOX54_TAG_BYTES];
    int n, difference = 0;

    make_tag(key, nonce, text, clear, count, tag);
    for (n = 0; n < VOX54_TAG_BYTES; n++)
        difference |= tag[n] ^ text[count + n];
    if (difference == 0)
        vox54_chacha20(key, nonce, 1, text + clear, count - clear);
    return difference == 0;
}
