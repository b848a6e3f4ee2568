"""What carries the bytes. Every failure is an OSError."""

import re
import socket
from abc import ABC, abstractmethod

import serial

from vox54.base.arguments import text_of
from vox54.base.errors import MALFORMED, Vox54Error

DEFAULT_PORT = 5454
DEFAULT_BAUD = 115200
SENDING_SECONDS = 2
POLL_SECONDS = 0.05
MOST_READ = 4096


class Line(ABC):
    """A two-way stream of bytes."""

    @abstractmethod
    def read(self) -> bytes:
        """What has come, after waiting up to POLL_SECONDS for it."""

    @abstractmethod
    def write(self, data: bytes) -> None:
        """Sends all the bytes, within SENDING_SECONDS."""

    @abstractmethod
    def close(self) -> None:
        """Releases the line."""


class Connection(Line):
    """A TCP connection."""

    def __init__(self, connected: socket.socket) -> None:
        self._socket = connected
        connected.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    @classmethod
    def to(cls, address: tuple[str, int]) -> "Connection":
        """Connects to a host and port."""
        return cls(socket.create_connection(address, SENDING_SECONDS))

    def read(self) -> bytes:
        """What has come. It raises ConnectionError once the other end has closed."""
        self._socket.settimeout(POLL_SECONDS)
        try:
            if received := self._socket.recv(MOST_READ):
                return received
        except TimeoutError:
            return b""
        raise ConnectionError("the other end closed the connection")

    def write(self, data: bytes) -> None:
        """Sends all the bytes."""
        self._socket.settimeout(SENDING_SECONDS)
        self._socket.sendall(data)

    def close(self) -> None:
        """Closes the socket."""
        self._socket.close()


class SerialPort(Line):
    """8 data bits, no parity and 1 stop bit. `name` is a device, or one of pyserial's URLs."""

    def __init__(self, name: str, baud: int) -> None:
        try:
            sending = None if name.lower().startswith("rfc2217://") else SENDING_SECONDS  # it keeps its own limit
            self._port = serial.serial_for_url(name, baud, timeout=POLL_SECONDS, write_timeout=sending)
        except (*MALFORMED, NotImplementedError, re.error) as error:  # pyserial lets these through for a bad URL
            raise Vox54Error(f"cannot open {name}, which must be a device or a URL with HOST:PORT: {error}") from error

    def read(self) -> bytes:
        """What has come, or nothing."""
        return self._port.read(min(self._port.in_waiting, MOST_READ) or 1)

    def write(self, data: bytes) -> None:
        """Sends all the bytes."""
        self._port.write(data)

    def close(self) -> None:
        """Closes the port."""
        self._port.close()


def address_of(text: str) -> tuple[str, int]:
    """The host and port of HOST, HOST:PORT or :PORT. The host is loopback unless it is given."""
    host, _, port = text_of("an address", text).partition(":")
    if not host.isprintable():
        raise Vox54Error(f"an address is HOST or HOST:PORT, not {text!r}")
    if port and not (port.isascii() and port.isdigit() and len(port) < 6 and int(port) < 2**16):
        raise Vox54Error(f"an address is HOST or HOST:PORT, with a port up to 65535, not {text!r}")
    return host or "127.0.0.1", int(port or DEFAULT_PORT)
