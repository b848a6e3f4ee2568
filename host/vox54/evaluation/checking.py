"""Compares each stage of the C core with both references."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from vox54.audio import finding, recordings
from vox54.audio.finding import Audio
from vox54.base.arguments import PathLike
from vox54.base.arrays import SCORE_ONE, Array, Arrays, Words
from vox54.base.errors import NotEnoughSpeechError
from vox54.core import native
from vox54.evaluation.outputs import write_text
from vox54.evaluation.stages import Stages, require_length
from vox54.matchers.base import SpeakerModel
from vox54.recipes.analysis import CEPSTRUM_ONE
from vox54.recipes.files import DEFAULT
from vox54.reference import bit_true, ideal
from vox54.reference.stages import TAPS, count_mismatches
from vox54.systems.system import System

DURATION_PENALTY_Q10 = 1000
CHECKED_AS = {"frames": "window", "spectrum": "fft", "mel": "mel", "cepstra": "cepstrum"}  # the fields of Stages


@dataclass(frozen=True)
class Stage:
    """How one stage compares with the references."""

    name: str
    words: int
    mismatches: int  # with the bit-true model, in the worst back end
    snr_db: float | None  # against the ideal algorithm, on frames within 40 dB of the loudest


@dataclass(frozen=True)
class Check:
    """What `check` found. `mismatches` counts the words that differ from the bit-true model, over all stages."""

    mismatches: int
    first_mismatch: str | None  # the first stage that differs
    snr_db: float | None  # of the cepstra
    backends: list[str]
    stages: list[Stage]


def check(
    audio: Audio,
    *,
    recipe: PathLike = DEFAULT,
    phrase: bool = False,
    rate: int | None = None,
    report: PathLike | None = None,
) -> Check:
    """Runs `audio` through every back end that this CPU has, and through both references.

    The last stage, "score", uses a model trained on the audio's start. It is left out if speech is short. `report` is
    the path of an HTML page to write, which draws the stages up to the cepstra.
    """
    system = System.named(recipe, phrase)
    samples = recordings.load(sources := finding.find(audio), to_rate=system.rate, rate=rate)
    require_length(samples, system.recipe.analysis, "check")

    fixed = bit_true.trace(system.struct, samples)
    true = ideal.trace(system.front_end, samples, fixed.voiced)  # it takes only the VAD's decisions
    exact, snrs, trained = _references(system, fixed, true)
    runs = [_native(system, samples, trained.parameters if trained else None, backend) for backend in native.BACKENDS]
    stages = [
        Stage(name, words.size, max(count_mismatches(run[name], words) for run in runs), snrs.get(name))
        for name, words in exact.items()
    ]
    if report is not None:
        write_text(report, _page(system, fixed, true, stages, ", ".join(map(finding.describe, sources))))
    first = next((stage.name for stage in stages if stage.mismatches), None)
    return Check(sum(stage.mismatches for stage in stages), first, snrs["cepstrum"], list(native.BACKENDS), stages)


def _page(system: System, fixed: bit_true.Trace, true: ideal.Trace, table: list[Stage], data: str) -> str:
    from vox54.evaluation.stage_report import render_stages  # slow to load

    analysis = system.recipe.analysis
    found = Stages.of(analysis, bit_true.Spectra(*fixed[:5]), fixed.logs_q10, fixed.cepstra, fixed.voiced)
    references = {
        "emphasised": true.cleaned - analysis.pre_emphasis * np.r_[0, true.cleaned[:-1]],
        "frames": true.windowed,
        "spectrum": true.power,
        "mel": true.logs[:, :-1],
        "cepstra": true.cepstra / CEPSTRUM_ONE,
    }
    measured = {stage.name: stage.snr_db for stage in table}
    snrs = {name: measured[stage] for name, stage in CHECKED_AS.items()}
    snrs["emphasised"] = _snr_db(found.real("emphasised"), references["emphasised"])
    return render_stages(found, references, snrs, table, data, system.recipe.name)


def _native(system: System, samples: Words, parameters: Arrays | None, backend: str) -> dict[str, Array]:
    session = native.Session(
        system.struct, [system.model(parameters, 0, DURATION_PENALTY_Q10)] if parameters else [], backend
    )
    tapped = session.listen(samples, TAPS.values())
    stages = {stage: tapped[tap] for stage, tap in TAPS.items()}
    stages["speech"] = np.r_[stages["speech"], session.speech_frames]
    return stages | {"score": session.outcomes()["score_q10"]}


def _snrs(system: System, fixed: bit_true.Trace, true: ideal.Trace) -> dict[str, float | None]:
    settings = system.recipe.analysis
    cleaned, windowed, power, logs, cepstra_q9, predicted, vectors = true
    energies = bit_true.frames_of(cleaned, settings.frame, settings.hop)[:, 1:].var(1)
    loud = energies > energies.max() / 1e4
    magnitudes = np.sqrt(fixed.power) * 2.0 ** (fixed.exponent + fixed.shift)[:, None]
    bands = ideal.relative(settings, fixed.logs_q10 * np.log(2) / 1024)
    return {
        "dc": _snr_db(fixed.cleaned, cleaned),
        "window": _snr_db((fixed.windowed * 2.0 ** fixed.exponent[:, None])[loud], windowed[loud]),
        "fft": _snr_db(magnitudes[loud], np.sqrt(power[loud])),
        "mel": _snr_db(bands[loud], ideal.relative(settings, logs[loud])),
        "cepstrum": _snr_db(fixed.cepstra[loud], cepstra_q9[loud]),
        "lpc": _snr_db(fixed.predicted[loud], predicted[loud]),
        "features": _snr_db(fixed.vectors, vectors),
    }


def _references(
    system: System, fixed: bit_true.Trace, true: ideal.Trace
) -> tuple[dict[str, Array], dict[str, float | None], SpeakerModel | None]:
    """The bit-true words of each stage, their SNR against the ideal algorithm, and the model that was scored."""
    speech = np.r_[fixed.voiced, len(fixed.vectors) * fixed.like_speech]
    words = (
        fixed.cleaned,
        fixed.windowed,
        fixed.power,
        fixed.logs_q10,
        fixed.cepstra,
        fixed.predicted,
        speech,
        fixed.vectors,
    )
    exact, snrs = dict(zip(TAPS, words, strict=True)), _snrs(system, fixed, true)

    if not fixed.predicted.size:
        del exact["lpc"]
    if trained := _model_for(system, fixed.vectors.astype(np.int16)):
        matcher, recent = system.matcher, slice(-bit_true.ACCUMULATOR_FRAMES, None)  # where every frame weighs the same
        raw_q10 = matcher.bit_true_score_q10(trained.parameters, fixed.vectors)
        exact["score"] = np.array([bit_true.decision(system.struct, raw_q10, DURATION_PENALTY_Q10, len(fixed.vectors))])
        recent_q10 = matcher.bit_true_score_q10(trained.parameters, fixed.vectors[recent])
        snrs["score"] = _snr_db(recent_q10 / SCORE_ONE, matcher.ideal_score(trained.ideal, true.vectors[recent]))
    return exact, snrs, trained


def _model_for(system: System, vectors: Words) -> SpeakerModel | None:
    """From as few frames as the matcher takes: a model of the whole would saturate its score, and hide any mismatch."""
    sized = system.matcher.size_setting
    for count in (20, *([2 * system.recipe.settings()[sized[0]]] if sized else [])):
        with suppress(NotEnoughSpeechError):
            return system.matcher.train([vectors[:count]]) if len(vectors) >= system.struct["least_frames"] else None
    return None


def _snr_db(got: Array | float, true: Array | float) -> float | None:
    """None where there is no signal, or no error."""
    signal, noise = np.sum(np.square(true)), np.sum(np.square(np.subtract(got, true)))
    return round(float(10 * np.log10(signal / noise)), 1) if signal and noise else None
