"""The HTML page of an evaluation."""

import io

import numpy as np
from markupsafe import Markup
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from scipy.special import ndtri

from vox54.base.arrays import Array
from vox54.base.templates import Templates
from vox54.evaluation import metrics
from vox54.evaluation.results import ListSummary, Results, Summary

render = Templates("vox54.evaluation").render

GENUINE, IMPOSTOR = "#1f6fb2", "#c8551b"
DET_TICKS = np.array([0.1, 0.5, 2, 5, 10, 20, 40, 60])
DET_LIMITS = 0.0005, 0.7
MATRIX_LIMIT = 100  # people on each axis


def render_report(evaluation: Results) -> str:
    """The whole page."""
    return render(
        "report.html",
        summary=evaluation.summary,
        det=svg(_det_curve(evaluation.scores, evaluation.genuine, evaluation.summary)),
        histograms=svg(_histograms(evaluation.scores, evaluation.genuine, evaluation.thresholds)),
        speakers=evaluation.speakers[:MATRIX_LIMIT],
        matrix=_matrix(evaluation),
        cut_to=MATRIX_LIMIT if len(evaluation.people) > MATRIX_LIMIT else None,
    )


def render_list_report(summary: ListSummary, scores: Array, genuine: Array) -> str:
    """The page of a list of trials, whose scores and kinds are (trials,)."""
    det, histograms = svg(_det_curve(scores, genuine, summary)), svg(_histograms(scores, genuine))
    return render("report.html", summary=summary, det=det, histograms=histograms, matrix=None)


def svg(figure: Figure) -> Markup:
    """The figure, to embed in a page. Matplotlib escapes the text in it."""
    text = io.StringIO()
    with rc_context({"svg.fonttype": "none"}):
        figure.savefig(text, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    return Markup(text.getvalue()[text.getvalue().index("<svg") :])


def deviate(rate: Array | float, limits: metrics.Interval = DET_LIMITS) -> Array:
    """Where error rates lie on a DET plot's axis. Rates and limits are fractions, and a rate is held within them."""
    return ndtri(np.clip(rate, *limits))


def label_det_axes(axes: Axes, ticks: Array = DET_TICKS, limits: metrics.Interval = DET_LIMITS) -> None:
    """Gives both axes of a DET plot their labels, their `ticks` in percent, and their `limits` as fractions."""
    ends, marks = deviate(np.array(limits), limits), (deviate(ticks / 100, limits), [f"{tick:g}" for tick in ticks])
    axes.set(xlabel="False accepts, %", ylabel="Misses, %", xlim=ends, ylim=ends)
    axes.set_xticks(*marks)
    axes.set_yticks(*marks)
    axes.grid(alpha=0.3)


def draw_det(axes: Axes, scores: Array, genuine: Array, colour: str | None = None) -> Line2D:
    """Draws the DET curve of these trials."""
    curve = metrics.curve(scores, genuine)
    return axes.plot(deviate(curve.false_accepts), deviate(curve.misses), color=colour)[0]


def _det_curve(scores: Array, genuine: Array, summary: Summary | ListSummary) -> Figure:
    axes, equal = (figure := Figure((5, 4.4), layout="constrained")).subplots(), deviate(summary.equal_error_rate)
    draw_det(axes, scores, genuine, GENUINE)
    axes.plot(equal, equal, "o", color=GENUINE, label="equal errors", clip_on=False)
    if isinstance(summary, Summary):
        working = deviate(summary.false_accept_rate), deviate(summary.miss_rate)
        axes.plot(*working, "D", color=IMPOSTOR, label="at the thresholds", clip_on=False)
    label_det_axes(axes)
    axes.legend(loc="upper right")
    return figure


def _histograms(scores: Array, genuine: Array, thresholds: Array | None = None) -> Figure:
    figure, spoke = Figure((5, 4.4), layout="constrained"), np.isfinite(scores)
    axes, bins = figure.subplots(), np.histogram_bin_edges(scores[spoke], 50).tolist()
    for label, trials, colour in (("impostor", ~genuine, IMPOSTOR), ("genuine", genuine, GENUINE)):
        shown = scores[trials & spoke]
        axes.hist(shown, bins, weights=np.full(len(shown), 100 / trials.sum()), color=colour, alpha=0.6, label=label)
    if thresholds is not None:
        axes.axvline(np.median(thresholds), color="black", linestyle="--", label="median threshold")
    axes.set(xlabel="Score", ylabel="Share of those trials, %")
    axes.legend()
    return figure


def _matrix(evaluation: Results) -> list[dict[str, object]]:
    """A row for each person who spoke, with a cell for each name claimed."""
    rows: list[dict[str, object]] = []
    for person in np.unique(evaluation.actual)[:MATRIX_LIMIT]:
        clips = evaluation.actual == person
        accepted = evaluation.accepted[:MATRIX_LIMIT, clips].sum(1).tolist()
        rows.append({"name": evaluation.people[person], "clips": int(clips.sum()), "accepted": accepted})
    return rows
