"""Linear prediction and the matchers, against libraries at the same sizes."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import librosa
import numpy as np
from hmmlearn.hmm import GMMHMM
from sklearn.mixture import GaussianMixture

import vox54
from tools.benchmarks.racing import HEADER, LENGTHS, Call, peers, race, rounds_for
from tools.pages import Figures
from tools.recipes import first_speaker
from tools.sets import import_shared
from tools.tables import Table
from vox54.base.arrays import Words
from vox54.core import native
from vox54.systems.system import System
from vox54.verification.speakers import Speaker
from vox54.verification.verifier import verify_all


def contests(speech: Words, people: dict[str, Speaker]) -> Iterator[tuple[str, Call, dict[str, Call]]]:
    """Each contest's name, vox54's call and the libraries' calls, on the int16 speech. `people` are by recipe.

    The libraries' models are made up, since their time depends only on their sizes.
    """
    samples, rng = vox54.load(speech, to_rate=12000, rate=peers.RATE), np.random.default_rng(54)
    vectors = {name: one.system.front_end.voiced_vectors(samples) for name, one in people.items()}
    ours = {name: partial(one.system.scores, [one.model], vectors[name]) for name, one in people.items()}
    floats, width = (vectors["gmm"] / 256).astype(np.float32), vectors["gmm"].shape[1]

    predictor = System.named("lpc-vq").front_end.bare
    frames = librosa.util.frame(samples.astype(np.float32), frame_length=360, hop_length=120, axis=0) * np.hamming(360)
    yield "LPC", lambda: native.Session(predictor).listen(samples), {"librosa": partial(librosa.lpc, frames, order=18)}

    mixture = GaussianMixture(128, covariance_type="diag")
    mixture.weights_, mixture.means_ = np.full(128, 1 / 128, np.float32), rng.standard_normal((128, width), np.float32)
    mixture.precisions_cholesky_ = np.ones_like(mixture.means_)
    yield "`gmm`", ours["gmm"], {"scikit-learn": lambda: mixture.score(floats) - mixture.score(floats)}

    chain = GMMHMM(8, 16, covariance_type="diag")
    chain.startprob_, chain.transmat_, chain.weights_ = (
        np.full(8, 1 / 8),
        np.full((8, 8), 1 / 8),
        np.full((8, 16), 1 / 16),
    )
    chain.means_, chain.covars_ = rng.standard_normal((8, 16, width)), np.ones((8, 16, width))
    yield "`mfcc-chmm`", ours["mfcc-chmm"], {"hmmlearn": partial(chain.decode, floats)}

    takes = [rng.standard_normal((vectors["dtw"].shape[1], length)) for length in people["dtw"].parameters["lengths"]]
    warp = partial(librosa.sequence.dtw, Y=vectors["dtw"].T / 256, metric="sqeuclidean", backtrack=False)
    yield "`dtw`", ours["dtw"], {"librosa": lambda: [warp(take) for take in takes]}

    xvector = import_shared("teacher.xvector")
    embed = partial(xvector.embed, vox54.load(speech, to_rate=xvector.RATE, rate=peers.RATE) / np.float32(2**15))
    yield "`neural`", partial(verify_all, [people["neural"]], samples), {"x-vector": embed}


def matchers(speech: Words, _: Path) -> Figures:
    """Milliseconds of each contest, on the start of the int16 speech."""
    people = {recipe: first_speaker(recipe) for recipe in ("gmm", "mfcc-chmm", "dtw", "neural")}
    rows = [
        [name, length, *race(ours, theirs, max(rounds_for(LENGTHS[length]) // 4, 1))]
        for length in ("10 s", "10 min")
        for name, ours, theirs in contests(speech[: LENGTHS[length] * peers.RATE], people)
    ]
    return {"matchers": Table.of(["What", "Speech", *HEADER], sorted(rows, key=lambda row: row[0]))}
