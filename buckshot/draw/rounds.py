"""Figures for batches of rounds: calibration diagrams, and the expected pot."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING, Any

from buckshot.draw import figures, theme
from buckshot.draw.figures import DIGITS, dotted_line, titled_axis, titled_figure, whiskers

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from buckshot.analysis.batches.calibration import Tenth
    from buckshot.analysis.odds.results import CashOut

_PANEL_PIXELS = 330


def calibration_figure(tenths: Sequence[Tenth], title: str) -> Figure:
    """Plot the share won against the chance quoted. Accurate quotes lie on the diagonal."""
    diagonal = dotted_line([0, 1], [0, 1], theme.NEUTRAL, width=1)
    # A tenth with only one round has no error bar. An open marker shows that it is not precise.
    symbols = ["circle-open" if tenth.error is None else "circle" for tenth in tenths]
    marker = {"color": theme.BEST, "size": 9, "symbol": symbols}
    points: dict[str, Any] = _tenths(tenths) | {"mode": "markers", "marker": marker}
    points["hovertemplate"] += "<extra></extra>"
    whole_range = {"range": [-0.02, 1.02], "tickformat": ".0%"}
    return titled_figure(
        [diagonal, points],
        title,
        height=460,
        xaxis=titled_axis("Chance quoted at a decision", **whole_range),
        yaxis=titled_axis("Share won, ± 2 standard errors", **whole_range),
    )


def reliability_figure(panels: Mapping[str, Mapping[str, Sequence[Tenth]]], title: str) -> Figure:
    """Plot a calibration diagram for each mode, with a series for each model."""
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
        traces.append({**dotted_line([0, 1], [0, 1], theme.NEUTRAL), **panel})
        for (model, tenths), style in zip(models.items(), itertools.cycle(figures.SERIES_STYLES)):
            traces.append({**figures.series(model, style), **_tenths(tenths, width=0), **panel})
            traces[-1]["showlegend"] = index == 0
    return titled_figure(
        traces,
        title,
        height=130 + _PANEL_PIXELS * rows - 50 * (rows - 1),
        grid={"rows": rows, "columns": columns, "pattern": "independent", "ygap": 0.22},
        annotations=headings,
        **axes,
        **figures.LEGEND_BELOW,
    )


def _tenths(tenths: Sequence[Tenth], **whisker: Any) -> dict[str, Any]:
    return {
        "x": [round(tenth.quoted, DIGITS) for tenth in tenths],
        "y": [round(tenth.won, DIGITS) for tenth in tenths],
        "error_y": whiskers([2 * (tenth.error or 0) for tenth in tenths]) | whisker,
        "customdata": [[tenth.decisions, tenth.rounds] for tenth in tenths],
        "hovertemplate": "quoted %{x:.1%}, won %{y:.1%}<br>"
        "%{customdata[0]:,} decisions in %{customdata[1]:,} rounds",
    }


def cash_out_figure(rows: Sequence[CashOut]) -> Figure:
    """Plot the expected pot for each number of sets, labelled with the chance of surviving."""
    bars = {
        "type": "bar",
        "x": [row.sets for row in rows],
        "y": [round(row.expected_pot) for row in rows],
        "text": [f"{row.survival.value:.0%}" for row in rows],
        "textposition": "outside",
        "cliponaxis": False,
        "marker": {"color": theme.BRASS},
        "hovertemplate": "%{x} sets: %{y:,} dollars expected, %{text} survive<extra></extra>",
    }
    return titled_figure(
        [bars],
        "Expected pot, and the chance of surviving to take it",
        height=380,
        xaxis=titled_axis("Sets played before cashing out", dtick=1, showgrid=False),
        yaxis=titled_axis("Expected pot, in dollars"),
    )
