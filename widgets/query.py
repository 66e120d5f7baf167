"""The arguments of one call to `advise`, as a value."""

from __future__ import annotations

import threading
from dataclasses import dataclass, replace
from typing import Any

import buckshot as bs
from buckshot.knowledge.request import choose_opponent


@dataclass(frozen=True)
class Query:
    """What is asked of the solver. None leaves `opponent` or `reloads` to the rules."""

    position: bs.Position
    rules: bs.Rules
    opponent: str | None = None
    seat: bs.Seat = bs.Seat.P1
    reloads: int | None = None

    def advise(self, cancel: threading.Event, **limits: Any) -> bs.Advice:
        return bs.advise(self.position, self.rules, cancel=cancel, **self._options(), **limits)

    def explain(self, move: bs.Move | str, cancel: threading.Event) -> bs.Explanation:
        return bs.explain(self.position, move, self.rules, cancel=cancel, **self._options())

    def without_others_sights(self) -> Query:
        """Less what other seats alone have seen past the chamber, which multiplies a search."""
        kept = {0, *(offset for offset, _ in self.position.seat(self.seat).known)}
        seats = [
            replace(seat, phoned=(), known=tuple(shell for shell in seat.known if shell[0] in kept))
            for seat in self.position.seats
        ]
        return replace(self, position=replace(self.position, seats=tuple(seats)))

    def code(self) -> str:
        """Python that asks the same query."""
        options = [f"{name}={value!r}".replace("'", '"') for name, value in self._options().items()]
        return (
            "import buckshot as bs\n\n"
            f"position = bs.{self.position!r}\n"
            f"rules = bs.{self.rules!r}\n"
            f"bs.advise({', '.join(['position', 'rules', *options])})"
        )

    def usual_opponent(self) -> str:
        """Whom `advise` chooses when no opponent is named."""
        return choose_opponent(self.rules, len(self.position.seats), self.seat, None)

    def roles(self) -> dict[bs.Seat, str]:
        """The word drawn beside each seat that is not an ordinary opponent."""
        has_dealer = (self.opponent or self.usual_opponent()) == "dealer"
        return ({bs.Seat.P2: "dealer"} if has_dealer else {}) | {self.seat: "advised"}

    def _options(self) -> dict[str, Any]:
        seat = None if self.seat is bs.Seat.P1 else str(self.seat)
        options = {"opponent": self.opponent, "seat": seat, "reloads": self.reloads}
        return {name: value for name, value in options.items() if value is not None}
