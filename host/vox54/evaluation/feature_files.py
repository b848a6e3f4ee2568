"""A recording's features, as an array or a file."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vox54.audio import recordings
from vox54.audio.finding import Audio
from vox54.base.arguments import PathLike, path_of
from vox54.base.arrays import Words
from vox54.base.errors import NotEnoughSpeechError, Vox54Error
from vox54.core import native
from vox54.recipes.analysis import CEPSTRUM_ONE, Analysis, analysis_struct
from vox54.systems.system import System

SUFFIXES = ".npy", ".csv", ".png"
DRAWN_FRAMES = 4000  # at most, evenly spread


@dataclass(frozen=True, eq=False)
class Features:
    """`values` is int16 (frames, columns). A frame comes every `hop_seconds`, though `speech_only` skips pauses."""

    values: Words  # (frames, columns)
    columns: list[str]
    hop_seconds: float
    speech_only: bool

    def save(self, path: PathLike) -> None:
        """Writes .npy or .csv, or draws .png."""
        suffix = path_of("a file", path).suffix.lower()
        if suffix == ".npy":
            with Path(path).open("wb") as file:
                np.save(file, self.values)
        elif suffix == ".csv":
            np.savetxt(path, self.values, "%d", ",", header=",".join(self.columns), comments="")
        elif suffix == ".png":
            self._draw(path)
        else:
            raise Vox54Error(f"the output must end in {' or '.join(SUFFIXES)}, unlike {path}")

    def _draw(self, path: PathLike) -> None:
        from matplotlib.figure import Figure

        shown = self.values[:: -(-len(self.values) // DRAWN_FRAMES)]
        values, count = shown / (1 if self.speech_only else CEPSTRUM_ONE), len(self.columns)
        figure, reach = Figure((10, 1.5 + count / 7), layout="constrained"), np.quantile(np.abs(values), 0.99) or 1
        axes, extent = figure.subplots(), (0, len(self.values) * self.hop_seconds, -0.5, count - 0.5)
        style = {"origin": "lower", "aspect": "auto", "interpolation": "nearest"}
        image = axes.imshow(values.T, "RdBu_r", vmin=-reach, vmax=reach, extent=extent, **style)  # type: ignore[arg-type]
        axes.set_yticks(range(count), self.columns, fontsize=8)
        axes.set_xlabel("Seconds of speech" if self.speech_only else "Seconds")
        figure.colorbar(image, pad=0.01)
        figure.savefig(path, format="png", dpi=110)


def _joined(blocks: Iterable[Words], columns: list[str]) -> Words:
    """In one buffer that grows, since joining a list would hold everything twice."""
    joined = bytearray()
    for block in blocks:
        joined += block[:, : len(columns)].tobytes()
    return np.frombuffer(joined, np.int16).reshape(-1, len(columns))


def features(audio: Audio, *, recipe: PathLike | None = None, rate: int | None = None) -> Features:
    """What `mfcc` gives for every frame. With a recipe: the vectors that its matcher sees, for speech frames only."""
    if recipe is None:
        analysis = Analysis()
        columns = [f"c{n + 1}" for n in range(analysis.cepstra)]
        values = _joined(
            native.cepstra(analysis_struct(analysis), recordings.stream(audio, analysis.rate, rate)), columns
        )
    else:
        system = System.named(recipe)
        analysis, columns = system.recipe.analysis, system.recipe.columns
        session, blocks = native.Session(system.front_end.bare), recordings.stream(audio, system.rate, rate)
        values = _joined((session.listen(block, ["vectors"])["vectors"] for block in blocks), columns)
        values = values[len(values) - session.speech_frames :]  # those before are of a false start
    if not len(values):
        raise NotEnoughSpeechError("the audio holds no speech" if recipe else "the audio is shorter than one frame")
    return Features(values, columns, analysis.hop / analysis.rate, speech_only=recipe is not None)
