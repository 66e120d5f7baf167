"""A real game, followed line by line."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from buckshot.common.errors import (
    BuckshotError,
    FileFormatError,
    IllegalMoveError,
    NotationError,
    quoted,
)
from buckshot.common.settings import named
from buckshot.common.usage import recorded
from buckshot.model.events import Acted, Loaded
from buckshot.model.opponents import read_opponent
from buckshot.model.position import Position
from buckshot.model.rules import Rules, read_reloads, read_rules
from buckshot.model.seats import Seat
from buckshot.play import saves
from buckshot.play.record import Narration, Record
from buckshot.play.tracking import acts, commands
from buckshot.play.tracking.files import RunFiles, narrated_record
from buckshot.play.tracking.state import RunState
from buckshot.play.tracking.words import without_comment
from buckshot.solver.advice import Advice
from buckshot.solver.advise import advise

# Resuming a run replays every line, and each save writes them all.
MAX_LINES = 10_000

_States = tuple[RunState, ...]
Changes = Mapping[int, str | Sequence[str]]
"""New lines for some places in the log, by `Entry.number`."""


class LaterLineError(IllegalMoveError):
    """A change to the log would make its line `number`, which is unchanged, impossible."""

    number: int


class _Revision(NamedTuple):
    """Another version of the log: the first `shared` states of the present one, then `rest`."""

    shared: int
    rest: _States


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
        self._narration = Narration(
            read_rules(rules),
            Seat.parse(seat),
            None if opponent is None else named("opponent", read_opponent, opponent),
            None if reloads is None else named("reloads", read_reloads, reloads),
            None if start is None else Position.parse(start),
        )
        self._states: _States = (RunState.from_narration(self._narration),)
        self._undone: list[_Revision] = []
        self._past: list[_Revision] = []
        self._files = RunFiles(self._narration, self._states) if autosave else None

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
        try:
            states = _replay_lines((RunState.from_narration(narration),), narration.lines)
        except BuckshotError as error:
            raise FileFormatError(f"the record's narration is damaged: {error}") from None
        if states[-1].ledger.events() != saved.events:
            raise FileFormatError("the record's events do not follow from its narration")
        tracker = cls(narration.rules)
        tracker._narration, tracker._states = narration, states
        tracker._past = [_Revision(count, ()) for count in range(1, len(states))]
        tracker._files = RunFiles(narration, states, file) if autosave else None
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
        return self._files.error if self._files else None

    @property
    def save_name(self) -> str | None:
        """The name from which `resume` brings back the run as it is, or None if it has no file."""
        return self._files.name if self._files else None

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

    def fix(self, number: int, *lines: str, drop_later: bool = False) -> None:
        """Replace line `number` of `log` with any number of lines. See `rewrite`."""
        self.rewrite({number: lines}, drop_later=drop_later)

    def insert(self, number: int, *lines: str, drop_later: bool = False) -> None:
        """Add lines that were missed before line `number` of `log`. See `rewrite`."""
        self.rewrite({}, before={number: lines}, drop_later=drop_later)

    def rewrite(
        self, changes: Changes, *, before: Changes | None = None, drop_later: bool = False
    ) -> None:
        """Replace several lines of `log` together, and replay the others.

        Args:
            changes: The new line, or a list of any number of them, for each line's number.
            before: Lines to insert before each of these numbers.
            drop_later: If an unchanged line can no longer follow, drop it and all after it.
                Otherwise raise a `LaterLineError` that has its number.
        """
        self._change(_rewritten(self._states, changes, before or {}, drop_later))

    def undo(self) -> None:
        """Take back the last `tell`, `fix`, `insert` or `rewrite`."""
        if not self._past:
            raise IllegalMoveError("there is nothing to undo")
        self._undone.append(self._switch_to(self._past.pop()))

    def redo(self) -> None:
        if not self._undone:
            raise IllegalMoveError("there is nothing to redo")
        self._past.append(self._switch_to(self._undone.pop()))

    def record(self) -> Record:
        """Return the round so far, with the narration of the whole run."""
        return narrated_record(self._narration, self._states)

    def __repr__(self) -> str:
        return f"<Tracker: {self.position}>"

    def _repr_html_(self) -> str:
        from buckshot.draw.table import table_html

        return table_html(self.position, self.rules)

    def _change(self, states: _States) -> None:
        _check_length(len(states) - 1)
        if states is self._states:
            return
        shared = min(len(states), len(self._states))
        while states[shared - 1] is not self._states[shared - 1]:
            shared -= 1
        self._undone.clear()
        self._past.append(self._switch_to(_Revision(shared, states[shared:])))

    def _switch_to(self, revision: _Revision) -> _Revision:
        """Make a revision the present log, and return the one that leads back."""
        shared, old = revision.shared, self._states
        self._states = old[:shared] + revision.rest
        if self._files:
            self._files.update(self._states, old[shared - 1].serial)
        return _Revision(shared, old[shared:])


def upgraded(record: Record) -> Record:
    """Return a tracked round of version 1 with its number and earlier parts, from its narration.

    Any other record is returned as it is, and so is one whose narration is damaged.
    """
    if record.narration and record.round_number is None:
        with contextlib.suppress(FileFormatError):
            whole = Tracker.resume(record, autosave=False).record()
            return replace(record, round_number=whole.round_number, earlier=whole.earlier)
    return record


def state_of(
    tracker: Tracker, before: int | None = None, changes: Changes | None = None
) -> RunState:
    """Return the run's state now, or just before a line of the log. For the package's own use.

    `changes` to the lines up to there are applied first, without altering the tracker.
    """
    states = tracker._states[:before]
    earlier = {number: new for number, new in (changes or {}).items() if number < len(states)}
    return _rewritten(states, earlier, {}, drop_later=False)[-1]


def _rewritten(old: _States, replaced: Changes, inserted: Changes, drop_later: bool) -> _States:
    """Return the states with some lines replaced, and with lines inserted before others."""
    if not isinstance(replaced, Mapping) or not isinstance(inserted, Mapping):
        raise NotationError("give the changes as a dictionary, such as {3: 'shot p2 live'}")
    numbers = [*replaced, *inserted]
    for number in numbers:
        _check_number(old, number)
    first = min(numbers, default=len(old))
    states = old[:first]
    for number in range(first, len(old)):
        for line in [*_as_lines(inserted.get(number, ())), *_as_lines(replaced.get(number, ()))]:
            try:
                states = _apply_line(states, line)
            except BuckshotError as error:
                raise type(error)(f"at line {number}, {quoted(line)} is refused: {error}") from None
        if number in replaced:
            continue
        try:
            states = _apply_line(states, old[number].line)
        except BuckshotError as error:
            if drop_later:
                break
            refusal = LaterLineError(_cannot_follow(number, old[number].line, error))
            refusal.number = number
            raise refusal from None
    return states


def _cannot_follow(number: int, line: str, error: BuckshotError) -> str:
    return f"line {number}, {quoted(line)}, could not follow: {error}"


def _check_number(states: _States, number: int) -> None:
    if not isinstance(number, int) or not 1 <= number < len(states):
        raise NotationError(f"there is no line {number!r}: the log has {len(states) - 1}")


def _check_length(lines: int) -> None:
    if lines > MAX_LINES:
        raise NotationError(f"a tracker takes at most {MAX_LINES:,} lines, so start another")


def _as_lines(told: object) -> list[str]:
    return list(map(_as_line, told if isinstance(told, list | tuple) else [told]))


def _as_line(told: object) -> str:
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


def _replay_lines(states: Sequence[RunState], lines: Iterable[str]) -> _States:
    """Apply lines that were accepted before."""
    extended = list(states)
    for number, line in enumerate(lines, start=1):
        try:
            extended.append(commands.apply(extended[-1], line))
        except BuckshotError as error:
            raise IllegalMoveError(_cannot_follow(number, line, error)) from None
    return tuple(extended)
