"""Follow a real game: a button and a key for each event, and fresh advice after it."""

from __future__ import annotations

import threading
from collections.abc import Callable
from html import escape
from typing import Any, NamedTuple

import ipywidgets

import buckshot as bs
from buckshot.analysis.doubling import doubling_advice
from buckshot.common.usage import recorded
from buckshot.draw.controls import Action, Message, button
from buckshot.draw.markup import div, tag, text
from buckshot.draw.table import table_html, table_markup
from buckshot.knowledge.request import Request
from buckshot.play.tracking.scene import Scene
from buckshot.play.tracking.tracker import Entry, scene_of
from buckshot.widgets import deleting, forms, track_keys
from buckshot.widgets.query import roles_of
from buckshot.widgets.ranking import Ranking
from buckshot.widgets.saved import SavedRounds
from buckshot.widgets.surface import Surface
from buckshot.widgets.track_panel import Panel, chances_markup, key_hint, title
from buckshot.widgets.track_table import Corrections

_LINES_SHOWN = 200
_TOOLS = {"look": "Look", "order": "Correct, reorder items", "remove": "Correct, remove items"}


class _Fixing(NamedTuple):
    """The next event replaces line `number` of the log, or goes before it."""

    number: int
    inserting: bool = False


class Track(ipywidgets.Box):  # type: ignore[misc]
    """Narrate a real run by clicks or keys. Each round saves itself.

    Args:
        tracker: A run to go on with, or the rules for a new one.
        on_review: With it, a Review button hands over the round's record.
    """

    @recorded
    def __init__(
        self,
        tracker: bs.Tracker | bs.Rules | None = None,
        *,
        on_review: Callable[[bs.Record], None] | None = None,
    ) -> None:
        if not isinstance(tracker, bs.Tracker):
            tracker = bs.Tracker(tracker, autosave=True)
        self._tracker, self._on_review = tracker, on_review
        self._typed, self._refused_line, self._tool = "", "", "look"
        self._faults: tuple[str, ...] = ()
        self._line_faults: tuple[str, ...] = ()
        self._fixing: _Fixing | None = None
        self._rival_turns = 0
        self._asked: Request | None = None
        self._odds: dict[Request, str] = {}
        self._saved = SavedRounds("Resume", "tracked")
        # Their list stays when the last is deleted, to say so.
        self._had_saves = bool(self._saved.rounds)
        # The odds of doubling arrive on another thread.
        self._busy = threading.RLock()
        self._events, self._table, self._log = (
            Surface(self._on_message, f"bs-track-{name}") for name in ("events", "table", "log")
        )
        self._ranking = Ranking()
        super().__init__([self._events, self._ranking, self._table, self._log])
        self.add_class("bs-track")
        self.refresh()

    @property
    def tracker(self) -> bs.Tracker:
        """The run that is shown. After telling it something in Python, call `refresh`."""
        return self._tracker

    @property
    @recorded
    def advice(self) -> bs.Advice:
        """The answer for what is shown. It waits for the search."""
        return self._ranking.wait()

    def refresh(self) -> None:
        with self._busy:
            if self._fixing and self._fixing.number > len(self._tracker.log):
                self._fixing = None
            scene, query = self._scene(), self._query()
            if query != self._asked:
                self._asked = query
                self._ranking.ask(query)
            if scene.may_double and query not in self._odds:
                self._odds[query] = "Working out the odds of another set…"
                threading.Thread(target=self._find_odds, args=(query,), daemon=True).start()
            self._events.markup = _keyed(self._events_markup(scene, self._odds.get(query, "")))
            self._table.markup = _keyed(self._table_markup(scene))
            self._log.markup = _keyed(self._log_markup())

    def close(self) -> None:
        for child in self.children:
            child.close()
        super().close()

    def __repr__(self) -> str:
        return f"<Track: {self._tracker.position}>"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        query = self._query()
        still = table_html(query.position, query.rules, roles=roles_of(query))
        return {
            **super()._repr_mimebundle_(**options),
            "text/plain": repr(self),
            "text/html": still,
        }

    def _scene(self) -> Scene:
        return scene_of(self._tracker, self._fixing.number if self._fixing else None)

    def _query(self) -> Request:
        scene = self._scene()
        setup = scene.setup
        return Request(scene.position, setup.rules, setup.opponent, setup.seat, setup.reloads)

    def _rival(self) -> bs.Seat:
        scene = self._scene()
        seats = scene.position.by_seat()
        rivals = [seat for seat, state in seats if seat is not scene.setup.seat and state.alive]
        return rivals[self._rival_turns % len(rivals)] if rivals else scene.setup.seat

    def _find_odds(self, query: Request) -> None:
        try:
            self._odds[query] = doubling_advice(query.position, query.rules)
        except bs.BuckshotError as error:
            self._odds[query] = f"The odds of another set are unknown: {error}"
        self.refresh()

    def _on_message(self, name: str, *values: Any) -> None:
        with self._busy:
            typed, self._typed, self._faults = self._typed, "", ()
            try:
                if name == "key":
                    self._press(typed, values[0])
                elif name == deleting.MESSAGE:
                    self._saved.delete(*values)
                else:
                    self._do(name, *values)
            except bs.BuckshotError as error:
                if name == "line":
                    self._refused_line, self._line_faults = values[0], error.faults
                else:
                    self._faults = error.faults
            self.refresh()

    def _press(self, typed: str, key: str) -> None:
        plain = {track_keys.UNDO: "undo", track_keys.REDO: "redo", track_keys.CANCEL: "cancel"}
        lines, keys = track_keys.lines_by_keys(self._scene(), self._rival()), typed + key
        if key in plain:
            if not typed:
                self._do(plain[key])
        elif key == track_keys.NEXT_RIVAL:
            self._rival_turns += 1
        elif keys in lines:
            self._tell(lines[keys])
        elif any(known.startswith(keys) for known in lines):
            self._typed = keys
        else:
            raise bs.IllegalMoveError(f"Nothing that can happen now has the keys {' '.join(keys)}")

    def _do(self, name: str, value: Any = None) -> None:
        fixing = self._fixing
        match name:
            case "tell":
                self._tell(value)
            case "line":
                if value.strip():
                    self._tell(*value.split(";"))
                self._refused_line, self._line_faults = "", ()
            case "undo" | "redo":
                self._fixing = None
                getattr(self._tracker, name)()
            case "fix":
                self._fixing = _Fixing(value)
            case "insert" if fixing:
                self._fixing = _Fixing(fixing.number, not fixing.inserting)
            case "delete" if fixing:
                self._tracker.fix(fixing.number)
                self._fixing = None
            case "cancel":
                self._fixing = None
            case "tool":
                self._tool = value
            case "open saved":
                self._tracker, self._fixing = bs.Tracker.resume(value), None
                self._saved.refresh()
            case "review" if self._on_review:
                self._on_review(self._tracker.record())

    def _tell(self, *lines: str) -> None:
        if self._fixing is None:
            self._tracker.tell(*lines)
            return
        rewrite = self._tracker.insert if self._fixing.inserting else self._tracker.fix
        rewrite(self._fixing.number, *lines)
        self._fixing = None

    def _events_markup(self, scene: Scene, odds: str) -> str:
        tracker = self._tracker
        can_review = self._on_review and scene.ledger.steps
        toolbar = div(
            "bs-row",
            text("bs-title", title(scene)),
            div(
                "bs-row bs-far",
                _button("Review", ("review",)) if can_review else "",
                _button("Undo", ("undo",), track_keys.UNDO, enabled=tracker.can_undo),
                _button("Redo", ("redo",), track_keys.REDO, enabled=tracker.can_redo),
            ),
        )
        warnings = [words for words in (scene.note, tracker.save_fault) if words]
        return "".join(
            (
                toolbar,
                self._fixing_markup(),
                chances_markup(scene),
                Panel(scene, self._typed, self._rival(), odds).markup(),
                div("bs-note bs-last", escape(scene.told), role="status"),
                div("bs-note bs-warning", escape(" ".join(warnings)), role="status"),
                forms.fault_list(self._faults),
                "" if tracker.log else self._saved.newest_markup(),
                text("bs-note bs-key-note", "Click here to use the keys."),
            )
        )

    def _fixing_markup(self) -> str:
        if self._fixing is None:
            return div("")
        number, inserting = self._fixing
        old = self._tracker.log[number - 1].text
        return div(
            "bs-fixing bs-row",
            text("", f"Choose what {'came before' if inserting else 'replaces'} “{old}”"),
            _button("Replace it" if inserting else "Insert before it", ("insert",)),
            _button("Delete it", ("delete",)),
            _button("Cancel", ("cancel",)),
        )

    def _table_markup(self, scene: Scene) -> str:
        query, looking = self._query(), self._tool == "look"
        controls = None if looking else Corrections(scene.position, self._tool == "remove")
        tools = (
            button(
                "bs-button",
                Action(words, ("tool", tool)),
                words,
                aria_pressed=str(tool == self._tool).lower(),
            )
            for tool, words in _TOOLS.items()
        )
        drawing = table_markup(
            query.position, query.rules, roles=roles_of(query), controls=controls
        )
        return drawing + div("bs-row", *tools)

    def _log_markup(self) -> str:
        rows = map(self._log_row, self._tracker.log[-_LINES_SHOWN:])
        refused = self._refused_line
        box = forms.text_box(("line",), refused, "A line of narration", invalid=bool(refused))
        return "".join(
            (
                div("bs-log", tag("ol", "", *rows), role="log", aria_label="Events", tabindex=0),
                div("bs-row bs-line", text("bs-note", "Type a line"), box),
                forms.fault_list(self._line_faults),
                div("bs-row", _button("New run", ("tell", "new"))),
                forms.details("Saved rounds", self._saved.markup()) if self._had_saves else "",
            )
        )

    def _log_row(self, entry: Entry) -> str:
        chosen = self._fixing is not None and self._fixing.number == entry.number
        note = div("bs-note bs-warning", escape(entry.note)) if entry.note else ""
        action = Action(f"Fix line {entry.number}: {entry.line}", ("fix", entry.number))
        words = div("bs-log-text", escape(entry.text), note)
        return tag("li", "bs-fresh" * chosen, words, button("bs-fix", action, "Fix"))


def _button(words: str, message: Message, key: str = "", *, enabled: bool = True) -> str:
    return forms.push_button(Action(words, message), escape(words) + key_hint(key), enabled=enabled)


def _keyed(markup: str) -> str:
    return div("bs-keyed", markup, data_keys=True, tabindex=-1)
