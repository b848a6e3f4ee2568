"""The server's side of one line: the reply to each message."""

import secrets
import struct
import time
from collections.abc import Generator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from vox54.access import admission
from vox54.access.clock import catch_up
from vox54.access.link.frames import BODY_BYTES, FROM_SERVER, FROM_UNIT, Cipher, Type
from vox54.access.link.models import serialised, serialised_prompt
from vox54.audio import recordings
from vox54.base.arrays import SCORE_ONE, Words
from vox54.base.errors import Vox54Error
from vox54.base.notes import log
from vox54.core import native
from vox54.storage.access_tables import (
    COUNTS,
    ENROLLING,
    PHRASE,
    UNANSWERED,
    Attempt,
    Invitation,
    Unit,
    enrolling_under,
)
from vox54.storage.database import Database, transaction
from vox54.storage.people import People
from vox54.systems.system import System
from vox54.verification.digits import lead
from vox54.verification.enrolment import hear
from vox54.verification.listening import ENROLMENT_SECONDS, ample_to_enrol
from vox54.verification.speakers import Speaker

Message: TypeAlias = tuple[int, bytes]  # its type and body
Exchange: TypeAlias = Generator[Message, Message, Message]  # yields each reply but the last, and is sent each request

HELLO, CLAIM, RESULT = struct.Struct(">BII"), struct.Struct(">IH"), struct.Struct(">Bh")
RANDOM_BYTES = 8
PAUSE_SECONDS = 30  # between the messages of an attempt
MOST_TAKES, LONGEST_TAKE = 200, 2**20  # the latter in bytes
DENIED, WRONG_RECIPE = (Type.DENY, b"\0"), (Type.DENY, b"\1")


@dataclass
class _Attempt:
    unit: Unit
    counter: int
    cipher: Cipher
    number: int = 0  # of the next exchange
    exchange: Exchange | None = None


class Conversation:
    """The state of one line, from one attempt to the next."""

    def __init__(self, store: People) -> None:
        self.store, self.proven_at = store, time.monotonic()  # when a unit last showed that it has its key
        self._attempt: _Attempt | None = None
        self._latest: tuple[bytes, bytes] = b"", b""
        self._answered_at = 0.0

    def reply(self, message: bytes) -> bytes | None:
        """The reply to a message, or None if it is not authentic. One that comes again gets the same, to no effect."""
        if time.monotonic() - self._answered_at > PAUSE_SECONDS:
            self._attempt, self._latest = None, (b"", b"")
        if message != self._latest[0]:
            try:
                reply = self._greet(message) if message[0] == Type.HELLO else self._continue(message)
            except Vox54Error as error:
                log.error("%s", error)
                self._attempt = reply = None
            if reply is None:
                return None
            self._latest, self._answered_at = (message, reply), time.monotonic()
        return self._latest[1]

    def _writing(self) -> AbstractContextManager[Database]:
        return transaction(self.store.path, write=True)

    def _greet(self, message: bytes) -> bytes | None:
        if len(message) != HELLO.size:
            return None
        _, unit_id, counter = HELLO.unpack(message)
        with transaction(self.store.path) as database:
            unit = database.access.unit(unit_id)
        if unit is None:
            raise Vox54Error(f"a unit with no key here called, as number {unit_id}")
        challenge = counter.to_bytes(4) + secrets.token_bytes(RANDOM_BYTES)
        self._attempt = _Attempt(unit, counter, Cipher(unit.key, challenge))
        return bytes([Type.CHALLENGE]) + challenge

    def _continue(self, message: bytes) -> bytes | None:
        if (
            not (attempt := self._attempt)
            or (body := attempt.cipher.unseal(FROM_UNIT, attempt.number, message)) is None
        ):
            return None
        self.proven_at = time.monotonic()
        try:
            if attempt.exchange:
                reply = attempt.exchange.send((message[0], body))
            else:
                attempt.exchange = self._claim(attempt, message[0], body)
                reply = next(attempt.exchange)
        except StopIteration as last:
            reply, self._attempt = last.value, None
        attempt.number += 1
        return attempt.cipher.seal(FROM_SERVER, attempt.number - 1, *reply)

    def _claim(self, attempt: _Attempt, kind: int, body: bytes) -> Exchange:
        if kind != Type.CLAIM or len(body) < CLAIM.size:
            return DENIED
        (fingerprint, rate), unit = CLAIM.unpack_from(body), attempt.unit
        name = admission.as_logged(body[CLAIM.size :].decode(errors="surrogateescape"))
        with self._writing() as database:
            tables = database.access
            refusal = _revoked(database, unit) or (None if tables.advance(unit, attempt.counter) else "old-counter")
            catch_up(tables)
            awaited = (i for i in tables.invitations() if (i.unit, i.name) == (unit.name, name))
            if invitation := None if refusal else next(awaited, None):
                entry = tables.open_entry(unit.resource, name, unit.name, ENROLLING)
            else:
                entry, begun = admission.begin(database, unit.resource, name, unit.name, refusal)
                prompt = admission.take_prompt(database, unit.resource, name, unit.name)
        if invitation:
            return (yield from self._enrol(entry, invitation, rate))
        if begun.reason != UNANSWERED:
            return _answer(begun)

        with transaction(self.store.path) as database:
            speaker = database.speaker(name)
        if speaker.system.fingerprint != fingerprint:
            self._conclude(unit, entry, "wrong-recipe")
            return WRONG_RECIPE
        return (yield from self._verify(unit, entry, speaker, prompt.digits if prompt else None))

    def _verify(self, unit: Unit, entry: int, speaker: Speaker, prompt: str | None) -> Exchange:
        parts = _parts(Type.PROMPT, serialised_prompt(prompt, speaker.templates)) if prompt else []
        for part in parts + _parts(Type.MODEL, serialised(speaker.model)):
            kind, body = yield part
            if kind != Type.NEXT:
                break
        code, score_q10 = RESULT.unpack(body) if kind == Type.RESULT and len(body) == RESULT.size else (-1, 0)
        verdict = native.VERDICTS.get(code, "unit-fault")
        if verdict == "accept" and score_q10 <= speaker.threshold_q10:
            verdict = "unit-fault"
        score = score_q10 / SCORE_ONE if verdict in ("accept", "reject") else None
        if prompt and verdict == "reject" and score_q10 > speaker.threshold_q10:
            verdict = admission.WRONG_WORDS
        return self._conclude(unit, entry, verdict, score)

    def _conclude(self, unit: Unit, entry: int, verdict: str, score: float | None = None) -> Message:
        with self._writing() as database:
            concluded = admission.conclude(database, entry, _revoked(database, unit) or verdict, score)
        return _answer(concluded)

    def _enrol(self, entry: int, invitation: Invitation, rate: int) -> Exchange:
        name, recipe, reason = invitation.name, invitation.recipe or None, "enrolled"
        phrase, digits, replace = invitation.speech == PHRASE, invitation.speech == COUNTS, bool(invitation.replacing)
        try:
            with transaction(self.store.path) as database:
                system, digits = database.enrolment_of(name, recipe, phrase, digits)
            takes = yield from (_counts if digits else _takes)(system, rate)
            rate = system.rate if digits else rate
            with enrolling_under(invitation):
                self.store.enroll(name, takes, recipe=recipe, phrase=phrase, digits=digits, replace=replace, rate=rate)
        except Vox54Error as error:
            log.error("%s", error)
            reason = "not-enrolled"
        with self._writing() as database:
            _answer(database.access.close_entry(entry, reason))
        return (Type.ENROLLED, b"") if reason == "enrolled" else DENIED


def _revoked(database: Database, unit: Unit) -> str | None:
    now = database.access.unit(unit.id)
    return None if now and now.key == unit.key else "revoked-key"


def _answer(attempt: Attempt) -> Message:
    log.info("%s at %s, by %s: %s", attempt.name, attempt.resource, attempt.unit, attempt.reason)
    return (Type.GRANT, b"") if attempt else DENIED


def _parts(kind: Type, whole: bytes) -> list[Message]:
    return [(kind, whole[start : start + BODY_BYTES]) for start in range(0, len(whole), BODY_BYTES)]


def _take(digit: bytes = b"") -> Generator[Message, Message, Words]:
    """Asks for a take, of any `digit`. It is empty if the unit sent none."""
    take, (kind, body) = bytearray(), (yield Type.RECORD, digit)
    while kind == Type.SAMPLES and body and len(take) < LONGEST_TAKE:
        take += body
        kind, body = yield Type.NEXT, b""
    return np.frombuffer(take, ">i2", len(take) // 2 * (kind == Type.TAKEN)).astype(np.int16)


def _counts(system: System, rate: int) -> Generator[Message, Message, list[Words]]:
    """Leads the person through their digits. The counts are at the system's rate."""
    leader = lead(system)
    try:
        digit = next(leader)
        while len(take := (yield from _take(bytes([digit])))):
            digit = leader.send(recordings.read(take, system.rate, rate))
    except StopIteration as last:
        return list(last.value)
    raise Vox54Error(f"the unit sent no take of the digit {digit}")


def _takes(system: System, rate: int) -> Generator[Message, Message, list[Words]]:
    """Asks for takes until they hold ample speech, or one is empty, or they reach a limit."""
    takes: list[Words] = []
    segments: list[Words] = []
    room = ENROLMENT_SECONDS * rate
    while room > 0 and len(takes) < MOST_TAKES and not ample_to_enrol(system.recipe, segments):
        if not len(take := (yield from _take())):
            break
        takes.append(take)
        segments += hear(system, take, rate).segments
        room -= len(take)
    return takes
