"""A network's weights as the assembly reads them: packed into as few bits as hold them, in program memory."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vox54.base.arrays import Array, Words
from vox54.core.network import convolutions
from vox54.core.structs import Struct

WIDTHS = 4, 5, 8  # bits of a weight, so that a word holds four, three or two
LEAST_WORDS = 3  # of a channel, since unpacking reads ahead of what it writes


class Packed(NamedTuple):
    """One layer's weights. Of a channel's n words, word i holds weights i, n + i and so on, from its top bit down."""

    bits: int
    words: Words  # (outputs, n)

    @classmethod
    def of(cls, layer: Struct) -> "Packed":
        """From a vox54_convolution."""
        pairs = layer["weights"].T
        weights = np.stack([pairs.astype(np.int8), pairs >> 8], 2).reshape(len(pairs), -1)
        bits = next(bits for bits in WIDTHS if np.isin(weights >> bits - 1, (-1, 0)).all())
        fields = 16 // bits
        count = max(-(-weights.shape[1] // fields), LEAST_WORDS)
        padded = np.pad(weights, ((0, 0), (0, fields * count - weights.shape[1]))).reshape(-1, fields, count)
        shifts = 16 - bits * np.arange(1, fields + 1)
        return cls(bits, ((padded & 2**bits - 1) << shifts[:, None]).sum(1).astype(np.int16))

    def locator(self, address: int) -> Words:
        """The words that tell convolution.inc where in program memory these weights lie, and how to unpack them."""
        count = self.words.shape[1]
        below_top = (16 // self.bits - 1) * count
        return np.array([*divmod(address, 2**16), self.bits, count - 1, below_top - 1]).astype(np.int16)


class Section(NamedTuple):
    """A run of weights in program memory. With its dot, the name keeps to the 8 characters of older COFF files."""

    name: str
    origin: int
    words: Array


class Placement(NamedTuple):
    """`network` is a vox54_neural_background in which each layer points at a locator, and not at its weights."""

    network: Struct
    sections: list[Section]

    @classmethod
    def of(cls, network: Struct, spaces: Sequence[range], overflow: int) -> "Placement":
        """Puts each layer, largest first, at the top of the first space with room, or else from `overflow` upwards."""
        packed = {layer: Packed.of(layer) for layer in convolutions(network)}
        rooms, held = [len(space) for space in spaces], [list[Struct]() for _ in range(len(spaces) + 1)]
        for layer in sorted(packed, key=lambda layer: -packed[layer].words.size):
            if (n := next((n for n, room in enumerate(rooms) if packed[layer].words.size <= room), -1)) >= 0:
                rooms[n] -= packed[layer].words.size
            held[n].append(layer)

        origins = [*(space.start + room for space, room in zip(spaces, rooms, strict=True)), overflow]
        sections, locators = list[Section](), dict[Struct, Words]()
        for origin, some in zip(origins, held, strict=True):
            words = np.zeros(0, np.int16)
            for layer in some:
                locators[layer] = packed[layer].locator(origin + len(words))
                words = np.append(words, packed[layer].words)
            sections += [Section(f"weight{len(sections)}", origin, words)] * bool(some)

        def layers(layer: Struct) -> Struct:
            return layer.replace(weights=locators[layer], next=layer["next"] and layers(layer["next"]))

        def branches(branch: Struct) -> Struct:
            return branch.replace(layers=layers(branch["layers"]), next=branch["next"] and branches(branch["next"]))

        return cls(branches(network), sections)
