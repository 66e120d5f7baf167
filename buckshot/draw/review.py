"""A reviewed round, as HTML and as a plotly chart."""

from __future__ import annotations

import textwrap
from html import escape
from typing import TYPE_CHECKING, Any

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

# Each grade's marker differs in shape as well as in colour.
_MARKS = {
    "doubtful": ("diamond", theme.BRASS),
    "mistake": ("triangle-down", theme.LIVE),
    "blunder": ("x", theme.LIVE),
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
    decision, better = moment.decision, ""
    grade = decision.grade if decision else ""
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


def review_figure(review: Review) -> Figure:
    return to_figure(review_chart(review))


def review_chart(review: Review, selected: int | None = None) -> dict[str, Any]:
    """Return the win chance over the round as plotly data, with a band at the moment `selected`."""
    moments, names = review.moments, review.record.names
    chances = _trace(list(enumerate(moments)), names) | {
        "mode": "lines+markers",
        "line": {"color": theme.BEST, "width": 2},
        "marker": {"size": 5},
        "showlegend": False,
    }
    data = [chances]
    for grade, (symbol, colour) in _MARKS.items():
        graded = [
            (at, m) for at, m in enumerate(moments) if m.decision and m.decision.grade == grade
        ]
        if graded:
            marker = {"symbol": symbol, "color": colour, "size": 11}
            data.append(
                _trace(graded, names) | {"mode": "markers", "name": grade, "marker": marker}
            )
    loads = {
        at: f"load {event.number}"
        for at, moment in enumerate(moments)
        for event in moment.events
        if isinstance(event, Loaded)
    }
    band = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
    band |= {"fillcolor": theme.FIGURE_TRACK, "line": {"width": 0}}
    axis = {"gridcolor": theme.FIGURE_TRACK, "zeroline": False, "fixedrange": True}
    layout = theme.figure_layout(
        height=220,
        margin={"l": 46, "r": 12, "t": 26, "b": 24},
        showlegend=True,
        legend={"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"},
        shapes=[] if selected is None else [band | {"x0": selected - 0.5, "x1": selected + 0.5}],
        xaxis=axis
        | {
            "range": [-0.5, len(moments) - 0.5],
            "tickvals": list(loads),
            "ticktext": list(loads.values()),
        },
        yaxis=axis | {"range": [-0.06, 1.06], "dtick": 0.25, "tickformat": ".0%"},
    )
    return {"data": data, "layout": layout}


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
