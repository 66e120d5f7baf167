"""A list of saved rounds. It shows nothing that a seat could not see, nor the seed."""

from __future__ import annotations

import functools
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import Any

from buckshot.common.autosave import SaveFile
from buckshot.common.errors import BuckshotError
from buckshot.common.slices import Slices
from buckshot.draw import forms
from buckshot.draw.forms import Action
from buckshot.draw.markup import div, tag, text
from buckshot.play import saves
from buckshot.play.tracking.tracker import upgraded
from buckshot.play.uploads import record_bytes
from buckshot.views.base import deleting, paging, transfers
from buckshot.views.base.tasks import TaskSlot, compute

_OLDER = "older"
# Reading a round replays it, so more than this many are read in the background.
_READ_AT_ONCE = 3


class SavedRounds:
    """Every round of some kinds, newest first and a page at a time, to open, download or delete.

    The folder is listed at each drawing, so the list is never out of date. Only the rounds on the
    open page are read, and only when their files have changed.

    Each round's first button, labelled `verb`, sends `("open saved", name)`: see `open_saved`.
    The view passes the `MESSAGES` to `handle`.
    """

    MESSAGES = (deleting.MESSAGE, paging.MESSAGE, transfers.MESSAGE)

    def __init__(
        self, reading: TaskSlot, verb: str, *kinds: saves.Kind, unfinished: bool = False
    ) -> None:
        self._verb, self._kinds, self._unfinished = verb, kinds, unfinished
        self._deleter, self._pager = deleting.Deleter("round", self._paths), paging.Pager()
        self.download = transfers.Download()
        self._reading = reading
        self._read: set[SaveFile] = set()

    @property
    def rounds(self) -> list[SaveFile]:
        return saves.round_files(*self._kinds, unfinished=self._unfinished)

    def handle(self, name: str, *values: Any) -> None:
        self.download.clear()
        match (name, *values):
            case (paging.MESSAGE, *_):
                self._deleter.reset()
                self._pager.handle(*values)
            case (deleting.MESSAGE, *_):
                self._deleter.handle(*values)
            case (transfers.MESSAGE, "ask", file):
                self.download.offer(file, record_bytes(saves.open_saved(file).record))

    def refresh(self) -> None:
        """Go back to the newest rounds, and cancel any pending confirmation."""
        self.handle(paging.MESSAGE, "go", 0)

    def markup(self, heading: str = "", if_empty: str = "") -> str:
        """Render the open page under `heading`, or the words `if_empty`."""
        files = self.rounds
        lines = self._lines(list(self._pager.page_of(files)))
        if len(files) > paging.PAGE_SIZE and not self._unfinished:
            words = f"Delete the finished rounds older than the newest {paging.PAGE_SIZE}"
            lines.append(
                tag("li", "", self._deleter.control(_OLDER, words, words, "older, finished"))
            )
        return div(
            "bs-saved",
            div("bs-note", escape(heading if files else if_empty)),
            self._pager.markup(len(files)),
            tag("ul", "", *lines),
            self._deleter.outcome(),
            self.download.markup,
        )

    def newest_markup(self) -> str:
        """Render only the button that opens the newest round."""
        lines = (self._line(file, with_tools=False) for file in self.rounds[:1])
        return div("bs-saved", tag("ul", "", *lines))

    def _paths(self, key: str) -> list[Path]:
        if key == _OLDER:
            older = self.rounds[paging.PAGE_SIZE :]
            return [file.path for file in older if saves.is_finished(file)]
        return [file.path for file in self.rounds if file.name == key]

    def _lines(self, page: list[SaveFile]) -> list[str]:
        if len(set(page) - self._read) <= _READ_AT_ONCE:
            self._read = set(page)
            return [self._line(file, with_tools=True) for file in page]
        if not self._reading.busy:
            self._reading.start(self._read_rounds(page))
        return [tag("li", "", text("bs-note", "Reading the saved rounds…"))]

    async def _read_rounds(self, page: list[SaveFile]) -> None:
        try:
            await compute(_cache_summaries(page))
        finally:  # Or the drawing that follows a failure would start it again, without end.
            self._read = set(page)

    def _line(self, file: SaveFile, *, with_tools: bool) -> str:
        summary, download = _summary(file), ""
        if isinstance(summary, str):
            label, opener, words = file.name, "", div("bs-note bs-warning", escape(summary))
        else:
            label = f"{summary.title}, {summary.details}"
            action = Action(f"{self._verb} {label}", ("open saved", file.name))
            opener = forms.push_button(action, escape(self._verb), enabled=True)
            words = text("", summary.title) + " " + text("bs-note", summary.details)
            ask = Action(f"Download {label}", (transfers.MESSAGE, "ask", file.name))
            download = transfers.download_button(ask, file.name, "bs-quiet")
        tools = download + self._deleter.control(file.name, "Delete", f"Delete {label}")
        return tag("li", "", opener, div("bs-saved-words", words), tools if with_tools else "")


def _cache_summaries(files: list[SaveFile]) -> Slices[None]:
    for file in files:
        _summary(file)
        yield


@functools.lru_cache(maxsize=200)
def _summary(file: SaveFile) -> saves.Summary | str:
    """Describe a file's round, or say why it cannot be read."""
    try:
        saved = saves.FOLDER.read(file.path)
        return saves.summarise(replace(saved, record=upgraded(saved.record)))
    except BuckshotError as error:
        return str(error).replace(str(file.path), file.name)
