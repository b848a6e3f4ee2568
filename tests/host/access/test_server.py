"""The server and the PC's unit, on loopback and pseudo-terminals."""

import json
import random
import socket
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest

import vox54
from tools.benchmarks.wires import cable, serving
from vox54.access.link import server as limits
from vox54.access.link import unit
from vox54.access.link.lines import address_of


def units(store, folder, count, address):
    for number in range(count):
        store.issue_key(f"unit{number}", "lab", folder / f"{number}.key")
    return [vox54.Unit(folder / f"{number}.key", server=address) for number in range(count)]


def test_the_commands(cli, guarded, demo, tmp_path):
    def attempt(name, voice, *more):
        status, output, _ = cli("unit", name, voice, "--key", "front.key", "--server", address, "--json", *more)
        return status, json.loads(output)["outcome"]

    with serving(guarded.path) as (process, address):
        assert address.startswith("127.0.0.1:")
        assert attempt("john", demo / "test/john") == (0, "opened")
        assert attempt("john", demo / "test/cori") == (1, "denied")
        assert attempt("john", demo / "test/john", "--recipe", "gmm") == (1, "wrong-model")
        assert [cli("remove", "ljspeech")[0], cli("enroll", "new", "--unit", "front")[0]] == [0, 0]
        assert attempt("new", demo / "enroll/ljspeech") == (0, "enrolled")
    assert process.returncode == 0
    assert [path.stat().st_mode & 0o777 for path in (tmp_path / "front.key", guarded.path)] == [0o600] * 2


def test_a_phrase_is_enrolled_and_verified_at_a_unit(readers, guarded, tmp_path):
    enroll, test = readers / "word/enroll/a", readers / "word/test/a"
    guarded.invite("word", "front", recipe="dtw")
    with vox54.Server(guarded, ":0") as server:
        door = vox54.Unit(tmp_path / "front.key", server=server.address, recipe="dtw")
        assert door.attempt("word", enroll).outcome == "enrolled"
        guarded.grant("word", 2)
        assert door.attempt("word", sorted(test.iterdir())[3])


def test_100_units_at_once_lose_no_entry(guarded, voices, tmp_path, monkeypatch):
    monkeypatch.setattr(unit, "WAIT_SECONDS", 15)  # however busy the machine is
    with serving(guarded.path) as (_, address), ThreadPoolExecutor(100) as pool:
        crowd = units(guarded, tmp_path, 100, address)
        assert all(pool.map(lambda door: door.attempt("john", voices[0], rate=12000), crowd))
    assert sorted((entry.unit, entry.reason) for entry in guarded.log()) == sorted(
        (f"unit{n}", "granted") for n in range(100)
    )


def test_a_server_killed_at_any_moment_leaves_the_store_whole_and_units_recover(guarded, voices, tmp_path, monkeypatch):
    monkeypatch.setattr(unit, "WAIT_SECONDS", 0.1)
    rng, opened, stop, progress = random.Random(54), [], threading.Event(), threading.Semaphore(0)
    with serving(guarded.path) as (_, address):
        crowd = units(guarded, tmp_path, 4, address)

    def keep_trying(door):
        while not stop.is_set():
            if door.attempt("john", voices[0], rate=12000):
                opened.append(door)
                progress.release()

    with ThreadPoolExecutor(4) as pool:
        running = [pool.submit(keep_trying, door) for door in crowd]
        try:
            for _ in range(15):
                with serving(guarded.path, address) as (process, _):
                    while progress.acquire(blocking=False):
                        pass
                    assert progress.acquire(timeout=60)
                    stop.wait(rng.uniform(0, 0.05))
                    process.kill()
                assert len(opened) <= sum(map(bool, guarded.log()))
                with closing(sqlite3.connect(guarded.path)) as file:
                    assert file.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        finally:
            stop.set()
    assert [future.result() for future in running] == [None] * 4
    assert {entry.reason for entry in guarded.log()} == {"granted", "unanswered"}
    assert guarded.verify("john", voices[0], rate=12000)


def test_a_noisy_serial_line(guarded, voices, tmp_path, monkeypatch):
    monkeypatch.setattr(unit, "WAIT_SECONDS", 0.3)
    rng, damaged = random.Random(54), []

    def noisy(data):
        if rng.random() < 0.06:
            damaged.append(at := rng.randrange(len(data)))
            return data[:at] + rng.randbytes(rng.randrange(2)) + data[at + 1 :]
        return data

    with cable(noisy) as (near, far), vox54.Server(guarded, ":0", [far]):
        door = vox54.Unit(tmp_path / "front.key", serial=near)
        outcomes = [door.attempt("john", voice, rate=12000).outcome for voice in voices * 2]
    assert (outcomes, len(damaged) > 4) == (["opened", "denied"] * 2, True)


def test_a_serial_port_that_goes_away_is_served_when_it_is_back(guarded, voices, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "REOPEN_SECONDS", 0.05)
    near, far = tmp_path / "near", tmp_path / "far"
    door, server = vox54.Unit(tmp_path / "front.key", serial=str(near)), None
    for _ in range(2):
        with cable() as ends:
            for link, end in zip((near, far), ends, strict=True):
                link.symlink_to(end)
            server = server or vox54.Server(guarded, ":0", [str(far)])
            assert door.attempt("john", voices[0], rate=12000)
            near.unlink()
            far.unlink()
        with monkeypatch.context() as patch:
            patch.setattr(unit, "WAIT_SECONDS", 0.01)
            assert door.attempt("john", voices[0], rate=12000).outcome == "no-link"
    server.close()


@pytest.mark.parametrize("junk", [b"", bytes(range(256)) * 99], ids=["silent", "babbling"])
def test_connections_without_a_key_are_few_and_brief(guarded, voices, tmp_path, monkeypatch, junk):
    monkeypatch.setattr(limits, "MOST_CONNECTIONS", 3)
    monkeypatch.setattr(limits, "STRANGER_SECONDS", 1)
    with vox54.Server(guarded, ":0") as server, ExitStack() as stack:
        *held, extra = (stack.enter_context(socket.create_connection(address_of(server.address), 30)) for _ in range(4))
        assert extra.recv(1) == b""
        for connection in held:
            connection.sendall(junk)
        assert [connection.recv(1) for connection in held] == [b""] * 3
        assert vox54.Unit(tmp_path / "front.key", server=server.address).attempt("john", voices[0], rate=12000)
