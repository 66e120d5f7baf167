"""Figures that set one model beside another: reliability diagrams, rates and the fixed deal."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING, Any

from plotly.graph_objects import Figure

from buckshot.draw import theme
from buckshot.draw.figures import DIGITS, titled_axis, titled_figure, whiskers, whiskers_of

if TYPE_CHECKING:
    from buckshot.analysis.batches.calibration import Tenth
    from buckshot.common.estimates import Estimate

# Shapes as well as colours tell the series apart.
_LOOKS = ((theme.BEST, "circle"), (theme.BRASS, "diamond"), (theme.BLANK, "square"))
_PANEL_PIXELS = 330


def reliability_figure(panels: Mapping[str, Mapping[str, Sequence[Tenth]]], title: str) -> Figure:
    """A panel for each mode, and in it each model's share won against its chance quoted."""
    columns = min(len(panels), 2)
    rows = math.ceil(len(panels) / columns)
    traces, axes, headings = [], {}, []
    scale = {"range": [-0.03, 1.03], "tickformat": ".0%", "dtick": 0.25}
    for index, (mode, models) in enumerate(panels.items()):
        number = str(index + 1) if index else ""
        panel = {"xaxis": f"x{number}", "yaxis": f"y{number}"}
        last_row, first_column = index // columns == rows - 1, index % columns == 0
        axes[f"xaxis{number}"] = titled_axis("Chance quoted" if last_row else "", **scale)
        axes[f"yaxis{number}"] = titled_axis("Share won" if first_column else "", **scale)
        heading = {"text": escape(mode), "x": 0.5, "y": 1, "yanchor": "bottom", "showarrow": False}
        headings.append({**heading, "xref": f"x{number} domain", "yref": f"y{number} domain"})
        traces.append({**_guide([0, 1], [0, 1], theme.NEUTRAL), **panel})
        for (model, tenths), look in zip(models.items(), itertools.cycle(_LOOKS)):
            traces.append({**_series(model, look), **_tenths(tenths), **panel})
            traces[-1]["showlegend"] = index == 0
    return _with_legend(
        traces,
        title,
        height=130 + _PANEL_PIXELS * rows - 50 * (rows - 1),
        grid={"rows": rows, "columns": columns, "pattern": "independent", "ygap": 0.22},
        annotations=headings,
        **axes,
    )


def rates_figure(series: Mapping[str, Mapping[str, Estimate]], title: str, axis: str) -> Figure:
    """One row for each label, with every series' estimate and interval in it."""
    labels = list(next(iter(series.values())))
    traces = []
    for place, (name, by_label) in enumerate(series.items()):
        estimates = [by_label[label] for label in labels]
        offset = 0.28 * (place - (len(series) - 1) / 2)
        look = _LOOKS[(len(series) - 1 - place) % len(_LOOKS)]
        points = {
            "x": [round(each.value, DIGITS) for each in estimates],
            "y": [round(row + offset, DIGITS) for row in range(len(labels))],
            "error_x": {**whiskers_of(estimates), "color": look[0]},
            "hovertemplate": "%{x:.1%}",
        }
        traces.append({**_series(name, look), **points})
    places = {"tickvals": list(range(len(labels))), "ticktext": list(map(escape, labels))}
    return _with_legend(
        traces,
        title,
        height=150 + 52 * len(labels),
        xaxis=titled_axis(axis, tickformat=".0%"),
        yaxis=titled_axis("", range=[len(labels) - 0.5, -0.5], **places),
    )


def fixed_deal_figure(
    fixed: Mapping[str, Mapping[int, float]], real: Mapping[str, float], title: str
) -> Figure:
    """For each opponent, a value by the size of the fixed hand, and a level for the real deal."""
    traces = []
    for (opponent, values), look in zip(fixed.items(), itertools.cycle(_LOOKS)):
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
        traces.append({**_series(f"against the {opponent}", look), **curve})
        traces.append({**_guide([min(sizes), max(sizes)], [level, level], look[0]), **label})
    return _with_legend(
        traces,
        title,
        height=440,
        xaxis=titled_axis("Items in the fixed hand", dtick=1),
        yaxis=titled_axis("Win chance", tickformat=".0%"),
    )


def _tenths(tenths: Sequence[Tenth]) -> dict[str, Any]:
    return {
        "x": [round(tenth.quoted, DIGITS) for tenth in tenths],
        "y": [round(tenth.won, DIGITS) for tenth in tenths],
        "error_y": {**whiskers([2 * (tenth.error or 0) for tenth in tenths]), "width": 0},
        "customdata": [[tenth.decisions, tenth.rounds] for tenth in tenths],
        "hovertemplate": "quoted %{x:.1%}, won %{y:.1%}<br>"
        "%{customdata[0]:,} decisions in %{customdata[1]:,} rounds",
    }


def _series(name: str, look: tuple[str, str]) -> dict[str, Any]:
    colour, symbol = look
    return {
        "name": escape(name),
        "legendgroup": escape(name),
        "mode": "markers",
        "marker": {"color": colour, "symbol": symbol, "size": 9},
        "line": {"color": colour},
    }


def _guide(x: Sequence[float], y: Sequence[float], colour: str) -> dict[str, Any]:
    line = {"color": colour, "dash": "dot", "width": 1.5}
    return {"x": x, "y": y, "mode": "lines", "line": line, "hoverinfo": "skip", "showlegend": False}


def _with_legend(traces: list[dict[str, Any]], title: str, **layout: Any) -> Figure:
    figure = titled_figure(traces, title, **layout)
    legend = {"orientation": "h", "x": 0.5, "xanchor": "center", "y": 0, "yref": "container"}
    figure.update_layout(showlegend=True, legend=legend, margin={"t": 65})
    return figure
