"""Keeps a view's state in the user's data folder, so that it outlives its page and its process."""

from __future__ import annotations

import json
import sys
import traceback
from collections.abc import Callable
from pathlib import Path

from buckshot.common import storage
from buckshot.common.errors import BuckshotError
from buckshot.views.base.display import Display
from buckshot.views.base.view import State, View

_VERSION = 1


def screens_folder() -> Path:
    return storage.data_folder() / "screens"


def deliver(display: Display, text: str | bytes) -> None:
    """Pass on a message from a page, given as JSON. If a bug raises, show that on the screen."""
    with display.view.runner.updating():
        try:
            display.receive(*json.loads(text))
        except Exception as error:
            traceback.print_exc()
            display.view.show_error(error)


class SavedScreen:
    """Restores a view from the file of this name, shows it, and saves it at each change."""

    def __init__(self, name: str, view: View, show: Callable[[str], None]) -> None:
        self._path, self._view, self._show = screens_folder() / f"{name}.json", view, show
        self._has_warned = False
        with view.runner.lock:
            try:
                if self._path.exists():
                    with storage.loading(self._path, "screen", _VERSION, {"state": dict}) as body:
                        view.try_restore(body["state"])
            except (BuckshotError, OSError) as error:
                view.show_error(BuckshotError(f"The last screen was not restored: {error}"))
            # A file that could not be restored is kept until the user changes something.
            self._saved: State = view.saved_state() if view.errors else {}
            self.display = Display(view, self._save_and_show)

    def close(self) -> None:
        with self._view.runner.lock:
            self._view.runner.redraw = lambda: None  # Or the closed view's state would be saved.
            self._view.close()

    def _save_and_show(self, drawing: str) -> None:
        if (state := self._view.saved_state()) != self._saved:
            try:
                storage.write_document(self._path, "screen", _VERSION, {"state": state})
                self._saved = state
            except BuckshotError as error:
                if not self._has_warned:
                    print(f"buckshot: the screen is not being saved: {error}", file=sys.stderr)
                self._has_warned = True
        self._show(drawing)
