"""Reading a notebook and executing it, for publishing and for refreshing stored outputs."""

from __future__ import annotations

import json
import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import nbformat
import zmq
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from buckshot.model import storage
from buckshot.model.errors import BuckshotError, FileFormatError

PLOTLY = "application/vnd.plotly.v1+json"
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"

_MAX_BYTES = 256 * storage.MEGABYTE
_QUOTED_CHARACTERS = 60


class NotebookError(BuckshotError):
    """A notebook did not run to its end."""


def read_notebook(path: Path) -> NotebookNode:
    text = storage.read_text(path, limit=_MAX_BYTES)
    try:
        json.loads(text)
        with warnings.catch_warnings(action="ignore"):  # Missing cell ids are filled in.
            notebook: NotebookNode = nbformat.reads(text, as_version=4)  # type: ignore[no-untyped-call]
            nbformat.validate(notebook, relax_add_props=True)
    except Exception as error:  # nbformat fails in many ways on JSON of another shape.
        reason = str(error).partition("\n")[0][:200]
        raise FileFormatError(f"{path} is not a Jupyter notebook: {reason}") from None
    return notebook


def execute(
    notebook: NotebookNode,
    path: Path,
    *,
    cell_seconds: int | None = None,
    numbered: Sequence[NotebookNode] | None = None,
) -> None:
    """Run `notebook` in place, in the folder of `path` and in this Python, whichever it names.

    An error gives a cell's place among `numbered`, by default all the cells.
    """
    started: list[NotebookNode] = []
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = []  # Or a skipped cell would keep those of an earlier run.
    client = NotebookClient(
        notebook,
        km=_kernel_manager(),
        timeout=cell_seconds,
        record_timing=False,
        coalesce_streams=True,
        resources={"metadata": {"path": str(path.parent)}},
        on_cell_execute=lambda cell, cell_index: started.append(cell),
    )
    client.log.disabled = True  # It would repeat the error below.
    try:
        client.execute(cleanup_kc=True)
        return
    except CellExecutionError as error:
        reason = f"{error.ename}: {without_colour(error.evalue)}".removesuffix(": ")
    except CellTimeoutError:
        reason = f"it ran for more than {cell_seconds} s"
    except DeadKernelError:
        reason = "the kernel died"
    finally:
        client.log.disabled = False
    raise NotebookError(f"{path}: {_place(started, numbered or notebook.cells)} failed: {reason}")


def without_colour(text: str) -> str:
    return re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", text)


def _kernel_manager() -> AsyncKernelManager:
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    # A kernel that could encrypt its messages warns at each start if it does not.
    if manager.has_trait("transport_encryption") and zmq.has("curve"):
        manager.transport_encryption = "auto"
    return manager


def _place(started: Sequence[Any], cells: Sequence[Any]) -> str:
    for number, cell in enumerate(cells, start=1):
        if started and cell is started[-1]:
            first_line = cell.source.strip().partition("\n")[0]
            return f"cell {number} ({first_line[:_QUOTED_CHARACTERS]})"
    return "preparing the kernel"
