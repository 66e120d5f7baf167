"""The button that fits a horizon when none matches the rules, and its progress."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError

import buckshot as bs
from buckshot.draw.controls import Action
from buckshot.draw.markup import div, tag, text
from buckshot.knowledge.request import Request, choose_opponent
from buckshot.solver.horizon_store import lacks_fit
from buckshot.widgets import forms
from buckshot.widgets.surface import Surface


class Refit:
    """Runs a quick fit in the background, and calls `on_fitted` once searches can use it."""

    def __init__(self, on_fitted: Callable[[], None]) -> None:
        self.surface = Surface(self._on_message, "bs-editor-refit")
        self.worker: threading.Thread | None = None
        self._on_fitted = on_fitted
        self._wanted: tuple[bs.Rules, str, int] | None = None
        self._stop = threading.Event()
        self._running = False

    def show(self, query: Request) -> None:
        """Offer a fit if this query would fall back on another horizon."""
        seats = len(query.position.seats)
        try:
            wanted = (
                query.rules,
                choose_opponent(query.rules, seats, query.seat, query.opponent),
                seats,
            )
            self._wanted = wanted if lacks_fit(*wanted) else None
        except bs.BuckshotError:
            self._wanted = None
        if not self._running:
            self._offer()

    def stop(self) -> None:
        self._stop.set()

    def _offer(self, *faults: str) -> None:
        button = forms.push_button(Action("Refit the horizon", ("fit",)), "Refit", enabled=True)
        note = text("bs-note", "No horizon is fitted to these rules. A refit takes about a minute.")
        offer = div("bs-row", button, note) if self._wanted else ""
        self.surface.markup = offer + forms.fault_list(faults)

    def _on_message(self, name: str) -> None:
        if name == "stop":
            self.stop()
        elif self._wanted and not self._running:
            self._running = True
            self._stop.clear()
            self._on_progress(0, 1)
            self.worker = threading.Thread(target=self._fit, args=self._wanted, daemon=True)
            self.worker.start()

    def _on_progress(self, done: int, total: int) -> None:
        if self._stop.is_set():
            raise CancelledError
        self.surface.markup = div(
            "bs-row",
            forms.push_button(Action("Stop the refit", ("stop",)), "Stop", enabled=True),
            tag("progress", "", value=done, max=total, aria_label="Refitting the horizon"),
            text("bs-note", f"Refitting: {done / total:.0%}"),
        )

    def _fit(self, rules: bs.Rules, opponent: str, seats: int) -> None:
        try:
            bs.fit(rules, opponent=opponent, seats=seats, quick=True, progress=self._on_progress)
        except Exception as error:  # Nobody would see it raised in this thread.
            self._running = False
            self._offer(*[] if self._stop.is_set() else [f"The refit failed: {error}"])
        else:
            self._running = False
            self._on_fitted()
