"""What each rule is worth in an editor's position, worked out in the background."""

from __future__ import annotations

import threading
from collections.abc import Mapping
from concurrent.futures import CancelledError
from html import escape
from typing import Any

import ipywidgets

import buckshot as bs
from buckshot.analysis.batches.lineups import read_job
from buckshot.common.usage import recorded
from buckshot.draw.controls import Action
from buckshot.draw.markup import div, tag, text
from buckshot.draw.sensitivity import prices_markup
from buckshot.draw.theme import standalone
from buckshot.model.limits import PLAYER_LIMITS
from buckshot.widgets import forms
from buckshot.widgets.chart import Chart
from buckshot.widgets.editor import Editor
from buckshot.widgets.sensitivity_values import alternatives, values_to_try
from buckshot.widgets.surface import Surface

ROUNDS = (100, 400, 2000)
PLAYED_NODE_LIMIT = 30_000


class Sensitivity(ipywidgets.VBox):  # type: ignore[misc]
    """Prices rules for whatever `editor` shows. Any edit there clears the answer.

    Args:
        changes: What to try, as for `sensitivity`. By default the eight settings and the assumed
            rules.
        rounds: For each variant, where the position has to be played out.
    """

    @recorded
    def __init__(
        self,
        editor: Editor,
        changes: Mapping[str, Any] | None = None,
        *,
        rounds: int = 400,
        seed: int = 0,
    ) -> None:
        self._stop = threading.Event()
        if not isinstance(editor, Editor):
            raise bs.BuckshotError(f"this prices the position of an Editor, unlike {editor!r}")
        if changes is not None and not (isinstance(changes, Mapping) and changes):
            raise bs.RulesError(f"changes are settings with values to try, not {changes!r}")
        self._rounds, self._seed = read_job(rounds, seed)
        self._editor, self._changes = editor, changes
        self._chosen = {"across": "", "down": ""}
        self._lock = threading.RLock()
        self._worker: threading.Thread | None = None
        self._outcome: bs.Sensitivity | Exception | None = None
        self._controls = Surface(self._on_message, "bs-sensitivity-controls")
        self._chart = Chart("bs-sensitivity-chart")
        self._numbers = Surface(self._on_message, "bs-sensitivity-numbers")
        super().__init__([self._controls, self._chart, self._numbers])
        editor.on_change(self._on_edit)
        self.stop()

    @property
    @recorded
    def result(self) -> bs.Sensitivity | None:
        """The answer, or None if none was asked for. It waits, and raises what the call would."""
        if self._worker:
            self._worker.join()
        if isinstance(self._outcome, Exception):
            raise self._outcome
        return self._outcome

    def start(self) -> None:
        """Begin pricing, as the button does."""
        with self._lock:
            self.stop()
            self._stop = threading.Event()
            self._on_progress(self._stop, 0, 1)
            job = (self._stop, self._arguments())
            self._worker = threading.Thread(target=self._price, args=job, daemon=True)
            self._worker.start()

    def stop(self) -> None:
        """End any work, and clear the answer."""
        with self._lock:
            self._stop.set()
            self._worker = None
            self._show(None)

    def close(self) -> None:
        self._stop.set()
        # One whose arguments were refused is closed too, and has no parts.
        if self.children:
            self._editor.on_change(self._on_edit, remove=True)
        for child in self.children:
            child.close()
        super().close()

    def __repr__(self) -> str:
        return f"Sensitivity({self._editor!r})"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        title = div(
            "", tag("b", "", "What each rule is worth in "), escape(str(self._editor.position))
        )
        body = div("bs-note", "Not priced. Press the button in a running notebook.")
        if isinstance(self._outcome, bs.Sensitivity):
            body = prices_markup(self._outcome)
        live = super()._repr_mimebundle_(**options)
        return {**live, "text/plain": repr(self), "text/html": standalone(title + body)}

    def _on_edit(self, _editor: Editor) -> None:
        self.stop()

    def _on_message(self, name: str, value: str = "") -> None:
        if name == "start":
            self.start()
            return
        if name == "rounds":
            self._rounds = int(value)
        elif name in self._chosen:
            self._chosen[name] = value
        self.stop()

    def _arguments(self) -> dict[str, Any]:
        query = self._editor.query
        offered = self._changes or values_to_try(query.rules)
        chosen = {name: offered[name] for name in self._chosen.values() if name in offered}
        # A classic search needs the room to look through its reloads.
        played = query.rules.horizon == "fitted" and query.rules.deals_items
        return {
            "changes": chosen or self._changes or alternatives(query.rules),
            "rules": query.rules,
            "positions": query.position,
            "grid": len(chosen) == 2,
            "rounds": self._rounds,
            "seed": self._seed,
            "opponent": query.opponent,
            "seat": query.seat,
            "reloads": query.reloads,
            "node_limit": PLAYED_NODE_LIMIT if played else PLAYER_LIMITS.node_limit,
        }

    def _price(self, stop: threading.Event, arguments: dict[str, Any]) -> None:
        def progress(done: int, total: int) -> None:
            self._on_progress(stop, done, total)

        outcome: bs.Sensitivity | Exception
        try:
            outcome = bs.sensitivity(**arguments, progress=progress)
        except Exception as error:  # Nobody would see it raised in this thread.
            outcome = error
        with self._lock:
            if not stop.is_set():
                self._show(outcome)

    def _on_progress(self, stop: threading.Event, done: int, total: int) -> None:
        with self._lock:
            if stop.is_set():
                raise CancelledError
            self._controls.markup = div(
                "bs-row",
                forms.push_button(Action("Stop pricing", ("stop",)), "Stop", enabled=True),
                tag("progress", "", value=100 * done // total, max=100, aria_label="Pricing"),
                text("bs-note", f"Pricing: {100 * done // total}%"),
            )

    def _show(self, outcome: bs.Sensitivity | Exception | None) -> None:
        self._outcome = outcome
        if isinstance(outcome, bs.Sensitivity):
            self._chart.figure = outcome.plot().to_plotly_json()
            self._numbers.markup = forms.details("The numbers", prices_markup(outcome))
        else:
            self._chart.figure = None
            faults = getattr(outcome, "faults", [f"Pricing failed: {outcome}"])
            self._numbers.markup = forms.fault_list(faults if outcome else ())
        self._controls.markup = self._menus()

    def _menus(self) -> str:
        names = {name: name for name in self._changes or values_to_try(self._editor.rules)}
        counts = {str(count): f"{count:,}" for count in sorted({*ROUNDS, self._rounds})}
        menus = (
            ("Rule", "across", {"": "all, one at a time"} | names, self._chosen["across"]),
            ("Second rule", "down", {"": "none"} | names, self._chosen["down"]),
            ("Rounds, if played", "rounds", counts, str(self._rounds)),
        )
        fields = (
            forms.field(label, forms.select((name,), choices, chosen, label))
            for label, name, choices, chosen in menus
        )
        start = Action("Price the rules", ("start",))
        button = forms.push_button(start, "Price the rules", enabled=True)
        return div("bs-row", *fields, button, style="align-items:end")
