"""A real game, followed line by line."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from buckshot.common.autosave import Autosave
from buckshot.common.errors import BuckshotError, FileFormatError, IllegalMoveError, NotationError
from buckshot.common.settings import named
from buckshot.common.usage import recorded
from buckshot.model.events import Acted, Loaded
from buckshot.model.opponents import read_opponent
from buckshot.model.position import Position
from buckshot.model.rules import Rules, read_reloads, read_rules
from buckshot.model.seats import Seat
from buckshot.play import saves
from buckshot.play.record import Narration, Record
from buckshot.play.runs import empty_table
from buckshot.play.tracking import acts, commands
from buckshot.play.tracking.state import RunSettings, RunState
from buckshot.play.tracking.words import without_comment
from buckshot.solver.advice import Advice
from buckshot.solver.advise import advise

# Undo keeps every earlier log, so memory grows with the square of this.
MAX_LINES = 10_000

_States = tuple[RunState, ...]


class Entry(NamedTuple):
    """A line of the log: its number from 1, its meaning in words, and any warning about it."""

    number: int
    line: str
    text: str
    note: str


class Tracker:
    """Follows a real run from one seat. A refused line raises, and changes nothing.

    Args:
        rules: By default the game's Double or Nothing.
        seat: The user's seat.
        opponent: As for `advise`.
        reloads: As for `advise`.
        start: A position to start from. By default a new round, which waits for its first load.
        autosave: Keep each round in the user's data folder.
    """

    @recorded
    def __init__(
        self,
        rules: Rules | None = None,
        *,
        seat: Seat | str = Seat.P1,
        opponent: str | None = None,
        reloads: int | None = None,
        start: Position | str | None = None,
        autosave: bool = False,
    ) -> None:
        given = self._narration = Narration(
            read_rules(rules),
            Seat.parse(seat),
            None if opponent is None else named("opponent", read_opponent, opponent),
            None if reloads is None else named("reloads", read_reloads, reloads),
            None if start is None else Position.parse(start),
        )
        changes = tuple(given.rules.changes().items())
        settings = RunSettings(given.rules, given.seat, given.opponent, given.reloads, changes)
        table = given.start or empty_table(given.rules, max(2, given.seat + 1))
        self._states: _States = (RunState.opening(settings, table, new_round=start is None),)
        self._undone: list[_States] = []
        self._past: list[_States] = []
        self._saves: dict[int, Autosave[Record]] | None = {} if autosave else None

    @classmethod
    @recorded
    def resume(cls, saved: Record | str, *, autosave: bool = True) -> Tracker:
        """Continue a tracked run, from its record or the name of its autosave file."""
        file: saves.SavedRound | None = None
        if not isinstance(saved, Record):
            file = saves.open_saved(saved)
            saved = file.record
        narration = saved.narration
        if narration is None:
            raise FileFormatError("this round was not tracked, so it has no narration to resume")
        _check_length(len(narration.lines))
        tracker = cls(
            narration.rules,
            seat=narration.seat,
            opponent=narration.opponent,
            reloads=narration.reloads,
            start=narration.start,
        )
        try:
            states = _replay_lines(tracker._states, narration.lines)
        except BuckshotError as error:
            raise FileFormatError(f"the record's narration is damaged: {error}") from None
        if states[-1].ledger.events() != saved.events:
            raise FileFormatError("the record's events do not follow from its narration")
        tracker._states = states
        tracker._past = [states[:count] for count in range(1, len(states))]
        tracker._saves = {states[-1].serial: saves.autosave("tracked", file)} if autosave else None
        return tracker

    @property
    def position(self) -> Position:
        """The position as the user's seat sees it."""
        return self._states[-1].position

    @property
    def rules(self) -> Rules:
        return self._states[-1].settings.rules

    @property
    def chances(self) -> tuple[float, ...]:
        """Each shell's probability of being live, from the chamber on."""
        return self._states[-1].chances

    @property
    def log(self) -> tuple[Entry, ...]:
        """Every line of the run so far."""
        numbered = enumerate(self._states[1:], start=1)
        return tuple(Entry(at, run.line, run.text, run.note) for at, run in numbered)

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    @property
    def save_fault(self) -> str | None:
        """Why the last autosave failed, or None."""
        save = (self._saves or {}).get(self._states[-1].serial)
        return save.error if save else None

    def advise(self, **limits: Any) -> Advice:
        """Advise on `position`. It takes `advise`'s `node_limit`, `memory` and `cancel`."""
        settings = self._states[-1].settings
        asked: dict[str, Any] = {"opponent": settings.opponent, "reloads": settings.reloads}
        return advise(self.position, settings.rules, seat=settings.seat, **asked, **limits)

    def possible(self) -> tuple[str, ...]:
        """Return a line for each shot or use of an item that can come next, or each usual load."""
        run = self._states[-1]
        if run.awaits_load:
            return tuple(f"load {live}L{blank}B" for live, blank in commands.likely_loads(run))
        return tuple(map(acts.line_of, acts.possible(run)))

    def tell(self, *lines: str | Acted | Loaded) -> None:
        """Narrate lines, or events of a `Table`: all of them, or none if one is refused."""
        states = self._states
        for line in map(_as_line, lines):
            states = _apply_line(states, line)
        self._change(states)

    def fix(self, number: int, *lines: str) -> None:
        """Replace line `number` of `log` with any number of lines, and keep the later ones."""
        self._rewrite(number, lines, replacing=True)

    def insert(self, number: int, *lines: str) -> None:
        """Add lines that were missed before line `number` of `log`."""
        self._rewrite(number, lines, replacing=False)

    def undo(self) -> None:
        """Take back the last `tell`, `fix` or `insert`."""
        if not self._past:
            raise IllegalMoveError("there is nothing to undo")
        self._undone.append(self._states)
        self._set_states(self._past.pop())

    def redo(self) -> None:
        if not self._undone:
            raise IllegalMoveError("there is nothing to redo")
        self._past.append(self._states)
        self._set_states(self._undone.pop())

    def record(self) -> Record:
        """Return the round so far, starting from the last correction of the table, if any."""
        run = self._states[-1]
        ledger, dealer = run.ledger, run.against_dealer
        seats = list(Seat)[: ledger.seats]
        names = tuple(
            "you" if seat is run.settings.seat else "dealer" if dealer else str(seat)
            for seat in seats
        )
        narration = replace(self._narration, lines=tuple(entry.line for entry in self.log))
        events = ledger.events()
        return Record(ledger.rules, ledger.opponent, events, names, None, run.carry, narration)

    def __repr__(self) -> str:
        return f"<Tracker: {self.position}>"

    def _repr_html_(self) -> str:
        from buckshot.draw.table import table_html

        return table_html(self.position, self.rules)

    def _rewrite(self, number: int, lines: Sequence[str], *, replacing: bool) -> None:
        count = len(self._states) - 1
        if not isinstance(number, int) or not 1 <= number <= count:
            raise NotationError(f"there is no line {number!r}: the log has {count}")
        states, kept = self._states[:number], number + replacing
        for line in map(_as_line, lines):
            states = _apply_line(states, line)
        self._change(_replay_lines(states, (run.line for run in self._states[kept:]), first=kept))

    def _change(self, states: _States) -> None:
        _check_length(len(states) - 1)
        if states is not self._states:
            self._past.append(self._states)
            self._undone.clear()
            self._set_states(states)

    def _set_states(self, states: _States) -> None:
        self._states, run = states, states[-1]
        if self._saves is None:
            return
        if run.serial not in self._saves and len(states) > 1:
            self._saves[run.serial] = saves.autosave("tracked")
        if run.serial in self._saves:
            self._saves[run.serial].save(self.record())


def state_of(tracker: Tracker, before: int | None = None) -> RunState:
    """Return the run's state now, or just before a line of the log. For the package's own use."""
    return tracker._states[-1 if before is None else before - 1]


def save_name(tracker: Tracker) -> str | None:
    """Return the name from which `Tracker.resume` continues this run, if it has been saved."""
    save = (tracker._saves or {}).get(tracker._states[-1].serial)
    return save.path.name if save else None


def _check_length(lines: int) -> None:
    if lines > MAX_LINES:
        raise NotationError(f"a tracker takes at most {MAX_LINES:,} lines, so start another")


def _as_line(told: str | Acted | Loaded) -> str:
    if isinstance(told, Acted):
        return acts.line_of(told)
    if isinstance(told, Loaded):
        return commands.load_line(told)
    if not isinstance(told, str):
        raise NotationError(f"a tracker takes lines, Loaded events and Acted events, not {told!r}")
    return without_comment(told)


def _apply_line(states: _States, line: str) -> _States:
    """Apply one more line.

    Accept a line that contradicts only our assumption that the dealer's inverter left a live shell.
    """
    try:
        return (*states, commands.apply(states[-1], line))
    except IllegalMoveError as refusal:
        for at in reversed(range(1, len(states))):
            if not len(states[at].position.tube):
                break
            if states[at].assumes_live:
                later = [run.line for run in states[at + 1 :]]
                try:
                    *replayed, last = _replay_lines(
                        states[:at], [f"{states[at].line} {acts.BLIND}", *later, line]
                    )
                except BuckshotError:
                    continue
                return (*replayed, replace(last, note=replayed[at].note))
        raise refusal from None


def _replay_lines(states: Sequence[RunState], lines: Iterable[str], first: int = 1) -> _States:
    """Apply lines that were accepted before. Errors number them from `first`."""
    extended = list(states)
    for number, line in enumerate(lines, start=first):
        try:
            extended.append(commands.apply(extended[-1], line))
        except BuckshotError as error:
            raise IllegalMoveError(
                f"line {number}, {line!r:.80}, could not follow: {error}"
            ) from None
    return tuple(extended)
