"""Follow a real game: a button and a key for each event, and fresh advice after it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from html import escape
from typing import Any

from buckshot.analysis.odds.running import doubling_advice
from buckshot.common import settings, shapes
from buckshot.common.errors import BuckshotError
from buckshot.draw import forms
from buckshot.draw.forms import Action, text_button
from buckshot.draw.icons import shell_icon
from buckshot.draw.markup import div, tag, text
from buckshot.draw.table import table_markup
from buckshot.knowledge.request import Request
from buckshot.model.position import Shell
from buckshot.model.seats import Seat
from buckshot.play.record import Record
from buckshot.play.runs import round_name
from buckshot.play.tracking.tracker import Entry, Tracker, state_of
from buckshot.views.base.tasks import Runner, compute
from buckshot.views.base.view import State, View, region, screen
from buckshot.views.ranking import RankingView
from buckshot.views.roles import request_html
from buckshot.views.rounds.log import log_box
from buckshot.views.saved import SavedRounds
from buckshot.views.track import keys
from buckshot.views.track.buttons import EventButtons, key_hint, toggle_button
from buckshot.views.track.corrections import Corrections
from buckshot.views.track.fixing import Fix
from buckshot.views.track.keyboard import Keyboard

_LINES_SHOWN = 200
_TOOLS = {"look": "Look", "order": "Correct, reorder items", "remove": "Correct, remove items"}
_COMMAND_KEYS = {keys.UNDO: "undo", keys.REDO: "redo"}
_CERTAIN = {0.0: Shell.BLANK, 1.0: Shell.LIVE}
_STORED = shapes.Object(
    {"round": (None, str)},
    {"tool": lambda tool: settings.choice(*_TOOLS)(str(tool)), "text": str, "fix": (None, dict)},
)


class TrackView(View):
    """A tracker's run, with the ranked moves of the position that is shown."""

    def __init__(
        self, runner: Runner, tracker: Tracker, on_review: Callable[[Record], None] | None = None
    ) -> None:
        super().__init__(runner)
        self.tracker, self.on_review, self.ranking = tracker, on_review, RankingView(runner)
        self._keyboard, self._tool, self._rival_steps = Keyboard(), "look", 0
        self._fix: Fix | None = None
        # Unlike `errors`, a refusal stays until it is dismissed or the log changes.
        self._refusal: tuple[str, ...] = ()
        self._refusal_region = "events"
        self._kept_text = ""  # A refused line, and those typed after it.
        self._log: tuple[Entry, ...] = ()
        self._odds_request: Request | None = None
        self._odds, self._odds_task = "", self.task_slot()
        self._saved, self._had_saves = SavedRounds(self.task_slot(), "Resume", "tracked"), False
        self.refresh()

    def refresh(self) -> None:
        """Read the tracker again, and start the searches that its state needs."""
        tracker = self.tracker
        if tracker.log != self._log:
            self._log, self._fix, self._refusal = tracker.log, None, ()
            self._keyboard.reset()
        self._captions = {
            entry.number: state_of(tracker, entry.number + 1).caption
            for entry in self._log[-_LINES_SHOWN:]
        }
        self._run = run = self._fix.state_before(tracker) if self._fix else state_of(tracker)
        self._request = request = run.settings.request(run.position)
        if request != self.ranking.request:
            self.ranking.ask(request, names=run.names)
        if not run.may_double:
            self._odds_request = None
            self._odds_task.cancel()
        elif request != self._odds_request:
            self._odds_request, self._odds = request, "Working out the odds of another set…"
            self._odds_task.start(self._find_odds(request))
        # The list stays after its last round is deleted, to show the confirmation.
        self._had_saves |= bool(self._saved.rounds)

    def handle(self, name: str, *values: Any) -> None:
        try:
            if name == "key":
                self._press(values[0])
            else:
                self._keyboard.reset()
                self._dispatch(name, *values)
        except BuckshotError:
            self._refusal_region = {"line": "log", "correct": "table"}.get(name, "events")
            raise
        finally:
            self.refresh()

    def skip(self, name: str, *values: Any) -> None:
        if name == "line":
            self._keep(self._kept_text, values[0])

    def show_error(self, error: Exception) -> None:
        super().show_error(error)
        self._refusal = self.errors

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
        return {
            "round": self.tracker.save_name,
            "tool": self._tool,
            "text": self._kept_text,
            "fix": self._fix.saved_state() if self._fix else None,
        }

    def restore(self, state: State) -> None:
        state = shapes.parse(state, _STORED)
        self._tool, self._kept_text = state.get("tool", "look"), state.get("text", "")
        if state["round"]:
            self.tracker = Tracker.resume(state["round"])
            self.refresh()
            if state.get("fix"):
                self._start_fix(Fix.from_state(state["fix"]))
                self.refresh()

    def _dispatch(self, name: str, *values: Any) -> None:
        fix = self._fix
        match name:
            case "tell" | "correct":
                self._tell(values[0])
            case "line":
                self._tell_typed(values[0])
            case "undo" if fix:
                self._fix = None
            case "undo" | "redo":
                getattr(self.tracker, name)()
            case "fix":
                self._start_fix(Fix(values[0], changes=fix.changes if fix else {}))
            case "insert" if fix:
                self._fix = replace(fix, inserting=bool(values[1]))
            case "delete" if fix:
                self._fix = fix.delete(self.tracker, values[1])
            case "cancel":
                self._fix = None
            case "dismiss":
                self._refusal = ()
                if self._refusal_region == "log":
                    self._kept_text = ""
            case "new run":
                self.tracker.tell("new")
            case "tool":
                self._tool = values[0]
            case "open saved":
                self.tracker, self._fix = Tracker.resume(values[0]), None
            case _ if name in SavedRounds.MESSAGES:
                self._saved.handle(name, *values)
            case "review" if self.on_review:
                self.on_review(self.tracker.record())

    def _press(self, key: str) -> None:
        if key == keys.CANCEL:
            # One thing at a time, so that dismissing a refusal does not also abandon a fix.
            if not (self._keyboard.typed or self._refusal):
                self._fix = None
            self._keyboard.reset()
            self._refusal = ()
        elif command := _COMMAND_KEYS.get(key.lower()):
            only_abandons = self._keyboard.typed
            self._keyboard.reset()
            if not only_abandons:
                self._dispatch(command)
        elif key.lower() == keys.NEXT_RIVAL and self._run.awaits_load:
            self._rival_steps += 1
        elif line := self._keyboard.press(key, self._run, self._rival()):
            self._tell(line)

    def _start_fix(self, fix: Fix) -> None:
        fix.state_before(self.tracker)  # Raises if an earlier line must be fixed first.
        self._fix = fix

    def _tell(self, *lines: str) -> None:
        if self._fix:
            self._fix = self._fix.enter(self.tracker, *lines)
        else:
            self.tracker.tell(*lines)
        self._refusal = ()

    def _tell_typed(self, typed: str) -> None:
        """Enter the text box's lines. If one is refused, keep them all there beside the error."""
        self._keep(typed)
        if lines := _lines_in(typed):
            self._tell(*lines)
        self._kept_text, self._refusal = "", ()

    def _keep(self, *texts: str) -> None:
        # Ends with a separator, so that a line typed without looking waits behind the others.
        self._kept_text = "".join(f"{line}; " for typed in texts for line in _lines_in(typed))

    async def _find_odds(self, request: Request) -> None:
        try:
            self._odds = await compute(doubling_advice(request.position, request.rules))
        except BuckshotError as error:
            self._odds = f"The odds of another set are unknown: {error}"

    def _rival(self) -> Seat:
        own, seats = self._run.settings.seat, self._run.position.by_seat()
        rivals = [seat for seat, state in seats if seat is not own and state.alive] or [own]
        return rivals[self._rival_steps % len(rivals)]

    def _events_markup(self) -> str:
        run, tracker, load, fix = self._run, self.tracker, self._run.ledger.load, self._fix
        title = round_name(run.settings.rules.mode, run.round) + (f", load {load}" if load else "")
        tools = (
            text_button("Review", "review") if self.on_review and run.has_moves else "",
            _history_button("Undo", keys.UNDO, enabled=tracker.can_undo),
            _history_button("Redo", keys.REDO, enabled=tracker.can_redo),
        )
        warnings = " ".join(filter(None, (run.note, tracker.save_fault)))
        prompt = fix and fix.markup(self._caption(self._log[fix.number - 1]), len(self._log))
        return (
            div("bs-row", text("bs-title", title), div("bs-row bs-far", *tools))
            + (prompt or div(""))
            + _chances_markup(() if run.ledger.is_over else run.chances)
            + EventButtons(run, self._keyboard.typed, self._rival(), self._odds).markup()
            + div("bs-note bs-last", escape(run.caption), role="status")
            + div("bs-note bs-warning", escape(warnings), role="status")
            + self._refusal_markup("events")
            + ("" if self._log else self._saved.newest_markup())
            + text("bs-note bs-key-note", "Click here to use the keys.")
        )

    def _refusal_markup(self, name: str) -> str:
        """Render the refusal if its input came from the region with this name."""
        errors = self._refusal if name == self._refusal_region else ()
        dismiss = text_button("Discard" if name == "log" else "Dismiss", "dismiss")
        return div("bs-refusal", forms.error_list(errors), dismiss if errors else "")

    def _table_markup(self) -> str:
        run = self._run
        controls = None if self._tool == "look" else Corrections(run, self._tool == "remove")
        tools = (
            toggle_button(Action(words, ("tool", tool)), words, pressed=tool == self._tool)
            for tool, words in _TOOLS.items()
        )
        table = table_markup(run.position, run.settings.rules, controls=controls, names=run.names)
        return table + div("bs-row", *tools) + self._refusal_markup("table")

    def _log_markup(self) -> str:
        kept, has_saves = self._kept_text, self._had_saves or self._saved.rounds
        box = forms.text_box(
            ("line",), kept, "A line of narration", invalid=bool(kept), submits=True
        )
        return (
            log_box(map(self._log_row, self._log[-_LINES_SHOWN:]))
            + div("bs-row bs-line", text("bs-note", "Type a line"), box)
            + div(
                "bs-note", "Nothing in the box was entered. Mend it, then press Enter." * bool(kept)
            )
            + self._refusal_markup("log")
            + div("bs-row", text_button("New run", "new run"))
            + (forms.details("Saved rounds", self._saved.markup()) if has_saves else "")
        )

    def _log_row(self, entry: Entry) -> str:
        number, fix = entry.number, self._fix
        notes = [entry.note] if entry.note else []
        if fix and number in fix.changes:
            new = "; ".join(fix.changes[number])
            notes.append(f"Will become: {new}" if new else "Will be deleted")
        warnings = (div("bs-note bs-warning", escape(note)) for note in notes)
        action = Action(f"Fix line {number}: {entry.line}", ("fix", number, entry.line))
        return tag(
            "li",
            "bs-fresh" if fix and number == fix.number else "",
            text("bs-note bs-line-number", number),
            div("bs-log-text", escape(self._caption(entry)), *warnings),
            forms.button("bs-fix", action, "Fix"),
        )

    def _caption(self, entry: Entry) -> str:
        return self._captions.get(entry.number, entry.line)


def _lines_in(typed: str) -> list[str]:
    return [line.strip() for line in typed.split(";") if line.strip()]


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
    action = Action(label, (_COMMAND_KEYS[key],), repeats=True)
    return forms.push_button(action, label + key_hint(key), enabled=enabled)


def _keyed_region(name: str, markup: str) -> str:
    return region(name, div("bs-keyed", markup, data_keys=True, tabindex=-1))
