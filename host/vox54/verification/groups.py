"""The people of one system, whose thresholds depend on each other. A store keeps a group, and a trial makes one."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress, islice
from typing import TYPE_CHECKING

import numpy as np

from vox54.base.arrays import SCORE_ONE, WORD_MAX, Array, Arrays
from vox54.base.errors import Vox54Error
from vox54.base.parallel import each
from vox54.systems import kept_speech
from vox54.systems.system import System
from vox54.thresholds import calibration
from vox54.thresholds.calibration import ImpostorDistribution
from vox54.thresholds.probes import Probes
from vox54.thresholds.same_voice import LEAST_STDS, Baseline
from vox54.thresholds.site import Site
from vox54.verification.speakers import Enrolled, Speaker

if TYPE_CHECKING:  # the module loads on first use, so that `vox54 verify` does not wait for it
    from vox54.verification.enrolment import Heard

MAX_PEOPLE = 10_000
COHORT_SIZE = 40  # the first people enrolled stand in for impostors; more add little, and cost time quadratically
BATCH = 500  # speakers who are scored at a time, which bounds the memory


def require_capacity(system: System, people: int) -> None:
    """Refuses a group of more people than the system can take."""
    if people > (most := system.matcher.joint_limit or MAX_PEOPLE):
        cure = "choose another for more" if most < MAX_PEOPLE else "use several stores"
        raise Vox54Error(f"recipe {system.recipe.name} takes up to {most:,} people; {cure}")


class Group:
    """It trains and calibrates its `people`, in memory. Whatever is damaged of them is passed over.

    `site_voices` has what is kept of each person who was recorded at the site, and is not enrolled. With none, the
    `site_excess` that another system measured stands in. `false_accepts` is the fraction of impostors to let in.
    """

    def __init__(
        self,
        system: System,
        people: Iterable[Enrolled],
        site_voices: Sequence[Arrays] = (),
        false_accepts: float = calibration.DEFAULT_FALSE_ACCEPTS,
        site_excess: ImpostorDistribution | None = None,
    ) -> None:
        self.system, self.people = system, {person.speaker.name: person for person in people}
        self.site_voices, self.false_accepts, self.site_excess = site_voices, false_accepts, site_excess

    def speakers(self) -> list[Speaker]:
        """Everyone in order of enrolment."""
        return [person.speaker for person in self.people.values()]

    def cohort(self) -> list[Enrolled]:
        """The enrolled people whose scores on each other's models count as impostors' scores."""
        return self._with_intact_speech(islice(self.people.values(), COHORT_SIZE))

    def site(self) -> list[Arrays]:
        """The site voices that are intact."""
        return [kept for kept in self.site_voices if kept_speech.is_intact(self.system, kept)]

    def _with_intact_speech(self, people: Iterable[Enrolled]) -> list[Enrolled]:
        return [person for person in people if kept_speech.is_intact(self.system, person.kept)]

    def bears_on_others(self, name: str) -> bool:
        """Whether the others' thresholds or models depend on this person."""
        return name in islice(self.people, None if self.system.matcher.joint_limit else COHORT_SIZE)

    def update(self) -> list[str]:
        """Trains and calibrates everyone as needed. Returns the names whose thresholds or models changed."""
        if not self.system.matcher.joint_limit:
            return self.calibrate()
        from vox54.verification.enrolment import with_model

        require_capacity(self.system, len(self.people))
        people = self._with_intact_speech(self.people.values())
        speech = [kept_speech.segments_in(person.kept) for person in people]
        models = self.system.matcher.train_jointly(speech) if people else []
        speakers = [person.speaker for person in people]
        probes = [Probes.of(person.site, self.system.recipe.width) for person in people]
        trained = list(zip(speakers, speech, models, self._sites(people), probes, strict=True))
        for speaker in each(lambda arguments: with_model(*arguments), trained, "Measuring thresholds"):
            self._save(speaker)
        return list(dict.fromkeys([person.speaker.name for person in people] + self.calibrate()))

    def _sites(self, people: Sequence[Enrolled]) -> list[Site]:
        """A store is for one site, so someone whose own was not kept takes that of the latest person who has one."""
        sites = [self._site_of(person) for person in people]
        latest = next(filter(None, reversed(sites)), Site.plain(self.system.recipe.analysis.bands))
        return [site or latest for site in sites]

    def _site_of(self, person: Enrolled) -> Site | None:
        return Site.of(person.site, self.system.recipe.analysis.bands)

    def calibrate(self, only: str | None = None) -> list[str]:
        """Sets everyone's threshold, or `only` one person's. Returns the names whose thresholds changed."""
        cohort, site, moved = self.cohort(), self.site(), []
        excess = None if site else self.site_excess
        sites = {person.speaker.name: found for person in cohort if (found := self._site_of(person))}
        speakers = self.speakers() if only is None else [self.people[only].speaker]
        for speaker, (by_cohort, by_site) in self._scored(speakers, [person.kept for person in cohort], site):
            own = self._site_of(self.people[speaker.name])
            same_site = own and own.is_among([at for name, at in sites.items() if name != speaker.name])
            others = [
                scores
                for other, scores in zip(cohort, by_cohort, strict=True)
                if other.speaker.name != speaker.name
                and calibration.is_informative(other.speaker.prior, speaker.prior, measured=own is not None)
            ]
            others, visitors = self._impostors(speaker, others, by_site)
            impostors = calibration.calibrated(
                self.system.matcher,
                speaker.prior,
                others,
                visitors,
                self.false_accepts,
                excess,
                same_site,
            )
            threshold_q10 = math.ceil(calibration.threshold(impostors, self.false_accepts) * SCORE_ONE)
            threshold_q10 = min(max(threshold_q10, -WORD_MAX), WORD_MAX)
            self._save(replace(speaker, impostors=impostors, threshold_q10=threshold_q10))
            moved += [speaker.name] * (threshold_q10 != speaker.threshold_q10)
        return moved

    def measure_site_excess(self) -> list[ImpostorDistribution]:
        """For each of the first people, what the site voices score on their model in units of their prior."""
        site = self.site()
        return [
            calibration.excess(speaker.prior, *self._impostors(speaker, by_site))
            for speaker, (by_site,) in self._scored(self.speakers()[:COHORT_SIZE] if site else [], site)
        ]

    def owners_of(self, voices: Sequence[Arrays]) -> list[list[str]]:
        """For each voice, the people whose own voice it seems to be."""
        scored = self._scored(self.speakers() if voices else [], voices)
        matches = {speaker: _in_stds(speaker, by_voice) for speaker, (by_voice,) in scored}
        suspects = [speaker for speaker, stds in matches.items() if stds.max() > LEAST_STDS]
        owners: list[list[str]] = [[] for _ in voices]
        if not suspects:
            return owners
        cohort, (second, best) = self.cohort(), np.sort([np.zeros(len(voices)), *matches.values()], 0)[-2:]
        for speaker, (by_cohort, by_site) in self._scored(suspects, [person.kept for person in cohort], self.site()):
            stds = matches[speaker]
            others = _in_stds(speaker, list(compress(by_cohort, (p.speaker.name != speaker.name for p in cohort))))
            lower_half = np.sort(stds)[: len(stds) // 2]  # several of the voices may be the speaker's
            baseline = Baseline.of([lower_half, others, _in_stds(speaker, by_site)], partial(self._own, speaker))
            runners_up = np.maximum(np.where(stds == best, second, best), others.max(initial=0))
            for names in compress(owners, baseline.is_own(stds, runners_up, len(matches))):
                names.append(speaker.name)
        return owners

    def _impostors(self, speaker: Speaker, *groups: Sequence[Array]) -> list[list[Array]]:
        """Each group of voices' scores on the speaker's model, without those that may be the speaker's own."""
        in_groups = [_in_stds(speaker, group) for group in groups]
        baseline = Baseline.of(in_groups, partial(self._own, speaker))
        return [
            list(compress(group, ~baseline.may_be_own(stds, len(group))))
            for group, stds in zip(groups, in_groups, strict=True)
        ]

    def _own(self, speaker: Speaker) -> float:
        if not kept_speech.is_intact(self.system, kept := self.people[speaker.name].kept):
            return math.inf
        return _in_stds(speaker, kept_speech.scores_of(self.system, [kept], [(speaker.parameters, speaker.model)]))[0]

    def _scored(
        self, speakers: Sequence[Speaker], *groups: Sequence[Arrays]
    ) -> Iterator[tuple[Speaker, list[list[Array]]]]:
        """Yields each speaker whose model is intact, with the scores on it of each voice of each group."""
        for start in range(0, len(speakers), BATCH):
            if batch := [speaker for speaker in speakers[start : start + BATCH] if speaker.is_intact]:
                models = [(speaker.parameters, speaker.model) for speaker in batch]
                scored = [kept_speech.scores_of(self.system, voices, models) for voices in groups]
                for column, speaker in enumerate(batch):
                    yield speaker, [[scores[:, column] for scores in group] for group in scored]

    def _save(self, speaker: Speaker) -> None:
        self.people[speaker.name] = self.people[speaker.name]._replace(speaker=speaker)


def _in_stds(speaker: Speaker, voices: Sequence[Array]) -> Array:
    """Each voice's mean score, in standard deviations above the mean of the speaker's prior."""
    return (np.array([scores.sum() / len(scores) for scores in voices]) - speaker.prior.mean) / speaker.prior.std


def enrol_all(system: System, names: Sequence[str], heard_of: Callable[[str], Sequence["Heard"]]) -> list[Speaker]:
    """The named people, as they would be in a new store in which they had enrolled in this order."""
    from vox54.verification.enrolment import enrol

    require_capacity(system, len(names))
    group = Group(system, each(lambda name: enrol(name, system, heard_of(name)), names, "Enrolling"))
    group.update()
    return group.speakers()
