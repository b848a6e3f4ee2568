"""The key file of a unit on a PC. It also keeps the unit's counter."""

import json
import os
import tempfile
from pathlib import Path
from typing import NamedTuple

from vox54.base.errors import MALFORMED, Vox54Error
from vox54.storage.access_tables import Unit

KEY_BYTES = 32
MOST_BYTES = 4096


class Identity(NamedTuple):
    """A unit's number, its key, and the last counter that it used."""

    id: int
    key: bytes
    counter: int

    def text(self) -> str:
        """As one line of JSON."""
        return json.dumps(self._asdict() | {"key": self.key.hex()}) + "\n"


def write_key_file(path: Path, unit: Unit) -> None:
    """Writes a unit's key to a new file, which only its owner can read."""
    try:
        with open(path, "x", encoding="ascii", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(Identity(unit.id, unit.key, 0).text())
    except OSError as error:
        raise Vox54Error(f"cannot write {path}: {error.strerror}") from error


def read_key_file(path: Path) -> Identity:
    """What a key file holds. Any other file is refused."""
    try:
        with path.open("rb") as file:
            fields = json.loads(file.read(MOST_BYTES))
        identity = Identity(int(fields["id"]), bytes.fromhex(fields["key"]), int(fields["counter"]))
        if len(identity.key) == KEY_BYTES and 0 <= identity.id < 2**32 and 0 <= identity.counter < 2**32 - 1:
            return identity
    except OSError as error:
        raise Vox54Error(f"cannot read {path}: {error.strerror}") from error
    except (*MALFORMED, RecursionError):
        pass
    raise Vox54Error(f"{path} is not a unit's key file; `vox54 key issue -o` writes one")


def count_up(path: Path) -> int:
    """The next count, which is on the disk before it is returned."""
    identity, path = read_key_file(path), path.resolve()
    with tempfile.NamedTemporaryFile("w", encoding="ascii", dir=path.parent, delete=False) as file:
        file.write(identity._replace(counter=identity.counter + 1).text())
        file.flush()
        os.fsync(file.fileno())
    Path(file.name).replace(path)
    return identity.counter + 1
