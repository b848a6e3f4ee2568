"""`vox54 serve`: a thread for each line."""

import socket
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from functools import partial
from typing import Self

from vox54.access.clock import catch_up_store
from vox54.access.link.conversation import Conversation
from vox54.access.link.frames import Deframer, framed
from vox54.access.link.lines import DEFAULT_BAUD, POLL_SECONDS, Connection, Line, SerialPort, address_of
from vox54.base.arguments import listed
from vox54.base.errors import Vox54Error
from vox54.base.notes import log
from vox54.storage.database import require_store, transaction
from vox54.storage.people import People

MOST_CONNECTIONS = 256
STRANGER_SECONDS = 5  # for a connection to show that it has a key
IDLE_SECONDS = 60  # after it last did
REOPEN_SECONDS = 1
CLOCK_SECONDS = 1  # between looks at the locks and invitations


class Server:
    """Answers units from when it is made until it is closed, on TCP and on any serial ports."""

    def __init__(self, store: People, listen: str = "", serial: Sequence[str] = (), baud: int = DEFAULT_BAUD) -> None:
        if not isinstance(store, People):
            raise Vox54Error(f"a server needs a Store, not {store!r}")
        require_store(store.path)
        serial = listed("the serial ports", serial)
        with transaction(store.path, write=True):
            self._store, self._closing, self._threads = store, threading.Event(), list[threading.Thread]()
        with ExitStack() as unless_all_open:
            try:
                self._socket = unless_all_open.enter_context(
                    socket.create_server(address_of(listen), backlog=MOST_CONNECTIONS)
                )
                ports = [unless_all_open.enter_context(closing(SerialPort(name, baud))) for name in serial]
            except OSError as error:
                raise Vox54Error(f"cannot serve: {error.strerror or error}") from error
            unless_all_open.pop_all()
        self.address = "{}:{}".format(*self._socket.getsockname())
        self._places = threading.Semaphore(MOST_CONNECTIONS)
        for name, port in zip(serial, ports, strict=True):
            self._start(partial(self._serve_port, port, partial(SerialPort, name, baud)))
        self._start(self._watch_clock)
        self._accepting = threading.Thread(target=self._accept, daemon=True)
        self._accepting.start()

    def close(self) -> None:
        """Stops answering, and waits for every line's thread to end."""
        self._closing.set()
        self._accepting.join()
        self._socket.close()
        for thread in self._threads:
            thread.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _start(self, work: Callable[[], None]) -> None:
        self._threads = [*filter(threading.Thread.is_alive, self._threads), threading.Thread(target=work, daemon=True)]
        self._threads[-1].start()

    def _watch_clock(self) -> None:
        """An invitation must be seen to expire, or setting the clock back would revive it."""
        while not self._closing.wait(CLOCK_SECONDS):
            with suppress(Vox54Error):  # an attempt would meet the same error, and log it
                catch_up_store(self._store.path)

    def _accept(self) -> None:
        self._socket.settimeout(POLL_SECONDS)
        while not self._closing.is_set():
            with suppress(OSError):
                connected, _ = self._socket.accept()
                if self._places.acquire(blocking=False):
                    self._start(partial(self._serve_connection, connected))
                else:
                    connected.close()

    def _serve_connection(self, connected: socket.socket) -> None:
        try:
            with connected, suppress(OSError):
                self._converse(Connection(connected), patient=False)
        finally:
            self._places.release()

    def _serve_port(self, port: Line | None, reopen: Callable[[], Line]) -> None:
        """A port that goes away, as a Bluetooth one does, is tried until it is back."""
        while not self._closing.is_set():
            try:
                with closing(port or reopen()) as line:
                    self._converse(line, patient=True)
            except Exception as error:  # pyserial lets termios.error through, and the next attempt needs this thread
                if port:
                    log.error("lost a serial port: %s", error)
                port = None
                self._closing.wait(REOPEN_SECONDS)

    def _converse(self, line: Line, patient: bool) -> None:
        conversation, deframer = Conversation(self._store), Deframer()
        opened_at = conversation.proven_at
        while not self._closing.is_set():
            limit = STRANGER_SECONDS if conversation.proven_at == opened_at else IDLE_SECONDS
            if not patient and time.monotonic() - conversation.proven_at > limit:
                return
            for message in deframer.messages(line.read()):
                if reply := conversation.reply(message):
                    line.write(framed(reply))
