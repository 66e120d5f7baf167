"""Rule sensitivity as a tornado chart, a heatmap of two rules, and a table."""

from __future__ import annotations

import textwrap
from html import escape
from typing import TYPE_CHECKING, Any

from buckshot.analysis.sensitivity.results import UNFITTED_NOTE
from buckshot.analysis.sensitivity.variants import format_setting
from buckshot.draw import theme
from buckshot.draw.figures import bars_in_points, titled_axis, titled_layout, to_figure, to_points
from buckshot.draw.markup import div, tag

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from buckshot.analysis.sensitivity.results import Effect, Sensitivity

_ROW_PIXELS = 28
_CELL_PIXELS = 62
_FRAME_PIXELS = 175
_LABEL_LETTERS = 44
_PALE = "#eef0f1"
_FOOTNOTE = {
    "xref": "paper",
    "x": 1,
    "xanchor": "right",
    "xshift": 80,
    "yref": "paper",
    "y": 0,
    "yanchor": "top",
    "yshift": -56,
    "text": f"* {UNFITTED_NOTE}",
    "font": {"size": 11},
    "showarrow": False,
}


def sensitivity_figure(result: Sensitivity) -> Figure:
    return to_figure(sensitivity_chart(result))


def sensitivity_chart(result: Sensitivity) -> dict[str, Any]:
    """Return plotly data: a heatmap for a grid of two rules, and otherwise a tornado chart."""
    is_grid = len(result.effects[0].changes) == 2 and len(result.effects) > 1
    return _heatmap(result) if is_grid else _tornado(result)


def _tornado(result: Sensitivity) -> dict[str, Any]:
    """Plot a bar for each variant, largest first. One whose interval covers zero is grey."""
    effects = result.ranked
    changes = [effect.change for effect in effects]
    bars = {
        **bars_in_points(changes, 3, visible=any(each.low < each.high for each in changes)),
        "y": list(range(len(effects))),
        "width": 0.62,
        "marker": {"color": list(map(_colour, effects))},
        "hovertext": list(map(_hover, effects)),
        "hoverinfo": "text",
    }
    beside = {"xref": "paper", "x": 1, "xanchor": "left", "xshift": 10, "showarrow": False}
    notes = [
        {**beside, "y": at, "text": effect.moves_text + ("" if effect.own_horizon else " *")}
        for at, effect in enumerate(effects)
    ]
    if not all(effect.own_horizon for effect in effects):
        notes.append(_FOOTNOTE)
    heading = {"yref": "paper", "y": 1, "yanchor": "bottom", "text": "Best move", "align": "left"}
    if any(effect.moves_compared > 1 for effect in effects):
        heading["text"] = "Best move<br>changes"
    labels = [effect.label for effect in effects]
    axis = f"Change in {result.seat}'s win chance, in points"
    return _chart(
        bars,
        result,
        height=_FRAME_PIXELS + _ROW_PIXELS * len(effects),
        annotations=[*notes, beside | heading],
        xaxis=titled_axis(axis, zeroline=True, zerolinecolor=theme.NEUTRAL, showgrid=True),
        yaxis=_category_axis("", labels, range=[len(effects) - 0.5, -0.5]),
    )


def _heatmap(result: Sensitivity) -> dict[str, Any]:
    """Plot the first rule across and the second down. A cell gives its change and interval."""
    across, down = result.effects[0].changes
    cells = {(each.changes[across], each.changes[down]): each for each in result.effects}
    columns, rows = (list(dict.fromkeys(values)) for values in zip(*cells, strict=True))
    grid = [[cells[column, row] for column in columns] for row in rows]
    largest = max(abs(to_points(effect.change.value)) for effect in result.effects) or 1
    heatmap = {
        "type": "heatmap",
        "z": [[to_points(effect.change.value) for effect in line] for line in grid],
        "text": [[_cell_text(result, effect) for effect in line] for line in grid],
        "texttemplate": "%{text}",
        "textfont": {"color": theme.CELL_INK, "size": 12},
        "hovertext": [list(map(_hover, line)) for line in grid],
        "hoverinfo": "text",
        "colorscale": [[0, theme.LIVE], [0.5, _PALE], [1, theme.BEST]],
        "zmin": -largest,
        "zmax": largest,
        "xgap": 3,
        "ygap": 3,
        "colorbar": {"title": {"text": "Points"}, "thickness": 12, "outlinewidth": 0},
    }
    column_labels = [format_setting(across, value) for value in columns]
    row_labels = [format_setting(down, value) for value in rows]
    return _chart(
        heatmap,
        result,
        height=_FRAME_PIXELS + _CELL_PIXELS * len(rows),
        xaxis=_category_axis(across, column_labels),
        yaxis=_category_axis(down, row_labels, autorange="reversed"),
    )


def effects_markup(result: Sensitivity) -> str:
    """Render each variant's effect as a table, with the method under it."""
    rows = [_row("th", "Variant", "Points", "95% interval", "Best move")]
    for effect in result.ranked:
        label = effect.label + ("" if effect.own_horizon else " *")
        rows.append(_row("td", label, *effect.change_text, effect.moves_text))
    notes = [f"{result.seat} wins {result.base:.1%} unchanged. Method: {result.how}."]
    if not all(effect.own_horizon for effect in result.effects):
        notes.append(f"* {UNFITTED_NOTE}")
    return tag("table", "", *rows) + "".join(div("bs-note", escape(note)) for note in notes)


def _row(element: str, *cells: str) -> str:
    style = "padding:2px 10px;text-align:right"
    return tag("tr", "", *(tag(element, "", escape(cell), style=style) for cell in cells))


def _colour(effect: Effect) -> str:
    if not effect.clear:
        return theme.NEUTRAL
    return theme.BEST if effect.change.value > 0 else theme.LIVE


def _interval(effect: Effect) -> str:
    _, low, high = map(to_points, effect.change)
    return f"<br>{low:+.1f} to {high:+.1f}" if low < high else ""


def _hover(effect: Effect) -> str:
    return (
        f"{escape(effect.label)}<br>wins {effect.value:.1%}: "
        f"{to_points(effect.change.value):+.2f} points{_interval(effect)}<br>"
        f"best move changes in {effect.moves_changed:,} of {effect.moves_compared:,}"
    )


def _cell_text(result: Sensitivity, effect: Effect) -> str:
    if result.rules.replace(**effect.changes) == result.rules:
        return "unchanged"
    return f"<b>{to_points(effect.change.value):+.1f}</b>{_interval(effect)}"


def _short(label: str) -> str:
    return escape(label if len(label) <= _LABEL_LETTERS else label[: _LABEL_LETTERS - 1] + "…")


def _category_axis(title: str, labels: list[str], **changes: Any) -> dict[str, Any]:
    ticks = {"tickvals": list(range(len(labels))), "ticktext": list(map(_short, labels))}
    return titled_axis(title, showgrid=False, **ticks, **changes)


def _chart(trace: dict[str, Any], result: Sensitivity, **layout: Any) -> dict[str, Any]:
    rules = textwrap.shorten(repr(result.rules), 50, placeholder="…")
    title = escape(f"{rules}: {result.seat} wins {result.base:.1%} unchanged", quote=False)
    method = f'<span style="font-size:12px">{escape(result.how, quote=False)}</span>'
    margin = {"l": 20, "r": 90, "t": 90, "b": 80}
    layout = titled_layout(f"{title}<br>{method}", margin=margin, **layout)
    return {"data": [trace], "layout": layout}
