"""What Play and Watch share: a set-up form, a layout, and one background task."""

from __future__ import annotations

from collections.abc import Callable, Coroutine, Sequence
from html import escape
from typing import Any, ClassVar

from buckshot import solver
from buckshot.common.errors import BuckshotError
from buckshot.draw import forms
from buckshot.draw.forms import text_button
from buckshot.draw.markup import div, text
from buckshot.draw.table import table_html
from buckshot.draw.theme import standalone
from buckshot.model.position import Position
from buckshot.model.presets import MODE_NAMES
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat
from buckshot.play.record import Record
from buckshot.play.runs import empty_table
from buckshot.play.setup import Setup
from buckshot.views.base.tasks import Runner
from buckshot.views.base.view import View, region, screen
from buckshot.views.ranking import COMPILING
from buckshot.views.rounds.setup_form import SetupForm

OnReview = Callable[[Record], None]


class RoundView(View):
    """Shows the set-up form, or a round.

    Attributes:
        position: The table that is shown, or None while the form is.
        record: The round with every seat's secrets, or None until it is over.
        task: Opens the round and makes the solver's and the dealer's moves.
    """

    title: ClassVar[str]

    def __init__(self, runner: Runner, setup: Setup, on_review: OnReview | None) -> None:
        if on_review is not None and not callable(on_review):
            raise BuckshotError(f"on_review is a function of a Record, not {on_review!r}")
        super().__init__(runner)
        self.setup, self.on_review, self.task = setup, on_review, self.task_slot()
        self.record: Record | None = None
        self._form, self._activity = SetupForm(setup), ""

    @property
    def position(self) -> Position | None:
        raise NotImplementedError

    def handle(self, name: str, *values: Any) -> None:
        if name == "set":
            self._form.set(*values)
        elif name == "review" and self.on_review and self.record:
            self.on_review(self.record)

    def still(self) -> str:
        rules = self.setup.rules
        note = text("bs-note", f"{self.title}: {MODE_NAMES[rules.mode]}, before the first load.")
        return standalone(note) + table_html(empty_table(rules, self.setup.seats), rules)

    @property
    def _status(self) -> str:
        return self._activity if self.task.busy else ""

    def _start(self, work: Coroutine[Any, Any, None], activity: str = "") -> None:
        """Replace the running task. `activity` is shown until it ends, or clears `_activity`."""
        self._activity = activity and (activity if solver.is_compiled() else COMPILING)
        self.task.start(work)

    def _screen(self, top: str, *regions: str) -> str:
        return screen(f"bs-round bs-{self.title.lower()}", region("bs-round-top", top), *regions)

    def _form_screen(self, verb: str, below: str = "") -> str:
        start = text_button(verb, "start", classes="bs-primary")
        row = div("bs-row", start, div("bs-note", escape(self._status), role="status"))
        errors = forms.error_list(self.errors)
        return self._screen(div("bs-card", self._form.markup(), row, errors, below))

    def _heading(self, rules: Rules, players: Sequence[str], *controls: str) -> str:
        title = text("bs-round-title", MODE_NAMES[rules.mode])
        about = text("bs-note", f"{rules.preset} rules · {' v '.join(players)}")
        far = div("bs-row bs-far", *controls, text_button("New round", "new"))
        return div("bs-row", title, about, far) + forms.error_list(self.errors)

    def _ending(self, result: str, seed: object, *buttons: str) -> str:
        review = text_button("Review", "review", classes="bs-primary") if self.on_review else ""
        words = div("bs-row", text("bs-result", result), text("bs-note", f"seed {seed}"))
        return div("", words, role="status") + div("bs-row", review, *buttons)


def round_regions(table: str, panel: str, log: str) -> str:
    return (
        region("bs-round-table", table)
        + region("bs-round-panel", div("bs-card", panel))
        + region("bs-round-log", div("bs-card", log))
    )


def prompt(words: str) -> str:
    return div("bs-prompt", escape(words), role="status")


def roles(players: Sequence[str]) -> dict[Seat, str]:
    return dict(zip(Seat, players, strict=False))
