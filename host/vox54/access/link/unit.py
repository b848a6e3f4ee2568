"""`vox54 unit`: the firmware's own C, with this PC as its board."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TypeAlias

import numpy as np

from vox54.access.keys import count_up, read_key_file
from vox54.access.link import native_door
from vox54.access.link.lines import DEFAULT_BAUD, Connection, Line, SerialPort, address_of
from vox54.access.link.models import Size, room_for
from vox54.audio import finding, recordings
from vox54.audio.finding import Audio
from vox54.audio.live import AnyAudio, Live
from vox54.base.arguments import PathLike, path_of, text_of
from vox54.base.arrays import Words
from vox54.base.errors import Vox54Error
from vox54.core import native
from vox54.recipes.files import DEFAULT
from vox54.systems.system import System
from vox54.verification.listening import ask_for, meter

WAIT_SECONDS = native.CONSTANTS.WAIT_SECONDS
TAKE_SECONDS = 5
Listen: TypeAlias = Callable[[str], Iterator[Words]]  # gives the hops that answer some digits, or none
OUTCOMES = {
    native.CONSTANTS.OPENED: "opened",
    native.CONSTANTS.DENIED: "denied",
    native.CONSTANTS.TOO_LITTLE_SPEECH: "no-speech",
    native.CONSTANTS.ENROLLED: "enrolled",
    native.CONSTANTS.NO_LINK: "no-link",
    native.CONSTANTS.WRONG_MODEL: "wrong-model",
    native.CONSTANTS.UNIT_FAULT: "unit-fault",
}


@dataclass(frozen=True)
class Visit:
    """It is true only if the lock opened."""

    name: str
    outcome: str  # one of OUTCOMES
    opened: bool
    prompt: str | None = None  # the digits that were asked for
    listened: bool = True  # it does not if the server denies the name itself

    def __bool__(self) -> bool:
        return self.opened


class Board:
    """The hooks of dsp/link/vox54_hooks.h. A line that fails is opened again at the next send."""

    def __init__(self, connect: Callable[[], Line], key_file: Path, listen: Listen) -> None:
        self._connect, self._key_file, self._listen = connect, key_file, listen
        self.digits = ""
        self._line: Line | None = None
        self._outgoing, self._incoming, self._deadline = bytearray(), deque[int](), 0.0
        self.opened = self.listened = False

    def send(self, byte: int) -> None:
        """Queues a byte, which goes out when the unit next waits for an answer."""
        self._outgoing.append(byte)

    def receive(self) -> int:
        """Sends what is queued. Returns the next byte, or -1 once WAIT_SECONDS have passed since the send."""
        try:
            if self._outgoing:
                frame, self._outgoing, self._deadline = (
                    bytes(self._outgoing),
                    bytearray(),
                    time.monotonic() + WAIT_SECONDS,
                )
                self._line = self._line or self._connect()
                self._line.write(frame)
            while self._line and not self._incoming and time.monotonic() < self._deadline:
                self._incoming.extend(self._line.read())
        except OSError:
            self.close()
            time.sleep(max(self._deadline - time.monotonic(), 0))
        return self._incoming.popleft() if self._incoming else -1

    def count(self) -> int:
        """The next count from the key file."""
        return count_up(self._key_file)

    def prompt(self) -> None:
        """Starts to listen."""
        self._hops, self.listened = self._listen(self.digits), True

    def show(self, digits: list[int]) -> None:
        """Prints the digits that the person is to say."""
        self.digits = "".join(map(str, digits))
        ask_for(self.digits)

    def read(self) -> Words:
        """The next hop of int16 samples, or none at their end."""
        return next(self._hops, np.zeros(0, np.int16))

    def unlock(self) -> None:
        """Notes that the lock opened."""
        self.opened = True

    def close(self) -> None:
        """Closes the line, if it is open."""
        if line := self._line:
            self._line = None
            line.close()


class Unit:
    """A door unit on this PC. It reaches the server at the TCP address `server`, or through the port `serial`."""

    def __init__(
        self,
        key_file: PathLike,
        *,
        server: str = "",
        serial: str | None = None,
        baud: int = DEFAULT_BAUD,
        recipe: PathLike = DEFAULT,
        phrase: bool = False,
    ) -> None:
        server, serial = text_of("an address", server), None if serial is None else text_of("a serial port", serial)
        if server and serial:
            raise Vox54Error("a unit has one line: give a server's address or a serial port, not both")
        self._key_file = path_of("a key file", key_file)
        self._identity = read_key_file(self._key_file)
        self._connect = partial(SerialPort, serial, baud) if serial else partial(Connection.to, address_of(server))
        self._system = System.named(recipe, phrase)

    @cached_property
    def _room(self) -> Size:
        return room_for(self._system)

    def attempt(self, name: str, audio: AnyAudio | Callable[[str], Audio], *, rate: int | None = None) -> Visit:
        """Claims `name`. It hears `audio` until there is ample speech; or enrols it, if the name is invited.

        `audio` may be a function, which gives the recordings that answer the digits that the unit shows.
        """
        with ExitStack() as stack:
            listen = self._from_live(audio, stack) if isinstance(audio, Live) else self._from_files(audio, rate)
            board = stack.enter_context(closing(Board(self._connect, self._key_file, listen)))
            room = *self._room, TAKE_SECONDS * self._system.rate
            status = native_door.attempt(board, self._system.struct, self._identity.id, self._identity.key, room, name)
        return Visit(
            name, OUTCOMES[status], board.opened, board.digits if len(board.digits) > 1 else None, board.listened
        )

    def _from_files(self, audio: Audio | Callable[[str], Audio], rate: int | None) -> Listen:
        if callable(audio):
            return lambda digits: self._hops(audio(digits), rate)
        hops = self._hops(audio, rate)
        return lambda _: hops

    def _hops(self, audio: Audio, rate: int | None) -> Iterator[Words]:
        """Takes of a phrase are kept apart by a pause."""
        system, hop = self._system, self._system.recipe.analysis.hop
        pause = np.zeros(system.rate * system.recipe.phrase, np.int16)
        clips = [recordings.read(source, system.rate, rate) for source in finding.find(audio)]
        samples = np.concatenate([part for clip in clips for part in (pause, clip)][1:])
        return (samples[start : start + hop] for start in range(0, len(samples), hop))

    def _from_live(self, source: Live, stack: ExitStack) -> Listen:
        """The source is opened at the first prompt."""
        recipe = self._system.recipe

        def shown() -> Generator[Words, None, None]:
            session = native.Session(self._system.front_end.bare)
            with closing(source.hops(recipe.analysis)) as hops, meter(recipe.vad.durations.ample) as show:
                for samples in hops:
                    session.listen(samples)
                    show(samples, recipe.seconds(session.speech_frames))
                    yield samples

        hops = stack.enter_context(closing(shown()))
        return lambda _: hops
