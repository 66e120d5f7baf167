"""The record of a round, which can be saved, loaded, replayed and resumed."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from buckshot.common import shapes, storage
from buckshot.common.errors import FileFormatError, IllegalMoveError
from buckshot.common.streams import Seed, read_seed
from buckshot.common.usage import recorded
from buckshot.model.events import Acted, Ended, Event, Started
from buckshot.model.opponents import read_opponent
from buckshot.model.position import Position
from buckshot.model.rules import Rules, read_reloads
from buckshot.model.seats import Seat
from buckshot.play import encoding
from buckshot.play.ledger import Ledger
from buckshot.play.replay import replay
from buckshot.play.runs import NOTHING_CARRIED, Carry
from buckshot.play.table import Table

_FILE_VERSION = 1


@dataclass(frozen=True)
class Narration:
    """A tracked run: how its `Tracker` was made, and the lines that were entered."""

    rules: Rules
    seat: Seat
    opponent: str | None = None
    reloads: int | None = None
    start: Position | None = None
    lines: tuple[str, ...] = ()


@dataclass(frozen=True, repr=False)
class Record:
    """A round, finished or not. It prints as its log.

    Attributes:
        events: Every event that the writer knows of, beginning with `Started`.
        players: A name for each seat, or none at all.
        seed: The table's seed, or None for a round of the real game.
        carry: What the previous round passed on to it.
        narration: For a tracked round, what `Tracker.resume` needs.
    """

    rules: Rules
    opponent: str
    events: tuple[Event, ...]
    players: tuple[str, ...] = ()
    seed: Seed | None = None
    carry: Carry = NOTHING_CARRIED
    narration: Narration | None = None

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
        if self.narration:
            rules = self.narration.rules.to_dict()
            body["narration"] = encoding.write_fields(self.narration) | {"rules": rules}
        storage.write_document(path, "round", _FILE_VERSION, body)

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
        return record

    def continues(self, earlier: Record) -> bool:
        """Return whether this is the same round as `earlier`, with all of its events."""
        return self.rules == earlier.rules and self.events[: len(earlier.events)] == earlier.events

    def __str__(self) -> str:
        return "\n".join(map(str, self.events))

    def __repr__(self) -> str:
        result = "unfinished" if self.winner is None else f"won by {self.winner}"
        return f"<Record: {self.rules!r}, {len(self.events)} events, {result}>"

    @property
    def _started(self) -> Started:
        if not self.events or not isinstance(self.events[0], Started):
            raise FileFormatError("the first event must be the start of the round")
        return self.events[0]

    def _check(self) -> None:
        if self.replay().winner is not self.winner:
            raise FileFormatError("it is cut short: the round is won, but its end is missing")
        named = all(isinstance(name, str) for name in self.players)
        if not named or len(self.players) not in (0, self.seats):
            raise FileFormatError(f"players: expected a name for each of {self.seats} seats")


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
}
_FIELDS["narration"] = shapes.fields_of(Narration, _FIELDS)
