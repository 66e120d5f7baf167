"""Plotly figures of battle odds, expected losses and the effects of rule changes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from plotly.graph_objects import Figure

from buckshot.common.estimates import Estimate
from buckshot.draw import theme
from buckshot.draw.figures import titled_axis, titled_figure, whisker_rows_figure

_PALE = "#f2f4f2"
_ATTACKERS = "Attackers, besides the one that stays behind"
_ZERO_LINE = {"zeroline": True, "zerolinecolor": theme.NEUTRAL}


def battle_figure(chances: Sequence[Sequence[float]]) -> Figure:
    """Plot a heatmap of `chances[attackers - 1][defenders - 1]`, the probability of conquest."""
    cells = {
        "type": "heatmap",
        "x0": 1,
        "y0": 1,
        "z": [[round(float(chance), 4) for chance in row] for row in zip(*chances, strict=True)],
        "zmin": 0,
        "zmax": 1,
        "colorscale": [[0, theme.LIVE], [0.5, _PALE], [1, theme.BLANK]],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "texttemplate": "%{z:.0%}",
        "textfont": {"color": theme.CELL_INK, "size": 12},
        "hovertemplate": "%{x} against %{y}: %{z:.2%}<extra></extra>",
    }
    return titled_figure(
        [cells],
        "The chance of conquest, fighting to the end",
        height=440,
        xaxis=titled_axis(_ATTACKERS, dtick=1, showgrid=False),
        yaxis=titled_axis("Defenders", dtick=1, showgrid=False),
    )


def exchange_figure(margins: Mapping[int, Sequence[float]]) -> Figure:
    """Plot the mean troops gained by 1, 2, 3... attackers, with a line per number of defenders."""
    lines = [
        {
            "x0": 1,
            "y": [round(margin, 4) for margin in row],
            "name": f"{defenders} defending",
            "mode": "lines+markers",
            "hovertemplate": f"%{{x}} against {defenders}: %{{y:+.2f}}<extra></extra>",
        }
        for defenders, row in margins.items()
    ]
    figure = titled_figure(
        lines,
        "Above the line, an attack kills more troops than it costs",
        height=400,
        xaxis=titled_axis(_ATTACKERS, dtick=1),
        yaxis=titled_axis("Defenders lost less attackers lost", **_ZERO_LINE),
    )
    return figure.update_layout(showlegend=True)


def changes_figure(rows: Sequence[tuple[str, Estimate]], title: str, axis: str) -> Figure:
    """Plot labelled differences, highlighting those whose interval excludes zero."""
    xaxis = titled_axis(axis, **_ZERO_LINE)
    return whisker_rows_figure(rows, lambda each: not each.interval.covers(0), title, xaxis, "+.2f")
