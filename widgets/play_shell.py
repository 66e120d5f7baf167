"""What Play and Watch share: a set-up form, a layout, and work done in the background."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from html import escape
from typing import Any

import ipywidgets

import buckshot as bs
from buckshot import solver
from buckshot.draw.markup import div, text
from buckshot.draw.table import table_html
from buckshot.draw.theme import standalone
from buckshot.model.position import SeatState
from buckshot.model.presets import MODE_NAMES
from buckshot.play.setup import Setup
from buckshot.widgets import forms
from buckshot.widgets.forms import text_button
from buckshot.widgets.play_setup import SetupForm
from buckshot.widgets.ranking import COMPILING
from buckshot.widgets.surface import Surface

Job = Callable[[threading.Event], None]
OnReview = Callable[[bs.Record], None]


class RoundShell(ipywidgets.Box):  # type: ignore[misc]
    """Shows the set-up form, or a round. One background job runs at a time.

    A job gets an event that is set once it is no longer wanted. It changes what is shown only
    through `_publish`, which then ignores it.
    """

    def __init__(self, setup: Setup, on_review: OnReview | None) -> None:
        if on_review is not None and not callable(on_review):
            raise bs.BuckshotError(f"on_review is a function of a Record, not {on_review!r}")
        self._setup, self._form, self._on_review = setup, SetupForm(setup), on_review
        self._faults: tuple[str, ...] = ()
        self._status = ""
        self._lock = threading.RLock()
        self._cancel, self._idle = threading.Event(), threading.Event()
        self._idle.set()
        self._top, self._table, self._panel, self._log = (
            Surface(self._on_message, f"bs-round-{part}")
            for part in ("top", "table", "panel", "log")
        )
        super().__init__([self._top])
        self.add_class("bs-round")

    def wait(self) -> None:
        """Return once the work in the background is done."""
        # Short waits, because on Windows a long one cannot be interrupted.
        while not self._idle.wait(0.1):
            pass

    def close(self) -> None:
        if hasattr(self, "_log"):  # The constructor may have refused its arguments.
            self._cancel.set()
            for surface in (self._top, self._table, self._panel, self._log):
                surface.close()
            super().close()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._setup.rules!r})"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        live = super()._repr_mimebundle_(**options)
        return {**live, "text/plain": repr(self), "text/html": self._still()}

    def _still(self) -> str:
        """The table before its first load, for a reader with no kernel."""
        rules, seats = self._setup.rules, self._setup.seats
        charges = rules.for_seats(seats).charges[1]
        table = table_html(bs.Position((SeatState(charges, charges),) * seats), rules)
        note = f"{type(self).__name__}: {MODE_NAMES[rules.mode]}, before the first load."
        return standalone(text("bs-note", note)) + table

    def _handle(self, name: str, *values: Any) -> None:
        raise NotImplementedError

    def _draw(self) -> None:
        raise NotImplementedError

    def _on_message(self, name: str, *values: Any) -> None:
        with self._lock:
            self._faults = ()
            try:
                if name == "set":
                    self._form.set(*values)
                else:
                    self._handle(name, *values)
            except bs.BuckshotError as error:
                self._faults = error.faults
            self._draw()

    def _run(self, job: Job, status: str = "") -> None:
        """Give up the job under way, and start this one."""
        with self._lock:
            self._stop()
            self._cancel, self._idle = threading.Event(), threading.Event()
            self._status = status and (status if solver.is_compiled() else COMPILING)
            self._draw()
            work = (job, self._cancel, self._idle)
            threading.Thread(target=self._work, args=work, daemon=True).start()

    def _stop(self) -> None:
        self._cancel.set()
        self._idle.set()
        self._status = ""

    def _work(self, job: Job, cancel: threading.Event, idle: threading.Event) -> None:
        try:
            job(cancel)
        except bs.BuckshotError as error:
            self._publish(cancel, _faults=error.faults)
        except Exception as error:  # Nobody would see it raised in this thread.
            self._publish(cancel, _faults=(f"Something failed: {error!r}",))
        with self._lock:
            self._publish(cancel, _status="")
            idle.set()

    def _publish(self, cancel: threading.Event, **attributes: Any) -> None:
        with self._lock:
            if not cancel.is_set():
                for name, value in attributes.items():
                    setattr(self, name, value)
                self._draw()

    def _show_form(self, verb: str, below: str = "") -> None:
        start = text_button(verb, "start", classes="bs-primary")
        row = div("bs-row", start, div("bs-note", escape(self._status), role="status"))
        self._top.markup = div(
            "bs-card", self._form.markup(), row, forms.fault_list(self._faults), below
        )
        self._table.markup = self._panel.markup = self._log.markup = ""
        self.children = [self._top]

    def _heading(self, rules: bs.Rules, players: Sequence[str], *controls: str) -> str:
        title = text("bs-round-title", MODE_NAMES[rules.mode])
        about = text("bs-note", f"{rules.preset} rules · {' v '.join(players)}")
        far = div("bs-row bs-far", *controls, text_button("New round", "new"))
        return div("bs-row", title, about, far) + forms.fault_list(self._faults)

    def _ending(self, result: str, seed: object, *buttons: str) -> str:
        review = text_button("Review", "review", classes="bs-primary") if self._on_review else ""
        words = div("bs-row", text("bs-result", result), text("bs-note", f"seed {seed}"))
        return div("", words, role="status") + div("bs-row", review, *buttons)


def roles(players: Sequence[str]) -> dict[bs.Seat, str]:
    return dict(zip(bs.Seat, players, strict=False))
