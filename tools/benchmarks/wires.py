"""Serial lines made of pseudo-terminals, and `vox54 serve` as a process."""

import os
import select
import subprocess
import sys
import threading
import tty
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def cable(carry: Callable[[bytes], bytes] = bytes) -> Iterator[list[str]]:
    """The names of two ports that are joined. `carry` may delay or change what passes between them."""
    (one, first), (other, second) = os.openpty(), os.openpty()
    cut = threading.Event()

    def relay() -> None:
        while not cut.is_set():
            for end in select.select([one, other], [], [], 0.02)[0]:
                os.write(one + other - end, carry(os.read(end, 4096)))

    for port in (first, second):
        tty.setraw(port)
    (thread := threading.Thread(target=relay)).start()
    try:
        yield [os.ttyname(first), os.ttyname(second)]
    finally:
        cut.set()
        thread.join()
        for descriptor in (one, first, other, second):
            os.close(descriptor)


@contextmanager
def serving(store: Path, listen: str = ":0") -> Iterator[tuple[subprocess.Popen[str], str]]:
    """Runs `vox54 serve` on the store. Yields the process and the address that it listens on."""
    command = sys.executable, "-m", "vox54", "serve", "--db", store, "--listen", listen
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            assert process.stdout
            yield process, process.stdout.readline().split()[2].rstrip(".")
        finally:
            process.terminate()
