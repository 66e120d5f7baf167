"""Saves an editor's edits in its cell's metadata, and restores them when the cell is run again.

The browser writes the metadata, and JupyterLab sends it with each request to run the cell, saved or
not. Publishing passes it to `expect`. docs/reference/formats.md describes it.
"""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any

from IPython.core.getipython import get_ipython

import buckshot as bs
from buckshot.common import shapes, storage
from buckshot.knowledge.request import Request
from buckshot.views.editor.stored import request_from_dict, request_to_dict

VERSION = 1
METADATA_KEY = "buckshot"

Changes = dict[str, dict[str, Any]]

_DAMAGED = "an editor's clicks are damaged"
_VALUE = (str, int, dict, None)


@dataclass
class _CellRun:
    """One execution of a cell. Its editors are numbered in the order that they are made."""

    message_id: str | None = None
    editors: int = 0
    saved: dict[str, Changes] = field(default_factory=dict)
    unused: list[str] = field(default_factory=list)


_run = _CellRun()


class SavedEdits:
    """How one editor differs from `start`, the request that its code gave it.

    Attributes:
        restored: The request as it was left, if the cell has saved edits.
        error: Why the edits that JupyterLab sent could not be restored.
    """

    def __init__(self, start: Request) -> None:
        message = _kernel_message()
        if message.get("msg_id") != _run.message_id:
            _run.message_id, _run.editors = message.get("msg_id"), 0
        metadata = message.get("metadata", {})
        self._cell, self._number = metadata.get("cellId"), str(_run.editors)
        _run.editors += 1
        self._start = request_to_dict(start)
        self.restored = self._restore(_run.saved.pop(self._number, {}))
        self.error: bs.BuckshotError | None = None
        if METADATA_KEY in metadata:
            try:
                self.restored = self._restore(_read(metadata[METADATA_KEY]).get(self._number, {}))
            except bs.BuckshotError as error:  # Raising it would stop the cell at every run.
                self.error = bs.BuckshotError(f"The saved clicks were not restored: {error}")

    def cell_edits(self, request: Request) -> dict[str, Any]:
        """Return what `static/clicks.js` needs to store this request in the cell's metadata."""
        changes = {
            name: {"code": self._start[name], "clicked": value}
            for name, value in request_to_dict(request).items()
            if value != self._start[name]
        }
        return {"cell": self._cell, "editor": self._number, "version": VERSION, "changes": changes}

    def _restore(self, changes: Changes) -> Request | None:
        """Apply saved changes to the start, except where the code has changed since."""
        kept = {}
        for name, change in changes.items():
            if name not in self._start:
                raise bs.FileFormatError(f"{_DAMAGED}: it has no {name!r}")
            if self._start[name] == change["code"]:
                kept[name] = change["clicked"]
            elif self._start[name] != change["clicked"]:
                _run.unused.append(
                    f"the editor's {name} changed in the code after it was clicked, so "
                    f"{change['clicked']} is not published"
                )
        with storage.prefixed_errors(_DAMAGED):
            return request_from_dict(self._start | kept) if kept else None


def expect(metadata: str) -> None:
    """Read the next cell's metadata, given as JSON, for its editors to restore."""
    _run.saved, _run.unused = _read(json.loads(metadata)), []


def report_unused() -> None:
    """Print a line for each saved edit that the cell did not restore."""
    gone = ["an editor that was clicked is no longer made here"] if _run.saved else []
    for line in _run.unused + gone:
        print(line)
    _run.saved, _run.unused = {}, []


def _kernel_message() -> dict[str, Any]:
    """Return the message that the kernel is handling, if this is a kernel."""
    kernel = getattr(get_ipython(), "kernel", None)
    return dict(kernel.get_parent()) if hasattr(kernel, "get_parent") and kernel else {}


def _read(saved: Any) -> dict[str, Changes]:
    """Validate a cell's entry, and return the changes of each of its editors."""
    if isinstance(saved, dict):
        storage.check_version("an editor's metadata", "clicks", VERSION, saved.get("version"))
    with storage.prefixed_errors(_DAMAGED):
        shape = {"editors": {str: {str: {"code": _VALUE, "clicked": _VALUE}}}}
        return dict(shapes.parse(saved, shape)["editors"])
