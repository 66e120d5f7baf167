"""The advice for a file of positions, as an HTML table."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING

from buckshot.analysis.file_advice import AnsweredRow, BadRow
from buckshot.draw import theme
from buckshot.draw.advice import percent
from buckshot.draw.markup import div, tag, text

if TYPE_CHECKING:
    from buckshot import FileAdvice

_SHOWN = 20
_HEADINGS = ("Line", "Position", "Win chance", "Best move")


def file_advice_html(result: FileAdvice, headline: str) -> str:
    """The first answers and the first bad rows, so that a long file hides neither."""
    shown: list[AnsweredRow | BadRow] = [*result.answered[:_SHOWN], *result.bad[:_SHOWN]]
    head = tag("tr", "", *(tag("th", "", name) for name in _HEADINGS))
    rows = map(_row, sorted(shown, key=lambda row: row.line))
    table = tag("table", "bs-moves", tag("thead", "", head), tag("tbody", "", *rows))
    hidden = len(result.rows) - len(shown)
    more = div("bs-note", f"{hidden:,} more in to_frame()") if hidden else ""
    return theme.standalone(div("bs-file", div("", escape(headline)), table, more), "advice")


def _row(row: AnsweredRow | BadRow) -> str:
    line = tag("td", "", str(row.line))
    if isinstance(row, BadRow):
        return tag("tr", "", line, tag("td", "bs-refused", escape(row.error), colspan=3))
    advice = row.advice
    limit = "" if advice.complete else text("bs-warning", "limit met: ")
    return tag(
        "tr",
        "",
        line,
        tag("td", "", escape(str(advice.position))),
        tag("td", "", limit, percent(advice.value)),
        tag("td", "", escape(str(advice.best or ""))),
    )
