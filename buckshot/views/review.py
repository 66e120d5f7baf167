"""The review of a round: its chart, its graded moments, and the table at each of them."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from buckshot.analysis.reviewing.grading import Reviewable, record_of, review, reviewable_seats
from buckshot.analysis.reviewing.results import Moment, Review
from buckshot.common.formatting import percent
from buckshot.draw import forms
from buckshot.draw import review as drawing
from buckshot.draw.advice import moves_markup
from buckshot.draw.forms import Action, button
from buckshot.draw.markup import div, tag, text
from buckshot.draw.table import table_markup
from buckshot.draw.theme import standalone
from buckshot.knowledge.request import Request
from buckshot.model.seats import Seat
from buckshot.play import saves
from buckshot.play.record import Record
from buckshot.views.base import deleting
from buckshot.views.base.tasks import Runner, call
from buckshot.views.base.view import View, chart, region, screen
from buckshot.views.roles import seat_roles
from buckshot.views.saved import SavedRounds

_INVITATION = "Rounds that you play, track or watch are saved, and can be reviewed here."


class ReviewView(View):
    """Lists the saved rounds, and shows the review of one, starting at its worst decision."""

    def __init__(self, runner: Runner, result: Review | None = None) -> None:
        super().__init__(runner)
        self.result: Review | None = None
        self._saved = SavedRounds("Review")
        self._reviewing = self.task_slot()
        self._selected, self._refused_path = 0, ""
        if result is not None:
            self._open(result)

    def show(self, played: Reviewable, seat: Seat | str | None = None) -> None:
        """Review a round in the background, and then show it in place of the present one."""
        self._reviewing.start(self._review(record_of(played), seat))
        self._refused_path, self.errors = "", ()

    def refresh(self) -> None:
        """List the saved rounds again."""
        self._saved.refresh()
        self._refused_path, self.errors = "", ()

    def wait(self) -> Review | None:
        """Wait for the searches, and return the review that is open."""
        self._reviewing.wait()
        return self.result

    def handle(self, name: str, *values: Any) -> None:
        self._refused_path = ""
        match name:
            case deleting.MESSAGE:
                self._saved.delete(*values)
            case "open saved":
                self.show(saves.open_saved(values[0]).record)
            case "file" if path := values[0].strip():
                self._refused_path = values[0]  # Until `show` accepts it.
                self.show(Path(path.strip('"')))  # Windows puts quotes around a copied path.
            case "seat" if self.result:
                self.show(self.result.record, values[0])
            case "moment" | "step" if self.result:
                wanted = int(values[0]) + (self._selected if name == "step" else 0)
                self._selected = min(max(wanted, 0), len(self.result.moments) - 1)
            case _:
                self.refresh()

    def markup(self) -> str:
        if (result := self.result) is None:
            return screen("bs-review", self._opener())
        seats = {str(seat): f"Review {seat}" for seat in self._seats}
        menu = forms.select(("seat",), seats, str(result.seat), "Reviewed seat")
        rows = (
            button(
                "bs-node",
                Action(_moment_label(moment), ("moment", number)),
                drawing.moment_cells(moment),
                aria_current=number == self._selected and "true",
            )
            for number, moment in enumerate(result.moments)
        )
        return screen(
            "bs-review",
            self._opener(),
            region("bs-review-totals", drawing.totals_markup(result), menu * (len(seats) > 1)),
            chart("bs-review-chart", drawing.review_chart(result, self._selected)),
            self._board(result),
            region("bs-review-moments", drawing.moments_heading(), *rows),
        )

    def still(self) -> str:
        if self.result is None:
            return standalone(text("", _INVITATION))
        return drawing.review_html(self.result)

    async def _review(self, record: Record, seat: Seat | str | None) -> None:
        self._open(await call(lambda task: review(record, seat=seat, cancel=task.cancelled)))
        self.refresh()

    def _open(self, result: Review) -> None:
        losses = [moment.decision.loss if moment.decision else 0.0 for moment in result.moments]
        self.result, self._seats = result, reviewable_seats(result.record)
        self._selected = losses.index(max(losses))

    def _opener(self) -> str:
        label, path = "Path of a round's file", self._refused_path
        box = forms.field(label, forms.text_box(("file",), path, label, invalid=bool(path)))
        refresh = forms.push_button(Action("Refresh the list", ("list",)), "Refresh", enabled=True)
        choices = (
            div("bs-note", "" if self._saved.rounds else _INVITATION),
            self._saved.markup(),
            div("bs-row bs-open-file", box, refresh),
        )
        return region(
            "bs-review-opener",
            forms.details("Open another round", *choices) if self.result else div("", *choices),
            div("bs-note", "Reviewing…" if self._reviewing.busy else "", role="status"),
            forms.error_list(self.errors),
        )

    def _board(self, result: Review) -> str:
        """Draw the table before the selected moment if it is a decision, and otherwise after it."""
        at, last = self._selected, len(result.moments) - 1
        moment = result.moments[at]
        decision = moment.decision
        position = decision.advice.position if decision else moment.position
        roles = seat_roles(Request(position, moment.rules, moment.opponent, result.seat))
        caption = f"Here {result.seat} chose: {decision.played.move}" if decision else moment.label
        steps = (
            forms.push_button(Action("Previous moment", ("step", -1)), "←", enabled=at > 0),
            forms.push_button(Action("Next moment", ("step", 1)), "→", enabled=at < last),
        )
        return region(
            "bs-review-board",
            div("bs-review-step", *steps, text("", caption)),
            table_markup(position, moment.rules, roles=roles | {result.seat: "reviewed"}),
            tag("code", "bs-caption", text("", position)),
            moves_markup(decision.advice) if decision else "",
        )


def _moment_label(moment: Moment) -> str:
    grade = f"{moment.decision.grade}, " if moment.decision else ""
    return f"{moment.label} ({grade}wins {percent(moment.value)})"
