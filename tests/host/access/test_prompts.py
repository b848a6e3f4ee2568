"""A prompt serves one attempt, expires, is unlike the recent ones, and cannot be fished for."""

import io
import json
import time
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

import vox54
from tests.support.doors import Door, messages
from vox54.access.admission import MOST_FAILURES, PROMPT_SECONDS
from vox54.access.link.frames import Type
from vox54.access.prompts import draw
from vox54.core.digits import DigitTemplates
from vox54.storage.database import transaction
from vox54.storage.prompt_tables import KEPT_PROMPTS
from vox54.systems.system import System
from vox54.verification import verifier


def reasons(store):
    return [attempt.reason for attempt in store.log()]


def answer(store, say, digits, resource="lab"):
    return store.access(resource, "john", say(digits), rate=12000).reason


def test_prompts_are_even_and_unlike_the_recent_ones_and_the_count():
    prompts = [draw([]) for _ in range(3000)]
    assert {len(set(prompt)) for prompt in prompts} == {5}
    assert all(200 < count < 400 for place in range(5) for count in Counter(p[place] for p in prompts).values())
    assert not [p for p in prompts if any("0123456789"[n : n + 4] in p for n in range(7))]

    recent = []
    for _ in range(2 * KEPT_PROMPTS + 1):
        recent.append(draw(recent))
    assert min(sum(a != b for a, b in zip(*pair, strict=True)) for pair in combinations(recent, 2)) >= 3


def test_a_recording_opens_the_door_once(counted, say):
    first = counted.prompt("lab", "john").digits
    assert [answer(counted, say, first), answer(counted, say, first)] == ["granted", "no-prompt"]
    assert counted.prompt("lab", "john").digits != first
    assert answer(counted, say, first) == "wrong-words"


def test_a_prompt_serves_only_its_own_resource(counted, say):
    counted.protect("roof", 1)
    digits = counted.prompt("lab", "john").digits
    assert [answer(counted, say, digits, "roof"), answer(counted, say, digits)] == ["no-prompt", "granted"]


def test_a_prompt_that_is_being_judged_serves_no_second_attempt(counted, say, monkeypatch):
    digits, load, meanwhile = counted.prompt("lab", "john").digits, verifier.recordings.load, []
    monkeypatch.setattr(
        verifier.recordings, "load", lambda *a, **k: (meanwhile.append(answer(counted, say, digits)), load(*a, **k))[1]
    )
    assert (answer(counted, say, digits), meanwhile) == ("granted", ["no-prompt"])


@pytest.mark.parametrize("seconds", [PROMPT_SECONDS + 1, -60])
def test_a_prompt_expires(counted, say, monkeypatch, seconds):
    digits, now = counted.prompt("lab", "john").digits, time.time()
    monkeypatch.setattr(time, "time", lambda: now + seconds)
    assert answer(counted, say, digits) == "expired"


@pytest.mark.parametrize("way", ["drop", "stay silent", "give no audio", "cut the line"])
def test_fishing_for_a_prompt_locks_the_name(counted, way):
    door, drawn = Door(counted, System.named("vq")), []
    for _ in range(MOST_FAILURES + 3):
        if way == "cut the line":
            door.attempt("john", np.zeros(0, np.int16), up=lambda frame: b"" if door.shown else frame)
            drawn += door.shown
            continue
        if not (prompt := counted.prompt("lab", "john")):
            continue
        drawn.append(prompt.digits)
        if way == "stay silent":
            counted.access("lab", "john", np.zeros(12000, np.int16), rate=12000)
        elif way == "give no audio":
            with pytest.raises(vox54.Vox54Error):
                counted.access("lab", "john", "absent.wav")
    assert (len(drawn), list(counted.levels().locked), reasons(counted)[-1]) == (MOST_FAILURES, ["john"], "locked")


def test_dropped_prompts_do_not_push_out_one_that_was_said(counted, say):
    assert answer(counted, say, said := counted.prompt("lab", "john").digits) == "granted"
    for _ in range(KEPT_PROMPTS + 5):
        counted.unlock("john")
        counted.prompt("lab", "john")
    with transaction(counted.path) as database:
        recent = database.prompts.recent("john")
    assert (said in recent, len(recent)) == (True, KEPT_PROMPTS + 2)
    counted.remove("john")
    with transaction(counted.path) as database:
        assert (database.prompts.recent("john"), database.has_digits("john")) == ([], False)


def test_the_log_tells_voice_from_words_and_the_door_does_not(cli, counted, say, demo):
    say("40729").tofile("words.raw")
    outputs = []
    for clip in ("words.raw", demo / "test/cori/1.ogg"):
        while sum(a != b for a, b in zip(cli("prompt", "lab", "john")[1], "40729", strict=False)) < 3:
            counted.unlock("john")
        outputs.append(cli("access", "lab", "john", clip, "--rate", 12000, "--encoding", "s16le"))
    assert outputs == [(1, "denied: the speech does not match\n", "")] * 2
    assert [reason for reason in reasons(counted) if reason != "dropped"] == ["wrong-words", "wrong-voice"]


def test_live_audio_is_prompted_on_standard_error(counted, say, capsys):
    class Answering(io.RawIOBase):
        spoken = None

        def read(self, size):
            self.spoken = self.spoken or io.BytesIO(say(capsys.readouterr().err.split()[1:]).tobytes() + bytes(10**6))
            return self.spoken.read(size)

    assert counted.access("lab", "john", vox54.Pipe(person := Answering(), 12000))
    assert person.spoken.tell() < 2 * 12000 * 6


def test_a_prompted_resource_refuses_people_who_lack_digits(cli, counted, demo):
    clip = demo / "test/ljspeech/1.ogg"
    assert cli("protect", "lab", "--level", 1, "--prompted")[1] == "lab needs level 1, and a prompted attempt.\n"
    counted.protect("lab", 0)
    assert json.loads(cli("levels", "--json")[1])["prompted"] == ["lab"]
    assert "not enrolled their digits" in cli("access", "lab", "ljspeech", clip)[1]
    assert "--digits --replace" in cli("prompt", "lab", "ljspeech")[2]
    cli("protect", "lab", "--level", 1, "--no-prompted")
    assert counted.access("lab", "ljspeech", clip)


def test_a_unit_is_prompted_and_gets_only_those_digits(counted, say, voices, monkeypatch):
    door, words, sent = Door(counted, System.named("vq")), DigitTemplates.words, []
    monkeypatch.setattr(DigitTemplates, "words", lambda *arguments: sent.append(words(*arguments)) or sent[-1])
    assert door.attempt("john", say) == "opened"
    [digits] = door.shown
    assert [n for n, states in enumerate(DigitTemplates.of(sent[0]).states) if len(states)] == sorted(map(int, digits))
    assert counted.log()[-1].score == counted.verify("john", say(digits), prompt=digits, rate=12000).score

    endings = []
    for samples in (say(digits), voices[1]):
        assert door.attempt("john", samples) == "denied"
        endings.append([(message[0], len(message)) for message in messages(door.answered[-1:])])
    assert endings[0] == endings[1] == [(Type.DENY, 18)]
    assert reasons(counted) == ["granted", "wrong-words", "wrong-voice"]


def test_the_pcs_unit_prints_the_prompt(counted, demo, tmp_path, capsys):
    with vox54.Server(counted, ":0") as server:
        unit = vox54.Unit(tmp_path / "front.key", server=server.address)
        visit = unit.attempt("john", lambda digits: [demo / f"digits/{digit}.ogg" for digit in digits])
    assert (visit.outcome, capsys.readouterr().err) == ("opened", f"Say {' '.join(visit.prompt)}\n")
