"""An explained move, as HTML and as a plotly chart."""

from __future__ import annotations

from html import escape
from itertools import accumulate
from typing import TYPE_CHECKING

from buckshot.common.formatting import percent
from buckshot.draw import theme
from buckshot.draw.figures import DIGITS, to_figure
from buckshot.draw.markup import div, tag, text

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from buckshot.analysis.explaining.explanation import Explanation
    from buckshot.analysis.explaining.tree import Node

_NEGLIGIBLE = 1e-9


def explanation_html(explanation: Explanation) -> str:
    """Render the summary and the outcomes, with their own styles."""
    rows = (div("bs-node", node_cells(node)) for node in explanation.outcomes)
    parts = title_markup(explanation), summary_markup(explanation), tree_heading(), *rows
    return theme.standalone(div("bs-explanation", *parts), "analysis")


def title_markup(explanation: Explanation) -> str:
    return div("bs-title", escape(f"Why {explanation.move}?"))


def summary_markup(explanation: Explanation) -> str:
    """Render the win chance, the risk of being out, and the likely replies."""
    seat = explanation.seat
    replies = [(f"{who}: {move}", chance) for who, move, chance in explanation.replies]
    if (rest := 1 - sum(chance for _, chance in replies)) > _NEGLIGIBLE:
        replies.append(("nothing", rest))
    who = "the dealer" if explanation.opponent == "dealer" else "another seat"
    listed = (
        div("", tag("b", "", percent(chance)), text("", f" {act}")) for act, chance in replies
    )
    return div(
        "bs-figures",
        stat(percent(explanation.value), f"for {seat} to win"),
        stat(percent(explanation.risk), f"that {seat} is out before its next turn"),
        div("bs-replies", text("bs-note", f"What {who} does next in this load"), *listed),
    ) + (div("bs-note bs-warning", escape(explanation.limit)) if explanation.limit else "")


def stat(number: str, meaning: str) -> str:
    """Render a large number above its caption."""
    return div("bs-stat", text("bs-number", number), text("bs-note", meaning))


def tree_heading() -> str:
    names = text("", "Chance"), text("bs-grow", "Outcome"), text("bs-worth", "Win chance")
    return div("bs-node bs-heading bs-note", *names)


def node_cells(node: Node) -> str:
    """Render the cells of a node's row: its probability, its label and its win chance."""
    chance = text("bs-note", "choose") if node.chance is None else percent(node.chance)
    reloads = node.is_leaf and not node.position.is_over and not len(node.position.tube)
    label = text("bs-grow", node.label + (" A reload follows." if reloads else ""))
    return tag("span", "bs-odds", chance) + label + win_chance_cell(node.value)


def win_chance_cell(value: float) -> str:
    return tag("span", "bs-worth", percent(value), style=f"--bs-share:{value:.1%}")


def explanation_figure(explanation: Explanation) -> Figure:
    """Plot each outcome as a block, as wide as its probability and as tall as its win chance.

    The total area is the move's value, which a dotted line marks.
    """
    nodes, value = explanation.outcomes, round(explanation.value, DIGITS)
    widths = [round(node.chance or 0.0, DIGITS) for node in nodes]
    centres = (end - width / 2 for end, width in zip(accumulate(widths), widths, strict=True))
    blocks = {
        "type": "bar",
        "x": [round(centre, DIGITS) for centre in centres],
        "y": [round(node.value, DIGITS) for node in nodes],
        "width": widths,
        "text": [node.label for node in nodes],
        "marker": {"color": theme.BEST, "line": {"color": "white", "width": 1}},
        "hovertemplate": "%{text}<br>chance %{width:.2%}, wins %{y:.2%}<extra></extra>",
    }
    mean = {"type": "line", "x0": 0, "x1": 1, "y0": value, "y1": value}
    shares = {"range": [0, 1], "tickformat": ".0%", "gridcolor": theme.FIGURE_TRACK}
    layout = theme.figure_layout(
        height=320,
        title={"text": f"{explanation.move}: {percent(explanation.value)}"},
        margin={"l": 64, "r": 24, "t": 48, "b": 48},
        shapes=[mean | {"line": {"color": theme.NEUTRAL, "dash": "dot"}}],
        xaxis=shares | {"title": {"text": "Chance of the outcome"}},
        yaxis=shares | {"title": {"text": f"{explanation.seat} wins"}},
    )
    return to_figure({"data": [blocks], "layout": layout})
