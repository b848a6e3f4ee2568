/* Frames on a line that may drop or change bytes: SLIP (RFC 1055) around a message and its CRC-16. */
#include "vox54_door.h"

enum { END = 0xC0, ESCAPE = 0xDB, ESCAPED_END = 0xDC, ESCAPED_ESCAPE = 0xDD };

/* CCITT's polynomial, from FFFFh. Over a message and its own CRC it gives 0. */
static unsigned crc(const fx_word *bytes, int count)
{
    unsigned sum = 0xFFFFU;
    int bit;

    while (count-- > 0)
        for (sum ^= (unsigned)*bytes++ << 8, bit = 0; bit < 8; bit++)
            sum = (sum << 1 ^ (sum & 0x8000U ? 0x1021U : 0U)) & 0xFFFFU;
    return sum;
}

static void send_escaped(const vox54_hooks *hooks, int byte)
{
    if (byte == END || byte == ESCAPE)
        hooks->send(hooks->context, ESCAPE);
    hooks->send(hooks->context, byte == END ? ESCAPED_END : byte == ESCAPE ? ESCAPED_ESCAPE : byte);
}

/* The first END closes whatever noise came before. */
VOX54_API void vox54_send_frame(const vox54_hooks *hooks, const fx_word *frame, int count)
{
    unsigned sum = crc(frame, count);

    hooks->send(hooks->context, END);
    while (count-- > 0)
        send_escaped(hooks, *frame++);
    send_escaped(hooks, (int)(sum >> 8));
    send_escaped(hooks, (int)(sum & 0xFF));
    hooks->send(hooks->context, END);
}

/* Passes over damaged frames. Returns the length of the next whole message, or 0 once the wait is over. */
VOX54_API int vox54_receive_frame(const vox54_hooks *hooks, fx_word *frame)
{
    int count = 0, escaped = 0, byte;

    while ((byte = hooks->receive(hooks->context)) >= 0) {
        if (byte == END) {
            if (count > 2 && count <= VOX54_FRAME_BYTES && crc(frame, count) == 0)
                return count - 2;
            count = 0;
        } else if (byte != ESCAPE) {
            if (count < VOX54_FRAME_BYTES)
                frame[count] = (fx_word)(!escaped ? byte & 0xFF : byte == ESCAPED_END ? END : ESCAPE);
            count += count <= VOX54_FRAME_BYTES;
        }
        escaped = byte == ESCAPE;
    }
    return 0;
}
