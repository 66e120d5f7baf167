"""Each player's troops and territories through a game of RISK, as a plotly figure."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from typing import Any

from buckshot.draw.theme import FIGURE_INK, FIGURE_TRACK, figure_layout
from buckshot.risk.draw.board import TOKENS
from buckshot.risk.state import State

_MAX_POINTS = 240
_SYMBOLS_PER_LINE = 8
_PANELS = {"": ("Troops", (0, 0.47)), "2": ("Territories", (0.53, 1))}


def history_figure(states: Sequence[State], names: Sequence[str]) -> dict[str, Any]:
    """Plot troops and territories against actions played. A long game is sampled evenly."""
    last = len(states) - 1
    frames = sorted({round(last * index / _MAX_POINTS) for index in range(_MAX_POINTS + 1)})
    boards = [
        list(zip(states[index].owners, states[index].troops, strict=True)) for index in frames
    ]
    traces = []
    for seat, name in enumerate(names):
        held = [[troops for owner, troops in board if owner == seat] for board in boards]
        troops, territories = [sum(each) for each in held], [len(each) for each in held]
        for axis, values in zip(_PANELS, (troops, territories), strict=True):
            traces.append(_trace(seat, name, axis) | {"x": frames, "y": values})
    layout = figure_layout(
        height=250,
        margin={"l": 48, "r": 12, "t": 30, "b": 40},
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        hovermode="x",
    )
    for axis, (title, domain) in _PANELS.items():
        shared = {"fixedrange": True, "zeroline": False, "gridcolor": FIGURE_TRACK}
        across = {"domain": domain, "range": (0, max(last, 1)), "anchor": f"y{axis}"}
        layout[f"xaxis{axis}"] = shared | across | {"title": {"text": "Actions"}}
        upward = {"rangemode": "tozero", "anchor": f"x{axis}"}
        layout[f"yaxis{axis}"] = shared | upward | {"title": {"text": title, "standoff": 4}}
    return {"data": traces, "layout": layout}


def with_cursor(figure: dict[str, Any], frame: int) -> dict[str, Any]:
    line = {"type": "line", "x0": frame, "x1": frame, "yref": "paper", "y0": 0, "y1": 1}
    style = {"line": {"color": FIGURE_INK, "width": 1.5}}
    shapes = [line | style | {"xref": f"x{axis}"} for axis in _PANELS]
    return {**figure, "layout": {**figure["layout"], "shapes": shapes}}


def _trace(seat: int, name: str, axis: str) -> dict[str, Any]:
    colour, shape, _ = TOKENS[seat]
    return {
        "type": "scatter",
        "mode": "lines+markers",
        # Plotly would interpret HTML tags in a name.
        "name": escape(name, quote=False),
        "legendgroup": str(seat),
        "showlegend": not axis,
        "xaxis": f"x{axis}",
        "yaxis": f"y{axis}",
        "line": {"color": colour, "width": 2},
        "marker": {"symbol": shape, "size": 9, "maxdisplayed": _SYMBOLS_PER_LINE},
    }
