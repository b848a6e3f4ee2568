import pytest

import vox54
from tests.host.storage.test_store import execute
from vox54.thresholds import same_voice


def test_they_can_be_erased_when_nobody_is_left(store, demo, cli):
    store.calibrate(demo / "test/cori")
    [(kept,), *_] = execute(store.path, "SELECT pieces FROM site_voices")
    for name in ("john", "ljspeech"):
        store.remove(name)
    assert kept[2000:2100] in store.path.read_bytes()
    assert cli("calibrate", "--forget")[0] == 0
    assert kept[2000:2100] not in store.path.read_bytes()
    assert execute(store.path, "SELECT count(*) FROM systems") == [(0,)]


@pytest.mark.parametrize(("first", "then"), [("vq", "neural"), ("neural", "vq"), ("vq", "gmm"), ("gmm", "vq-plain")])
def test_a_new_recipe_keeps_the_calibration(demo, tmp_path, cli, monkeypatch, first, then):
    monkeypatch.setattr(same_voice, "LEAST_STDS", 99)  # so that john can stand in for a visitor who is much like him
    store = vox54.Store(tmp_path / "voices.db")
    store.enroll("john", demo / "enroll/john", recipe=first)
    store.calibrate(demo / "test/john")

    status, output, _ = cli("enroll", "john", demo / "enroll/john", "--recipe", then, "--replace")
    spare = then in ("vq", "neural")
    assert (status, "Site voices: 2." in output, f"carried over to {then}" in output) == (0, spare, not spare)
    [moved] = store.speakers()
    assert (store.calibrate(demo / "test/john").moved == []) == spare
    assert moved.threshold > 1.1 * store.calibrate(forget=True).thresholds["john"]
    assert not store.enroll("john", demo / "enroll/john", recipe=first, replace=True).carried_over
