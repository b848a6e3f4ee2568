"""Each argument of each public call, in turn, is given values of the wrong type."""

import inspect
import io

import numpy as np
import pytest

import vox54

WRONG = 3.5, object(), b"\0", [None], {1: 2}, np.zeros((2, 2, 2)), "\0"
WORDS = np.ones((8, 2), np.int16)


def calls(store, demo):
    """Each with right arguments that it requires. Where a right call would take long, one is a missing file."""
    clip, absent = demo / "test/john/1.ogg", "absent"
    required = {
        "name": "john", "audio": clip, "resource": "lab", "unit": "front", "level": 1, "file": "file", "new": "jack",
        "folder": "out", "path": "book.h", "samples": np.ones(999, np.int16), "features": WORDS, "codebook": WORDS,
        "size": 2, "q": 9, "enroll": absent, "test": absent, "trials": absent, "speech": absent, "output": "out.npz",
        "target": "c5416", "program": absent, "key_file": "front.key", "store": store,
    }  # fmt: skip
    functions = {name: f for name in vox54.__all__ if inspect.isfunction(f := getattr(vox54, name))}
    methods = {name: m for name in dir(store) if not name.startswith("_") and callable(m := getattr(store, name))}
    classes = {name: getattr(vox54, name) for name in ("Store", "Unit", "Server", "Recording", "Pipe")}
    slow = {"enroll": {"audio": absent, "name": "new"}, "check": {"audio": absent}, "simulate": {"audio": absent}}
    for name, call in (functions | methods | classes).items():
        parameters = [p for p in inspect.signature(call).parameters.values() if p.kind != p.VAR_KEYWORD]
        right = {p.name: required[p.name] for p in parameters if p.default is p.empty} | slow.get(name, {})
        right |= {"Pipe": {"file": io.BytesIO()}, "Server": {"listen": "127.0.0.1:0"}}.get(name, {})
        yield from ((name, call, right, p.name) for p in parameters if "bool" not in str(p.annotation))


def test_a_wrong_type_raises_nothing_but_vox54_error(guarded, demo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    escaped, refused = {}, 0
    for name, call, right, key in calls(guarded, demo):
        for value in WRONG:
            try:
                getattr(call(**right | {key: value}), "close", int)()
            except vox54.Vox54Error:
                refused += 1
            except Exception as error:
                escaped[f"{name}({key}={value!r:.20})"] = repr(error)[:80]
    assert (escaped, refused > 900) == ({}, True)


@pytest.mark.parametrize(
    "url", ["rfc2217://", "rfc2217://127.0.0.1", "rfc2217://127.0.0.1:port", "socket://", "nosuch://"]
)
def test_a_bad_serial_url_gets_one_line(cli, guarded, url):
    status, _, errors = cli("serve", "--listen", "127.0.0.1:0", "--serial", url)
    assert (status, errors.count("\n")) == (2, 1)
