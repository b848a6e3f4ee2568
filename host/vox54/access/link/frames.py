"""Messages as they are on the line. dsp/link/ has the unit's side of all this."""

from binascii import crc_hqx
from enum import IntEnum

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from vox54.access.keys import KEY_BYTES

BODY_BYTES = 240
LONGEST = 2 * (1 + BODY_BYTES + 16 + 2)  # with every byte escaped
END, ESCAPE, ESCAPED_END, ESCAPED_ESCAPE = b"\xc0", b"\xdb", b"\xdb\xdc", b"\xdb\xdd"
FROM_UNIT, FROM_SERVER = 0, 1

Type = IntEnum("Type", "HELLO CHALLENGE CLAIM MODEL NEXT RESULT GRANT DENY RECORD SAMPLES TAKEN ENROLLED PROMPT")


def framed(message: bytes) -> bytes:
    """The message and its CRC-16, framed by SLIP (RFC 1055)."""
    checked = message + crc_hqx(message, 0xFFFF).to_bytes(2)
    return END + checked.replace(ESCAPE, ESCAPED_ESCAPE).replace(END, ESCAPED_END) + END


class Deframer:
    """Finds the messages in a stream of bytes."""

    def __init__(self) -> None:
        self._rest = b""

    def messages(self, received: bytes) -> list[bytes]:
        """The messages that these bytes complete. Damaged ones are passed over."""
        *frames, rest = (self._rest + received).split(END)
        self._rest = rest[: LONGEST + 1]
        whole = (f.replace(ESCAPED_END, END).replace(ESCAPED_ESCAPE, ESCAPE) for f in frames if len(f) <= LONGEST)
        return [checked[:-2] for checked in whole if len(checked) > 2 and crc_hqx(checked, 0xFFFF) == 0]


class Cipher:
    """ChaCha20-Poly1305 (RFC 8439) under the key of one attempt.

    `challenge` is the body of CHALLENGE: the unit's counter, then the server's random bytes.
    """

    def __init__(self, unit_key: bytes, challenge: bytes) -> None:
        stream = ChaCha20Poly1305(unit_key).encrypt(challenge, bytes(KEY_BYTES), None)
        self._cipher = ChaCha20Poly1305(stream[:KEY_BYTES])

    def seal(self, sender: int, number: int, kind: int, body: bytes = b"") -> bytes:
        """The message of that type and body, as `sender` sends it in the exchange `number`."""
        return bytes([kind]) + self._cipher.encrypt(sender.to_bytes(4) + number.to_bytes(8), body, bytes([kind]))

    def unseal(self, sender: int, number: int, message: bytes) -> bytes | None:
        """Its body; or None unless it is that very message of this attempt."""
        try:
            return self._cipher.decrypt(sender.to_bytes(4) + number.to_bytes(8), message[1:], message[:1])
        except InvalidTag:
            return None
