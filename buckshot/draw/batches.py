"""Figures for played rounds: calibration, comparisons, rollouts and the cash-out table."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING, Any

from plotly.graph_objects import Figure

from buckshot.draw import theme

if TYPE_CHECKING:
    from buckshot.analysis.calibration import Tenth
    from buckshot.analysis.intervals import Estimate
    from buckshot.analysis.odds import CashOut

# Rounded, so that a stored figure does not depend on the last bits of a sum.
_DIGITS = 6
_ROW_PIXELS = 34


def calibration_figure(tenths: Sequence[Tenth], title: str) -> Figure:
    """Share won against chance quoted. True chances lie on the diagonal."""
    diagonal = {
        "x": [0, 1],
        "y": [0, 1],
        "mode": "lines",
        "line": {"color": theme.NEUTRAL, "dash": "dot", "width": 1},
        "hoverinfo": "skip",
    }
    # A tenth from one round has no error to draw, and must not look precise.
    symbols = ["circle-open" if tenth.error is None else "circle" for tenth in tenths]
    points = {
        "x": [round(tenth.quoted, _DIGITS) for tenth in tenths],
        "y": [round(tenth.won, _DIGITS) for tenth in tenths],
        "error_y": _whiskers([2 * (tenth.error or 0) for tenth in tenths]),
        "customdata": [[tenth.decisions, tenth.rounds] for tenth in tenths],
        "mode": "markers",
        "marker": {"color": theme.BEST, "size": 9, "symbol": symbols},
        "hovertemplate": "quoted %{x:.1%}, won %{y:.1%}<br>"
        "%{customdata[0]:,} decisions in %{customdata[1]:,} rounds<extra></extra>",
    }
    whole_range = {"range": [-0.02, 1.02], "tickformat": ".0%"}
    return _figure(
        [diagonal, points],
        title,
        height=460,
        xaxis=_axis("Chance quoted at a decision", **whole_range),
        yaxis=_axis("Share won, ± 2 standard errors", **whole_range),
    )


def estimates_figure(rows: Sequence[tuple[str, Estimate]], title: str, axis: str) -> Figure:
    """One labelled chance a row, with its interval. The highest stands out."""
    labels = [escape(label) for label, _ in rows]
    estimates = [estimate for _, estimate in rows]
    highest = max(estimate.value for estimate in estimates)
    colours = [theme.BEST if each.value == highest else theme.NEUTRAL for each in estimates]
    points = {
        "x": [round(each.value, _DIGITS) for each in estimates],
        "y": list(range(len(rows))),
        "error_x": _whiskers_of(estimates),
        "text": labels,
        "mode": "markers",
        "marker": {"color": colours, "size": 11},
        "hovertemplate": "%{text}: %{x:.1%}<extra></extra>",
    }
    places = {"tickvals": points["y"], "ticktext": labels, "range": [len(rows) - 0.5, -0.5]}
    return _figure(
        [points],
        title,
        height=130 + _ROW_PIXELS * len(rows),
        xaxis=_axis(axis, tickformat=".1~%"),
        yaxis=_axis("", **places),
    )


def cash_out_figure(rows: Sequence[CashOut]) -> Figure:
    """The expected pot for each number of sets, labelled with the chance of living to take it."""
    bars = {
        "type": "bar",
        "x": [row.sets for row in rows],
        "y": [round(row.expected_pot) for row in rows],
        "text": [f"{row.survival.value:.0%}" for row in rows],
        "textposition": "outside",
        "cliponaxis": False,
        "marker": {"color": theme.BRASS},
        "hovertemplate": "%{x} sets: %{y:,} expected, %{text} survive<extra></extra>",
    }
    return _figure(
        [bars],
        "Expected pot, and the chance of surviving to take it",
        height=380,
        xaxis=_axis("Sets played before cashing out", dtick=1, showgrid=False),
        yaxis=_axis("Expected pot"),
    )


def _figure(traces: list[dict[str, Any]], title: str, **layout: Any) -> Figure:
    heading = {"text": escape(title), "x": 0.01, "font": {"size": 15}}
    margin = {"l": 20, "r": 20, "t": 50, "b": 50}
    return Figure(
        traces, theme.figure_layout(title=heading, margin=margin, showlegend=False, **layout)
    )


def _axis(title: str, **changes: Any) -> dict[str, Any]:
    plain = {"gridcolor": theme.FIGURE_TRACK, "zeroline": False, "automargin": True}
    return {"title": {"text": title, "standoff": 10}, **plain, **changes}


def _whiskers(lengths: Sequence[float]) -> dict[str, Any]:
    rounded = [round(length, _DIGITS) for length in lengths]
    return {"array": rounded, "color": theme.NEUTRAL, "thickness": 1.5, "width": 4}


def _whiskers_of(estimates: Sequence[Estimate]) -> dict[str, Any]:
    below = [round(each.value - each.low, _DIGITS) for each in estimates]
    above = _whiskers([each.high - each.value for each in estimates])
    return {**above, "symmetric": False, "arrayminus": below}
