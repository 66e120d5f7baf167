"""Figures for played rounds: calibration, comparisons, rollouts and the cash-out table."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from plotly.graph_objects import Figure

from buckshot.draw import theme
from buckshot.draw.figures import (
    DIGITS,
    titled_axis,
    titled_figure,
    whiskers,
)

if TYPE_CHECKING:
    from buckshot.analysis.batches.calibration import Tenth
    from buckshot.analysis.odds.results import CashOut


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
        "x": [round(tenth.quoted, DIGITS) for tenth in tenths],
        "y": [round(tenth.won, DIGITS) for tenth in tenths],
        "error_y": whiskers([2 * (tenth.error or 0) for tenth in tenths]),
        "customdata": [[tenth.decisions, tenth.rounds] for tenth in tenths],
        "mode": "markers",
        "marker": {"color": theme.BEST, "size": 9, "symbol": symbols},
        "hovertemplate": "quoted %{x:.1%}, won %{y:.1%}<br>"
        "%{customdata[0]:,} decisions in %{customdata[1]:,} rounds<extra></extra>",
    }
    whole_range = {"range": [-0.02, 1.02], "tickformat": ".0%"}
    return titled_figure(
        [diagonal, points],
        title,
        height=460,
        xaxis=titled_axis("Chance quoted at a decision", **whole_range),
        yaxis=titled_axis("Share won, ± 2 standard errors", **whole_range),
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
    return titled_figure(
        [bars],
        "Expected pot, and the chance of surviving to take it",
        height=380,
        xaxis=titled_axis("Sets played before cashing out", dtick=1, showgrid=False),
        yaxis=titled_axis("Expected pot"),
    )
