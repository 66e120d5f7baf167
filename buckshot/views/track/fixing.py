"""A fix of the log in progress, which may change several lines before any is applied."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import escape

from buckshot.common import shapes
from buckshot.common.errors import NotationError
from buckshot.draw.forms import text_button
from buckshot.draw.markup import div
from buckshot.play.tracking.state import RunState
from buckshot.play.tracking.tracker import LaterLineError, Tracker, state_of
from buckshot.views.base.view import State

_STORED = shapes.Object(
    {"number": int, "inserting": bool, "changes": [{"number": int, "lines": [str]}]},
    {"conflict": str},
)


@dataclass(frozen=True)
class Fix:
    """The line of the log that the next event replaces, or is inserted before.

    Attributes:
        changes: New lines by the number that they replace, which wait until the whole log fits.
        conflict: Why this line cannot follow those changes, if it cannot.
    """

    number: int
    inserting: bool = False
    changes: Mapping[int, Sequence[str]] = field(default_factory=dict)
    conflict: str = ""

    @classmethod
    def from_state(cls, state: State) -> Fix:
        state = shapes.parse(state, _STORED, "fix")
        changes = {change["number"]: change["lines"] for change in state["changes"]}
        return cls(state["number"], state["inserting"], changes, state.get("conflict", ""))

    def saved_state(self) -> State:
        changes = [{"number": at, "lines": list(lines)} for at, lines in self.changes.items()]
        return {
            "number": self.number,
            "inserting": self.inserting,
            "changes": changes,
            "conflict": self.conflict,
        }

    def state_before(self, tracker: Tracker) -> RunState:
        """Return the run just before this line. Raise if the changes do not reach that far."""
        if not all(1 <= number <= len(tracker.log) for number in (self.number, *self.changes)):
            raise NotationError("the log no longer has the line that was being fixed")
        return state_of(tracker, self.number, self.changes)

    def enter(self, tracker: Tracker, *lines: str) -> Fix | None:
        """Put these lines here. Return the next fix, if a later line must change as well."""
        if self.inserting:
            lines += tuple(self.changes.get(self.number, [tracker.log[self.number - 1].line]))
        return self._rewrite(tracker, {self.number: lines})

    def delete(self, tracker: Tracker, last: int) -> Fix | None:
        """Delete the lines from this one to line `last`. Return as `enter` does."""
        return self._rewrite(tracker, dict.fromkeys(range(self.number, last + 1), ()))

    def markup(self, words: str, last: int) -> str:
        """Render the prompt. `words` describe this line, and `last` is the log's last number."""
        number, inserting = self.number, self.inserting
        question = f"Choose what {'came before' if inserting else 'replaces'} line {number}"
        waiting = ", ".join(map(str, sorted(self.changes)))
        note = f"Not applied yet: line{'s' * (len(self.changes) > 1)} {waiting}. {self.conflict}"
        switch = "Replace it" if inserting else "Insert before it"
        buttons = (
            text_button(switch, "insert", number, int(not inserting)),
            text_button("Delete it", "delete", number, number),
            text_button(f"Drop lines {number} to {last}", "delete", number, last) * (last > number),
            text_button("Cancel", "cancel"),
        )
        return div(
            "bs-fixing",
            div("bs-warning", escape(note)) if self.changes else "",
            div("", escape(f"{question}, “{words}”")),
            div("bs-row", *buttons),
            role="status",
            data_reveal=f"fix {number}",
        )

    def _rewrite(self, tracker: Tracker, more: Mapping[int, Sequence[str]]) -> Fix | None:
        changes = {**self.changes, **more}
        try:
            tracker.rewrite(changes)
        except LaterLineError as error:
            return Fix(error.number, changes=changes, conflict=f"With that, {error}.")
        return None
