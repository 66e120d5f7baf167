"""What the explanation, the review and the workbench share: their styles, and background work."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import TypeVar

import buckshot as bs
from buckshot.draw.theme import stylesheet
from buckshot.widgets.surface import Surface, static_text

T = TypeVar("T")


class Panel(Surface):
    """A `Surface` that brings the styles of the analysis views."""

    _css = stylesheet("analysis") + static_text("workbench.css")


class Errand:
    """Runs one job at a time in the background. A newer job cancels the older, and hides it."""

    def __init__(self, on_fault: Callable[[tuple[str, ...]], None]) -> None:
        self._on_fault = on_fault
        self._cancel = threading.Event()
        self._showing = threading.Lock()
        self._thread: threading.Thread | None = None

    def start(self, job: Callable[[threading.Event], T], show: Callable[[T], None]) -> None:
        self.cancel()
        self._cancel = threading.Event()
        self._thread = threading.Thread(
            target=self._run, args=(job, show, self._cancel), daemon=True
        )
        self._thread.start()

    def cancel(self) -> None:
        with self._showing:
            self._cancel.set()

    def wait(self) -> None:
        # Short waits, because on Windows a long one cannot be interrupted.
        while self._thread is not None and self._thread.is_alive():
            self._thread.join(0.1)

    def _run(
        self,
        job: Callable[[threading.Event], T],
        show: Callable[[T], None],
        cancel: threading.Event,
    ) -> None:
        try:
            result = job(cancel)
            with self._showing:
                if not cancel.is_set():
                    show(result)
        except Exception as error:  # Nobody would see it raised in this thread.
            faults = error.faults if isinstance(error, bs.BuckshotError) else (repr(error),)
            with self._showing:
                if not cancel.is_set():
                    self._on_fault(faults)
