"""A real game, followed line by line."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from buckshot.common import settings
from buckshot.common.errors import BuckshotError, FileFormatError, IllegalMoveError, NotationError
from buckshot.common.usage import recorded
from buckshot.model.events import Acted, Loaded
from buckshot.model.opponents import SCRIPTED_DEALER, read_opponent
from buckshot.model.position import Position
from buckshot.model.rules import Rules, read_reloads, read_rules
from buckshot.model.seats import Seat
from buckshot.play.record import Narration, Record
from buckshot.play.saves import Autosave, SavedRound, open_saved
from buckshot.play.tracking import acts, commands
from buckshot.play.tracking.scene import Scene, Setup, empty_table
from buckshot.play.tracking.words import without_comment
from buckshot.solver.advise import advise

if TYPE_CHECKING:
    from buckshot.solver.advice import Advice

# Undo keeps every earlier log, so memory grows with the square of this.
MAX_LINES = 10_000

_Scenes = tuple[Scene, ...]
_DEALERS_INVERTER = re.compile(r"p2 use (adr p1 )?inv( #\d)?")


class Entry(NamedTuple):
    """A line that was told: its number from 1, its meaning in words, and any surprise in it."""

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
        start: A position to take up. By default a new round, which waits for its first load.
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
        made = self._made = Narration(
            read_rules(rules),
            Seat.parse(seat),
            None if opponent is None else settings.named("opponent", read_opponent, opponent),
            None if reloads is None else settings.named("reloads", read_reloads, reloads),
            None if start is None else Position.parse(start),
        )
        typed = tuple(made.rules.changes().items())
        setup = Setup(made.rules, made.seat, made.opponent, made.reloads, typed)
        table = made.start or empty_table(made.rules, max(2, made.seat + 1))
        self._scenes: _Scenes = (Scene.opening(setup, table, new_round=start is None),)
        self._undone: list[_Scenes] = []
        self._past: list[_Scenes] = []
        self._saves: dict[int, Autosave] | None = {} if autosave else None

    @classmethod
    @recorded
    def resume(cls, saved: Record | str, *, autosave: bool = True) -> Tracker:
        """Go on with a tracked run, from its record or the name under which it saved itself."""
        file: SavedRound | None = None
        if not isinstance(saved, Record):
            file = open_saved(saved)
            saved = file.record
        made = saved.narration
        if made is None:
            raise FileFormatError("this round was not tracked, so it has no narration to resume")
        _check_length(len(made.lines))
        tracker = cls(
            made.rules,
            seat=made.seat,
            opponent=made.opponent,
            reloads=made.reloads,
            start=made.start,
        )
        try:
            scenes = _extended(tracker._scenes, made.lines)
        except BuckshotError as error:
            raise FileFormatError(f"the record's narration is damaged: {error}") from None
        if scenes[-1].ledger.events() != saved.events:
            raise FileFormatError("the record's events do not follow from its narration")
        tracker._scenes = scenes
        tracker._past = [scenes[:count] for count in range(1, len(scenes))]
        tracker._saves = {scenes[-1].serial: Autosave("tracked", file)} if autosave else None
        return tracker

    @property
    def position(self) -> Position:
        """All that the user's seat has seen."""
        return self._scenes[-1].position

    @property
    def rules(self) -> Rules:
        return self._scenes[-1].setup.rules

    @property
    def chances(self) -> tuple[float, ...]:
        """Each shell's chance of firing, from the chamber on."""
        return self._scenes[-1].chances

    @property
    def log(self) -> tuple[Entry, ...]:
        """Every line of the run so far."""
        numbered = enumerate(self._scenes[1:], start=1)
        return tuple(Entry(at, scene.said, scene.told, scene.note) for at, scene in numbered)

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    @property
    def save_fault(self) -> str | None:
        """Why the round is not being saved, if it should be and is not."""
        save = (self._saves or {}).get(self._scenes[-1].serial)
        return save.fault if save else None

    def advise(self, **limits: Any) -> Advice:
        """The advice for `position`. It takes `advise`'s `node_limit`, `memory` and `cancel`."""
        setup = self._scenes[-1].setup
        asked: dict[str, Any] = {"opponent": setup.opponent, "reloads": setup.reloads}
        return advise(self.position, setup.rules, seat=setup.seat, **asked, **limits)

    def possible(self) -> tuple[str, ...]:
        """A line for each shot or use of an item that can come next, or for each usual load."""
        scene = self._scenes[-1]
        if scene.awaits_load:
            return tuple(f"load {live}L{blank}B" for live, blank in commands.likely_loads(scene))
        return tuple(map(acts.line_of, acts.possible(scene)))

    def tell(self, *lines: str | Acted | Loaded) -> None:
        """Narrate lines, or events of a `Table`: all of them, or none if one is refused."""
        scenes = self._scenes
        for line in map(_line, lines):
            scenes = _told(scenes, line)
        self._change(scenes)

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
        self._undone.append(self._scenes)
        self._show(self._past.pop())

    def redo(self) -> None:
        if not self._undone:
            raise IllegalMoveError("there is nothing to redo")
        self._past.append(self._scenes)
        self._show(self._undone.pop())

    def record(self) -> Record:
        """The round so far. After a correction of the table, it starts from that correction."""
        scene = self._scenes[-1]
        ledger, other = scene.ledger, scene.ledger.opponent == SCRIPTED_DEALER
        seats = list(Seat)[: ledger.seats]
        names = ("you" if s is scene.setup.seat else "dealer" if other else str(s) for s in seats)
        narration = dataclasses.replace(self._made, lines=tuple(entry.line for entry in self.log))
        return Record(
            ledger.rules,
            ledger.opponent,
            ledger.events(),
            tuple(names),
            None,
            scene.carry,
            narration,
        )

    def __repr__(self) -> str:
        return f"<Tracker: {self.position}>"

    def _repr_html_(self) -> str:
        from buckshot.draw.table import table_html

        return table_html(self.position, self.rules)

    def _rewrite(self, number: int, lines: Sequence[str], *, replacing: bool) -> None:
        count = len(self._scenes) - 1
        if not isinstance(number, int) or not 1 <= number <= count:
            raise NotationError(f"there is no line {number!r}: the log has {count}")
        scenes, kept = self._scenes[:number], number + replacing
        for line in map(_line, lines):
            scenes = _told(scenes, line)
        self._change(_extended(scenes, (scene.said for scene in self._scenes[kept:]), first=kept))

    def _change(self, scenes: _Scenes) -> None:
        _check_length(len(scenes) - 1)
        if scenes is not self._scenes:
            self._past.append(self._scenes)
            self._undone.clear()
            self._show(scenes)

    def _show(self, scenes: _Scenes) -> None:
        self._scenes, scene = scenes, scenes[-1]
        if self._saves is None:
            return
        if scene.serial not in self._saves and (scene.ledger.load or any(scene.pending)):
            self._saves[scene.serial] = Autosave("tracked")
        if scene.serial in self._saves:
            self._saves[scene.serial].save(self.record())


def scene_of(tracker: Tracker, before: int | None = None) -> Scene:
    """For the package's own views: the scene now, or just before a line of the log."""
    return tracker._scenes[-1 if before is None else before - 1]


def _check_length(lines: int) -> None:
    if lines > MAX_LINES:
        raise NotationError(f"a tracker takes at most {MAX_LINES:,} lines, so start another")


def _line(told: str | Acted | Loaded) -> str:
    if isinstance(told, Acted):
        return acts.line_of(told)
    if isinstance(told, Loaded):
        return commands.load_line(told)
    if not isinstance(told, str):
        raise NotationError(f"a tracker is told lines, loads and acts, not {told!r}")
    return without_comment(told)


def _told(scenes: _Scenes, line: str) -> _Scenes:
    """One more line. If only the script's word on an inverter stands against it, that gives way."""
    try:
        return (*scenes, commands.apply(scenes[-1], line))
    except IllegalMoveError as refusal:
        for at in reversed(range(1, len(scenes))):
            if not len(scenes[at].position.tube):
                break
            if _DEALERS_INVERTER.fullmatch(scenes[at].said):
                later = [scene.said for scene in scenes[at + 1 :]]
                try:
                    *retold, last = _extended(
                        scenes[:at], [f"{scenes[at].said} {acts.BLIND}", *later, line]
                    )
                except BuckshotError:
                    continue
                return (*retold, dataclasses.replace(last, note=retold[at].note))
        raise refusal from None


def _extended(scenes: Sequence[Scene], lines: Iterable[str], first: int = 1) -> _Scenes:
    """The scenes after lines that were accepted once, and are numbered from `first`."""
    extended = list(scenes)
    for number, line in enumerate(lines, start=first):
        try:
            extended.append(commands.apply(extended[-1], line))
        except BuckshotError as error:
            raise IllegalMoveError(
                f"line {number}, {line!r:.80}, could not follow: {error}"
            ) from None
    return tuple(extended)
