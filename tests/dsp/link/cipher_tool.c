/* Reads lines of "KEY NONCE CLEAR TEXT" in hexadecimal, each after an x. For each it prints the sealed text, whether
 * that unseals to the text, and how many of its one-bit changes unseal.
 */
#include <stdio.h>
#include <string.h>

#include "link/cipher.c"

static int read_bytes(fx_word *bytes)
{
    int count = 0;

    if (scanf(" x") == EOF)
        return 0;
    while (scanf("%2hx,", (unsigned short *)bytes + count) == 1)
        count++;
    return count;
}

int main(void)
{
    static fx_word key[33], nonce[13], text[1024], sealed[1024];

    while (read_bytes(key)) {
        int clear = (read_bytes(nonce), read_bytes(text)), count = clear + read_bytes(text + clear), forged = 0;

        memcpy(sealed, text, sizeof text);
        vox54_seal(key, nonce, sealed, clear, count);
        for (int n = clear; n < count + VOX54_TAG_BYTES; n++)
            printf("%02x", sealed[n]);
        for (int n = 0; n < count + VOX54_TAG_BYTES; n++) {
            sealed[n] ^= 1 << n % 8;
            forged += vox54_unseal(key, nonce, sealed, clear, count);
            sealed[n] ^= 1 << n % 8;
        }
        printf(" %d %d\n", vox54_unseal(key, nonce, sealed, clear, count) && !memcmp(sealed, text, 2 * count), forged);
    }
}
