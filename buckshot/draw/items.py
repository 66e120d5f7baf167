"""Figures of what things are worth in points of win chance, and the cheat sheet."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING, Any

from plotly.graph_objects import Figure

from buckshot.draw import theme
from buckshot.draw.icons import item_icon, shotgun_icon
from buckshot.draw.markup import div, tag, text
from buckshot.model.items import Item

if TYPE_CHECKING:
    from buckshot.common.estimates import Estimate

_COLOURS = (theme.BEST, theme.LIVE)
_SHEET_CSS = """
.bs .bs-sheet { max-width: 700px; padding: 16px 20px; border: 1px solid var(--bs-line);
  border-radius: 10px; background: var(--bs-card); break-inside: avoid; font-size: 14px; }
.bs .bs-sheet-title { font-size: 22px; font-weight: 700; }
.bs .bs-sheet-tip { display: grid; grid-template-columns: 44px 104px 1fr 84px; gap: 10px;
  align-items: center; padding: 6px 0; border-bottom: 1px solid var(--bs-line); }
.bs .bs-sheet-tip > :last-child { text-align: right; font-variant-numeric: tabular-nums; }
.bs .bs-sheet svg { width: 44px; height: 28px; fill: none; stroke: currentColor;
  stroke-width: 1.2; stroke-linecap: round; stroke-linejoin: round; }
.bs .bs-sheet-name { font-weight: 600; }
.bs .bs-sheet-line { padding-top: 8px; }
"""


def points_figure(series: Mapping[str, Mapping[str, Estimate]], title: str, axis: str) -> Figure:
    """Bars with intervals, in points: one or two named series, each keyed by its rows' labels."""
    labels = list(dict.fromkeys(label for rows in series.values() for label in rows))
    traces = [
        _bars(name, rows, colour)
        for (name, rows), colour in zip(series.items(), _COLOURS[: len(series)], strict=True)
    ]
    layout = theme.figure_layout(
        title={"text": escape(title), "x": 0.01, "font": {"size": 15}},
        height=140 + (22 + 10 * len(series)) * len(labels),
        margin={"l": 20, "r": 20, "t": 70 if len(series) > 1 else 50, "b": 50},
        showlegend=len(series) > 1,
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        xaxis={
            "title": {"text": escape(axis), "standoff": 10},
            "gridcolor": theme.FIGURE_TRACK,
            "zerolinecolor": theme.NEUTRAL,
            "automargin": True,
        },
        yaxis={"autorange": "reversed", "automargin": True, "ticksuffix": "  ", "showgrid": False},
    )
    return Figure(traces, layout)


def cheat_sheet_html(
    tips: Sequence[tuple[str, str, Item | None, Estimate]], notes: Mapping[str, str]
) -> str:
    """One page. A tip is its name, words, icon and worth; `notes` are headed lines below them."""
    heading = div(
        "bs-sheet-tip bs-note",
        tag(
            "span",
            "",
            "Go down the list and do the first thing that applies. Then start again.",
            style="grid-column: span 3",
        ),
        text("", "Points lost without it"),
    )
    rows = [
        div(
            "bs-sheet-tip",
            shotgun_icon(sawed=False) if icon is None else item_icon(icon),
            text("bs-sheet-name", name),
            text("", words),
            text("" if worth.low > 0 else "bs-note", _with_margin(worth)),
        )
        for name, words, icon, worth in tips
    ]
    lines = [
        div("bs-sheet-line", text("bs-sheet-name", f"{head}. "), escape(words))
        for head, words in notes.items()
    ]
    title = div("bs-sheet-title", "Double or Nothing on one page")
    style = tag("style", "", " ".join(_SHEET_CSS.split()))
    return theme.standalone(style + div("bs-sheet", title, heading, *rows, *lines))


def _with_margin(worth: Estimate) -> str:
    return f"{100 * worth.value:.1f} ± {50 * (worth.high - worth.low):.1f}"


def _bars(name: str, rows: Mapping[str, Estimate], colour: str) -> dict[str, Any]:
    return {
        "type": "bar",
        "orientation": "h",
        "name": escape(name),
        "y": [escape(label) for label in rows],
        "x": [_points(each.value) for each in rows.values()],
        "error_x": {
            "array": [_points(each.high - each.value) for each in rows.values()],
            "arrayminus": [_points(each.value - each.low) for each in rows.values()],
            "symmetric": False,
            "color": theme.FIGURE_INK,
            "thickness": 1.5,
            "width": 3,
        },
        "marker": {"color": colour, "opacity": 0.6},  # Pale enough to show the whiskers.
        "hovertemplate": "%{y}: %{x:+.2f} points<extra></extra>",
    }


def _points(chance: float) -> float:
    # Rounded, so that a stored figure does not depend on the last bits of a sum.
    return round(100 * chance, 2) + 0.0
