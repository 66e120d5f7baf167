"""Follow a real game: a button and a key for each event, and fresh advice after it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from html import escape
from typing import Any

from buckshot.analysis.odds.running import doubling_advice
from buckshot.common import shapes
from buckshot.common.errors import BuckshotError, IllegalMoveError
from buckshot.draw import forms
from buckshot.draw.forms import Action, text_button
from buckshot.draw.icons import shell_icon
from buckshot.draw.markup import div, tag, text
from buckshot.knowledge.request import Request
from buckshot.model.position import Shell
from buckshot.model.seats import Seat
from buckshot.play.record import Record
from buckshot.play.runs import round_name
from buckshot.play.tracking.tracker import Entry, Tracker, state_of
from buckshot.views.base import deleting
from buckshot.views.base.tasks import Runner, call
from buckshot.views.base.view import State, View, region, screen
from buckshot.views.ranking import RankingView
from buckshot.views.roles import request_html, request_markup
from buckshot.views.rounds.log import log_box
from buckshot.views.saved import SavedRounds
from buckshot.views.track import keys
from buckshot.views.track.buttons import EventButtons, key_hint, toggle_button
from buckshot.views.track.corrections import Corrections

_LINES_SHOWN = 200
_TOOLS = {"look": "Look", "order": "Correct, reorder items", "remove": "Correct, remove items"}
_COMMAND_KEYS = {keys.UNDO: "undo", keys.REDO: "redo", keys.CANCEL: "cancel"}
_CERTAIN = {0.0: Shell.BLANK, 1.0: Shell.LIVE}


class TrackView(View):
    """A tracker's run, with the ranked moves of the position that is shown."""

    def __init__(
        self, runner: Runner, tracker: Tracker, on_review: Callable[[Record], None] | None = None
    ) -> None:
        super().__init__(runner)
        self.tracker, self.on_review, self.ranking = tracker, on_review, RankingView(runner)
        self._typed, self._refused_line, self._tool, self._rival_steps = "", "", "look", 0
        self._line_errors: tuple[str, ...] = ()
        # The number of the log's line that the next event replaces, or is inserted before.
        self._fixing: int | None = None
        self._inserting = False
        self._odds_request: Request | None = None
        self._odds, self._odds_task = "", self.task_slot()
        self._saved = SavedRounds("Resume", "tracked")
        # The list stays after its last round is deleted, to show the confirmation.
        self._had_saves = bool(self._saved.rounds)
        self.refresh()

    def refresh(self) -> None:
        """Read the tracker again, and start the searches that its state needs."""
        self._log = self.tracker.log
        if self._fixing and self._fixing > len(self._log):
            self._fixing = None
        self._run = run = state_of(self.tracker, before=self._fixing)
        self._request = request = run.settings.request(run.position)
        if request != self.ranking.request:
            self.ranking.ask(request)
        if run.may_double and request != self._odds_request:
            self._odds_request, self._odds = request, "Working out the odds of another set…"
            self._odds_task.start(self._find_odds(request))

    def handle(self, name: str, *values: Any) -> None:
        try:
            self._dispatch(name, *values)
        finally:
            self.refresh()

    def _dispatch(self, name: str, *values: Any) -> None:
        typed, self._typed = self._typed, ""
        match name:
            case "key":
                self._press(typed, values[0])
            case "tell":
                self._tell(values[0])
            case "line":
                self._tell_typed(values[0])
            case "undo" | "redo":
                self._fixing = None
                getattr(self.tracker, name)()
            case "fix":
                self._fixing, self._inserting = values[0], False
            case "insert":
                self._inserting = not self._inserting
            case "delete" if self._fixing:
                self.tracker.fix(self._fixing)
                self._fixing = None
            case "cancel":
                self._fixing = None
            case "tool":
                self._tool = values[0]
            case "open saved":
                self.tracker, self._fixing = Tracker.resume(values[0]), None
                self._saved.refresh()
            case deleting.MESSAGE:
                self._saved.delete(*values)
            case "review" if self.on_review:
                self.on_review(self.tracker.record())

    def markup(self) -> str:
        return screen(
            "bs-track",
            _keyed_region("bs-track-events", self._events_markup()),
            self.ranking.markup(),
            _keyed_region("bs-track-table", self._table_markup()),
            _keyed_region("bs-track-log", self._log_markup()),
        )

    def still(self) -> str:
        return request_html(self._request)

    def saved_state(self) -> State:
        return {"round": self.tracker.save_name}

    def restore(self, state: State) -> None:
        if name := shapes.parse(state, {"round": (None, str)})["round"]:
            self.tracker = Tracker.resume(name)
            self.refresh()

    async def _find_odds(self, request: Request) -> None:
        try:
            self._odds = await call(lambda _: doubling_advice(request.position, request.rules))
        except BuckshotError as error:
            self._odds = f"The odds of another set are unknown: {error}"

    def _press(self, typed: str, key: str) -> None:
        lines, sequence = keys.lines_by_keys(self._run, self._rival()), typed + key
        if key in _COMMAND_KEYS:
            if not typed:  # Otherwise the key only abandons the sequence.
                self._dispatch(_COMMAND_KEYS[key])
        elif key == keys.NEXT_RIVAL:
            self._rival_steps += 1
        elif sequence in lines:
            self._tell(lines[sequence])
        elif any(known.startswith(sequence) for known in lines):
            self._typed = sequence
        else:
            raise IllegalMoveError(f"Nothing that can happen now has the keys {' '.join(sequence)}")

    def _tell(self, *lines: str) -> None:
        if self._fixing is None:
            self.tracker.tell(*lines)
        else:
            (self.tracker.insert if self._inserting else self.tracker.fix)(self._fixing, *lines)
        self._fixing = None

    def _tell_typed(self, typed: str) -> None:
        """Enter the text box's lines. If they are refused, keep them there beside the error."""
        try:
            if typed.strip():
                self._tell(*typed.split(";"))
            self._refused_line, self._line_errors = "", ()
        except BuckshotError as error:
            self._refused_line, self._line_errors = typed, error.faults

    def _rival(self) -> Seat:
        own, seats = self._run.settings.seat, self._run.position.by_seat()
        rivals = [seat for seat, state in seats if seat is not own and state.alive] or [own]
        return rivals[self._rival_steps % len(rivals)]

    def _events_markup(self) -> str:
        run, tracker, load = self._run, self.tracker, self._run.ledger.load
        title = round_name(run.settings.rules.mode, run.round) + (f", load {load}" if load else "")
        tools = (
            text_button("Review", "review") if self.on_review and run.ledger.steps else "",
            _history_button("Undo", keys.UNDO, enabled=tracker.can_undo),
            _history_button("Redo", keys.REDO, enabled=tracker.can_redo),
        )
        warnings = " ".join(filter(None, (run.note, tracker.save_fault)))
        return (
            div("bs-row", text("bs-title", title), div("bs-row bs-far", *tools))
            + self._fixing_markup()
            + _chances_markup(run.chances)
            + EventButtons(run, self._typed, self._rival(), self._odds).markup()
            + div("bs-note bs-last", escape(run.text), role="status")
            + div("bs-note bs-warning", escape(warnings), role="status")
            + forms.error_list(self.errors)
            + ("" if self._log else self._saved.newest_markup())
            + text("bs-note bs-key-note", "Click here to use the keys.")
        )

    def _fixing_markup(self) -> str:
        if self._fixing is None:
            return div("")
        old = self._log[self._fixing - 1].text
        return div(
            "bs-fixing bs-row",
            text("", f"Choose what {'came before' if self._inserting else 'replaces'} “{old}”"),
            text_button("Replace it" if self._inserting else "Insert before it", "insert"),
            text_button("Delete it", "delete"),
            text_button("Cancel", "cancel"),
        )

    def _table_markup(self) -> str:
        position = self._run.position
        controls = None if self._tool == "look" else Corrections(position, self._tool == "remove")
        tools = (
            toggle_button(Action(words, ("tool", tool)), words, pressed=tool == self._tool)
            for tool, words in _TOOLS.items()
        )
        return request_markup(self._request, controls) + div("bs-row", *tools)

    def _log_markup(self) -> str:
        refused = self._refused_line
        box = forms.text_box(("line",), refused, "A line of narration", invalid=bool(refused))
        return (
            log_box(map(self._log_row, self._log[-_LINES_SHOWN:]))
            + div("bs-row bs-line", text("bs-note", "Type a line"), box)
            + forms.error_list(self._line_errors)
            + div("bs-row", text_button("New run", "tell", "new"))
            + (forms.details("Saved rounds", self._saved.markup()) if self._had_saves else "")
        )

    def _log_row(self, entry: Entry) -> str:
        note = div("bs-note bs-warning", escape(entry.note)) if entry.note else ""
        fix = Action(f"Fix line {entry.number}: {entry.line}", ("fix", entry.number))
        row = div("bs-log-text", escape(entry.text), note) + forms.button("bs-fix", fix, "Fix")
        return tag("li", "bs-fresh" if entry.number == self._fixing else "", row)


def _chances_markup(chances: Sequence[float]) -> str:
    """Render each shell's chance of being live, numbered as the phone numbers them."""
    cells = []
    for number, chance in enumerate(chances, start=1):
        label = f"Shell {number}: {chance:.0%} live"
        icon = shell_icon(_CERTAIN.get(round(chance, 9), Shell.UNTOLD))
        count = text("bs-count", f"{chance:.0%}")
        cells.append(div("bs-odds-cell", icon, count, role="img", title=label, aria_label=label))
    return div("bs-odds", text("bs-note", "Live?"), *cells) if cells else div("")


def _history_button(label: str, key: str, *, enabled: bool) -> str:
    action = Action(label, (_COMMAND_KEYS[key],))
    return forms.push_button(action, label + key_hint(key), enabled=enabled)


def _keyed_region(name: str, markup: str) -> str:
    return region(name, div("bs-keyed", markup, data_keys=True, tabindex=-1))
