"""A ranking of moves, as an HTML table, as HTML bars and as a plotly chart."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable
from html import escape
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from buckshot.common.formatting import percent
from buckshot.draw import theme
from buckshot.draw.figures import DIGITS, to_figure
from buckshot.draw.forms import Action, button
from buckshot.draw.markup import div, tag, text
from buckshot.model.names import NOTATION, SeatNames
from buckshot.model.seats import Seat

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from buckshot import Advice, RankedMove

_LABEL_WIDTH = 45
_LINE_PIXELS = 17
_BAR_PIXELS = 10
_GAP_PIXELS = 15
_AXIS_PIXELS = 22
_CHANCE_PIXELS = 76
_NUMBERS_PIXELS = 136


def advice_html(advice: Advice) -> str:
    """Render the win chance, the ranked moves and the assumptions, with their own styles."""
    parts = headline_markup(advice), notes_markup(advice.notes), moves_markup(advice)
    return theme.standalone(div("bs-advice", *parts, assumptions_markup(advice)), "advice")


def headline_markup(
    advice: Advice, names: SeatNames = NOTATION, *, provisional: bool = False
) -> str:
    """Render the win chance, its accuracy and the best move. `provisional` means unfinished."""
    if provisional:
        quality = "provisional"
    else:
        quality = "exact" if advice.exact else "estimated" if advice.complete else "limit met"
    is_you = advice.seat is names.you
    chance = "your chance to win" if is_you else f"for {names.seat(advice.seat)} to win"
    limit = advice.limit if not provisional else None
    return div(
        "bs-headline",
        text("bs-value", percent(advice.value)),
        text("", f" {chance} "),
        text(f"bs-chip {'' if advice.complete else 'bs-warning'}", quality),
        div("bs-verdict", _verdict(advice, names)),
        _chances_markup(advice, names),
        div("bs-note bs-warning", escape(limit)) if limit else "",
    )


def _chances_markup(advice: Advice, names: SeatNames) -> str:
    """Render every seat's chance as one divided bar, with a label for each seat."""
    if advice.chances is None:
        return ""
    parts, labels = [], []
    for seat, chance in zip(Seat, advice.chances, strict=False):
        classes = "bs-own" if seat is advice.seat else ""
        parts.append(tag("span", classes, style=f"flex-grow:{100 * chance:.2f}") if chance else "")
        labels.append(text(classes, f"{names.title(seat)} {percent(chance)}"))
    bar = div("bs-chances-bar", *parts, aria_hidden="true")
    return div("bs-chances", bar, *labels, role="group", aria_label="Every seat's chance")


def notes_markup(notes: Iterable[str]) -> str:
    return "".join(div("bs-note bs-warning", escape(note)) for note in notes)


def moves_markup(advice: Advice, names: SeatNames = NOTATION) -> str:
    """Render the ranked moves as a table."""
    if not advice.moves:
        return ""
    rows = (
        tag(
            "tr",
            "bs-starred" if ranked.is_best else "",
            tag("td", "", escape(_label(advice, ranked, names))),
            tag("td", "bs-bar-cell", div("bs-bar", style=f"width:{ranked.value:.1%}")),
            tag("td", "", percent(ranked.value)),
            tag("td", "", escape(_difference(advice, ranked))),
        )
        for ranked in advice.moves
    )
    chance = "Your chance" if advice.seat is names.you else "Win chance"
    difference = "Loss" if advice.mover is advice.seat else "Gain"
    return results_table(("Move", "", chance, difference), rows)


def results_table(headings: Iterable[str], rows: Iterable[str]) -> str:
    head = tag("tr", "", *(tag("th", "", name) for name in headings))
    return tag("table", "bs-moves", tag("thead", "", head), tag("tbody", "", *rows))


def bars_markup(advice: Advice, names: SeatNames = NOTATION, *, explains: bool = False) -> str:
    """Render a bar for each move. With `explains`, each is a button that sends "explain".

    Screen readers skip the bars, so show `moves_markup` nearby.
    """
    if not advice.moves:
        return div("bs-bars")
    ticks = (text("", tick) for tick in ("0%", "50%", "100%"))
    axis = div("bs-axis", div("", *ticks), aria_hidden="true")
    return div("bs-bars", *(_bar(advice, ranked, names, explains) for ranked in advice.moves), axis)


def assumptions_markup(advice: Advice) -> str:
    states = text("bs-states", f"{advice.states:,} states examined")
    return div("bs-note", div("bs-assumptions", escape(advice.assumptions)), states)


def advice_figure(advice: Advice) -> Figure:
    """Plot a bar for each move, best first, or one for the position if it has no moves."""
    bars = [
        (_label(advice, move), move.value, _difference(advice, move), move.is_best)
        for move in advice.moves
    ]
    labels, values, losses, starred = zip(
        *bars or [(f"{advice.seat} wins", advice.value, "", True)], strict=True
    )
    # Labels sit above their bars, so that a long one cannot squeeze them. The y axis is in pixels.
    lines = [textwrap.wrap(label, _LABEL_WIDTH) for label in labels]
    rows = list(accumulate(_BAR_PIXELS + _GAP_PIXELS + _LINE_PIXELS * len(row) for row in lines))
    captions = []
    for row, label, value, loss, best in zip(rows, lines, values, losses, starred, strict=True):
        chance = f"<b>{percent(value)}</b>" if best else percent(value)
        captions += [
            _caption("<br>".join(label), 0, row, yanchor="bottom", yshift=_LINE_PIXELS // 2),
            _caption(chance, 1, row, xanchor="right", xshift=_CHANCE_PIXELS),
            _caption(loss, 1, row, xanchor="right", xshift=_NUMBERS_PIXELS - 2, opacity=0.75),
        ]
    shape = {"type": "bar", "orientation": "h", "y": rows, "width": _BAR_PIXELS}
    track = {"x": [1] * len(rows), "marker": {"color": theme.FIGURE_TRACK}, "hoverinfo": "skip"}
    chances = {
        "x": [round(value, DIGITS) for value in values],
        "marker": {"color": [theme.BEST if best else theme.NEUTRAL for best in starred]},
        "customdata": list(labels),
        "hovertemplate": "%{customdata}<br>%{x:.4%}<extra></extra>",
    }
    depth = rows[-1] + _BAR_PIXELS
    notes = [line for note in advice.notes for line in textwrap.wrap(note, _LABEL_WIDTH)]
    notes_height = _LINE_PIXELS * len(notes)
    above = {"yref": "paper", "yanchor": "bottom", "opacity": 0.75}
    captions.append(_caption("<br>".join(notes), 0, 1, **above))
    layout = theme.figure_layout(
        height=notes_height + depth + _AXIS_PIXELS,
        margin={"l": 10, "r": _NUMBERS_PIXELS, "t": notes_height, "b": _AXIS_PIXELS},
        barmode="overlay",
        showlegend=False,
        annotations=[caption for caption in captions if caption["text"]],
        xaxis={
            "range": [0, 1],
            "dtick": 0.5,
            "tickformat": ".0%",
            "tickfont": {"size": 11},
            "showgrid": False,
            "zeroline": False,
            "fixedrange": True,
        },
        yaxis={"range": [depth, _BAR_PIXELS], "visible": False, "fixedrange": True},
    )
    return to_figure({"data": [shape | track, shape | chances], "layout": layout})


def _bar(advice: Advice, ranked: RankedMove, names: SeatNames, explains: bool) -> str:
    classes = f"bs-move {'bs-best' if ranked.is_best else ''}"
    filled = tag("span", style=f"width:{ranked.value:.2%}")
    cells = (
        text("bs-move-label", _label(advice, ranked, names)),
        tag("span", "bs-move-track", filled, title=None if explains else f"{ranked.value:.4%}"),
        text("bs-move-chance", percent(ranked.value)),
        text("bs-move-loss", _difference(advice, ranked)),
    )
    if not explains:
        return div(classes, *cells, aria_hidden="true")
    explain = Action(f"Explain {ranked.move}", ("explain", str(ranked.move)))
    return button(classes, explain, *cells, text("bs-why", "why?"))


def _caption(words: str, x: int, y: int, **placing: Any) -> dict[str, Any]:
    plain = {"xanchor": "left", "align": "left", "showarrow": False, "borderpad": 0}
    return {"text": words, "x": x, "y": y, **plain, **placing}


def _label(advice: Advice, ranked: RankedMove, names: SeatNames = NOTATION) -> str:
    star = "★ " if ranked.is_best else ""
    spends = " (only spends it)" if ranked.spends_only else ""
    return star + names.move(ranked.move, advice.mover) + spends


def _difference(advice: Advice, ranked: RankedMove) -> str:
    """Format a move's win chance less the first move's, in percentage points."""
    difference = advice.difference(ranked)
    if not difference:
        return "" if ranked.is_best else "tie"
    sign = "+" if difference > 0 else "\N{MINUS SIGN}"
    return f"{sign}{max(round(100 * abs(difference), 8), 0.01):.2f}"


def _verdict(advice: Advice, names: SeatNames) -> str:
    position = advice.position
    if advice.best is not None:
        tied = sum(ranked.is_best for ranked in advice.moves) - 1
        mover = "Best" if advice.mover is advice.seat else f"{names.title(advice.mover)} would pick"
        ties = f", tied with {tied} more" if tied > 0 else ""
        return f"{mover}: {tag('b', '', escape(names.move(advice.best, advice.mover)))}{ties}"
    if position.is_over:
        return "The round is over."
    if not len(position.tube):
        return "The tube is empty, so a reload comes next."
    return "The dealer moves next, by his script, so there is nothing to rank."
