"""The probes show the faults that the copy of a site leaves out."""

import numpy as np
import pytest

import vox54
from vox54.base.arrays import to_words
from vox54.storage.database import transaction
from vox54.systems.system import System
from vox54.thresholds.probes import Probes, probes_of
from vox54.thresholds.site import cohort_at
from vox54.thresholds.site_estimation import estimate_site
from vox54.thresholds.terms import measure

RATE = 12000


def interference(x):
    """As from a mobile phone."""
    seconds = np.arange(len(x)) / RATE
    return x + x.std() * (seconds * 217 % 1 < 1 / 8) * (seconds * 8.33 % 1 < 0.7)


def mirrored(x):
    return x * (1 + 0.3 * (-1) ** np.arange(len(x)))


@pytest.fixture(scope="module")
def clips(readers):
    return [vox54.load(clip, to_rate=RATE) for clip in sorted((readers / "enroll/b").iterdir())]


def terms_at(channel, clips):
    system, recorded = System.named("vq"), [to_words(channel(clip / 2)) for clip in clips]
    segments = [segment for samples in recorded for segment in system.front_end.segments(samples)]
    site, probes = estimate_site(system.recipe, recorded).site, probes_of(system.front_end, recorded)
    parameters = system.matcher.train(segments).parameters
    return measure(system, parameters, segments, site, probes, cohort_at(system.recipe.analysis, site))


@pytest.mark.parametrize(
    ("channel", "sign"), [(interference, "pauses"), (lambda x: x + 0.7 * abs(x), "perturbed"), (mirrored, "held_out")]
)
def test_a_fault_raises_its_sign_by_a_standard_deviation(clips, channel, sign):
    plain, faulty = terms_at(lambda x: x, clips), terms_at(channel, clips)
    assert getattr(faulty, sign) > getattr(plain, sign) + plain.std


def test_speech_that_is_given_twice_does_not_raise_the_held_out_lead(clips):
    once, twice = (terms_at(lambda x: x, given) for given in (clips[:2], clips[:2] * 2))
    assert twice.held_out < once.held_out + 2 * once.std


def test_pauses_are_quiet_and_are_not_an_editors_silence(clips):
    front_end = System.named("vq").front_end
    gapped = [np.insert(clip, len(clip) // 2, np.zeros(RATE, np.int16)) for clip in clips]
    pauses = probes_of(front_end, gapped).pauses.reshape(-1, RATE // 4).std(1)
    assert 0 < pauses.min() <= pauses.max() < np.concatenate(clips).std() / 3


@pytest.mark.parametrize(("recipe", "kept"), [("vq", False), ("neural", False), ("gmm", False), ("hybrid-nn", True)])
def test_only_a_store_that_trains_people_again_keeps_them(demo, tmp_path, recipe, kept):
    store = vox54.Store(tmp_path / "voices.db")
    store.enroll("john", demo / "enroll/john", recipe=recipe)
    with transaction(store.path) as tables:
        arrays = tables.group(system := tables.speaker("john").system).people["john"].site
    probes = Probes.of(arrays, system.recipe.width)
    assert (len(probes.pauses) > 0, len(probes.perturbed) > 0) == (kept, kept)
    assert Probes.of(arrays, system.recipe.width + 1).perturbed == []
