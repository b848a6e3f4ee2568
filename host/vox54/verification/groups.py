"""The people of one system, whose thresholds depend on each other. A store keeps a group, and a trial makes one."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from vox54.base.arrays import SCORE_ONE, WORD_MAX, Array
from vox54.base.errors import Vox54Error
from vox54.base.parallel import each
from vox54.frontend.front_end import Segments
from vox54.systems.system import System
from vox54.thresholds import calibration
from vox54.verification.enrolment import enrol, with_model
from vox54.verification.speakers import Enrolled, Speaker

MAX_PEOPLE = 10_000
COHORT_SIZE = 40  # the first people enrolled stand in for impostors; more add little, and cost time quadratically


def require_capacity(system: System, people: int) -> None:
    """Refuses a group of more people than the system can take."""
    if people > (most := system.matcher.joint_limit or MAX_PEOPLE):
        cure = "choose another for more" if most < MAX_PEOPLE else "use several stores"
        raise Vox54Error(f"recipe {system.recipe.name} takes up to {most:,} people; {cure}")


class Group(ABC):
    """It trains and calibrates its people, and leaves to a subclass where they are kept.

    `false_accepts` is the fraction of impostors that the thresholds aim to let in.
    """

    def __init__(self, system: System, false_accepts: float) -> None:
        self.system, self.false_accepts = system, false_accepts

    @abstractmethod
    def speakers(self, name: str | None = None) -> list[Speaker]:
        """Everyone in order of enrolment, or only the one named."""

    @abstractmethod
    def enrolled(self, count: int | None = None) -> list[Enrolled]:
        """Everyone with their kept segments, or only the first `count` people."""

    @abstractmethod
    def site_voices(self) -> Sequence[Segments]:
        """The segments of each person who was recorded at the site, and is not enrolled."""

    @abstractmethod
    def save(self, speaker: Speaker, *, retrained: bool) -> None:
        """Keeps a speaker's new threshold, or their new model if they were `retrained`."""

    def cohort(self) -> list[Enrolled]:
        """The enrolled people whose scores on each other's models count as impostors' scores."""
        return self.enrolled(COHORT_SIZE)

    def update(self, newcomer: str | None = None) -> list[str]:
        """Trains and calibrates as needed after people have come or gone. `newcomer` says that only they came.

        Returns the names whose thresholds or models changed.
        """
        if not self.system.matcher.joint_limit:
            return self.calibrate(newcomer)
        people = self.enrolled()
        require_capacity(self.system, len(people))
        models = self.system.matcher.train_jointly([segments for _, segments in people]) if people else []
        for (speaker, segments), model in zip(people, models, strict=True):
            self.save(with_model(speaker, segments, model), retrained=True)
        self.calibrate()
        return [speaker.name for speaker, _ in people]

    def calibrate(self, newcomer: str | None = None) -> list[str]:
        """Sets the thresholds, and returns the names whose thresholds changed.

        A `newcomer` who is not in the cohort bears on no threshold but their own, so only that one is set.
        """
        cohort, moved = self.cohort(), []
        speakers = self.speakers(None if any(member.name == newcomer for member, _ in cohort) else newcomer)
        by_cohort, by_site = self._scores(speakers, [segments for _, segments in cohort], self.site_voices())
        for column, speaker in enumerate(speakers):
            others = [
                scores[:, column]
                for (other, _), scores in zip(cohort, by_cohort, strict=True)
                if other.name != speaker.name and calibration.is_informative(other.prior, speaker.prior)
            ]
            after = self._calibrated(speaker, others, [scores[:, column] for scores in by_site])
            self.save(after, retrained=False)
            if after.threshold_q10 != speaker.threshold_q10:
                moved.append(speaker.name)
        return moved

    def _scores(
        self, speakers: Sequence[Speaker], cohort: Sequence[Segments], site: Sequence[Segments]
    ) -> tuple[list[Array], list[Array]]:
        """For each person of the cohort, and then of the site: their (segments, speakers) scores."""
        models = [speaker.model for speaker in speakers]

        def of_person(segments: Segments) -> Array:
            return np.array([self.system.scores(models, vectors) for vectors in segments])

        scores = each(of_person, [*cohort, *site], "Setting thresholds") if speakers else []
        return scores[: len(cohort)], scores[len(cohort) :]

    def _calibrated(self, speaker: Speaker, cohort: Sequence[Array], site: Sequence[Array]) -> Speaker:
        impostors = calibration.calibrated(self.system.matcher, speaker.prior, cohort, site, self.false_accepts)
        threshold_q10 = math.ceil(calibration.threshold(impostors, self.false_accepts) * SCORE_ONE)
        return replace(speaker, impostors=impostors, threshold_q10=min(max(threshold_q10, -WORD_MAX), WORD_MAX))


class MemoryGroup(Group):
    """A group in no store. Its people get the models and the thresholds that a new store would give them."""

    def __init__(self, system: System, people: Sequence[Enrolled], site_voices: Sequence[Segments] = ()) -> None:
        super().__init__(system, calibration.DEFAULT_FALSE_ACCEPTS)
        self._people, self._site_voices = {person.speaker.name: person for person in people}, site_voices
        self.update()

    def speakers(self, name: str | None = None) -> list[Speaker]:
        """Everyone in order of enrolment, or only the one named."""
        return [speaker for speaker, _ in self._people.values() if name in (None, speaker.name)]

    def enrolled(self, count: int | None = None) -> list[Enrolled]:
        """Everyone with their kept segments, or only the first `count` people."""
        return list(self._people.values())[:count]

    def site_voices(self) -> Sequence[Segments]:
        """Those that it was made with."""
        return self._site_voices

    def save(self, speaker: Speaker, *, retrained: bool) -> None:
        """Replaces the speaker of that name."""
        self._people[speaker.name] = self._people[speaker.name]._replace(speaker=speaker)


def enrol_all(system: System, names: Sequence[str], segments_of: Callable[[str], Segments]) -> list[Speaker]:
    """The named people, as they would be in a new store in which they had enrolled in this order."""
    require_capacity(system, len(names))
    return MemoryGroup(system, each(lambda name: enrol(name, system, segments_of(name)), names, "Enrolling")).speakers()
