"""Enrolling digits and verifying prompts, on real speech. docs/results/digits.md has the full figures."""

import io
import json
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest

import vox54
from tests.support.doors import Door
from tests.support.signals import looped, not_speech
from vox54.evaluation.prompted import counts_of, joined, results_of, takes_in
from vox54.systems.system import System

RATE = 12000
PEOPLE = "ar06", "ar12", "ar14", "ar16"


@pytest.fixture(scope="module")
def folder(shared, tmp_path_factory):
    for name in PEOPLE:
        shutil.copytree(shared / "speech/digits" / name, tmp_path_factory.getbasetemp() / "digits" / name)
    return tmp_path_factory.getbasetemp() / "digits"


@pytest.fixture(scope="module")
def takes(folder):
    return takes_in(folder, RATE)["ar12"]


@pytest.fixture
def empty(tmp_path):
    return vox54.Store(tmp_path / "voices.db")


@pytest.mark.parametrize("recipe", ["vq", "neural"])
def test_error_rates(cli, folder, recipe):
    """Four people are few, so the bounds allow for chance."""
    rates = json.loads(cli("evaluate", "--digits", folder, "--recipe", recipe, "--json")[1])
    assert rates["trials"] == {"genuine": 160, "one_wrong": 160, "other_words": 320, "impostor": 480}
    assert (rates["genuine"] > 0.85, rates["one_wrong"] < 0.12) == (True, True), rates
    assert (rates["other_words"] <= 0.005, rates["impostor"] <= 0.01) == (True, True), rates


@pytest.mark.parametrize(
    ("digits", "fault"),
    [
        ("012356789", r"lacks the digit 4, at \d\.\d s"),
        ("012345678", "lacks the digit 9"),
        ("01234456789", "has the digit 4 twice, at"),
        ("0123465789", "has the digits 5 and 6 out of order"),
        ("0123956789", "goes wrong at the digit 4"),
        ("", "holds too little speech"),
    ],
)
def test_a_faulty_count_is_refused_with_the_take_and_the_place(empty, takes, digits, fault):
    first, _, third = counts_of(takes, RATE)
    second = joined([takes[int(digit)][1] for digit in digits], RATE)
    with pytest.raises(vox54.Vox54Error, match=f"^take 2 .*({fault})"):
        empty.enroll("one", [first, second, third], digits=True, rate=RATE)
    assert not empty.path.exists()


def test_what_is_no_set_of_counts_is_refused(empty, takes, read):
    counts, short = counts_of(takes, RATE), [joined([digit[n] for digit in takes[:9]], RATE) for n in range(3)]
    for audio, options, cause in [
        (counts[:2], {}, "digits need 3 takes"),
        ([counts[0]] * 3, {}, "same take"),
        (short, {}, "no take has ten words with pauses between, and take 1 seems to have 9"),
        (read / "enroll/1255", {}, "count"),
        (counts, {"recipe": "gmm"}, "do not go with the recipe gmm"),
        (counts, {"phrase": True}, "do not go with a phrase"),
    ]:
        with pytest.raises(vox54.Vox54Error, match=cause):
            empty.enroll("one", audio, digits=True, rate=RATE, **options)


@pytest.mark.parametrize("way", ["microphone", "unit"])
def test_a_person_is_led_through_the_digits(counted, takes, capsys, way):
    """They miss the first 3, and are asked again. The unit has as little room for a take as a C5416 under neural."""
    asked = []

    def respond(digit):
        asked.append(int(digit))
        word = takes[asked[-1]][asked.count(asked[-1])] * (asked != [0, 1, 2, 3])
        return np.pad(word, (6000, 2 * RATE - 6000 - len(word))).astype(np.int16)

    class Person(io.RawIOBase):
        unread = b""

        def read(self, size):
            self.unread += b"".join(respond(digit).tobytes() for digit in capsys.readouterr().err.split()[1::2])
            chunk, self.unread = self.unread[:size].ljust(size, b"\0"), self.unread[size:]
            return chunk

    if way == "unit":
        counted.invite("new", "front", digits=True)
        door = Door(counted, System.named("vq"))
        door.room = *door.room[:2], round(1.5 * RATE)
        assert door.attempt("new", respond) == "enrolled"
    else:
        assert counted.enroll("new", vox54.Pipe(Person(), RATE), digits=True).takes == 3
    assert asked == [0, 1, 2, 3, *range(3, 10), *range(10), *range(10)]
    assert counted.verify("new", joined([takes[d][6] for d in (4, 0, 7, 2, 9)], RATE), prompt="40729", rate=RATE)


@pytest.mark.parametrize("said", ["4072", "407291", "140729", "04729", "0123456789", "40129"])
def test_other_words_are_rejected_as_such(counted, say, said):
    result = counted.verify("john", say(said), prompt="40729", rate=RATE)
    assert (result.verdict, result.wrong_words) == ("reject", True)


@pytest.mark.parametrize("prompt", ["01234", "56789", "13579"])
def test_a_count_holds_no_prompt(counted, say, prompt):
    assert not counted.verify("john", say("0123456789"), prompt=prompt, rate=RATE)


def test_neither_a_gap_nor_a_noise_stands_in_for_a_digit(counted, say):
    rng = np.random.default_rng(54)
    for filling in (np.zeros(6000), rng.normal(0, 3000, 6000), 8000 * np.sin(np.arange(6000))):
        samples = np.r_[say("40")[:-9000], filling, say("29")].astype(np.int16)
        assert not counted.verify("john", samples, prompt="40729", rate=RATE)


def test_only_the_right_words_overrule_a_vad_that_hears_music(counted, speaker_in, say, monkeypatch):
    john = speaker_in(counted, "john")
    monkeypatch.setattr(john.system.struct.pointer.speech, "movement_q8", 255)
    right, wrong = results_of(say("40729"), [(john, [4, 0, 7, 2, 9]), (john, [4, 0, 1, 2, 9])])
    assert (right.verdict, right.speech_seconds > 1, wrong.verdict) == ("accept", True, "no-speech")


def test_no_noise_tune_or_loop_passes_for_a_prompt(counted, speaker_in, say):
    claims = [(speaker_in(counted, "john"), digits) for digits in ([4, 0, 7, 2, 9], [6] * 5)]
    for name, samples in [*not_speech(RATE, 3), ("loop", looped(say("4"), RATE, 0.3))]:
        assert not any(results_of(samples, claims)), name


def test_a_beep_a_wait_and_long_pauses_do_no_harm(counted, say):
    beep = np.r_[6000 * np.sin(np.arange(2400) * 0.6), np.zeros(2 * RATE)]
    samples = np.concatenate([beep, *map(say, "40729"), np.zeros(5 * RATE)])
    samples += np.random.default_rng(54).normal(0, 30, len(samples))
    assert counted.verify("john", samples.astype(np.int16), prompt="4 0 7 2 9", rate=RATE)


def test_chunks_of_any_size_give_the_same_result(counted, say):
    verifier, samples = counted.verifier("john", prompt="٤٠٧٢٩"), say("40729")
    ended = [verifier.listen(chunk) or verifier.heard_enough for chunk in np.array_split(samples, 331)]
    assert verifier.result() == counted.verify("john", samples, prompt="40729", rate=RATE)
    assert 0.8 * len(ended) < ended.index(True) < len(ended) - 1


def test_the_command_says_what_was_wrong(cli, counted, say, demo):
    say("40729").tofile("said.raw")
    command = "verify", "john", "said.raw", "--rate", RATE, "--prompt"
    assert cli(*command, "40729")[0] == 0
    assert cli(*command, "81536")[1].endswith("\nThe voice matches, but the words do not.\n")
    assert cli("verify", "john", demo / "test/cori/1.ogg", "--prompt", "40729")[1].endswith("voice does not match.\n")
    assert "string of 5 digits" in cli(*command, "4072")[2]
    assert "no digits" in cli("verify", "ljspeech", *command[2:], "40729")[2]
    assert "vq, digits" in cli("list")[1]


def test_digits_stay_until_another_recipe_is_named(counted, demo):
    with pytest.raises(vox54.Vox54Error, match="name a --recipe"):
        counted.enroll("john", demo / "enroll/john", replace=True)
    assert not counted.enroll("john", demo / "enroll/john", replace=True, recipe="vq").digits
    assert counted.access("lab", "john", demo / "test/john/1.ogg")


def test_damaged_digits_deny_and_block_nobody_else(counted, say, demo):
    with closing(sqlite3.connect(counted.path)) as file, file:
        file.execute("UPDATE digits SET templates = substr(templates, 1, 900)")
    assert [entry.damaged for entry in counted.speakers()] == [True, False]
    with pytest.raises(vox54.Vox54Error, match="digits of 'john' are damaged"):
        counted.access("lab", "john", say(counted.prompt("lab", "john").digits), rate=RATE)
    assert counted.access("lab", "ljspeech", demo / "test/ljspeech/1.ogg")
