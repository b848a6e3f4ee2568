"""Draws det.png, the DET curves (Martin et al., 1997) that the README shows."""

from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from tools.pages import Figures
from tools.tables import percent
from vox54.evaluation import metrics
from vox54.evaluation.report import deviate, label_det_axes
from vox54.evaluation.results import Results

STYLES = {"vq-plain": ("#6b6b6b", ":"), "vq": ("#1f6fb2", "-"), "neural": ("#c8551b", "--")}
TICKS = np.array([0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 40])  # percent
LIMITS = 0.001, 0.6  # fractions
DRAWN = 1e-6, 1 - 1e-6  # so a curve runs off the plot, and not along its edge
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


@rc_context({"font.size": 12})
def draw(figures: Figures, folder: Path) -> None:
    """Writes det.png in the folder. `figures["det_curves"]` holds the `points` of each recipe of STYLES."""
    figure = Figure((PIXELS[0] / DPI, PIXELS[1] / DPI), DPI, layout="constrained")
    axes, limits = figure.subplots(), deviate(np.array(LIMITS), LIMITS)
    axes.plot(limits, limits, color="0.8", linewidth=1)
    for recipe, (colour, dashes) in STYLES.items():
        curve = figures["det_curves"][recipe]
        label, equal = f"{recipe}: {percent(curve['equal_error'])} %", deviate(curve["equal_error"], DRAWN)
        rates = deviate(curve["false_accepts"], DRAWN), deviate(curve["misses"], DRAWN)
        axes.plot(*rates, dashes, color=colour, linewidth=2, label=label)
        axes.plot(equal, equal, "o", color=colour)
    label_det_axes(axes, TICKS, LIMITS)
    axes.set_title(f"{figures['readers']} LibriSpeech readers, 5 s clips (test-5s), in fixed point", size="medium")
    axes.legend(title="Equal error rate", loc="upper right", framealpha=1)
    figure.savefig(folder / "det.png", metadata={"Software": None}, pil_kwargs={"optimize": True})
