"""Building blocks of plotly figures. Only `to_figure` imports plotly."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from html import escape
from typing import TYPE_CHECKING, Any

from buckshot.draw import theme

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from buckshot.common.estimates import Estimate

# Plotted values are rounded, so that a stored figure does not vary with floating-point error.
DIGITS = 6
_ROW_PIXELS = 34

# The colour and marker of each series. Markers differ so that colour is not the only cue.
SERIES_STYLES = ((theme.BEST, "circle"), (theme.BRASS, "diamond"), (theme.BLANK, "square"))
# Layout for a figure with a legend below it.
LEGEND_BELOW: dict[str, Any] = {
    "showlegend": True,
    "legend": {"orientation": "h", "x": 0.5, "xanchor": "center", "y": 0, "yref": "container"},
    "margin": {"l": 20, "r": 20, "t": 65, "b": 50},
}


def to_figure(chart: dict[str, Any]) -> Figure:
    """Turn a chart, which is a dictionary of "data" and "layout", into a plotly figure."""
    from plotly.graph_objects import Figure

    return Figure(chart)


def titled_figure(traces: list[dict[str, Any]], title: str, **layout: Any) -> Figure:
    return to_figure({"data": traces, "layout": titled_layout(escape(title), **layout)})


def titled_layout(title_markup: str, **changes: Any) -> dict[str, Any]:
    title = {"text": title_markup, "x": 0.01, "font": {"size": 15}}
    margin = {"l": 20, "r": 20, "t": 50, "b": 50}
    return theme.figure_layout(title=title, margin=margin, showlegend=False) | changes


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


def bars_in_points(changes: Sequence[Estimate], digits: int, **whisker: Any) -> dict[str, Any]:
    """Return horizontal bars with error bars, in percentage points."""
    return {
        "type": "bar",
        "orientation": "h",
        "x": [to_points(each.value, digits) for each in changes],
        "error_x": {
            "array": [to_points(each.high - each.value, digits) for each in changes],
            "arrayminus": [to_points(each.value - each.low, digits) for each in changes],
            "color": theme.FIGURE_INK,
            "thickness": 1.5,
            "width": 3,
            **whisker,
        },
    }


def to_points(chance: float, digits: int = 3) -> float:
    """Convert to rounded percentage points, without a negative zero."""
    return round(100 * chance, digits) + 0.0


def series(name: str, style: tuple[str, str]) -> dict[str, Any]:
    """Return the name and markers of a trace, in one of `SERIES_STYLES`."""
    colour, symbol = style
    return {
        "name": escape(name),
        "legendgroup": escape(name),
        "mode": "markers",
        "marker": {"color": colour, "symbol": symbol, "size": 9},
        "line": {"color": colour},
    }


def dotted_line(x: list[int], y: list[float], colour: str, width: float = 1.5) -> dict[str, Any]:
    line = {"color": colour, "dash": "dot", "width": width}
    return {"x": x, "y": y, "mode": "lines", "line": line, "hoverinfo": "skip", "showlegend": False}


def estimates_figure(rows: Sequence[tuple[str, Estimate]], title: str, axis: str) -> Figure:
    """Plot a labelled probability in each row, with its interval. The highest is highlighted."""
    highest = max(estimate.value for _, estimate in rows)
    xaxis = titled_axis(axis, tickformat=".1~%")
    return whisker_rows_figure(rows, lambda each: each.value == highest, title, xaxis, ".1%")


def whisker_rows_figure(
    rows: Sequence[tuple[str, Estimate]],
    highlight: Callable[[Estimate], bool],
    title: str,
    xaxis: dict[str, Any],
    hover_format: str,
) -> Figure:
    """Plot a labelled estimate in each row, as a point with its interval."""
    labels = [escape(label) for label, _ in rows]
    estimates = [estimate for _, estimate in rows]
    colours = [theme.BEST if highlight(each) else theme.NEUTRAL for each in estimates]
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
    height = 130 + _ROW_PIXELS * len(rows)
    return titled_figure(
        [points], title, height=height, xaxis=xaxis, yaxis=titled_axis("", **places)
    )
