"""Rule sensitivity as a tornado chart, a heatmap of two rules, and a table."""

from __future__ import annotations

import textwrap
from html import escape
from typing import TYPE_CHECKING, Any

from buckshot.analysis.sensitivity.results import UNFITTED_NOTE
from buckshot.analysis.sensitivity.variants import format_setting
from buckshot.draw import theme
from buckshot.draw.markup import div, tag

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from buckshot.analysis.sensitivity.results import Effect, Sensitivity

_ROW_PIXELS = 28
_CELL_PIXELS = 62
_FRAME_PIXELS = 175
_LABEL_LETTERS = 44
_PALE = "#eef0f1"
_CELL_INK = "#14181c"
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
    from plotly.graph_objects import Figure

    return Figure(sensitivity_chart(result))


def sensitivity_chart(result: Sensitivity) -> dict[str, Any]:
    """Return plotly data: a heatmap for a grid of two rules, and otherwise a tornado chart."""
    is_grid = len(result.effects[0].changes) == 2 and len(result.effects) > 1
    return _heatmap(result) if is_grid else _tornado(result)


def _tornado(result: Sensitivity) -> dict[str, Any]:
    """Plot a bar for each variant, largest first. One whose interval covers zero is grey."""
    effects = result.ranked
    places = list(range(len(effects)))
    changes = [effect.change for effect in effects]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": [_points(change.value) for change in changes],
        "y": places,
        "width": 0.62,
        "marker": {"color": list(map(_colour, effects))},
        "error_x": {
            "visible": any(change.low < change.high for change in changes),
            "array": [_points(change.high - change.value) for change in changes],
            "arrayminus": [_points(change.value - change.low) for change in changes],
            "color": theme.FIGURE_INK,
            "thickness": 1.5,
            "width": 3,
        },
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
    labels = [_short(effect.label) for effect in effects]
    return _chart(
        bars,
        result,
        height=_FRAME_PIXELS + _ROW_PIXELS * len(effects),
        annotations=[*notes, beside | heading],
        xaxis=_axis(
            f"Change in {result.seat}'s win chance, in points",
            zeroline=True,
            zerolinecolor=theme.NEUTRAL,
            showgrid=True,
        ),
        yaxis=_axis("", tickvals=places, ticktext=labels, range=[len(effects) - 0.5, -0.5]),
    )


def _heatmap(result: Sensitivity) -> dict[str, Any]:
    """Plot the first rule across and the second down. A cell gives its change and interval."""
    across, down = result.effects[0].changes
    cells = {(each.changes[across], each.changes[down]): each for each in result.effects}
    columns, rows = (list(dict.fromkeys(values)) for values in zip(*cells, strict=True))
    grid = [[cells[column, row] for column in columns] for row in rows]
    largest = max(abs(_points(effect.change.value)) for effect in result.effects) or 1
    heatmap = {
        "type": "heatmap",
        "z": [[_points(effect.change.value) for effect in line] for line in grid],
        "text": [[_cell_text(result, effect) for effect in line] for line in grid],
        "texttemplate": "%{text}",
        "textfont": {"color": _CELL_INK, "size": 12},
        "hovertext": [list(map(_hover, line)) for line in grid],
        "hoverinfo": "text",
        "colorscale": [[0, theme.LIVE], [0.5, _PALE], [1, theme.BEST]],
        "zmin": -largest,
        "zmax": largest,
        "xgap": 3,
        "ygap": 3,
        "colorbar": {"title": {"text": "Points"}, "thickness": 12, "outlinewidth": 0},
    }
    return _chart(
        heatmap,
        result,
        height=_FRAME_PIXELS + _CELL_PIXELS * len(rows),
        xaxis=_values_axis(across, columns),
        yaxis=_values_axis(down, rows) | {"autorange": "reversed"},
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


def _points(chance: float) -> float:
    """Convert to percentage points, rounded so that stored figures do not vary in the last bits."""
    return round(100 * chance, 3) + 0.0


def _colour(effect: Effect) -> str:
    if not effect.clear:
        return theme.NEUTRAL
    return theme.BEST if effect.change.value > 0 else theme.LIVE


def _interval(effect: Effect) -> str:
    _, low, high = map(_points, effect.change)
    return f"<br>{low:+.1f} to {high:+.1f}" if low < high else ""


def _hover(effect: Effect) -> str:
    return (
        f"{escape(effect.label)}<br>wins {effect.value:.1%}: "
        f"{_points(effect.change.value):+.2f} points{_interval(effect)}<br>"
        f"best move changes in {effect.moves_changed:,} of {effect.moves_compared:,}"
    )


def _cell_text(result: Sensitivity, effect: Effect) -> str:
    if result.rules.replace(**effect.changes) == result.rules:
        return "unchanged"
    return f"<b>{_points(effect.change.value):+.1f}</b>{_interval(effect)}"


def _short(label: str) -> str:
    return escape(label if len(label) <= _LABEL_LETTERS else label[: _LABEL_LETTERS - 1] + "…")


def _values_axis(name: str, values: list[Any]) -> dict[str, Any]:
    labels = [_short(format_setting(name, value)) for value in values]
    return _axis(name, tickvals=list(range(len(values))), ticktext=labels)


def _axis(title: str, **changes: Any) -> dict[str, Any]:
    plain = {"gridcolor": theme.FIGURE_TRACK, "showgrid": False, "zeroline": False}
    return {"title": {"text": title, "standoff": 10}, "automargin": True, **plain, **changes}


def _chart(trace: dict[str, Any], result: Sensitivity, **layout: Any) -> dict[str, Any]:
    rules = textwrap.shorten(repr(result.rules), 50, placeholder="…")
    title = escape(f"{rules}: {result.seat} wins {result.base:.1%} unchanged", quote=False)
    method = f'<span style="font-size:12px">{escape(result.how, quote=False)}</span>'
    heading = {"text": f"{title}<br>{method}", "x": 0.01, "font": {"size": 15}}
    margin = {"l": 20, "r": 90, "t": 90, "b": 80}
    layout = theme.figure_layout(title=heading, margin=margin, showlegend=False, **layout)
    return {"data": [trace], "layout": layout}
