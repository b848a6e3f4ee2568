"""The HTML page of a study."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from vox54.evaluation.report import draw_det, label_det_axes, render, svg
from vox54.evaluation.results import Results
from vox54.evaluation.studies.rows import Row, remarks

CURVES = 10  # in one plot, which is as many as have colours of their own
MEASURES = {
    "Equal error rate, %": ("equal_error_rate", "equal_error_interval"),
    "Top-1 identification, %": ("top1_identification", "top1_interval"),
}


def render_study(rows: Sequence[Row], evaluations: Sequence[Results]) -> str:
    """The whole page.

    The last thing that varies lies along the plots' x axis. The first has a colour, and the rest a plot each.
    """
    *others, along = [name for name in rows[0].variant if len({row.variant[name] for row in rows}) > 1] or ["recipe"]
    panels = defaultdict(list)
    for row in rows:
        panels[", ".join(f"{name} {row.variant[name]}" for name in others[1:])].append(row)
    with rc_context({"text.parse_math": False}):
        figures = {title: svg(_plot(panel, along, others[0] if others else None)) for title, panel in panels.items()}
        names = [", ".join(f"{name} {row.variant[name]}" for name in (*others, along)) for row in rows]
        curves = list(zip(names, evaluations, strict=True))
        dets = [svg(_det_curves(curves[start : start + CURVES])) for start in range(0, len(curves), CURVES)]
    return render("study.html", rows=[row.cells() for row in rows], figures=figures, dets=dets, remarks=remarks(rows))


def _det_curves(named: Sequence[tuple[str, Results]]) -> Figure:
    axes = (figure := Figure((10, 5), layout="constrained")).subplots()
    lines = [draw_det(axes, evaluation.scores, evaluation.genuine) for _, evaluation in named]
    label_det_axes(axes)
    axes.set_aspect("equal")
    figure.legend(lines, [name for name, _ in named], loc="outside right upper")
    return figure


def _plot(rows: Sequence[Row], along: str, coloured: str | None) -> Figure:
    figure, series = Figure((10, 4), layout="constrained"), defaultdict(list)
    for row in rows:
        series[f"{coloured} {row.variant[coloured]}" if coloured else ""].append(row)
    ticks = list(dict.fromkeys(row.variant[along] for row in rows))
    numeric = all(tick.lstrip("-").replace(".", "", 1).isdecimal() for tick in ticks)
    for axes, (measure, (rate, interval)) in zip(figure.subplots(1, 2), MEASURES.items(), strict=True):
        for number, (label, members) in enumerate(series.items()):
            aside = 0.4 * (number - (len(series) - 1) / 2) / len(series)
            x = np.array([ticks.index(row.variant[along]) for row in members]) + aside
            y, bounds = (100 * np.array([getattr(row, name) for row in members]) for name in (rate, interval))
            axes.errorbar(x, y, np.abs(bounds.T - y), fmt="o-" if numeric else "o", capsize=3, label=label)
        axes.set_xticks(range(len(ticks)), ticks, rotation=0 if numeric else 30, ha="center" if numeric else "right")
        axes.set(xlabel=along, ylabel=measure, xlim=(-0.5, len(ticks) - 0.5))
        axes.grid(axis="y", alpha=0.3)
    if coloured:
        figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=min(len(series), 4))
    return figure
