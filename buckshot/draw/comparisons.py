"""Figures that compare several series: win rates, changes in points, and fixed deals."""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from html import escape
from typing import TYPE_CHECKING

from buckshot.draw import theme
from buckshot.draw.figures import (
    DIGITS,
    LEGEND_BELOW,
    SERIES_STYLES,
    bars_in_points,
    dotted_line,
    series,
    titled_axis,
    titled_figure,
    whiskers_of,
)

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from buckshot.common.estimates import Estimate


def points_figure(groups: Mapping[str, Mapping[str, Estimate]], title: str, axis: str) -> Figure:
    """Plot up to three named groups of labelled changes, as bars in percentage points."""
    labels = {label for rows in groups.values() for label in rows}
    colours = (theme.BEST, theme.LIVE, theme.BLANK)[: len(groups)]
    traces = [
        {
            **bars_in_points(list(rows.values()), 2, symmetric=False),
            "name": escape(name),
            "y": [escape(label) for label in rows],
            "marker": {"color": colour, "opacity": 0.6},  # Pale enough to show the error bars.
            "hovertemplate": "%{y}: %{x:+.2f} points<extra></extra>",
        }
        for (name, rows), colour in zip(groups.items(), colours, strict=True)
    ]
    return titled_figure(
        traces,
        title,
        height=140 + (22 + 10 * len(groups)) * len(labels),
        margin={"l": 20, "r": 20, "t": 70 if len(groups) > 1 else 50, "b": 50},
        showlegend=len(groups) > 1,
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        xaxis=titled_axis(escape(axis), zeroline=None, zerolinecolor=theme.NEUTRAL),
        yaxis={"autorange": "reversed", "automargin": True, "ticksuffix": "  ", "showgrid": False},
    )


def rates_figure(groups: Mapping[str, Mapping[str, Estimate]], title: str, axis: str) -> Figure:
    """Plot a row for each label, with each group's estimate and interval in it."""
    labels = list(next(iter(groups.values())))
    traces = []
    for place, (name, by_label) in enumerate(groups.items()):
        estimates = [by_label[label] for label in labels]
        offset = 0.28 * (place - (len(groups) - 1) / 2)
        style = SERIES_STYLES[(len(groups) - 1 - place) % len(SERIES_STYLES)]
        points = {
            "x": [round(each.value, DIGITS) for each in estimates],
            "y": [round(row + offset, DIGITS) for row in range(len(labels))],
            "error_x": {**whiskers_of(estimates), "color": style[0]},
            "hovertemplate": "%{x:.1%}",
        }
        traces.append({**series(name, style), **points})
    places = {"tickvals": list(range(len(labels))), "ticktext": list(map(escape, labels))}
    return titled_figure(
        traces,
        title,
        height=150 + 52 * len(labels),
        xaxis=titled_axis(axis, tickformat=".0%"),
        yaxis=titled_axis("", range=[len(labels) - 0.5, -0.5], **places),
        **LEGEND_BELOW,
    )


def fixed_deal_figure(
    fixed: Mapping[str, Mapping[int, float]], real: Mapping[str, float], title: str
) -> Figure:
    """Plot each opponent's value by the size of the fixed hand, with a line for real deals."""
    traces = []
    for (opponent, values), style in zip(fixed.items(), itertools.cycle(SERIES_STYLES)):
        sizes, level = list(values), round(real[opponent], DIGITS)
        curve = {
            "x": sizes,
            "y": [round(value, DIGITS) for value in values.values()],
            "mode": "lines+markers",
            "hovertemplate": "%{x} items: %{y:.1%}",
        }
        label = {
            "mode": "lines+text",
            "text": [escape(f"real deals, against the {opponent}: {level:.1%}"), ""],
            "textposition": "top right",
        }
        traces.append({**series(f"against the {opponent}", style), **curve})
        traces.append({**dotted_line([min(sizes), max(sizes)], [level, level], style[0]), **label})
    return titled_figure(
        traces,
        title,
        height=440,
        xaxis=titled_axis("Items in the fixed hand", dtick=1),
        yaxis=titled_axis("Win chance", tickformat=".0%"),
        **LEGEND_BELOW,
    )
