"""Many tests read the same corpus and enrol the same people. The costly steps are pure, so each is done once."""

from functools import lru_cache, wraps
from pathlib import Path

import numpy as np

from tools.sets import SPEECH
from vox54.audio import recordings
from vox54.thresholds import prior
from vox54.verification import enrolment

KEPT_COHORTS = 48  # one for each reader, at 8 MB each


def _digest(*arrays):
    return tuple(hash(np.asarray(array).tobytes()) for array in arrays)


class _Call:
    """A call that compares by its key alone."""

    def __init__(self, key, arguments):
        self.key, self.arguments = key, arguments

    def __hash__(self):
        return hash(self.key)

    def __eq__(self, other):
        return self.key == other.key


def _memoised(function, key_of, most=None):
    """`key_of` gives None for a call that must be made afresh."""
    once = lru_cache(most)(lambda call: function(*vars(call).pop("arguments")))  # the cache need not keep those

    @wraps(function)
    def memoised(*arguments):
        if (key := key_of(*arguments)) is None:
            return function(*arguments)
        found = once(_Call(key, arguments))
        return found.copy() if isinstance(found, np.ndarray) else found

    return memoised


def _corpus_clip(source, to_rate, rate=None):
    return (
        (path, to_rate)
        if isinstance(source, Path) and (path := source.resolve()).is_relative_to(SPEECH.resolve())
        else None
    )


def _model_at_site(system, parameters, segments, site, probes, cohort, earlier):
    arrays = _digest(*parameters.values(), *segments, *site, probes.pauses, *probes.perturbed)
    return system.fingerprint, system.recipe, earlier, arrays


def memoise(patch):
    """Puts the memos in place, with a MonkeyPatch."""
    for module, name, key_of, most in [
        (recordings, "read", _corpus_clip, None),
        (enrolment, "estimate_site", lambda r, heard: (r.analysis, r.vad, r.phrase, _digest(*heard)), None),
        (prior, "cohort_at", lambda analysis, site: (analysis, _digest(*site)), KEPT_COHORTS),
        (prior, "measure", _model_at_site, None),
    ]:
        patch.setattr(module, name, _memoised(getattr(module, name), key_of, most))
