"""The review of a round: its chart, its graded moments, and the table at each of them."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import ipywidgets

import buckshot as bs
from buckshot.analysis.reviewing.grading import Reviewable, record_of, reviewable_seats
from buckshot.analysis.reviewing.results import Moment
from buckshot.common.usage import recorded
from buckshot.draw import review as drawing
from buckshot.draw.advice import moves_markup, percent
from buckshot.draw.controls import Action, button
from buckshot.draw.markup import div, tag, text
from buckshot.draw.table import table_markup
from buckshot.draw.theme import standalone
from buckshot.knowledge.request import Request
from buckshot.play import saves
from buckshot.widgets import deleting, forms
from buckshot.widgets.chart import Chart
from buckshot.widgets.panel import Errand, Panel
from buckshot.widgets.query import roles_of
from buckshot.widgets.saved import SavedRounds
from buckshot.widgets.surface import Surface

_INVITATION = "Rounds that you play, track or watch are saved, and can be reviewed here."


class Review(ipywidgets.Box):  # type: ignore[misc]
    """Go over a round. The arguments are `review`'s; with none, it lists the saved rounds.

    `show` opens another round, and `review` is the result for the one that is open.
    """

    @recorded
    def __init__(
        self, played: Reviewable | None = None, *, seat: bs.Seat | str | None = None
    ) -> None:
        self._review: bs.Review | None = None
        self._seats: list[bs.Seat] = []
        self._chosen = 0
        self._saved = SavedRounds("Review")
        self._errand = Errand(lambda faults: self._draw_opener(faults=faults))
        self._opener = Surface(self._on_open, "bs-review-opener")
        self._totals = Panel(self._on_step, "bs-review-totals")
        self._chart = Chart("bs-review-chart")
        self._moments = Panel(self._on_step, "bs-review-moments")
        self._board = Surface(self._on_step, "bs-review-board")
        super().__init__([self._opener, self._totals, self._chart, self._board, self._moments])
        self.add_class("bs-review")
        if played is None:
            self._draw_opener()
        else:
            self._on_reviewed(bs.review(played, seat=seat))

    @property
    @recorded
    def review(self) -> bs.Review | None:
        """The review that is shown, once its searches have finished. None if no round is open."""
        self._errand.wait()
        return self._review

    def show(self, played: Reviewable, *, seat: bs.Seat | str | None = None) -> None:
        """Review a round in the background, and show it in place of the present one."""
        record = record_of(played)
        self._draw_opener(status="Reviewing…")
        self._errand.start(
            lambda cancel: bs.review(record, seat=seat, cancel=cancel), self._on_reviewed
        )

    def refresh(self) -> None:
        """List the saved rounds again."""
        self._saved.refresh()
        self._draw_opener()

    def close(self) -> None:
        self._errand.cancel()
        for child in self.children:
            child.close()
        super().close()

    def __repr__(self) -> str:
        return "Review()" if self._review is None else f"Review({self._review.record!r})"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        review = self.review
        still = drawing.review_html(review) if review else standalone(text("", _INVITATION))
        live = super()._repr_mimebundle_(**options)
        return {**live, "text/plain": repr(self), "text/html": still}

    def _on_open(self, name: str, value: str = "", key: str = "") -> None:
        try:
            if name == deleting.MESSAGE:
                self._saved.delete(value, key)
                self._draw_opener()
            elif name == "open saved":
                self.show(saves.open_saved(value).record)
            elif name == "file" and value.strip():
                # Windows puts quotes around a copied path.
                self.show(Path(value.strip().strip('"')))
            else:
                self.refresh()
        except bs.BuckshotError as error:
            self._draw_opener(faults=error.faults, typed=value if name == "file" else "")

    def _on_step(self, name: str, value: int | str) -> None:
        if self._review is None:
            return
        if name == "seat":
            self.show(self._review.record, seat=str(value))
            return
        wanted = int(value) + (self._chosen if name == "step" else 0)
        self._chosen = min(max(wanted, 0), len(self._review.moments) - 1)
        self._draw(self._review)

    def _on_reviewed(self, review: bs.Review) -> None:
        losses = [moment.decision.loss if moment.decision else 0.0 for moment in review.moments]
        self._review, self._seats = review, reviewable_seats(review.record)
        self._chosen = losses.index(max(losses))
        self.refresh()
        self._draw(review)

    def _draw_opener(self, status: str = "", faults: tuple[str, ...] = (), typed: str = "") -> None:
        label = "Path of a round's file"
        box = forms.field(label, forms.text_box(("file",), typed, label, invalid=bool(typed)))
        again = forms.push_button(Action("Refresh the list", ("list",)), "Refresh", enabled=True)
        choices = (
            div("bs-note", "" if self._saved.rounds else _INVITATION),
            self._saved.markup(),
            div("bs-row bs-open-file", box, again),
        )
        is_open = self._review is not None
        self._opener.markup = (
            (forms.details("Open another round", *choices) if is_open else div("", *choices))
            + div("bs-note", status, role="status")
            + forms.fault_list(faults)
        )

    def _draw(self, review: bs.Review) -> None:
        seats = {str(seat): f"Review {seat}" for seat in self._seats}
        menu = forms.select(("seat",), seats, str(review.seat), "Reviewed seat")
        self._totals.markup = drawing.totals_markup(review) + (menu if len(seats) > 1 else "")
        self._chart.figure = drawing.review_chart(review, self._chosen)
        rows = (
            button(
                "bs-node",
                Action(_spoken(moment), ("moment", number)),
                drawing.moment_cells(moment),
                aria_current="true" if number == self._chosen else None,
            )
            for number, moment in enumerate(review.moments)
        )
        self._moments.markup = drawing.moments_heading() + "".join(rows)
        self._board.markup = self._board_markup(review)

    def _board_markup(self, review: bs.Review) -> str:
        """A decision is shown as the seat faced it, and anything else as it left the table."""
        moment, last = review.moments[self._chosen], len(review.moments) - 1
        decision, record = moment.decision, review.record
        position = decision.advice.position if decision else moment.position
        roles = roles_of(Request(position, record.rules, record.opponent, review.seat))
        caption = f"Here {review.seat} chose: {decision.played.move}" if decision else moment.label
        steps = (
            forms.push_button(
                Action("Previous moment", ("step", -1)), "←", enabled=self._chosen > 0
            ),
            forms.push_button(Action("Next moment", ("step", 1)), "→", enabled=self._chosen < last),
        )
        return (
            div("bs-review-step", *steps, text("", caption))
            + table_markup(position, record.rules, roles=roles | {review.seat: "reviewed"})
            + tag("code", "bs-caption", text("", position))
            + (moves_markup(decision.advice) if decision else "")
        )


def _spoken(moment: Moment) -> str:
    grade = f"{moment.decision.grade}, " if moment.decision else ""
    return f"{moment.label} ({grade}wins {percent(moment.value)})"
