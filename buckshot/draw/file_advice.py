"""The advice for a file of positions, as an HTML table."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING

from buckshot.analysis.file_advice import AnsweredRow, BadRow
from buckshot.common.formatting import percent
from buckshot.draw import theme
from buckshot.draw.advice import notes_markup, results_table
from buckshot.draw.markup import div, tag, text

if TYPE_CHECKING:
    from buckshot import FileAdvice

_SHOWN = 20
_HEADINGS = ("Line", "Position", "Win chance", "Best move")


def file_advice_html(result: FileAdvice, headline: str) -> str:
    """Render the first answers and the first bad rows, so that a long file shows some of each."""
    shown: list[AnsweredRow | BadRow] = [*result.answered[:_SHOWN], *result.bad[:_SHOWN]]
    table = results_table(_HEADINGS, map(_row, sorted(shown, key=lambda row: row.line)))
    hidden = len(result.rows) - len(shown)
    more = div("bs-note", f"{hidden:,} more in to_frame()") if hidden else ""
    return theme.standalone(div("bs-file", div("", escape(headline)), table, more), "advice")


def _row(row: AnsweredRow | BadRow) -> str:
    line = tag("td", "", str(row.line))
    if isinstance(row, BadRow):
        return tag("tr", "", line, tag("td", "bs-refused", escape(row.error), colspan=3))
    advice = row.advice
    limit = "" if advice.complete else text("bs-warning", "limit met: ")
    position, best = escape(str(advice.position)), escape(str(advice.best or ""))
    cells = position + notes_markup(advice.notes), limit + percent(advice.value), best
    return tag("tr", "", line, *(tag("td", "", cell) for cell in cells))
