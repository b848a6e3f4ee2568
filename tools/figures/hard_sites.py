"""Measures faulty sites and sounds that are no one's speech, and writes docs/results/hard-sites.md."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import soxr
from scipy import signal

from tools.figures.trials import read_folder
from tools.pages import Figures, Page
from tools.recipes import RECIPES, needs_phrase
from tools.sets import PHRASES, READ, SPEECH, import_shared, rooms_and_noises
from tools.tables import Table, error_pair, percent, quoted
from vox54.audio import finding, recordings
from vox54.base.arrays import Array, Words
from vox54.base.errors import Vox54Error
from vox54.base.parallel import each
from vox54.evaluation.studies.runner import with_noise
from vox54.systems.system import System
from vox54.verification.enrolment import enrol, hear
from vox54.verification.groups import Group
from vox54.verification.speakers import Speaker
from vox54.verification.validation import validate
from vox54.verification.verifier import decide

Channel: TypeAlias = Callable[[Array], Array]  # on floats from -1 to 1, at RATE
People: TypeAlias = list[list[Words]]  # each one's clips, at RATE

RATE = 16000
MAIN = "vq", "neural"
FEW = 4  # where every recipe is tried, one person in so many enrols
LOOP_SECONDS = 0.05, 0.1, 0.2, 0.4, 0.8
NOISE_SNR_DB = 10


def _over_time(sound: Callable[[Array], Array]) -> Channel:
    return import_shared("hard_sites").mixed(sound, -5)


def other_channels() -> dict[str, Channel]:
    """Channels that the shared script lacks, and on which the method was tried while it was designed."""
    ring = signal.iirpeak(1700, 6, RATE)

    def mu_law(x: Array) -> Array:
        steps = np.round(np.log1p(255 * np.abs(x) / np.abs(x).max()) / np.log(256) * 15) / 15
        return np.sign(x) * (256**steps - 1) / 255

    return {
        "a chime every 2 s": _over_time(
            lambda t: sum(np.sin(2 * np.pi * f * t) for f in (660, 1580, 2710)) * np.exp(-5 * (t % 2))
        ),
        "a steady whine": _over_time(lambda t: np.sin(2 * np.pi * 3150 * t)),
        "ten clicks a second": lambda x: x + 6 * x.std() * (np.arange(len(x)) % (RATE // 10) < 3),
        "a resonant case": lambda x: x + 5 * signal.lfilter(*ring, x),
        "a fan that chops the sound": lambda x: x * (1 + 0.6 * np.sin(2 * np.pi * 23 * np.arange(len(x)) / RATE)),
        "5-bit companding": mu_law,
        "every other sample repeated": lambda x: np.repeat(x[::2], 2),
    }


def unseen_channels() -> dict[str, Channel]:
    """Channels of kinds that took no part in the design or in the margins."""

    def tune(t: Array) -> Array:
        pitch = 220 * 2 ** (np.array([0, 4, 7, 12, 9, 5, 2, 7])[(t * 4).astype(int) % 8] / 12)
        return np.sum([np.sin(2 * np.pi * k * pitch * t) / k for k in range(1, 6)], 0)

    def shifted(x: Array) -> Array:
        return np.real(signal.hilbert(x) * np.exp(2j * np.pi * 60 * np.arange(len(x)) / RATE))

    return {
        "a tune": _over_time(tune),
        "a siren": _over_time(lambda t: np.sin(2 * np.pi * 900 * t + 300 * np.sin(2 * np.pi * t))),
        "a bird": _over_time(lambda t: np.sin(2 * np.pi * (2500 + 6000 * (t % 0.4)) * (t % 0.4)) * (t % 0.4 < 0.1)),
        "one echo after 120 ms": lambda x: x + 0.5 * np.roll(x, round(0.12 * RATE)),
        "every frequency 60 Hz higher": shifted,
        "a dead zone in the amplifier": lambda x: x - np.clip(x, -x.std() / 8, x.std() / 8),
    }


class Outcome(NamedTuple):
    """Shares from 0 to 1. The last two are of the people who were not refused, and None if everyone was."""

    refused: float
    false_accepts: float | None
    misses: float | None

    def cells(self) -> list[str]:
        """The percentage refused, and false accepts / misses."""
        rates = [100 * rate for rate in self[1:] if rate is not None]
        return [percent(self.refused, 0), error_pair(*rates) if rates else ""]


def through(channel: Channel, folder: Path) -> People:
    """Each person's clips, as the channel leaves them."""
    words = import_shared("hard_sites").words
    return [[words(channel(clip / 32768)) for clip in clips] for clips in read_folder(folder, RATE)]


def enrolled_alone(system: System, clips: Sequence[Words]) -> Speaker | None:
    """The speaker that a new store would make of clips at RATE, or None if it would refuse them."""
    with suppress(Vox54Error):
        heard = [hear(system, clip, RATE) for clip in clips]
        validate([recording.samples for recording in heard], system)
        group = Group(system, [enrol("alone", system, heard, strict=True)])
        group.update()
        return group.speakers()[0]
    return None


def accepted(speakers: Sequence[Speaker], clips: Sequence[Words]) -> Array:
    """(clips, speakers): whether each clip at RATE is accepted as each speaker."""
    system = speakers[0].system

    def test(clip: Words) -> Array:
        return decide(speakers, system.front_end.vectors(recordings.read(clip, system.rate, RATE))).accepted

    return np.array(each(test, clips, "Testing"))


def one_at_a_time(system: System, enrolments: People, tests: People, every: int = 1) -> Outcome:
    """One person in `every` enrols alone, and everyone's clips claim to be them."""
    found = each(partial(enrolled_alone, system), enrolments[::every], "Enrolling")
    if not (speakers := {n * every: speaker for n, speaker in enumerate(found) if speaker}):
        return Outcome(1, None, None)
    passed = accepted(list(speakers.values()), [clip for clips in tests for clip in clips])
    genuine = np.repeat(np.arange(len(tests)), [len(clips) for clips in tests])[:, None] == list(speakers)
    return Outcome(1 - len(speakers) / len(found), passed[~genuine].mean(), 1 - passed[genuine].mean())


def _by_site(channels: Mapping[str, Channel], every: int) -> Table:
    rows = []
    for name, channel in channels.items():
        people = [through(channel, READ / part) for part in ("enroll", "test-5s")]
        outcomes = (one_at_a_time(System.named(recipe), people[0], people[1], every) for recipe in MAIN)
        rows.append([name, *(cell for outcome in outcomes for cell in outcome.cells())])
    return Table.of(["Site", *(label for name in quoted(*MAIN) for label in (f"{name}, refused", name))], rows)


def _script(seed: int) -> Any:
    script = import_shared("hard_sites")
    script.rng = np.random.default_rng(seed)  # so that a part gives the same figures whichever ran before it
    return script


def ordinary_sites() -> Figures:
    """Sites at which everyone must be able to enrol."""
    return {"ordinary": _by_site(_script(1).ORDINARY, 1), "few": FEW}


def other_sites() -> Figures:
    """Sites beyond those of the shared script."""
    _script(2)
    return {"other": _by_site(other_channels(), 2), "unseen": _by_site(unseen_channels(), 2)}


def broken_sites() -> Figures:
    """For each site: the least share refused under any recipe, and the most false accepts of those who were not."""
    rows = []
    for name, channel in _script(3).BROKEN.items():
        sets = {False: (READ / "enroll", READ / "test-5s"), True: PHRASES["options"]}
        people = {phrase: [through(channel, folder) for folder in folders] for phrase, folders in sets.items()}
        cells = []
        for phrase, recipes in ((False, [r for r in RECIPES if not needs_phrase(r)]), (True, [*MAIN, "dtw"])):
            found = [one_at_a_time(System.named(r, phrase), *people[phrase], 1 if phrase else FEW) for r in recipes]  # type: ignore[call-arg,arg-type]
            rates = [outcome.false_accepts for outcome in found if outcome.false_accepts is not None]
            cells += [percent(min(outcome.refused for outcome in found), 0), percent(max(rates)) if rates else ""]
        rows.append([name, *cells])
    return {"broken": Table.of(["Site", "Refused", "False accepts", "Phrase, refused", "Phrase, false accepts"], rows)}


def phrases_after_a_beep() -> Figures:
    """False accepts and misses with one person enrolled, as means over the words."""
    script = _script(4)
    heard = [
        [[through(script.ORDINARY[site], folder) for folder in folders] for folders in PHRASES.values()]
        for site in ("clean", "beep first")
    ]

    def cells(recipe: str, words: list[list[People]]) -> list[str]:
        outcomes = [one_at_a_time(System.named(recipe, phrase=True), enrol, test) for enrol, test in words]
        return Outcome(*np.mean(np.array(outcomes), 0)).cells()

    rows = ([*quoted(r), *(cell for words in heard for cell in cells(r, words))] for r in ("vq", "dtw", "neural"))
    return {"beep": Table.of(["Recipe", "Refused", "No beep", "Refused", "After a beep"], rows)}


def loops() -> Figures:
    """The percentage of strangers' looped syllables that are accepted, by the syllable's length."""
    script, rng = _script(5), np.random.default_rng(5)
    free, spoken = read_folder(READ / "test-5s", RATE), read_folder(PHRASES["options"][1], RATE)

    def looped(clip: Words, seconds: float) -> Words:
        loop = script.looped(
            soxr.resample(clip / 32768, 1, rng.uniform(0.8, 1.25)), seconds, round(6 / (seconds + 0.1))
        )
        return script.words(loop / np.abs(loop).max() * 10 ** rng.uniform(-1.5, 0))

    def cells(recipe: str) -> list[str]:
        system, phrase = System.named(recipe), needs_phrase(recipe)
        enrolments = read_folder(PHRASES["options"][0] if phrase else READ / "enroll", RATE)[::FEW]
        speakers = [s for s in each(partial(enrolled_alone, system), enrolments, "Enrolling") if s]
        clips = [np.pad(c, RATE // 2) for n, own in enumerate(spoken if phrase else free) if n % FEW for c in own[:3]]
        return [percent(accepted(speakers, [looped(c, s) for c in clips]).mean()) for s in LOOP_SECONDS]

    header = ["Recipe", *(f"{seconds} s" for seconds in LOOP_SECONDS)]
    return {"loops": Table.of(header, ([*quoted(recipe), *cells(recipe)] for recipe in RECIPES))}


def good_enrolments() -> Figures:
    """How many sound enrolments the checks refuse."""
    groups = {
        "The readers": (False, [READ / "enroll"]),
        "The background's speakers": (False, [SPEECH / "background"]),
        "Three takes of a phrase": (True, [enrolment for enrolment, _ in PHRASES.values()]),
    }

    def is_refused(system: System, clips: Sequence[Path]) -> bool:
        with suppress(Vox54Error):
            return not validate([recordings.read(clip, system.rate) for clip in clips], system)
        return True

    rows = []
    for label, (phrase, folders) in groups.items():
        people = [clips for folder in folders for clips in finding.speakers_in(folder).values()]
        rows.append(
            [label, len(people), sum(each(partial(is_refused, System.named("vq", phrase)), people, "Checking"))]
        )
    return {"good": Table.of(["Enrolments", "Tried", "Refused"], rows)}


def speech_in_noise() -> Figures:
    """The percentage of the 5 s clips that get no verdict in each noise."""
    noises = rooms_and_noises()[1]

    def cell(system: System, path: Path) -> str:
        noise, least = recordings.read(path, system.rate), system.struct["least_frames"]
        clips = [clip for clips in read_folder(READ / "test-5s", system.rate) for clip in clips]
        return percent(
            np.mean([len(system.front_end.vectors(with_noise(c, noise, NOISE_SNR_DB))) < least for c in clips])
        )

    rows = ([*quoted(recipe), *(cell(System.named(recipe), path) for path in noises)] for recipe in MAIN)
    return {"no_speech": Table.of(["Recipe", *(path.stem for path in noises)], rows), "snr_db": NOISE_SNR_DB}


PAGE = Page(
    Path(__file__).with_name("hard-sites.md.jinja"),
    "make hard-sites",
    [ordinary_sites, other_sites, broken_sites, phrases_after_a_beep, loops, good_enrolments, speech_in_noise],
)

if __name__ == "__main__":
    PAGE.main()
