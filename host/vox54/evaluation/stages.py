"""Each fixed-point stage of the front end as an array, with the scale that turns its words into real numbers."""

from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from vox54.base.arguments import require_choice
from vox54.base.arrays import WORD_MAX, Array, Words, checked_samples
from vox54.base.errors import NotEnoughSpeechError, Vox54Error
from vox54.core import native
from vox54.frontend.front_end import FrontEnd
from vox54.recipes.analysis import CEPSTRUM_ONE, Analysis, analysis_struct
from vox54.recipes.files import require_key
from vox54.recipes.recipe import vad_recipe
from vox54.reference import bit_true

MAX_SECONDS = 600  # every stage of every frame is held at once


@dataclass(frozen=True, eq=False)
class Stages:
    """The words of each stage. Times its entry in `scales`, a stage has the real values that `real` gives.

    Those count in the last bit of a sample. The frames and the spectrum are normalised frame by frame, so their scales
    are (frames, 1).
    """

    emphasised: Array  # int32 (samples,), in Q15; the C makes these and windows them in one step
    frames: Words  # (frames, frame), windowed
    spectrum: Array  # int32 (frames, fft / 2 + 1): the power
    mel: Array  # int32 (frames, bands): the log2 of each band's energy, in Q10
    cepstra: Words  # (frames, cepstra), in Q9
    voiced: Array  # bool (frames,): whether the VAD would have the frame scored
    scales: dict[str, Array | float]
    analysis: Analysis  # the settings

    def real(self, stage: str) -> Array:
        """One stage as float64. The mel energies are then natural logs."""
        require_choice("the stage", stage, list(self.scales))
        return getattr(self, stage) * self.scales[stage]

    @classmethod
    def of(
        cls, analysis: Analysis, spectra: bit_true.Spectra, logs_q10: Array, cepstra: Array, voiced: Array
    ) -> "Stages":
        """From the bit-true model's words. `voiced` has the VAD's decisions, each of which comes some frames late."""
        cleaned, windowed, exponent, power, shift = spectra
        emphasised = WORD_MAX * cleaned - round(analysis.pre_emphasis * WORD_MAX) * np.r_[0, cleaned[:-1]]
        mel_q10 = logs_q10[:, :-1] - 1024 * analysis.mel_weights()[1]  # the C's weights have fraction bits
        scales: dict[str, Array | float] = {
            "emphasised": 2.0**-15,
            "frames": 2.0 ** exponent[:, None],
            "spectrum": 4.0 ** (exponent + shift)[:, None],
            "mel": float(np.log(2)) / 1024,
            "cepstra": 1 / CEPSTRUM_ONE,
            "voiced": 1.0,
        }
        longs, words = np.int32, np.int16
        arrays = emphasised.astype(longs), windowed.astype(words), power.astype(longs), mel_q10.astype(longs)
        in_step = np.r_[voiced, np.zeros(bit_true.REACH)][bit_true.REACH :] > 0
        return cls(*arrays, cepstra.astype(words), in_step, scales, analysis)


def require_length(samples: Words, analysis: Analysis, job: str) -> None:
    """Refuses samples that hold no frame, or too many to keep every stage of."""
    if len(samples) < analysis.frame:
        raise NotEnoughSpeechError("the audio is shorter than one frame")
    if len(samples) > MAX_SECONDS * analysis.rate:
        raise Vox54Error(f"{job} takes up to {MAX_SECONDS // 60} minutes of audio; give it less")


def stages(samples: Array, **settings: Any) -> Stages:
    """Every step of `mfcc`, which has the same arguments. The words are the bit-true model's, which are the C's.

    >>> import numpy as np
    >>> found = stages(np.sin(np.arange(11025) / 3) / 2)
    >>> found.spectrum.shape, int(found.real("spectrum")[0].argmax())
    ((98, 257), 27)
    """
    for key in settings:
        require_key(key, [field.name for field in fields(Analysis)])
    samples, analysis = checked_samples(samples), Analysis(**settings)
    require_length(samples, analysis, "stages")
    spectra = bit_true.spectra(tables := analysis_struct(analysis), samples)
    logs_q10, _ = bit_true.mel(tables, spectra.power, 2 * (spectra.exponent + spectra.shift))
    logs_q10 = bit_true.mask(logs_q10) if analysis.masking else logs_q10
    for_vad = replace(analysis, bands=max(analysis.bands, Analysis.bands), cepstra=Analysis.cepstra, masking=False)
    voiced = native.Session(FrontEnd(vad_recipe(for_vad), {}).bare).listen(samples, ["voiced"])["voiced"]
    return Stages.of(analysis, spectra, logs_q10, bit_true.cepstrum(tables, logs_q10), voiced)
