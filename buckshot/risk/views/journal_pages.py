"""The journal beside the map. A long game's is shown a page at a time, to keep drawings small."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from buckshot.draw.forms import text_button
from buckshot.draw.markup import div, tag, text
from buckshot.risk.draw.board import token_markup

_PAGE_LINES = 100

# A seat, and what it did.
Line = tuple[int, str]


class JournalPages:
    """Shows the latest lines, or an earlier page. Its buttons send `("journal", turn)`."""

    def __init__(self) -> None:
        self._start: int | None = None  # None follows the game.

    def handle(self, turn: str, length: int) -> None:
        steps = {"First": -length, "Earlier": -_PAGE_LINES, "Later": _PAGE_LINES, "Latest": length}
        start = max(self._first_line(length) + steps[turn], 0)
        self._start = start if start + _PAGE_LINES < length else None

    def markup(self, lines: Sequence[Line], names: Sequence[str]) -> str:
        start, has_later = self._first_line(len(lines)), self._start is not None
        page = journal_markup(lines[start : start + _PAGE_LINES], names)
        if len(lines) <= _PAGE_LINES:
            return page
        turns = {"First": start > 0, "Earlier": start > 0, "Later": has_later, "Latest": has_later}
        buttons = (
            text_button(turn, "journal", turn, enabled=enabled, repeats=True)
            for turn, enabled in turns.items()
        )
        return page + div("bs-row bs-risk-pages", *buttons, role="group", aria_label="Journal")

    def _first_line(self, length: int) -> int:
        return max(length - _PAGE_LINES, 0) if self._start is None else self._start


def journal_markup(lines: Iterable[Line], names: Sequence[str]) -> str:
    items = [
        tag("li", "", token_markup(seat), text("bs-log-text", f"{names[seat]}: {words}"))
        for seat, words in lines
    ]
    log = div("bs-log", tag("ol", "", *items), role="log", aria_label="Actions", tabindex=0)
    return log if items else ""
