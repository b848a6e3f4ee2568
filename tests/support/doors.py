"""The unit's C and the server's Python, joined by a wire that a test can tamper with, and on which nothing waits."""

from collections import deque
from itertools import count

import numpy as np

from vox54.access.link import native_door
from vox54.access.link.conversation import Conversation
from vox54.access.link.frames import Deframer, framed
from vox54.access.link.models import room_for
from vox54.access.link.unit import OUTCOMES
from vox54.storage.database import transaction


def untouched(frame):
    return frame


class Door:
    """`up` and `down` take each frame, and return the bytes that arrive. `sent` and `answered` list the frames."""

    def __init__(self, store, system, unit="front"):
        with transaction(store.path) as database:
            self.unit = database.access.unit(unit)
        self.system, self.room, self.counter = system, (*room_for(system), 32000), count(self.unit.counter + 1)
        self.server = Conversation(store)

    def attempt(self, name, samples, up=untouched, down=untouched, on_prompt=lambda: None):
        self.sent, self.answered, self.opened = [], [], False
        self._up, self._down, self.prompt, self._deframer = up, down, on_prompt, Deframer()
        self._out, self._in = bytearray(), deque()
        self.shown, self._answer = [], samples if callable(samples) else lambda _: samples
        self._say([] if callable(samples) else samples)
        outcome = OUTCOMES[native_door.attempt(self, self.system.struct, self.unit.id, self.unit.key, self.room, name)]
        assert self.opened == (outcome == "opened")
        return outcome

    def _say(self, samples):
        self._hops = (samples[start : start + 120] for start in range(0, len(samples), 120))

    def show(self, digits):
        """If the attempt was given a function, that makes the samples from the digits."""
        self.shown.append("".join(map(str, digits)))
        self._say(self._answer(self.shown[-1]))

    def send(self, byte):
        self._out.append(byte)

    def receive(self):
        if self._out:
            self.sent.append(bytes(self._out))
            self._out.clear()
            for reply in filter(None, map(self.server.reply, self._deframer.messages(self._up(self.sent[-1])))):
                self.answered.append(framed(reply))
                self._in.extend(self._down(self.answered[-1]))
        return self._in.popleft() if self._in else -1

    def count(self):
        return next(self.counter)

    def read(self):
        return next(self._hops, np.zeros(0, np.int16))

    def unlock(self):
        self.opened = True


def messages(frames):
    return Deframer().messages(b"".join(frames))
