"""Draws det.png, the DET curves (Martin et al., 1997) that the README shows.

The host's report draws one curve with private code, so only its curves are shared, and not its axes.
"""

from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from scipy.special import ndtri

from tools.pages import Figures
from tools.tables import percent
from vox54.base.arrays import Array
from vox54.evaluation import metrics
from vox54.evaluation.results import Results

STYLES = {"vq-plain": ("#6b6b6b", ":"), "vq": ("#1f6fb2", "-"), "neural": ("#c8551b", "--")}
TICKS = np.array([0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 40])  # percent
LIMITS = np.array([0.001, 0.6])  # fractions
PIXELS, DPI = (700, 560), 100


def points(found: Results) -> Figures:
    """The corners of the DET curve and its equal error rate, as fractions."""
    curve = metrics.curve(found.scores, found.genuine)
    steps = np.diff(curve.misses) > 0
    corners = np.r_[True, steps] | np.r_[steps, True]
    return {
        "false_accepts": curve.false_accepts[corners].tolist(),
        "misses": curve.misses[corners].tolist(),
        "equal_error": curve.equal_error(),
    }


def _deviate(rate: Array | float) -> Array:
    return ndtri(np.clip(rate, 1e-6, 1 - 1e-6))


@rc_context({"font.size": 12})
def draw(figures: Figures, folder: Path) -> None:
    """Writes det.png in the folder. `figures["det_curves"]` holds the `points` of each recipe of STYLES."""
    figure = Figure((PIXELS[0] / DPI, PIXELS[1] / DPI), DPI, layout="constrained")
    axes, limits = figure.subplots(), _deviate(LIMITS)
    axes.plot(limits, limits, color="0.8", linewidth=1)
    for recipe, (colour, dashes) in STYLES.items():
        curve = figures["det_curves"][recipe]
        label, equal = f"{recipe}: {percent(curve['equal_error'])} %", _deviate(curve["equal_error"])
        rates = _deviate(curve["false_accepts"]), _deviate(curve["misses"])
        axes.plot(*rates, dashes, color=colour, linewidth=2, label=label)
        axes.plot(equal, equal, "o", color=colour)
    ticks = _deviate(TICKS / 100), [f"{tick:g}" for tick in TICKS]
    axes.set_xticks(*ticks)
    axes.set_yticks(*ticks)
    axes.set(xlabel="False accepts, %", ylabel="Misses, %", xlim=limits, ylim=limits)
    axes.set_title(f"{figures['readers']} LibriSpeech readers, 5 s clips (test-5s), in fixed point", size="medium")
    axes.grid(alpha=0.3)
    axes.legend(title="Equal error rate", loc="upper right", framealpha=1)
    figure.savefig(folder / "det.png", metadata={"Software": None}, pil_kwargs={"optimize": True})
