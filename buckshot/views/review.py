"""The review of a round: its chart, its graded moments, and the table at each of them."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

from buckshot.analysis.reviewing.grading import (
    Reviewable,
    record_of,
    review_in_slices,
    reviewable_seats,
)
from buckshot.analysis.reviewing.results import Moment, Review
from buckshot.common import shapes
from buckshot.common.formatting import percent
from buckshot.draw import forms
from buckshot.draw import review as drawing
from buckshot.draw.advice import moves_markup
from buckshot.draw.forms import Action, button
from buckshot.draw.markup import div, tag, text
from buckshot.draw.table import table_markup
from buckshot.draw.theme import standalone
from buckshot.model.limits import SESSION_LIMITS
from buckshot.model.names import SeatNames
from buckshot.model.seats import Seat
from buckshot.model.wording import move_words
from buckshot.play import saves, uploads
from buckshot.play.record import Record
from buckshot.views.base import transfers
from buckshot.views.base.tasks import Runner, compute_with_progress
from buckshot.views.base.view import State, View, region, screen
from buckshot.views.saved import SavedRounds

_STATE = {"file": (None, str), "seat": (None, Seat.parse), "moment": (None, int)}
_INVITATION = "Rounds that you play, track or watch are saved, and can be reviewed here."
_RESUMED_IN = {"played": "Play", "tracked": "Track"}


class ReviewView(View):
    """Lists the saved rounds, and shows the review of one, starting at its worst decision."""

    def __init__(self, runner: Runner, result: Review | None = None) -> None:
        super().__init__(runner)
        self.result: Review | None = None
        self._saved = SavedRounds(self.task_slot(), "Review")
        self._reviewing = self.task_slot()
        self._selected, self._refused_path, self._notice = 0, "", ""
        # The name of the open round's autosave, or the absolute path of its file.
        self._file: str | None = None
        self._pending_state: State = {}  # That of the review that is being computed.
        if result is not None:
            self._open(result)

    def show(
        self,
        played: Reviewable,
        seat: Seat | str | None = None,
        *,
        file: str | None = None,
        moment: int | None = None,
    ) -> None:
        """Review a round in the background, and then show it in place of the present one.

        Args:
            file: Where `restore` can find the round: an autosave's name, or an absolute path.
            moment: The one to select, instead of the worst decision.
        """
        record, seat = record_of(played), None if seat is None else Seat.parse(seat)
        self._pending_state = _state(file, seat, moment)
        self._reviewing.start(self._review(record, seat, file, moment))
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
        self._refused_path = self._notice = ""
        match name:
            case _ if name in SavedRounds.MESSAGES:
                self._saved.handle(name, *values)
            case "open saved":
                self.show(saves.open_saved(values[0]).record, file=values[0])
            case "file" if typed := values[0].strip():
                self._refused_path = values[0]  # Until `show` accepts it.
                path = Path(typed.strip('"'))  # Windows puts quotes around a copied path.
                self.show(path, file=str(path.absolute()))
            case "upload":
                self._upload(*transfers.read_upload(values[0]))
            case "download open" if self.result:
                self._saved.download.offer(values[0], uploads.record_bytes(self.result.record))
            case "seat" if self.result:
                self.show(self.result.record, values[0], file=self._file)
            case "stop":
                self._reviewing.cancel()
            case "moment" | "step" if self.result:
                self._select(int(values[0]) + (self._selected if name == "step" else 0))
            case _:
                self.refresh()

    def markup(self) -> str:
        if (result := self.result) is None:
            return screen("bs-review", self._opener())
        names, file = result.record.names, Path(self._file or "round.json").name
        download = Action("Download this round", ("download open", file))
        tools = div("bs-row", self._seat_menu(result), transfers.download_button(download, file))
        rows = (
            button(
                "bs-node",
                Action(_moment_label(moment, names), ("moment", number)),
                drawing.moment_cells(moment, names),
                aria_current=number == self._selected and "true",
            )
            for number, moment in enumerate(result.moments)
        )
        return screen(
            "bs-review",
            self._opener(),
            region("bs-review-totals", drawing.totals_markup(result), tools),
            region("bs-review-chart", drawing.chart_markup(result, self._selected)),
            self._board(result),
            region("bs-review-moments", drawing.moments_heading(), *rows),
        )

    def still(self) -> str:
        if self.result is None:
            return standalone(text("", _INVITATION))
        return drawing.review_html(self.result)

    def saved_state(self) -> State:
        if self._reviewing.busy:
            return self._pending_state
        return _state(self._file, self.result.seat if self.result else None, self._selected)

    def restore(self, state: State) -> None:
        state = shapes.parse(state, _STATE)
        if (file := state["file"]) is not None:
            record = (
                Record.load(file) if Path(file).is_absolute() else saves.open_saved(file).record
            )
            self.show(record, state["seat"], file=file, moment=state["moment"])

    def _upload(self, name: str, data: bytes) -> None:
        saved, is_new = uploads.add_round(name, data)
        self._saved.refresh()
        self.show(saved.record, file=saved.name)
        self._notice = f"{name} is {'now' if is_new else 'already'} among the saved rounds."
        tab = _RESUMED_IN.get(saved.name.partition("-")[0])
        if tab and saved.record.winner is None:
            self._notice += f" You can resume it in {tab}."

    async def _review(
        self, record: Record, seat: Seat | None, file: str | None, moment: int | None
    ) -> None:
        result = await compute_with_progress(
            lambda report: review_in_slices(record, seat, SESSION_LIMITS, progress=report)
        )
        self._open(result)
        self._file = file
        if moment is not None:
            self._select(moment)

    def _open(self, result: Review) -> None:
        losses = [moment.decision.loss if moment.decision else 0.0 for moment in result.moments]
        self.result, self._seats = result, sorted(reviewable_seats(result.record))
        self._selected = losses.index(max(losses))

    def _select(self, moment: int) -> None:
        assert self.result is not None
        self._selected = min(max(moment, 0), len(self.result.moments) - 1)

    def _seat_menu(self, result: Review) -> str:
        """Offer the seats that can be reviewed, and say why any others cannot."""
        record = result.record
        seats = {
            str(seat): f"Review {seat}{' (you)' * (seat is record.seat)}" for seat in self._seats
        }
        menu = forms.select(("seat",), seats, str(result.seat), "Reviewed seat")
        if len(seats) == record.seats - (record.names.dealer is not None):
            return menu if len(seats) > 1 else ""
        if record.seed is not None and record.winner is None:
            why = "Other seats can be reviewed once the round ends."
        else:
            why = "The record does not hold what the other seats saw."
        return div("bs-row", menu, text("bs-note", why))

    def _opener(self) -> str:
        label, path = "Path of a round's file", self._refused_path
        box = forms.field(label, forms.text_box(("file",), path, label, invalid=bool(path)))
        if sys.platform == "emscripten":  # A web page's files have no paths that its user knows.
            box = ""
        upload = transfers.upload_button("Upload a round", "upload")
        refresh = forms.push_button(Action("Refresh the list", ("list",)), "Refresh", enabled=True)
        saved = self._saved.markup("Saved rounds", _INVITATION)
        choices = saved, div("bs-row bs-open-file", upload, box, refresh)
        notice = text("bs-note", self._notice) if self._notice else ""
        progress = forms.progress_row(
            "Reviewing", *self._reviewing.progress, Action("Stop", ("stop",))
        )
        return region(
            "bs-review-opener",
            div("bs-row", notice, role="status"),
            div("", progress if self._reviewing.busy else ""),
            forms.details("Open another round", *choices) if self.result else div("", *choices),
            forms.error_list(self.errors),
        )

    def _board(self, result: Review) -> str:
        """Draw the table before the selected moment if it is a decision, and otherwise after it."""
        at, last = self._selected, len(result.moments) - 1
        moment, names = result.moments[at], result.record.names
        decision, caption = moment.decision, drawing.moment_words(moment, names)
        position = decision.advice.position if decision else moment.position
        if decision:
            move = move_words(decision.played.move, result.seat, names)
            caption = f"Here {names.seat(result.seat)} chose to {move}"
        back = Action("Previous moment", ("step", -1), repeats=True)
        forward = Action("Next moment", ("step", 1), repeats=True)
        steps = (
            forms.push_button(back, "←", enabled=at > 0),
            forms.push_button(forward, "→", enabled=at < last),
        )
        roles = {} if result.seat is names.you else {result.seat: "reviewed"}
        return region(
            "bs-review-board",
            # On a phone the list of moments is a screen below the table.
            div("bs-review-step", *steps, text("", caption), data_reveal=f"moment {at}"),
            table_markup(position, moment.rules, roles=roles, names=names),
            tag("code", "bs-caption", text("", position)),
            moves_markup(decision.advice, names) if decision else "",
        )


def _state(file: str | None, seat: Seat | None, moment: int | None) -> State:
    return {"file": file, "seat": None if seat is None else str(seat), "moment": moment}


def _moment_label(moment: Moment, names: SeatNames) -> str:
    grade = f"{moment.decision.grade}, " if moment.decision else ""
    return f"{drawing.moment_words(moment, names)} ({grade}wins {percent(moment.value)})"
