"""Whom an export holds, who can read it, and what it leaves behind."""

import json
import os
import resource

import pytest

import vox54
from tests.support.compiling import output_of
from vox54.targets import folder


@pytest.fixture(autouse=True)
def _usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def contents(path):
    return {file: file.read_bytes() for file in path.rglob("*") if file.is_file()}


def others_can_read(*paths):
    return [path.name for path in paths if path.stat().st_mode & 0o077]


def test_only_those_whose_level_was_revoked_are_left_out(cli, store):
    store.unlock("ljspeech")
    store.grant("john", 0)
    assert store.export("out") == ["john", "ljspeech"]
    store.grant("john", None)
    store.unlock("john")
    assert "Left out john: their level was revoked." in cli("export", "-o", "out")[1]
    found = json.loads(cli("export", "-o", "out", "--json")[1])
    assert (found["speakers"], found["revoked"]) == (["ljspeech"], ["john"])
    with pytest.raises(vox54.Vox54Error, match="'john' was revoked"):
        store.export("out", speakers=["john"])
    store.grant("ljspeech", None)
    with pytest.raises(vox54.Vox54Error, match="nobody to export"):
        store.export("out")
    store.grant("john", 1)
    assert store.export("out") == ["john"]


def test_an_export_keeps_no_key_models_or_modes_of_the_one_before(guarded, tmp_path):
    out = tmp_path / "out"
    guarded.export_unit(out, "front", target="c5402")
    assert others_can_read(out, out / "vox54_unit.h") == []
    (out / "Release").mkdir()
    built = [out / name for name in ("firmware", "c5402.out", "Release/c5402.out", "Release/firmware.obj", "example.o")]
    for path in *built, out / "vox54_speakers.h":
        path.touch()
        path.chmod(0o644)
    guarded.export(out, target="c5416")
    assert [path.name for path in (*built, out / "vox54_unit.h") if path.exists()] == []
    assert others_can_read(out / "vox54_speakers.h") == []
    vox54.export_recorder(out, target="c5416")
    assert [path.name for path, text in contents(out).items() if b"ljspeech" in text] == []
    assert not (out / "vox54_known_answer.c").exists()


def test_a_first_export_deletes_nothing_and_leaves_the_folders_mode(store, tmp_path):
    (out := tmp_path / "out").mkdir()
    (out / "example").write_text("mine")
    store.export(out)
    assert ((out / "example").read_text(), others_can_read(out)) == ("mine", ["out"])


@pytest.mark.parametrize("trouble", ["a full disk", "a folder in the way"])
def test_a_failed_export_changes_nothing(store, tmp_path, trouble):
    store.export(out := tmp_path / "out", speakers=["john"])
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    room = (out / "vox54_speakers.h").stat().st_size if trouble == "a full disk" else limits[0]
    if trouble == "a folder in the way":
        (out / "vox54_known_answer.c").unlink()
        (out / "vox54_known_answer.c").mkdir()
    before = contents(out)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with pytest.raises(vox54.Vox54Error, match=r"cannot write .*/vox54_\w+\.[ch]: "):
            store.export(out)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents(out) == before


def test_only_the_owner_can_read_what_is_built_even_where_an_earlier_release_wrote_the_makefiles(
    store, tmp_path, monkeypatch
):
    with monkeypatch.context() as earlier:
        earlier.setattr(folder, "building_privately", str)
        store.export(tmp_path, target="c5416")
    store.export(tmp_path, target="c5416")
    before = contents(tmp_path)
    output_of("make", "-s", "-C", tmp_path, "CFLAGS=-O0")
    output_of("make", "-s", "-C", tmp_path, "-f", "c5416.mak", "firmware", "CFLAGS=-O0")
    built = contents(tmp_path).keys() - before.keys()
    assert {"example", "example.o", "vox54_known_answer", "firmware"} <= {path.name for path in built}
    assert others_can_read(*built) == []
    assert output_of("make", "-sn", "-C", tmp_path, "-f", "c5416.mak").startswith("umask 077;")
