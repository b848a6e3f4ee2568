"""What is damaged of one person or one system holds up nobody else, and can be removed or replaced."""

import pytest

import vox54
from tests.host.storage.test_store import execute

MODELS = {
    "model": ("UPDATE speakers SET voice = substr(voice, 1, 999) WHERE name = 'john'", "damaged"),
    "another's arrays": ("UPDATE speakers SET voice = (SELECT speech FROM kept) WHERE name = 'john'", "damaged"),
    "recipe": ("UPDATE systems SET recipe = '{}' WHERE name = 'vq'", "damaged"),
    "setting": ("UPDATE systems SET recipe = replace(recipe, '0.95', '0.9') WHERE name = 'vq'", "not the one that"),
    "background": ("UPDATE systems SET background = x'00' WHERE name = 'vq'", "damaged"),
    "vad": ("DELETE FROM vad WHERE system IN (SELECT fingerprint FROM systems WHERE name = 'vq')", "damaged"),
}
SPEECH = {
    "kept speech": "UPDATE kept SET speech = substr(speech, 1, 999) WHERE name = 'john'",
    "a model in its place": "UPDATE kept SET speech = (SELECT voice FROM speakers) WHERE name = 'john'",
    "no row": "DELETE FROM kept WHERE name = 'john'",
    "site voices": "UPDATE site_voices SET pieces = 'text'",
}


@pytest.mark.parametrize("cure", ["remove", "replace"])
@pytest.mark.parametrize(("damage", "message"), MODELS.values(), ids=MODELS)
def test_a_damaged_model(store, demo, cli, damage, message, cure):
    store.enroll("cori", demo / "test/cori", recipe="vq-plain")
    execute(store.path, damage)
    with pytest.raises(vox54.Vox54Error, match=message):
        store.verify("john", demo / "test/john/1.ogg")
    status, output, _ = cli("list")
    assert (status, "model of john is damaged" in output, "model of cori" in output) == (0, True, False)
    assert store.identify(demo / "test/cori/1.ogg").speaker == "cori"
    assert "cori" in store.calibrate().thresholds
    store.enroll("cori", demo / "test/cori", replace=True)

    if cure == "remove":
        store.remove("john")
        assert [entry.name for entry in store.speakers()] == ["ljspeech", "cori"]
        store.enroll("john", demo / "enroll/john", recipe="vq")
    else:
        store.enroll("john", demo / "enroll/john", replace=True)
    assert [entry.damaged for entry in store.speakers()] == [False] * 3
    assert store.verify("john", demo / "test/john/1.ogg")


@pytest.mark.parametrize("recipe", ["vq", "hybrid-nn"])
@pytest.mark.parametrize("damage", SPEECH.values(), ids=SPEECH)
def test_damaged_speech(readers, tmp_path, recipe, damage):
    store = vox54.Store(tmp_path / "voices.db")
    store.enroll("john", readers / "enroll/a", recipe=recipe)
    store.calibrate(readers / "test-long/d")
    execute(store.path, damage)
    store.enroll("b", readers / "enroll/b")
    assert store.verify("john", readers / "enroll/a")
    assert store.verify("b", readers / "enroll/b")
    store.remove("john")
    assert list(store.calibrate().thresholds) == ["b"]
