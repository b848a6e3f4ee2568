"""The chips that vox54 targets, each on TI's starter kit."""

from dataclasses import dataclass

from vox54.base.errors import Vox54Error

RUNTIMES = {"3.1": ("rts.lib", "rts_ext.lib"), "3.3": ("rts500.lib", "rts500EXT.lib")}  # for near calls, and for far


@dataclass(frozen=True)
class Board:
    """A C54x on its starter kit: its speed, its memory, its codec, and the libraries that a project links."""

    name: str
    mips: int
    low_ram_end: int  # the RAM from 80h, which holds both code and data
    upper_ram: bool  # on-chip data from 8000h, and far pages of code, which need far calls
    rates: tuple[int, ...]  # of the codec, in Hz
    channels: int
    kit_folders: tuple[str, ...]  # of Code Composer's, that hold headers and libraries
    kit_libraries: tuple[str, ...]

    def libraries(self, release: str) -> list[str]:
        """Those that a project links under a release of Code Composer. The last is C's runtime."""
        return [*self.kit_libraries, RUNTIMES[release][self.upper_ram]]

    @property
    def number(self) -> int:
        """The chip's part number, such as 5416, which the firmware tests."""
        return int(self.name[1:])

    def codec_rate(self, rate: int) -> int:
        """The codec's lowest rate, in Hz, that is at least a recipe's `rate`."""
        if rate > max(self.rates):
            raise Vox54Error(
                f"the {self.name}'s codec runs at up to {max(self.rates)} Hz, and the recipe needs {rate} Hz;"
                " enrol with a recipe of a lower rate, or give --codec-rate"
            )
        return min(offered for offered in self.rates if offered >= rate)


C5402 = Board(
    name="c5402",
    mips=100,
    low_ram_end=0x4000,
    upper_ram=False,
    rates=(16000,),
    channels=1,
    kit_folders=("cgtools", "dsk5402"),
    kit_libraries=("drv5402.lib", "dsk5402.lib"),
)
C5416 = Board(
    name="c5416",
    mips=160,
    low_ram_end=0x8000,
    upper_ram=True,
    rates=(6000, 8000, 12000, 24000, 48000),
    channels=2,
    kit_folders=("cgtools", "csl", "bios", "dsk5416"),
    kit_libraries=("dsk5416f.lib", "csl5416x.lib"),
)
BOARDS = {board.name: board for board in (C5402, C5416)}
