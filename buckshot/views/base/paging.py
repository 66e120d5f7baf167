"""Splits a long list into pages."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from buckshot.draw import forms
from buckshot.draw.forms import text_button
from buckshot.draw.markup import div

MESSAGE = "page"
PAGE_SIZE = 10

T = TypeVar("T")


class Pager:
    """Newer, Older and a menu of pages. They send `(MESSAGE, ...)`: pass the rest to `handle`."""

    def __init__(self) -> None:
        self._page = 0

    def handle(self, how: str, number: int | str) -> None:
        self._page = int(number) + (self._page if how == "step" else 0)

    def page_of(self, entries: Sequence[T]) -> Sequence[T]:
        """Return the open page, or the nearest one if the list has shrunk."""
        self._page = max(0, min(self._page, (len(entries) - 1) // PAGE_SIZE))
        return entries[self._page * PAGE_SIZE :][:PAGE_SIZE]

    def markup(self, count: int) -> str:
        """Render the controls for a list of this length. One page needs none."""
        pages = {
            str(page): f"{first + 1:,} to {min(first + PAGE_SIZE, count):,} of {count:,}"
            for page, first in enumerate(range(0, count, PAGE_SIZE))
        }
        if len(pages) < 2:
            return div("")
        page, last = self._page, len(pages) - 1
        return div(
            "bs-row bs-pager",
            text_button("Newer", MESSAGE, "step", -1, enabled=page > 0, repeats=True),
            forms.select((MESSAGE, "go"), pages, str(page), "Page"),
            text_button("Older", MESSAGE, "step", 1, enabled=page < last, repeats=True),
        )
