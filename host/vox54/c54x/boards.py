"""The chips that vox54 targets, each on TI's starter kit."""

from dataclasses import dataclass

from vox54.errors import Vox54Error

DEFAULT = "c5416"


@dataclass(frozen=True)
class Board:
    name: str
    mips: int
    low_ram_end: int  # the RAM from 80h, which holds both code and data
    upper_ram: bool  # on-chip data from 8000h, and far pages of code, which need far calls
    rates: tuple[int, ...]  # of the codec, in Hz

    @property
    def data_end(self) -> int:
        """Where on-chip data memory ends."""
        return 0x10000 if self.upper_ram else self.low_ram_end

    def codec_rate(self, rate: int) -> int:
        """The lowest that loses nothing of a recipe's."""
        if rate > max(self.rates):
            raise Vox54Error(
                f"the {self.name}'s codec runs at up to {max(self.rates)} Hz, and the recipe needs {rate} Hz;"
                " enrol with a recipe of a lower rate"
            )
        return min(offered for offered in self.rates if offered >= rate)


BOARDS = {
    board.name: board
    for board in (
        Board("c5402", 100, 0x4000, False, (16000,)),
        Board("c5416", 160, 0x8000, True, (6000, 8000, 12000, 24000, 48000)),
    )
}


def board_named(target: str) -> Board:
    if target not in BOARDS:
        raise Vox54Error(f"the target must be {' or '.join(BOARDS)}, not {target!r}")
    return BOARDS[target]
