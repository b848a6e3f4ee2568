"""Attempts at a unit, with every kind of trouble on the line."""

import random
import time
from itertools import count, product

import numpy as np
import pytest

import vox54
from tests.support.doors import Door, messages
from vox54.access.link import conversation
from vox54.access.link.frames import Type, framed
from vox54.access.link.models import serialised
from vox54.recipes.files import BUILT_IN
from vox54.systems.system import System


@pytest.fixture
def door(guarded):
    return Door(guarded, System.named("vq"))


def reasons(store):
    return [entry.reason for entry in store.log()]


def is_a(kind, frame):
    return messages([frame])[0][0] == kind


@pytest.mark.parametrize("recipe", BUILT_IN)
def test_each_recipes_model_gives_the_score_of_the_pc(guarded, readers, recipe):
    enroll, test = (
        (readers / "word/enroll", readers / "word/test")
        if recipe == "dtw"
        else (readers / "enroll", readers / "test-long")
    )
    name, other = sorted(folder.name for folder in enroll.iterdir())[1:3]
    for person in (name, other)[: 1 + (recipe == "hybrid-nn")]:
        guarded.enroll(person, enroll / person, recipe=recipe)
    guarded.grant(name, 2)
    door = Door(guarded, System.named(recipe))
    for person in (name, other):
        verifier = guarded.verifier(name)
        samples = vox54.load(min((test / person).iterdir()), to_rate=verifier.rate)
        for start in range(0, min(len(samples), 10 * verifier.rate), 120):
            verifier.listen(samples[start : start + 120 * (not verifier.heard_enough)])
        assert door.attempt(name, samples) == ("opened" if verifier.result() else "denied")
        assert guarded.log()[-1].score == verifier.result().score


def test_the_servers_rules_hold_at_a_unit(guarded, door, voices):
    john, stranger = voices
    claims = [("john", john[:999]), ("ljspeech", john), ("é" * 118, john), ("john\0", john), *[("john", stranger)] * 5]
    assert [door.attempt(*claim) for claim in [*claims, ("john", john)]] == ["no-speech", *["denied"] * 9]
    assert reasons(guarded) == ["no-speech", "no-level", *["unknown-name"] * 2, *["wrong-voice"] * 5, "locked"]
    assert {(entry.resource, entry.unit) for entry in guarded.log()} == {("lab", "front")}
    assert [message[0] for message in messages(door.answered)] == [Type.CHALLENGE, Type.DENY]


def test_neither_name_nor_model_nor_audio_shows_on_the_line(guarded, door, voices, speaker_in):
    assert door.attempt("john", voices[0]) == "opened"
    line, model = b"".join(messages(door.sent + door.answered)), serialised(speaker_in(guarded, "john").model)
    assert [part for part in (b"john", *(model[n : n + 8] for n in range(0, len(model) - 8, 8))) if part in line] == []
    assert len(b"".join(door.sent)) < 600


def test_the_log_has_the_attempt_before_each_answer(guarded, door, voices):
    seen = {}
    door.attempt(
        "john", voices[0], down=lambda frame: seen.update({messages([frame])[0][0]: reasons(guarded)}) or frame
    )
    assert seen == {Type.CHALLENGE: [], Type.MODEL: ["unanswered"], Type.GRANT: ["granted"]}


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda store, _: store.revoke_key("front"), "revoked-key"),
        (lambda store, _: store.grant("john", 1), "low-level"),
        (lambda store, _: store.remove("john"), "model-changed"),
        (lambda store, demo: store.enroll("john", demo / "test/cori", replace=True), "model-changed"),
    ],
)
def test_a_change_during_an_attempt_holds_at_once(guarded, door, voices, demo, change, reason):
    assert door.attempt("john", voices[0], on_prompt=lambda: change(guarded, demo)) == "denied"
    assert reasons(guarded) == [reason]


def test_a_wrong_or_revoked_key_gets_nothing(guarded, door, voices):
    right = door.unit
    for wrong in (right._replace(key=bytes(32)), right._replace(id=right.id ^ 1)):
        door.unit = wrong
        assert door.attempt("john", voices[0]) == "no-link"
    guarded.revoke_key("front")
    guarded.issue_key("front", "lab")
    door.unit = right
    assert (door.attempt("john", voices[0]), door.answered, guarded.log()) == ("no-link", [], [])


def test_a_counter_that_fails_or_goes_back_denies(guarded, door, voices):
    door.counter = iter([5, 5, 4, 0, 6])
    assert [door.attempt("john", voices[0]) for _ in range(5)] == ["opened", "denied", "denied", "unit-fault", "opened"]
    assert reasons(guarded) == ["granted", "old-counter", "old-counter", "granted"]


def test_a_recorded_attempt_fools_neither_end(guarded, door, voices):
    assert door.attempt("john", voices[0]) == "opened"
    requests, replies = messages(door.sent), door.answered
    assert [reply[0] for reply in map(door.server.reply, requests) if reply] == [Type.CHALLENGE]
    assert reasons(guarded) == ["granted"]

    for start in (0, 1):  # from the old challenge, and from the new one
        old = iter(replies[start:])
        assert (
            door.attempt(
                "john", voices[0], down=lambda new, s=start, old=old: new if len(door.answered) <= s else next(old, b"")
            )
            == "no-link"
        )
    assert door.attempt("john", voices[1], down=lambda new: replies[-1] if is_a(Type.DENY, new) else new) == "no-link"


def test_no_forged_change_to_any_message_opens_the_door(guarded, door, voices):
    """The checksum is made right again. Even the right voice must then stay out."""
    door.attempt("john", voices[0])
    exchanges = len(door.sent)
    for side, number, place in product(("up", "down"), (0, 1, 2, exchanges - 2, exchanges - 1), (0, 1, 5, -1)):
        seen = {}

        def forge(frame, seen=seen, number=number, place=place):
            [message] = map(bytearray, messages([frame]))
            message[place] ^= 15 * (seen.setdefault(frame, len(seen)) == number)
            return framed(bytes(message))

        assert door.attempt("john", voices[0], **{side: forge}) == "no-link", (side, number, place)


def test_messages_out_of_order_or_sent_back_never_stand_in_for_the_right_one(guarded, door, voices):
    def all_before(frame):
        return b"".join(old for old in [*door.answered[-2::-1], *door.sent, frame] if not is_a(Type.GRANT, old))

    assert door.attempt("john", voices[0], down=all_before) == "no-link"
    assert door.attempt("john", voices[0], up=lambda frame: b"".join(door.sent[:0:-1]) or frame) == "opened"
    assert reasons(guarded) == ["granted"] * 2


def test_cutting_the_line_tells_a_stranger_nothing(door, voices):
    def cut(frame):
        return frame * (not is_a(Type.RESULT, frame))

    assert [door.attempt("john", voice, up=cut) for voice in voices] == ["no-link"] * 2


def test_a_result_that_was_held_back_is_too_late(guarded, door, voices, monkeypatch):
    later = time.monotonic() + 31
    assert (
        door.attempt("john", voices[0], on_prompt=lambda: monkeypatch.setattr(time, "monotonic", lambda: later))
        == "no-link"
    )
    assert reasons(guarded) == ["unanswered"]


@pytest.mark.parametrize(("rate", "least_opened"), [(1e-4, 59), (1e-3, 40), (1e-2, 0)])
def test_dropped_and_flipped_bytes_cause_no_wrong_grant(guarded, door, voices, rate, least_opened):
    rng, opened = np.random.default_rng(54), [0, 0]

    def noisy(frame):
        data, luck = np.frombuffer(frame, np.uint8), rng.random(len(frame))
        return (data ^ ((luck < rate) << rng.integers(8, size=len(data))).astype(np.uint8))[luck > rate / 2].tobytes()

    for number in range(120):
        guarded.unlock("john")
        before, outcome = len(guarded.log()), door.attempt("john", voices[number % 2], noisy, noisy)
        opened[number % 2] += outcome == "opened"
        assert (reasons(guarded)[before:] == ["granted"]) if outcome == "opened" else len(guarded.log()) <= before + 1
    assert (opened[0] >= least_opened, opened[1]) == (True, 0)
    assert len({entry.score for entry in guarded.log()} - {None}) <= 2
    assert door.attempt("john", voices[0]) == "opened"


def test_a_model_of_another_recipe_is_refused_by_both_ends(guarded, door, voices, demo, speaker_in, monkeypatch):
    assert Door(guarded, System.named("lpcc-vq")).attempt("john", voices[0]) == "wrong-model"
    guarded.enroll("other", demo / "enroll/john", recipe="lpcc-vq")
    monkeypatch.setattr(conversation, "serialised", lambda _: serialised(speaker_in(guarded, "other").model))
    door.counter = count(9)
    assert door.attempt("john", voices[0]) == "wrong-model"
    assert reasons(guarded) == ["wrong-recipe", "unit-fault"]


def test_the_server_survives_any_true_message(guarded, door):
    """From a unit that has the key, and a fault."""
    rng, server = random.Random(54), door.server
    guarded.invite("new", "front")
    heads = [door.system.fingerprint.to_bytes(4) + rate.to_bytes(2) for rate in (12000, 0)]
    for counter in range(1, 300):
        challenge = server.reply(conversation.HELLO.pack(Type.HELLO, door.unit.id, counter))[1:]
        cipher = conversation.Cipher(door.unit.key, challenge)
        first = Type.CLAIM, rng.choice(heads) + rng.choice([b"john", b"new", b"\xff"])
        rest = [
            (rng.choice([*Type][2:]), rng.choice([b"\2", b"\7"]) + rng.randbytes(rng.randrange(4))) for _ in range(4)
        ]
        for number, message in enumerate([first, *rest][counter % 9 == 0 :]):
            server.reply(cipher.seal(0, number, *message))
    assert {"unit-fault", "not-enrolled"} <= set(reasons(guarded))
    assert not any(guarded.log())


def test_enrolment_through_the_unit(guarded, door, readers, monkeypatch):
    speech = vox54.load(readers / "enroll/c", to_rate=12000)
    assert door.attempt("new", speech) == "denied"
    guarded.invite("new", "front")
    assert [door.attempt("new", part) for part in (speech[:50000], speech, speech)] == ["denied", "enrolled", "denied"]
    assert reasons(guarded) == ["unknown-name", "not-enrolled", "enrolled", "no-level"]
    guarded.grant("new", 2)
    assert door.attempt("new", vox54.load(readers / "test-long/c", to_rate=12000)) == "opened"

    guarded.invite("late", "front", recipe="neural")
    assert door.attempt("late", speech, on_prompt=lambda: guarded.invite("other", "front")) == "denied"
    later = time.time() + 601
    monkeypatch.setattr(time, "time", lambda: later)
    assert door.attempt("other", speech) == "denied"
    assert [entry.name for entry in guarded.speakers()] == ["john", "ljspeech", "new"]
