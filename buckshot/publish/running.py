"""Reads and executes a notebook, for publishing and for refreshing stored outputs."""

from __future__ import annotations

import asyncio
import contextlib
import json
import logging
import re
import signal
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from buckshot.common import storage
from buckshot.common.errors import BuckshotError, FileFormatError
from buckshot.publish.connection import kernel_manager

PLOTLY = "application/vnd.plotly.v1+json"
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"

_MAX_BYTES = 256 * storage.MEGABYTE
_QUOTED_CHARACTERS = 60


def read_notebook(path: Path) -> NotebookNode:
    """Read and validate a notebook, or raise `FileFormatError`."""
    text = storage.read_text(path, limit=_MAX_BYTES)
    try:
        json.loads(text)
        with warnings.catch_warnings(action="ignore"):  # Missing cell ids are filled in.
            notebook: NotebookNode = nbformat.reads(text, as_version=4)  # type: ignore[no-untyped-call]
            nbformat.validate(notebook, relax_add_props=True)
    except Exception as error:  # nbformat fails in many ways on JSON of another shape.
        reason = str(error).partition("\n")[0][:200] or "a field has the wrong type"
        raise FileFormatError(f"{path} is not a Jupyter notebook: {reason}") from None
    return notebook


def execute(
    notebook: NotebookNode,
    path: Path,
    *,
    cell_seconds: int | None = None,
    numbered: Sequence[NotebookNode] | None = None,
) -> None:
    """Run `notebook` in place, in the folder of `path`, with this Python as its kernel.

    An error numbers its cell within `numbered`, by default all the cells.
    """
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = []  # Or a skipped cell would keep those of an earlier run.
    client = _Client(
        notebook,
        km=kernel_manager(),
        timeout=cell_seconds,
        record_timing=False,
        coalesce_streams=True,
        resources={"metadata": {"path": str(path.parent)}},
        log=logging.Logger(__name__, logging.CRITICAL),  # It would repeat the error below.
    )
    try:
        client.execute(cleanup_kc=True)
        return
    except CellExecutionError as error:
        reason = f"{error.ename}: {without_colour(error.evalue)}".removesuffix(": ")
    except CellTimeoutError:
        reason = f"it ran for more than {cell_seconds} s"
    except (DeadKernelError, asyncio.CancelledError):
        if client.stopped:
            raise KeyboardInterrupt from None
        reason = "the kernel died"
    cell_name = _describe_cell(client.running, numbered or notebook.cells)
    raise BuckshotError(f"{path}: {cell_name} failed: {reason}")


class _Client(NotebookClient):
    """A client that tracks the running cell and, unlike nbclient's, stops cleanly at Ctrl-C."""

    running: NotebookNode | None = None
    stopped = False

    async def async_execute_cell(self, cell: NotebookNode, *args: Any, **kwargs: Any) -> Any:
        self._stop_on_signals()
        # A kernel that is left busy would ignore a request to shut down.
        self.running, self.shutdown_kernel = cell, "immediate"
        executed = await super().async_execute_cell(cell, *args, **kwargs)
        self.shutdown_kernel = "graceful"
        return executed

    def _stop_on_signals(self) -> None:
        task = asyncio.current_task()

        def stop() -> None:
            if task and not self.stopped:
                self.stopped = True
                task.cancel()

        with contextlib.suppress(RuntimeError):  # On Windows, or outside the main thread.
            for number in (signal.SIGINT, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(number, stop)


def without_colour(text: str) -> str:
    """Remove ANSI escape codes."""
    return re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", text)


def _describe_cell(running: NotebookNode | None, cells: Sequence[NotebookNode]) -> str:
    for number, cell in enumerate(cells, start=1):
        if cell is running:
            first_line = cell.source.strip().partition("\n")[0]
            return f"cell {number} ({first_line[:_QUOTED_CHARACTERS]})"
    return "preparing the kernel"
