"""The record of a round, which can be saved, loaded, replayed and resumed."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from buckshot.common import settings, shapes, storage
from buckshot.common.errors import BuckshotError, FileFormatError, IllegalMoveError
from buckshot.common.streams import Seed, read_seed
from buckshot.common.usage import recorded
from buckshot.model.events import Acted, Ended, Event, Started
from buckshot.model.names import SeatNames
from buckshot.model.opponents import read_opponent
from buckshot.model.position import Position
from buckshot.model.rules import Rules, read_reloads
from buckshot.model.seats import Seat
from buckshot.play import encoding
from buckshot.play.ledger import Ledger
from buckshot.play.replay import replay
from buckshot.play.runs import NOTHING_CARRIED, Carry
from buckshot.play.table import Table

_FILE_VERSION = 2
PERSON = "you"
"""The name, among a record's `players`, of the seat that a person played or tracked."""

read_round_number = settings.whole(1, 10**6)


@dataclass(frozen=True)
class Narration:
    """A tracked run: how its `Tracker` was made, and the lines that were entered.

    Attributes:
        new_round: `start` is the table before a round's first load.
        round_number, carry: Those of the round in which the lines begin.
    """

    rules: Rules
    seat: Seat
    opponent: str | None = None
    reloads: int | None = None
    start: Position | None = None
    lines: tuple[str, ...] = ()
    new_round: bool = False
    round_number: int = 1
    carry: Carry = NOTHING_CARRIED


@dataclass(frozen=True, repr=False)
class Record:
    """A round, finished or not. It prints as its log.

    Attributes:
        events: Every event that the writer knows of, beginning with `Started`. If a tracked
            round's table was corrected, they start at the last correction: see `parts`.
        players: A name for each seat, or none at all.
        seed: The table's seed, or None for a round of the real game.
        carry: What the previous round passed on to it.
        narration: For a tracked round, what `Tracker.resume` needs.
        round_number: A tracked round's number in its run, from 1, or None if it is unknown.
        earlier: The parts of the round before its last correction.
    """

    rules: Rules
    opponent: str
    events: tuple[Event, ...]
    players: tuple[str, ...] = ()
    seed: Seed | None = None
    carry: Carry = NOTHING_CARRIED
    narration: Narration | None = None
    round_number: int | None = None
    earlier: tuple[Record, ...] = ()

    @property
    def parts(self) -> tuple[Record, ...]:
        """The whole round, in order. Each correction of a tracked table starts another part."""
        return (*self.earlier, replace(self, earlier=()))

    @property
    def seat(self) -> Seat | None:
        """The seat of the person who played or tracked the round, if one did."""
        if self.players.count(PERSON) == 1:
            return Seat(self.players.index(PERSON))
        return self.narration.seat if self.narration else None

    @property
    def names(self) -> SeatNames:
        """What a screen calls the seats."""
        return SeatNames.at_table(self.opponent, self.seat)

    @property
    def seats(self) -> int:
        return len(self._started.position.seats)

    @property
    def winner(self) -> Seat | None:
        last = self.events[-1]
        return last.winner if isinstance(last, Ended) else None

    def replay(self, events: int | None = None) -> Ledger:
        """Replay the first `events`, or all. The result has `view(seat)`, `events` and `steps`."""
        return replay(self.rules, self.opponent, self.events[:events])

    @recorded
    def resume(self) -> Table:
        """Return a table that has played these moves, and continues as the original would have."""
        if self.seed is None:
            raise FileFormatError("this record has no seed, so the shells to come are unknown")
        started = self._started
        table = Table(
            self.rules,
            seed=self.seed,
            seats=self.seats,
            opponent=self.opponent,
            start=None if started.seat is None else started.position,
            seat=started.seat or Seat.P1,
            carry=self.carry,
        )
        mismatch = FileFormatError(f"the record's events do not follow from its seed, {self.seed}")
        try:
            for event in self.events:
                if isinstance(event, Acted) and table.dealer_to_move:
                    table.advance_dealer()
                elif isinstance(event, Acted):
                    table.play(event.move)
        except IllegalMoveError:
            raise mismatch from None
        if table.events()[: len(self.events)] != self.events:
            raise mismatch
        return table

    def save(self, path: storage.PathLike) -> None:
        """Write the record as JSON. Raise, and write nothing, if `load` would refuse it."""
        self._check()
        body = {
            "rules": self.rules.to_dict(),
            "seats": self.seats,
            "opponent": self.opponent,
            "seed": self.seed,
            "players": self.players,
            "carry": encoding.write_fields(self.carry),
            "event_count": len(self.events),
            "events": list(map(encoding.write_event, self.events)),
        }
        # A round that needs none of these keys is written as version 1.
        tracked: dict[str, Any] = {
            "round_number": self.round_number,
            "earlier": list(map(_write_part, self.earlier)),
            "narration": self.narration and encoding.write_fields(self.narration),
        }
        tracked = {key: value for key, value in tracked.items() if value}
        storage.write_document(path, "round", _FILE_VERSION if tracked else 1, body | tracked)

    @classmethod
    @recorded
    def load(cls, path: storage.PathLike) -> Record:
        """Read a record, and check every event against the rules."""
        counts = {"seats": int, "event_count": int}
        with storage.loading(path, "round", _FILE_VERSION, counts) as body:
            seats, count = body.pop("seats"), body.pop("event_count")
            record: Record = shapes.parse(body, shapes.fields_of(cls, _FIELDS))
            if len(record.events) < count:
                raise FileFormatError(f"it is cut short: {len(record.events)} of {count} events")
            record._check()
            if (seats, count) != (record.seats, len(record.events)):
                raise FileFormatError("its seats or its event_count disagree with its events")
        # The replayed events lack the turns that old files say were lost to a fatal shot.
        return replace(record, events=record.replay().events())

    def continues(self, earlier: Record) -> bool:
        """Return whether this is the same round as `earlier`, with all of its events."""
        same_start = (self.rules, self.earlier) == (earlier.rules, earlier.earlier)
        return same_start and self.events[: len(earlier.events)] == earlier.events

    def __str__(self) -> str:
        return "\n".join(str(event) for part in self.parts for event in part.events)

    def __repr__(self) -> str:
        result = "unfinished" if self.winner is None else f"won by {self.winner}"
        return f"<Record: {self.rules!r}, {len(self.events)} events, {result}>"

    @property
    def _started(self) -> Started:
        if not self.events or not isinstance(self.events[0], Started):
            raise FileFormatError("the first event must be the start of the round")
        return self.events[0]

    def _check(self) -> None:
        for number, part in enumerate(self.earlier, start=1):
            try:
                part._check()
            except BuckshotError as error:
                raise FileFormatError(f"before correction {number}: {error}") from None
        if self.replay().winner is not self.winner:
            raise FileFormatError("it is cut short: the round is won, but its end is missing")
        named = all(isinstance(name, str) for name in self.players)
        if not named or len(self.players) not in (0, self.seats):
            raise FileFormatError(f"players: expected a name for each of {self.seats} seats")


def _write_part(part: Record) -> dict[str, Any]:
    events = list(map(encoding.write_event, part.events))
    return {"rules": part.rules.to_dict(), "opponent": part.opponent, "events": events}


_FIELDS: dict[str, Any] = {
    "rules": Rules.from_dict,
    "opponent": read_opponent,
    "events": [encoding.read_event],
    "players": [str],
    "seed": read_seed,
    "carry": encoding.CARRY,
    "seat": Seat.parse,
    "reloads": read_reloads,
    "start": Position.parse,
    "lines": [str],
    "new_round": bool,
    "round_number": read_round_number,
}
_PART = {key: _FIELDS[key] for key in ("rules", "opponent", "events")}
_FIELDS["earlier"] = [shapes.Object(_PART, {}, Record)]
_FIELDS["narration"] = shapes.fields_of(Narration, _FIELDS)
