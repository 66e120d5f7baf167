"""The pieces that the plotly figures of results are made from."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from html import escape
from typing import TYPE_CHECKING, Any

from plotly.graph_objects import Figure

from buckshot.draw import theme

if TYPE_CHECKING:
    from buckshot.common.estimates import Estimate

# Rounded, so that a stored figure does not depend on the last bits of a sum.
DIGITS = 6
ROW_PIXELS = 34


def titled_figure(traces: list[dict[str, Any]], title: str, **layout: Any) -> Figure:
    heading = {"text": escape(title), "x": 0.01, "font": {"size": 15}}
    margin = {"l": 20, "r": 20, "t": 50, "b": 50}
    return Figure(
        traces, theme.figure_layout(title=heading, margin=margin, showlegend=False, **layout)
    )


def titled_axis(title: str, **changes: Any) -> dict[str, Any]:
    plain = {"gridcolor": theme.FIGURE_TRACK, "zeroline": False, "automargin": True}
    return {"title": {"text": title, "standoff": 10}, **plain, **changes}


def whiskers(lengths: Sequence[float]) -> dict[str, Any]:
    rounded = [round(length, DIGITS) for length in lengths]
    return {"array": rounded, "color": theme.NEUTRAL, "thickness": 1.5, "width": 4}


def whiskers_of(estimates: Sequence[Estimate]) -> dict[str, Any]:
    below = [round(each.value - each.low, DIGITS) for each in estimates]
    above = whiskers([each.high - each.value for each in estimates])
    return {**above, "symmetric": False, "arrayminus": below}


def estimates_figure(rows: Sequence[tuple[str, Estimate]], title: str, axis: str) -> Figure:
    """One labelled chance a row, with its interval. The highest stands out."""
    highest = max(estimate.value for _, estimate in rows)
    xaxis = titled_axis(axis, tickformat=".1~%")
    return whisker_rows_figure(rows, lambda each: each.value == highest, title, xaxis, ".1%")


def whisker_rows_figure(
    rows: Sequence[tuple[str, Estimate]],
    stands_out: Callable[[Estimate], bool],
    title: str,
    xaxis: dict[str, Any],
    hover_format: str,
) -> Figure:
    """One labelled estimate a row, as a point with its interval."""
    labels = [escape(label) for label, _ in rows]
    estimates = [estimate for _, estimate in rows]
    colours = [theme.BEST if stands_out(each) else theme.NEUTRAL for each in estimates]
    points = {
        "x": [round(each.value, DIGITS) for each in estimates],
        "y": list(range(len(rows))),
        "error_x": whiskers_of(estimates),
        "text": labels,
        "mode": "markers",
        "marker": {"color": colours, "size": 11},
        "hovertemplate": "%{text}: %{x:" + hover_format + "}<extra></extra>",
    }
    places = {"tickvals": points["y"], "ticktext": labels, "range": [len(rows) - 0.5, -0.5]}
    height = 130 + ROW_PIXELS * len(rows)
    return titled_figure(
        [points], title, height=height, xaxis=xaxis, yaxis=titled_axis("", **places)
    )
