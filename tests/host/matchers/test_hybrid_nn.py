"""People share one network, so each one who comes or goes changes everyone's model."""

import pytest

import vox54
from vox54.matchers.hybrid_nn import HybridNn

NAMES = "1255", "1272", "1462"


@pytest.fixture
def enrolled(read, tmp_path):
    def enrol(*names):
        store = vox54.Store(tmp_path / f"{'-'.join(names)}.db")
        return store, [store.enroll(name, read / "enroll" / name, recipe="hybrid-nn").moved for name in names]

    return enrol


def test_a_store_gives_the_scores_of_evaluate(enrolled, read, tmp_path):
    store, moved = enrolled(*NAMES)
    assert moved == [[], ["1255"], ["1255", "1272"]]
    for part in ("enroll", "test-15s"):
        (tmp_path / part).mkdir()
        for name in NAMES:
            (tmp_path / part / name).symlink_to(read / part / name)
    found = vox54.evaluate(tmp_path / "enroll", tmp_path / "test-15s", recipe="hybrid-nn")
    results = [[store.verify(name, clip) for clip in found.clips] for name in NAMES]
    assert [[(r.score, bool(r)) for r in row] for row in results] == [
        list(zip(*rows, strict=True)) for rows in zip(found.scores, found.accepted, strict=True)
    ]


def test_removing_someone_leaves_the_network_that_never_knew_them(enrolled, speaker_in):
    (store, _), (without, _) = enrolled(*NAMES), enrolled("1255", "1462")
    old_weights = speaker_in(store, "1255").parameters["first_weights"].tobytes()[:64]
    assert old_weights in store.path.read_bytes()
    assert store.remove("1272") == ["1255", "1462"]
    assert old_weights not in store.path.read_bytes()
    for name in ("1255", "1462"):
        assert speaker_in(store, name).model.digest() == speaker_in(without, name).model.digest()


def test_an_export_holds_the_network_once(enrolled, tmp_path):
    enrolled(*NAMES)[0].export(tmp_path)
    assert (tmp_path / "vox54_speakers.h").read_text().count("static const vox54_network") == 1


def test_past_the_limit_nothing_changes(enrolled, read, monkeypatch):
    monkeypatch.setattr(HybridNn, "joint_limit", 1)
    store, _ = enrolled("1255")
    with pytest.raises(vox54.Vox54Error, match="takes up to 1 people"):
        store.enroll("1272", read / "enroll/1272", recipe="hybrid-nn")
    assert store.enroll("1255", read / "enroll/1272", recipe="hybrid-nn", replace=True).moved == []
