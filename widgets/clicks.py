"""What was clicked together in an editor, kept in its cell's metadata and restored to publish it.

The browser writes the metadata, so it needs no setting and still works after the page is reloaded.
docs/formats.md describes it.
"""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any

import anywidget
import traitlets
from IPython.core.getipython import get_ipython

import buckshot as bs
from buckshot.common import shapes
from buckshot.knowledge.request import Request
from buckshot.widgets.surface import static_text

VERSION = 1

Changes = dict[str, dict[str, Any]]

_VALUE = (str, int, dict, None)


@dataclass
class _CellRun:
    """One execution of a cell. Its editors are numbered in the order that they are made."""

    request: str | None = None
    editors: int = 0
    saved: dict[str, Changes] = field(default_factory=dict)
    unused: list[str] = field(default_factory=list)


_run = _CellRun()


class Keeper(anywidget.AnyWidget):  # type: ignore[misc]
    """Has the browser store how an editor differs from `start`, which its code gave it."""

    _esm = static_text("clicks.js")

    place = traitlets.Dict().tag(sync=True)
    changes = traitlets.Dict().tag(sync=True)

    def __init__(self, start: Request) -> None:
        request = _request()
        if request.get("msg_id") != _run.request:
            _run.request, _run.editors = request.get("msg_id"), 0
        number = str(_run.editors)
        _run.editors += 1
        cell = request.get("metadata", {}).get("cellId")
        super().__init__(place={"cell": cell, "editor": number, "version": VERSION})
        self.layout.display = "none"
        self._start = _written(start)
        self.restored = self._restore(_run.saved.pop(number, {}))

    def keep(self, query: Request) -> None:
        self.changes = {
            name: {"code": self._start[name], "clicked": value}
            for name, value in _written(query).items()
            if value != self._start[name]
        }
        self.layout.display = None if self.changes and self.place["cell"] else "none"

    def _restore(self, changes: Changes) -> Request | None:
        """The query as it was left. Where the code has changed since, the code wins."""
        kept = {}
        for name, change in changes.items():
            if name not in self._start:
                raise bs.FileFormatError(f"an editor's clicks are damaged: it has no {name!r}")
            if self._start[name] == change["code"]:
                kept[name] = change["clicked"]
            elif self._start[name] != change["clicked"]:
                _run.unused.append(
                    f"the editor's {name} changed in the code after it was clicked, so "
                    f"{change['clicked']} is not published"
                )
        return _read(self._start | kept) if kept else None


def expect(metadata: str) -> None:
    """Give the editors of the next cell what its metadata, as JSON, has kept for them."""
    saved = json.loads(metadata)
    if isinstance(saved, dict) and saved.get("version") != VERSION:
        raise bs.FileFormatError(
            f"an editor's clicks are in version {saved.get('version')}, and this release reads "
            f"version {VERSION}: upgrade buckshot-workbench"
        )
    try:
        shapes.check(saved, {"editors": {str: {str: {"code": _VALUE, "clicked": _VALUE}}}})
    except bs.BuckshotError as error:
        raise bs.FileFormatError(f"an editor's clicks are damaged: {error}") from None
    _run.saved, _run.unused = saved["editors"], []


def report_unused() -> None:
    """Print a line for each thing expected that the cell did not restore."""
    gone = ["an editor that was clicked is no longer made here"] if _run.saved else []
    for line in _run.unused + gone:
        print(line)
    _run.saved, _run.unused = {}, []


def _request() -> dict[str, Any]:
    """The message that the kernel is handling, if this is a kernel."""
    kernel = getattr(get_ipython(), "kernel", None)
    return dict(kernel.get_parent()) if hasattr(kernel, "get_parent") and kernel else {}


def _written(query: Request) -> dict[str, Any]:
    return {
        "position": str(query.position),
        "rules": json.loads(json.dumps(query.rules.to_dict())),  # Lists, as they are read back.
        "opponent": query.opponent,
        "seat": str(query.seat),
        "reloads": query.reloads,
    }


def _read(written: dict[str, Any]) -> Request:
    return Request(
        bs.Position.parse(written["position"]),
        bs.Rules.from_dict(written["rules"]),
        written["opponent"],
        bs.Seat.parse(written["seat"]),
        written["reloads"],
    )
