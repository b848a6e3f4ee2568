"""Runs a study's variants, and repeats no decoding, background, feature extraction or enrolment."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np

from vox54.audio import finding, recordings
from vox54.audio.finding import Audio
from vox54.base.arguments import PathLike
from vox54.base.arrays import WORD_MAX, Arrays, Words, to_words
from vox54.base.errors import Vox54Error
from vox54.base.parallel import progress
from vox54.evaluation.outputs import described
from vox54.evaluation.studies.results import Study
from vox54.evaluation.studies.variants import Variant
from vox54.evaluation.trials import Evaluation, people_in, require_trials, run_trials
from vox54.frontend.front_end import FrontEnd
from vox54.recipes.recipe import ENROLMENT_SETTINGS, Recipe
from vox54.systems.system import NoBackgroundError, System, read_background
from vox54.training.corpus import Corpus
from vox54.verification.background import learn_background
from vox54.verification.enrolment import Heard
from vox54.verification.groups import enrol_all
from vox54.verification.speakers import Speaker


def with_noise(samples: Words, noise: Words, snr_db: float) -> Words:
    """The int16 samples with noise added, at that ratio of their powers.

    The samples choose their stretch of the noise, and are turned down if the sum would clip.
    """
    start = zlib.crc32(samples.tobytes()) % len(noise)
    stretch = noise.take(start + np.arange(len(samples)), mode="wrap").astype(float)
    stretch *= samples.std() / max(stretch.std(), 1e-9) / 10 ** (snr_db / 20) if len(samples) else 0
    mixed = samples + stretch
    return to_words(mixed * WORD_MAX / np.abs(mixed).max(initial=WORD_MAX))


@contextmanager
def _naming(variant: Variant) -> Iterator[None]:
    try:
        yield
    except Vox54Error as error:
        raise type(error)(f"with {variant}: {error}") from error


class StudyRunner:
    """`speech`, `rooms` and `noises` train the backgrounds that no file has. It keeps the audio that it has read."""

    def __init__(
        self, speech: PathLike | None, rooms: Audio | None = None, noises: Audio | None = None, rate: int | None = None
    ) -> None:
        self.read = cache(lambda clip, to_rate: recordings.read(clip, to_rate, rate))
        self.people_in = cache(people_in)
        self.corpus = (
            None if speech is None else cache(lambda to_rate: Corpus.read(speech, to_rate, rooms, noises, rate))
        )
        self._backgrounds: dict[str, Arrays] = {}

    def study(self, variants: Sequence[Variant]) -> Study:
        """Evaluates every variant. Those with the same front end share its feature vectors."""
        for variant in variants:
            require_trials(self.people_in(variant.enroll), self.people_in(variant.test), variant.enroll, variant.test)
        systems, by_front_end = [], defaultdict(list)
        for number, variant in enumerate(progress(variants, "Preparing")):
            with _naming(variant):
                systems.append(System(variant.recipe, self._background(variant.recipe)))
            by_front_end[systems[-1].front_end.bare.digest()].append(number)

        evaluations: dict[int, Evaluation] = {}
        for numbers in progress(list(by_front_end.values()), "Front ends"):
            shared = _FrontEndCache(self, systems[numbers[0]].front_end)
            for number in progress(numbers, "Variants"):
                with _naming(variants[number]):
                    evaluations[number] = shared.evaluate(systems[number], variants[number])
        return Study.of([variant.labels for variant in variants], [evaluations[n] for n in range(len(variants))])

    def _background(self, recipe: Recipe) -> Arrays:
        settings = {name: value for name, value in recipe.settings().items() if name not in ENROLMENT_SETTINGS}
        if (key := json.dumps([settings, str(recipe.background)])) not in self._backgrounds:
            try:
                self._backgrounds[key] = read_background(recipe)
            except NoBackgroundError as error:
                if self.corpus is None:
                    raise Vox54Error(f"{error}; give --background SPEECH to train one") from error
                self._backgrounds[key] = learn_background(recipe, self.corpus(recipe.analysis.rate))
        return self._backgrounds[key]


class _FrontEndCache:
    """What one front end has made of the recordings, and the people enrolled from that."""

    def __init__(self, runner: StudyRunner, front_end: FrontEnd) -> None:
        self.runner, self.front_end, self.rate = runner, front_end, front_end.recipe.analysis.rate
        self.heard, self.vectors = cache(self._heard), cache(self._vectors)
        self.enrolled: dict[object, list[Speaker]] = {}

    def evaluate(self, system: System, variant: Variant) -> Evaluation:
        conditions, claimed = variant.conditions, self.runner.people_in(variant.enroll)
        tested, names = self.runner.people_in(variant.test), list(claimed)[: conditions.speakers]
        require_trials({name: claimed[name] for name in names}, tested, variant.enroll, variant.test)
        key = system.fingerprint, system.recipe, variant.enroll, conditions.enroll_seconds, len(names)
        if key not in self.enrolled:
            self.enrolled[key] = enrol_all(
                system, names, lambda name: self.heard(tuple(claimed[name]), conditions.enroll_seconds)
            )
        heard = conditions.test_seconds, variant.noise, conditions.snr_db
        data = described(
            enroll=variant.enroll, test=variant.test, **({"noise": variant.noise} if variant.noise else {})
        )
        return run_trials(self.enrolled[key], tested, lambda clip: self.vectors(clip, *heard), data)

    def _heard(self, clips: Sequence[Path], seconds: float | None) -> list[Heard]:
        heard, left = [], None if seconds is None else round(seconds * self.rate)
        for clip in clips:
            samples = self.runner.read(clip, self.rate)[:left]
            heard.append(Heard(samples, self.front_end.segments(samples)))
            left = None if left is None else left - len(samples)
        return heard

    def _vectors(self, clip: Path, seconds: float | None, noise: Path | None, snr_db: float | None) -> Words:
        samples = self.runner.read(clip, self.rate)[: None if seconds is None else round(seconds * self.rate)]
        if noise is not None and snr_db is not None:
            if not (sound := self.runner.read(noise, self.rate)).any():
                raise Vox54Error(f"the noise {finding.describe(noise)} is silent")
            samples = with_noise(samples, sound, snr_db)
        return self.front_end.vectors(samples)
