"""A reviewed round, as HTML, as an SVG chart and as a plotly figure."""

from __future__ import annotations

import textwrap
from html import escape
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from buckshot.common.formatting import percent
from buckshot.draw import theme
from buckshot.draw.explain import stat, win_chance_cell
from buckshot.draw.figures import DIGITS, to_figure
from buckshot.draw.markup import div, tag, text
from buckshot.model.events import Acted, Loaded
from buckshot.model.names import SeatNames
from buckshot.model.wording import move_words, public_words

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from buckshot.analysis.reviewing.results import Moment, Review


class _Mark(NamedTuple):
    plotly_symbol: str
    svg_path: str
    colour: str


# Each grade's marker differs in shape as well as in colour.
_MARKS = {
    "doubtful": _Mark("diamond", "M0-7 7 0 0 7-7 0Z", theme.BRASS),
    "mistake": _Mark("triangle-down", "M-7-5H7L0 7Z", theme.LIVE),
    "blunder": _Mark("x", "M0-3 4-7 7-4 3 0 7 4 4 7 0 3-4 7-7 4-3 0-7-4-4-7Z", theme.LIVE),
}


def review_html(review: Review) -> str:
    """Render the totals and every moment, with their own styles."""
    rows = (div("bs-node", moment_cells(moment, review.record.names)) for moment in review.moments)
    parts = totals_markup(review), moments_heading(), *rows
    return theme.standalone(div("bs-explanation", *parts), "analysis")


def totals_markup(review: Review) -> str:
    player = review.record.names.title(review.seat)
    unfinished = review.outcome == "unfinished"
    title = f"{player}: the round is unfinished" if unfinished else f"{player} {review.outcome}"
    return div(
        "bs-totals",
        div("", text("bs-title", title), text("bs-note", f" {review.tally}")),
        div(
            "bs-figures",
            stat(percent(review.start), "starting chance"),
            stat(_points(review.luck) or "0.00", "luck, in points"),
            stat(_points(review.skill) or "0.00", "skill, in points"),
            stat(percent(review.result), "result"),
        ),
        *(div("bs-note bs-warning", escape(caveat)) for caveat in review.caveats),
    )


def moments_heading() -> str:
    names = text("bs-grow", "Event"), text("bs-odds", "Luck"), text("bs-worth", "Win chance")
    return div("bs-node bs-heading bs-note", text("bs-grade", "Grade"), *names)


def moment_words(moment: Moment, names: SeatNames) -> str:
    """Describe what the reviewed seat saw happen."""
    sentences = []
    for event in moment.events:
        sentences.append(public_words(event, names))
        if isinstance(event, Acted) and event.private_text:
            sentences.append(f"{event.private_text.capitalize()}.")
    return " ".join(sentences) or moment.label


def moment_cells(moment: Moment, names: SeatNames) -> str:
    """Render the cells of a moment's row: its grade, its label, its luck and its win chance."""
    decision, grade, better = moment.decision, _grade(moment), ""
    if decision and decision.loss:
        cost = max(100 * decision.loss, 0.01)
        best = move_words(decision.best, decision.advice.seat, names)
        better = text("bs-better", f" Costs {cost:.2f}; best was to {best}.")
    return (
        text(f"bs-grade {grade and f'bs-graded-{grade}'}", grade)
        + tag("span", "bs-grow", escape(moment_words(moment, names)), better)
        + text("bs-odds", _points(moment.luck))
        + win_chance_cell(moment.value)
    )


def chart_markup(review: Review, selected: int) -> str:
    """Draw the win chance over the round as SVG, with a band at the moment `selected`.

    Coordinates are percentages, so the chart fits any width while its text keeps its size.
    """
    moments, names = review.moments, review.record.names

    def x(at: float) -> str:
        return f"{(at + 0.5) / len(moments):.2%}"

    def y(chance: float) -> str:
        return f"{1 - chance:.2%}"

    parts = [tag("rect", "bs-band", x=x(selected - 0.5), width=x(0.5), height="100%")]
    for chance in (0, 0.25, 0.5, 0.75, 1):
        parts.append(tag("line", "bs-grid", x2="100%", y1=y(chance), y2=y(chance)))
        parts.append(tag("text", "", f"{chance:.0%}", x=-6, y=y(chance), dy=4, text_anchor="end"))
    for at, load in _loads(review).items():
        label = str(load) if at else f"load {load}"
        parts.append(tag("line", "bs-grid", x1=x(at), x2=x(at), y2="100%"))
        parts.append(tag("text", "", label, x=x(at), y="100%", dy=20, text_anchor="middle"))
    points = [(x(at), y(moment.value)) for at, moment in enumerate(moments)]
    for (x1, y1), (x2, y2) in pairwise(points):
        parts.append(tag("line", "bs-chance", x1=x1, y1=y1, x2=x2, y2=y2))
    for at, (moment, (left, top)) in enumerate(zip(moments, points, strict=True)):
        title = tag("title", "", escape(f"{moment_words(moment, names)} {percent(moment.value)}"))
        ring = tag("circle", "bs-ring", r=10) if at == selected else ""
        parts.append(tag("svg", "", title, ring, _marker(_grade(moment)), x=left, y=top))
    legend = (
        tag("svg", "", _marker(grade), viewBox="-8 -8 16 16") + grade
        for grade in _MARKS
        if grade in map(_grade, moments)
    )
    # Screen readers get the same numbers from the list of moments.
    return div(
        "bs-chances",
        div("bs-row bs-note", "Win chance", div("bs-row bs-far", *legend)),
        tag("svg", "", *parts),
        aria_hidden="true",
    )


def review_figure(review: Review) -> Figure:
    """Plot the win chance over the round."""
    moments, names = review.moments, review.record.names
    chances = _trace(list(enumerate(moments)), names) | {
        "mode": "lines+markers",
        "line": {"color": theme.BEST, "width": 2},
        "marker": {"size": 5},
        "showlegend": False,
    }
    data = [chances]
    for grade, mark in _MARKS.items():
        if graded := [(at, moment) for at, moment in enumerate(moments) if _grade(moment) == grade]:
            marker = {"symbol": mark.plotly_symbol, "color": mark.colour, "size": 11}
            data.append(
                _trace(graded, names) | {"mode": "markers", "name": grade, "marker": marker}
            )
    loads = _loads(review)
    axis = {"gridcolor": theme.FIGURE_TRACK, "zeroline": False, "fixedrange": True}
    layout = theme.figure_layout(
        height=220,
        margin={"l": 46, "r": 12, "t": 26, "b": 24},
        showlegend=True,
        legend={"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"},
        xaxis=axis
        | {
            "range": [-0.5, len(moments) - 0.5],
            "tickvals": list(loads),
            "ticktext": [f"load {load}" for load in loads.values()],
        },
        yaxis=axis | {"range": [-0.06, 1.06], "dtick": 0.25, "tickformat": ".0%"},
    )
    return to_figure({"data": data, "layout": layout})


def _grade(moment: Moment) -> str:
    return moment.decision.grade if moment.decision else ""


def _loads(review: Review) -> dict[int, int]:
    """Map the index of each moment that loads the shotgun to the number of that load."""
    return {
        at: event.number
        for at, moment in enumerate(review.moments)
        for event in moment.events
        if isinstance(event, Loaded)
    }


def _marker(grade: str) -> str:
    if mark := _MARKS.get(grade):
        return tag("path", "", d=mark.svg_path, fill=mark.colour)
    return tag("circle", "", r="2.5", fill=theme.BEST)


def _trace(numbered: list[tuple[int, Moment]], names: SeatNames) -> dict[str, Any]:
    labels = (moment_words(moment, names) for _, moment in numbered)
    return {
        "type": "scatter",
        "x": [at for at, _ in numbered],
        "y": [round(moment.value, DIGITS) for _, moment in numbered],
        "customdata": ["<br>".join(textwrap.wrap(label, 48)) for label in labels],
        "hovertemplate": "%{customdata}<br>%{y:.2%}<extra></extra>",
    }


def _points(change: float) -> str:
    """Format a signed change in percentage points. One that rounds to zero is left empty."""
    points = round(100 * change, 2)
    return f"{points:+.2f}".replace("-", "\N{MINUS SIGN}") if points else ""
