import pytest

import vox54
from vox54.matchers.vq import Vq
from vox54.storage.database import transaction


def fingerprints(store):
    with transaction(store.path) as database:
        return {speaker.name: speaker.system.fingerprint for speaker in database.speakers()}


def test_a_person_keeps_their_recipe_and_a_newcomer_takes_the_stores(readers, cli):
    assert cli("enroll", "a", readers / "enroll/a", "--recipe", "neural")[0] == 0
    assert cli("enroll", "a", readers / "enroll/a", "--replace")[0] == 0
    assert cli("enroll", "b", readers / "enroll/b")[0] == 0
    assert [entry.recipe for entry in vox54.Store().speakers()] == ["neural", "neural"]


def test_a_store_of_two_recipes_asks_which(store, readers):
    store.enroll("c", readers / "enroll/c", recipe="vq-plain")
    with pytest.raises(vox54.Vox54Error, match=r"different recipes \(vq, vq-plain\); choose one with --recipe"):
        store.enroll("d", readers / "enroll/d")
    assert store.enroll("c", readers / "enroll/c", replace=True).recipe == "vq-plain"


@pytest.mark.parametrize("own_file", [False, True])
def test_a_phrase_stays_one_until_a_recipe_is_named(readers, tmp_path, recipe_file, own_file):
    store, recipe = vox54.Store(tmp_path / "voices.db"), recipe_file('base = "vq-plain"') if own_file else "vq-plain"
    name = store.enroll("a", readers / "enroll/a", recipe=recipe).recipe
    done = [
        store.enroll("b", readers / "word/enroll/b", phrase=True),
        store.enroll("b", readers / "word/enroll/b", replace=True),
        store.enroll("c", readers / "enroll/c"),
        store.enroll("b", readers / "enroll/b", replace=True, recipe=recipe),
    ]
    assert [(d.recipe, d.phrase) for d in done] == [(name, True), (name, True), (name, False), (name, False)]


def test_after_a_retuning_the_people_stay_one_group_until_they_are_moved(store, demo, monkeypatch, recipe_file):
    old = fingerprints(store)["john"]
    monkeypatch.setattr(Vq, "vad_tuning", Vq.vad_tuning._replace(contrast_db=7))
    store.enroll("cori", demo / "test/cori")
    store.enroll("john", demo / "enroll/john", recipe="vq", replace=True)
    assert set(fingerprints(store).values()) == {old}

    store.remove("cori")
    for name in ("john", "ljspeech"):
        store.enroll(name, demo / "enroll" / name, recipe=recipe_file('base = "vq"'), replace=True)
    store.enroll("cori", demo / "test/cori")
    [new] = set(fingerprints(store).values())
    assert new != old
