"""Executes a notebook for publishing, and collects the rules and seeds that it used."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell

from buckshot.publish.running import execute

_KERNEL = "__import__('importlib').import_module('buckshot.publish.kernel')"
_CLICKS = "__import__('importlib').import_module('buckshot.widgets.clicks')"
_WIDGET_STATE = "application/vnd.jupyter.widget-state+json"


@dataclass(frozen=True)
class Report:
    """An executed notebook.

    `rules` holds each rule set's code and fingerprint. `notes` are warnings for the author.
    """

    path: Path
    cells: list[NotebookNode]
    widget_states: dict[str, Any]
    rules: list[tuple[str, str]]
    seeds: list[str]
    notes: list[str]


def run_report(
    notebook: NotebookNode, path: Path, cell_seconds: int | None = None, *, live: bool = False
) -> Report:
    """Execute `notebook`, with each editor as its author left it."""
    cells = [_cell(f"{_KERNEL}.begin(get_ipython(), live={live})")]
    checks = {}
    for number, cell in enumerate(notebook.cells, start=1):
        if cell.cell_type == "code" and (saved := cell.metadata.get("buckshot")):
            checks[number] = _cell(f"{_CLICKS}.report_unused()")
            cells += [_cell(f"{_CLICKS}.expect({json.dumps(saved)!r})"), cell, checks[number]]
        else:
            cells.append(cell)
    cells.append(_cell(f"{_KERNEL}.finish()"))

    extended = NotebookNode(notebook)  # type: ignore[no-untyped-call]
    extended.metadata = from_dict({})  # type: ignore[no-untyped-call]
    extended.cells = cells
    execute(extended, path, cell_seconds=cell_seconds, numbered=notebook.cells)

    used = json.loads(_printed(cells[-1])[-1])
    return Report(
        path,
        notebook.cells,
        extended.metadata.get("widgets", {}).get(_WIDGET_STATE, {}).get("state", {}),
        [(code, fingerprint) for code, fingerprint in used["rules"]],
        used["seeds"],
        [f"cell {number}: {line}" for number, check in checks.items() for line in _printed(check)],
    )


def _cell(source: str) -> NotebookNode:
    cell: NotebookNode = new_code_cell(source)  # type: ignore[no-untyped-call]
    return cell


def _printed(cell: NotebookNode) -> list[str]:
    return "".join(out.text for out in cell.outputs if out.get("name") == "stdout").splitlines()
