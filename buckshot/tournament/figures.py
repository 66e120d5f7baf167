"""Figures for the strategy tournament."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from plotly.graph_objects import Figure

from buckshot.draw import theme
from buckshot.draw.figures import DIGITS, titled_axis, titled_figure
from buckshot.tournament.duel import Duel

_COLOUR_SCALE = [[0, theme.LIVE], [0.5, "#f1efe9"], [1, theme.BLANK]]
_PANELS_PER_ROW = 4


def pairings_figure(names: Sequence[str], chances: Sequence[Sequence[float]], title: str) -> Figure:
    """Plot a heatmap with a row for each first mover and a column for each second mover."""
    return _chance_grid(names, names, chances, title, "Moves first", "Moves second", span=0.5)


def sweep_figure(chances: Mapping[Duel, float], title: str) -> Figure:
    """Plot a heatmap with a row for each health and a column for each load."""
    found = {((duel.live, duel.blank), duel.health): value for duel, value in chances.items()}
    loads, healths = sorted({load for load, _ in found}), sorted({health for _, health in found})
    grid = [[found.get((load, health)) for load in loads] for health in healths]
    columns = [f"{live}L{blank}B" for live, blank in loads]
    span = max(0.05, *(round(abs(value - 0.5), DIGITS) for value in chances.values()))
    return _chance_grid(list(map(str, healths)), columns, grid, title, "Health", "Load", span)


def bars_figure(labels: Sequence[str], series: Mapping[str, Sequence[float]], title: str) -> Figure:
    """Plot win probabilities, with a group of bars for each label."""
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": escape(name),
            "x": [round(value, DIGITS) for value in values],
            "texttemplate": "%{x:.1%}",
            "textposition": "outside",
            "constraintext": "none",
            "cliponaxis": False,
            "textfont": {"size": 11},
            "hovertemplate": "%{x:.2%}",
        }
        for name, values in series.items()
    ]
    figure = titled_figure(
        bars,
        title,
        height=150 + 36 * len(labels),
        xaxis=titled_axis("Win chance", tickformat=".0%", range=[0, 1.08]),
        yaxis=_labelled("", labels, autorange="reversed"),
    )
    legend = {"orientation": "h", "y": 1, "yanchor": "bottom"}
    return figure.update_layout(showlegend=True, legend=legend, margin_t=70)


def policies_figure(
    policies: Mapping[str, Mapping[tuple[int, int], float]], duel: Duel, title: str
) -> Figure:
    """Plot each strategy's probability of shooting itself, by live and blank shells left."""
    columns = min(len(policies), _PANELS_PER_ROW)
    rows = math.ceil(len(policies) / columns)
    panels, headings, axes = [], [], {}
    for place, (name, chances) in enumerate(policies.items()):
        number = place + 1 if place else ""
        grid = [
            [chances.get((live, blank)) for blank in range(duel.blank + 1)]
            for live in range(duel.live + 1)
        ]
        panels.append(
            _heatmap(grid)
            | {
                "xaxis": f"x{number}",
                "yaxis": f"y{number}",
                "coloraxis": "coloraxis",
                "hovertemplate": "%{y} live, %{x} blank: itself %{z:.0%}<extra></extra>",
            }
        )
        plain = {"dtick": 1, "showgrid": False, "tickfont": {"size": 10}}
        is_lowest, is_leftmost = place + columns >= len(policies), place % columns == 0
        axes[f"xaxis{number}"] = titled_axis("Blank" if is_lowest else "", **plain)
        axes[f"yaxis{number}"] = titled_axis("Live" if is_leftmost else "", **plain)
        above = {"xref": f"x{number} domain", "yref": f"y{number} domain", "x": 0.5, "y": 1}
        headings.append({"text": escape(name), "showarrow": False, "yanchor": "bottom", **above})
    key = {"tickvals": [0, 0.5, 1], "ticktext": ["opponent", "coin", "itself"], "thickness": 12}
    figure = titled_figure(
        panels,
        title,
        height=110 + 170 * rows,
        grid={"rows": rows, "columns": columns, "pattern": "independent", "ygap": 0.35},
        annotations=headings,
        coloraxis={
            "colorscale": _COLOUR_SCALE,
            "cmin": 0,
            "cmax": 1,
            "colorbar": key | {"outlinewidth": 0, "lenmode": "pixels", "len": 150},
        },
        **axes,
    )
    return figure.update_layout(margin_t=70)


def _chance_grid(
    rows: Sequence[str],
    columns: Sequence[str],
    chances: Sequence[Sequence[float | None]],
    title: str,
    row_title: str,
    column_title: str,
    span: float,
) -> Figure:
    """Plot a heatmap whose colour scale runs from `0.5 - span` to `0.5 + span`."""
    cells = _heatmap(chances) | {
        "zmin": 0.5 - span,
        "zmax": 0.5 + span,
        "colorscale": _COLOUR_SCALE,
        "showscale": False,
        "texttemplate": "%{z:.0%}",
        "textfont": {"size": 12, "color": theme.CELL_INK},
        "hovertemplate": "%{y}, %{x}: %{z:.2%}<extra></extra>",
    }
    return titled_figure(
        [cells],
        title,
        height=170 + 32 * len(rows),
        xaxis=_labelled(column_title, columns),
        yaxis=_labelled(row_title, rows, autorange="reversed"),
    )


def _heatmap(grid: Sequence[Sequence[float | None]]) -> dict[str, Any]:
    rounded = [[None if cell is None else round(cell, DIGITS) for cell in row] for row in grid]
    return {"type": "heatmap", "z": rounded, "xgap": 2, "ygap": 2, "hoverongaps": False}


def _labelled(title: str, labels: Sequence[str], **changes: Any) -> dict[str, Any]:
    places = {"tickvals": list(range(len(labels))), "ticktext": list(map(escape, labels))}
    return titled_axis(title, showgrid=False, **places, **changes)
