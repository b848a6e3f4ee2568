"""The HTML page of `check`, which draws each fixed-point stage beside the float reference."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from vox54.base.arrays import Array
from vox54.evaluation.outputs import version
from vox54.evaluation.report import GENUINE, IMPOSTOR, render, svg
from vox54.evaluation.stages import Stages

HEADINGS = "Fixed point", "Float reference", "Error"
RANGE_DB = 80  # of a picture of energies
DRAWN_FRAMES, DRAWN_SAMPLES = 1000, 4000  # at most, evenly spread
DB_PER_NEPER = 10 / math.log(10)

NOTES = {
    "emphasised": "The samples after pre-emphasis, counted in their last bit. The fixed point is Q15.",
    "frames": "The loudest frame, after the window. Each frame is shifted to fill 16 bits, and keeps its exponent.",
    "spectrum": "The power in dB. The error grows in the bins that lie far below a frame's strongest.",
    "mel": "The energy of each mel band in dB. The fixed point is a log2 in Q10.",
    "cepstra": "The cepstra from c1 up. The fixed point is Q9.",
    "voiced": "The level of each frame in dB. The shaded frames are those that the VAD passes.",
}


def render_stages(
    fixed: Stages,
    ideal: Mapping[str, Array],
    snrs: Mapping[str, float | None],
    table: Sequence[object],
    data: str,
    recipe: str,
) -> str:
    """The whole page. `ideal` and `snrs` have each stage's float reference, and its SNR in dB against that."""
    analysis = fixed.analysis
    seconds, loudest = len(fixed.emphasised) / analysis.rate, int(np.square(ideal["frames"]).sum(1).argmax())
    pairs = {name: np.array([fixed.real(name), ideal[name]]) for name in ideal}
    figures = {
        "emphasised": _lines(pairs["emphasised"], seconds, "Seconds"),
        "frames": _lines(pairs["frames"][:, loudest], analysis.frame, "Samples"),
        "spectrum": _pictures(10 * np.log10(pairs["spectrum"] + 1e-9), seconds, analysis.rate / 2, "Hz"),
        "mel": _pictures(pairs["mel"] * DB_PER_NEPER, seconds, analysis.bands, "Band"),
        "cepstra": _pictures(pairs["cepstra"], seconds, analysis.cepstra, "Cepstrum", energies=False),
        "voiced": _voiced(fixed, seconds),
    }
    sections = [{"name": n, "note": NOTES[n], "snr_db": snrs.get(n), "figure": svg(f)} for n, f in figures.items()]
    return render("check.html", sections=sections, table=table, data=data, recipe=recipe, version=version())


def _row() -> tuple[Figure, Sequence[Axes]]:
    figure = Figure((10, 2.5), dpi=130, layout="constrained")
    row = figure.subplots(1, len(HEADINGS))
    for axes, heading in zip(row, HEADINGS, strict=True):
        axes.set_title(heading, fontsize=10)
    return figure, row


def _lines(pair: Array, length: float, label: str) -> Figure:
    fixed, ideal = pair
    (figure, row), step = _row(), -(-len(fixed) // DRAWN_SAMPLES)
    for axes, values, colour in zip(row, (fixed, ideal, fixed - ideal), (GENUINE, GENUINE, IMPOSTOR), strict=True):
        axes.plot(np.arange(0, len(values), step) * length / len(values), values[::step], color=colour, linewidth=0.6)
        axes.set(xlabel=label, xlim=(0, length))
    return figure


def _pictures(pair: Array, seconds: float, top: float, label: str, energies: bool = True) -> Figure:
    (figure, row), step = _row(), -(-pair.shape[1] // DRAWN_FRAMES)
    fixed, ideal = pair[:, ::step].mT
    reach = np.quantile(np.abs(ideal), 0.99) or 1
    style = ("magma", ideal.max() - RANGE_DB, ideal.max()) if energies else ("RdBu_r", -reach, reach)
    error = np.maximum(fixed, style[1]) - np.maximum(ideal, style[1]) if energies else fixed - ideal
    most = np.quantile(np.abs(error), 0.995) or 1
    for axes, values, (colours, low, high) in zip(
        row, (fixed, ideal, error), (style, style, ("RdBu_r", -most, most)), strict=True
    ):
        image = axes.imshow(
            values, colours, vmin=low, vmax=high, origin="lower", aspect="auto", extent=(0, seconds, 0, top)
        )
        figure.colorbar(image, pad=0.01)
        axes.set_xlabel("Seconds")
    row[0].set_ylabel(label)
    return figure


def _voiced(fixed: Stages, seconds: float) -> Figure:
    figure, step = Figure((10, 1.8), layout="constrained"), -(-len(fixed.voiced) // DRAWN_SAMPLES)
    axes, levels = figure.subplots(), 10 * np.log10(fixed.real("spectrum")[::step].sum(1) + 1)
    times = np.linspace(0, seconds, len(levels))
    axes.plot(times, levels, color=GENUINE, linewidth=0.8)
    axes.fill_between(
        times, levels.min(), levels.max(), fixed.voiced[::step].tolist(), color=GENUINE, alpha=0.15, linewidth=0
    )
    axes.set(xlabel="Seconds", xlim=(0, seconds))
    return figure
