"""The unit's ChaCha20-Poly1305, against RFC 8439 and the cryptography library."""

import random
import subprocess
from itertools import count
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.ciphers.algorithms import ChaCha20

from tests.support.compiling import build

MODULUS = 2**130 - 5


@pytest.fixture(scope="module")
def sealed(tmp_path_factory):
    program = build(tmp_path_factory.mktemp("cipher") / "tool", [Path(__file__).with_name("cipher_tool.c")])

    def seal(*cases):
        text = " ".join("x" + "".join(f"{byte:02x}," for byte in part) for case in cases for part in case)
        lines = subprocess.run(program, input=text, capture_output=True, text=True, check=True).stdout.splitlines()
        assert [line.split()[1:] for line in lines] == [["1", "0"]] * len(cases)
        return [bytes.fromhex(line.split()[0]) for line in lines]

    return seal


def by_library(*cases):
    return [ChaCha20Poly1305(key).encrypt(nonce, text, clear) for key, nonce, clear, text in cases]


def test_the_vector_of_section_2_8_2(sealed):
    nonce, clear = bytes.fromhex("070000004041424344454647"), bytes.fromhex("50515253c0c1c2c3c4c5c6c7")
    text = b"Ladies and Gentlemen of the class of '99: If I could offer you only one tip for the future, sunscreen would be it."  # noqa: E501
    [found] = sealed((bytes(range(0x80, 0xA0)), nonce, clear, text))
    assert found.hex().startswith("d31a8d34648e60db7b86afbc53ef7ec2a4aded51296e08fea9e2b5a736ee62d6")
    assert found[-16:].hex() == "1ae10b594f09e26a7e902ecbd0600691"


def test_every_length(sealed):
    draw = random.Random(54).randbytes
    cases = [(draw(32), draw(12), draw(length % 35), draw(length)) for length in range(300)]
    assert sealed(*cases) == by_library(*cases)


def test_sums_at_the_modulus_and_texts_of_all_ones(sealed):
    """Chance would never bring Poly1305's sum there, so the cipher text is solved for."""
    key, cases = bytes(range(32)), []
    for wanted in (*range(6), *range(MODULUS - 3, MODULUS), 2**128, 2**128 - 1, 2**117, 2**13):
        for nonce in (number.to_bytes(12) for number in count(len(cases) * 100)):
            stream = Cipher(ChaCha20(key, bytes(4) + nonce), None).encryptor().update(bytes(64 + 256))
            inverse = pow(int.from_bytes(stream[:16], "little") & 0x0FFFFFFC0FFFFFFC0FFFFFFC0FFFFFFF, -1, MODULUS)
            if (block := ((wanted * inverse - 2**128 - (16 << 64)) * inverse - 2**128) % MODULUS) < 2**128:
                break
        cases.append(
            (key, nonce, b"", bytes(a ^ b for a, b in zip(block.to_bytes(16, "little"), stream[64:], strict=False)))
        )
        cases.append((key, nonce, b"\xff" * 16, bytes(byte ^ 255 for byte in stream[64:])))
    assert sealed(*cases) == by_library(*cases)
