"""People share one network, so each one who comes or goes changes everyone's model."""

import pytest

import vox54
from vox54.matchers.hybrid_nn import HybridNn

NAMES = "a", "b", "c"


@pytest.fixture
def enrolled(readers, tmp_path):
    def enrol(*names):
        store = vox54.Store(tmp_path / f"{'-'.join(names)}.db")
        return store, [store.enroll(name, readers / "enroll" / name, recipe="hybrid-nn").moved for name in names]

    return enrol


def test_a_store_gives_the_scores_of_evaluate(enrolled, readers, tmp_path):
    store, moved = enrolled(*NAMES)
    assert moved == [[], ["a"], ["a", "b"]]
    for part in ("enroll", "test-long"):
        (tmp_path / part).mkdir()
        for name in NAMES:
            (tmp_path / part / name).symlink_to(readers / part / name)
    found = vox54.evaluate(tmp_path / "enroll", tmp_path / "test-long", recipe="hybrid-nn")
    results = [[store.verify(name, clip) for clip in found.clips] for name in NAMES]
    assert [[(r.score, bool(r)) for r in row] for row in results] == [
        list(zip(*rows, strict=True)) for rows in zip(found.scores, found.accepted, strict=True)
    ]


def test_removing_someone_leaves_the_network_that_never_knew_them(enrolled, speaker_in):
    (store, _), (without, _) = enrolled(*NAMES), enrolled("a", "c")
    old_weights = speaker_in(store, "a").parameters["first_weights"].tobytes()[:64]
    assert old_weights in store.path.read_bytes()
    assert store.remove("b") == ["a", "c"]
    assert old_weights not in store.path.read_bytes()
    for name in ("a", "c"):
        assert speaker_in(store, name).model.digest() == speaker_in(without, name).model.digest()


def test_an_export_holds_the_network_once(enrolled, tmp_path):
    enrolled(*NAMES)[0].export(tmp_path)
    assert (tmp_path / "vox54_speakers.h").read_text().count("static const vox54_network") == 1


def test_past_the_limit_nothing_changes(enrolled, readers, monkeypatch):
    monkeypatch.setattr(HybridNn, "joint_limit", 1)
    store, _ = enrolled("a")
    with pytest.raises(vox54.Vox54Error, match="takes up to 1 people"):
        store.enroll("b", readers / "enroll/b", recipe="hybrid-nn")
    assert store.enroll("a", readers / "enroll/b", recipe="hybrid-nn", replace=True).moved == []
