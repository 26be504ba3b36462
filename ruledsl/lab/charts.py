"""Draws a document's charts as SVG, with matplotlib."""

from __future__ import annotations

import io
import math
import warnings
from collections.abc import Callable
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ruledsl.english import printable
from ruledsl.lab.document import Bars, Heat, Plot

# Okabe and Ito's palette, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#7f7f7f")
_MARKERS = "osD^vP"
_INK = "#222222"
_LONGEST_LABEL = 36
_STYLE: Any = {
    # A label such as "$2 or $5" is money, not mathematics.
    "text.parse_math": False,
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "ruledsl",
    "font.family": "sans-serif",
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e4e4e4",
}


def svg(chart: Bars | Plot | Heat) -> str:
    if isinstance(chart, Heat):
        return _drawn(5.6, lambda axes: _heat(axes, chart))
    if isinstance(chart, Plot):
        rows = sum(len(series.points) for series in chart.series)
        return _drawn(1.1 + 0.24 * rows + 0.15 * len(chart.series), lambda axes: _plot(axes, chart))
    if chart.is_histogram:
        return _drawn(2.9, lambda axes: _histogram(axes, chart))
    return _drawn(1 + 0.32 * len(chart.bars), lambda axes: _bars(axes, chart))


def _drawn(height: float, draw: Callable[[Axes], None]) -> str:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # The browser draws the text, so a letter that matplotlib's own font lacks does no harm.
        warnings.filterwarnings("ignore", "Glyph")
        figure, text = Figure(figsize=(7.5, height), layout="constrained"), io.StringIO()
        draw(figure.add_subplot())
        figure.savefig(text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return "<svg" + text.getvalue().partition("<svg")[2]


def _label(text: str) -> str:
    return printable(text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 3] + "...")


def _mark_fair(axes: Axes, place: float, label: str) -> None:
    axes.axvline(place, color=_COLOURS[5], linestyle="--", linewidth=1.2, label=label)
    axes.legend(loc="lower right", bbox_to_anchor=(1, 0.98), frameon=False, borderaxespad=0)


def _bars(axes: Axes, chart: Bars) -> None:
    rows = range(len(chart.bars))
    axes.barh(rows, [bar.share for bar in chart.bars], height=0.65, color=_COLOURS[4])
    for row, bar in enumerate(chart.bars):
        if bar.interval:
            margins = [[max(0, bar.share - bar.interval[0])], [max(0, bar.interval[1] - bar.share)]]
            axes.errorbar(bar.share, row, xerr=margins, color=_INK, capsize=3, linewidth=1)
    if chart.fair_share:
        _mark_fair(axes, chart.fair_share, "A fair share")
    axes.set_yticks(rows, [_label(bar.label) for bar in chart.bars])
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.set_xlim(left=0)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlabel("Games won" + ", with 95% intervals" * any(bar.interval for bar in chart.bars))
    axes.grid(axis="x")


def _histogram(axes: Axes, chart: Bars) -> None:
    columns, labels = range(len(chart.bars)), [bar.label for bar in chart.bars]
    axes.bar(columns, [bar.share for bar in chart.bars], width=0.92, color=_COLOURS[0])
    is_crowded = max(map(len, labels)) * len(labels) > 70
    axes.set_xticks(columns, labels, rotation=40 * is_crowded, ha="right" if is_crowded else "center")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlabel=chart.headers[0], ylabel=chart.headers[1])
    axes.grid(axis="y")


def _plot(axes: Axes, plot: Plot) -> None:
    labels = list(dict.fromkeys(point[0] for series in plot.series for point in series.points))
    step, drawn = 0.7 / len(plot.series), []
    for number, series in enumerate(plot.series):
        names, values, lows, highs = zip(*series.points, strict=True)
        rows = [labels.index(name) + step * (number - (len(plot.series) - 1) / 2) for name in names]
        margins = [[abs(end - value) for end, value in zip(ends, values, strict=True)] for ends in (lows, highs)]
        colour, marker = _COLOURS[number % len(_COLOURS)], _MARKERS[number % len(_MARKERS)]
        drawn.append(axes.errorbar(values, rows, xerr=margins, fmt=marker, color=colour, capsize=3))
    if len(drawn) > 1:
        names = tuple(_label(series.name) for series in plot.series)
        axes.legend(drawn, names, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    if plot.fair is not None:
        _mark_fair(axes, plot.fair, "Fair")
    for row in range(1, len(labels)):
        axes.axhline(row - 0.5, color="#cccccc", linewidth=0.6)
    axes.set_yticks(range(len(labels)), [_label(label) for label in labels])
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.ticklabel_format(axis="x", useOffset=False)
    axes.set_xlabel(f"{plot.axis}, with 95% intervals")
    axes.grid(axis="x")


def _heat(axes: Axes, heat: Heat) -> None:
    across, down = (sorted({cell[axis] for cell in heat.cells}) for axis in (0, 1))
    known = {(x, y): value for x, y, value in heat.cells}
    rows = [[known.get((x, y), math.nan) for x in across] for y in down]
    # Bands of colour stay vectors, and few. An image inside the page would be against its policy.
    bands = axes.contourf(across, down, rows, levels=12, cmap="viridis")
    axes.figure.colorbar(bands, label=printable(heat.meaning))
    axes.invert_yaxis()
    axes.set(xlabel=_label(heat.across), ylabel=_label(heat.down))
