"""A list of saved rounds. It shows nothing that a seat could not see, nor the seed."""

from __future__ import annotations

from html import escape
from pathlib import Path

from buckshot.common.autosave import LISTED
from buckshot.draw import forms
from buckshot.draw.forms import Action
from buckshot.draw.markup import div, tag, text
from buckshot.model.events import Acted, Loaded
from buckshot.model.presets import MODE_NAMES
from buckshot.play.saves import Kind, SavedRound, list_saved
from buckshot.views.base.deleting import Deleter

_OLDER = "older"


class SavedRounds:
    """The newest rounds of some kinds, as `list_saved` finds them, to open or to delete.

    Each round's first button, labelled `verb`, sends `("open saved", name)`: see `open_saved`.
    """

    def __init__(self, verb: str, *kinds: Kind, unfinished: bool = False) -> None:
        self._verb, self._kinds, self._unfinished = verb, kinds, unfinished
        self._deleter = Deleter("round", self._files)
        self._read()

    @property
    def rounds(self) -> tuple[SavedRound, ...]:
        return self._listing.saves[:LISTED]

    def refresh(self) -> None:
        """Read the list from disk again, and cancel any pending confirmation."""
        self._deleter.reset()
        self._read()

    def delete(self, step: str, key: str) -> None:
        """Handle one of a `Deleter`'s messages."""
        self._deleter.handle(step, key)
        self._read()

    def markup(self) -> str:
        lines = (self._line(saved, deletable=True) for saved in self.rounds)
        notes = self._notes() + self._deleter.outcome()
        return div("bs-saved", tag("ul", "", *lines, self._older_line()), notes)

    def newest_markup(self) -> str:
        """Render only the button that opens the newest round."""
        lines = (self._line(saved, deletable=False) for saved in self.rounds[:1])
        return div("bs-saved", tag("ul", "", *lines), self._notes())

    def _read(self) -> None:
        # Read one more than is shown, to learn whether there are older ones.
        self._listing = list_saved(*self._kinds, limit=LISTED + 1, unfinished=self._unfinished)

    def _files(self, key: str) -> list[Path]:
        if key != _OLDER:
            return [saved.path for saved in self.rounds if saved.name == key]
        shown = {saved.name for saved in self.rounds}
        older = list_saved(*self._kinds, limit=None).saves[LISTED:]
        finished = (saved for saved in older if saved.record.winner is not None)
        return [saved.path for saved in finished if saved.name not in shown]

    def _notes(self) -> str:
        return "".join(div("bs-note bs-warning", escape(note)) for note in self._listing.notes)

    def _older_line(self) -> str:
        if len(self._listing.saves) <= LISTED:
            return ""
        words = "Delete the finished ones"
        prune = self._deleter.control(_OLDER, words, words, "older, finished")
        note = text("bs-note", "Older rounds are not listed.")
        return tag("li", "", note, "" if self._unfinished else prune)

    def _line(self, saved: SavedRound, *, deletable: bool) -> str:
        record, when = saved.record, f"{saved.saved_at:%d %b %H:%M}"
        loads = (event.number for event in record.events if isinstance(event, Loaded))
        # Not the number of events, which would count the dealer's thoughts.
        moves = sum(isinstance(event, Acted) for event in record.events)
        players = " v ".join(record.players) or f"{record.seats} seats"
        state = f"load {max(loads, default=1)}"
        if record.winner is not None:
            state = f"won by {record.winner}"
        kind = saved.name.partition("-")[0]
        title = f"{MODE_NAMES[record.rules.mode]}, {players}"
        action = Action(f"{self._verb} {title}, {when}", ("open saved", saved.name))
        delete = self._deleter.control(saved.name, "Delete", f"Delete {title}, {when}")
        return tag(
            "li",
            "",
            forms.push_button(action, escape(self._verb), enabled=True),
            text("", title),
            text("bs-note", f"{kind} {when} · {state} · {moves} move{'s' * (moves != 1)}"),
            delete if deletable else "",
        )
