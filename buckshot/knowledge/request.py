"""A request for advice: a position, with the rules, the opponent and the seat to advise."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from dataclasses import dataclass

from buckshot.common import settings
from buckshot.common.errors import DealNotEnumerableError, PositionError, RulesError
from buckshot.engine.constants import Constants
from buckshot.engine.dealer_inference import script_errors, why_dealer_cannot_play
from buckshot.engine.packing import constants_of
from buckshot.model.notation import dealer_token, known_token, phoned_token
from buckshot.model.opponents import MINIMISER, RIVALS, SCRIPTED_DEALER, read_opponent
from buckshot.model.position import Position
from buckshot.model.rules import MAX_RELOADS, Rules, read_reloads, read_rules
from buckshot.model.seats import Seat

# As a number of reloads to search through: all of them.
TO_THE_END = MAX_RELOADS + 1
# Past this many charges in all, a line to the end of the round could overflow the stack.
MOST_CHARGES_TO_THE_END = 40


@dataclass(frozen=True)
class Request:
    """What a search is asked, as it was typed. Its parts may not fit together: see `validate`.

    Attributes:
        opponent: None for the rules' default. `opponent_model` is the one that is searched.
        seat: The advised seat.
        reloads: None for the rules' default. `search_reloads` is the number that is searched.
    """

    position: Position
    rules: Rules
    opponent: str | None = None
    seat: Seat = Seat.P1
    reloads: int | None = None

    @functools.cached_property
    def opponent_model(self) -> str:
        """How the other seats play: SCRIPTED_DEALER, RIVALS or MINIMISER."""
        return choose_opponent(self.rules, len(self.position.seats), self.seat, self.opponent)

    @functools.cached_property
    def search_reloads(self) -> int:
        """How many reloads the search looks through, or TO_THE_END."""
        rules = self.rules.for_seats(len(self.position.seats))
        reloads = _reloads(self.position, rules, self.reloads)
        if self.has_rivals:
            # Their network values any reload that deals items, even one fixed hand.
            return 0 if rules.deals_items else TO_THE_END
        return reloads

    @property
    def has_rivals(self) -> bool:
        """Whether every seat plays for its own win."""
        return self.opponent_model == RIVALS

    @property
    def scripted(self) -> bool:
        """Whether p2 is the scripted dealer."""
        return self.opponent_model == SCRIPTED_DEALER

    @functools.cached_property
    def constants(self) -> Constants:
        """The rules as the engine reads them."""
        return constants_of(self.position, self.rules)

    def validate(self) -> None:
        """Raise a `PositionError` or a `RulesError` if the parts do not fit together."""
        position = self.position
        position.seat(self.seat)
        errors = [
            *_knowledge_errors(position, self.seat),
            *_dealer_errors(position, self.rules, self.opponent_model),
        ]
        if errors:
            raise PositionError(*errors)
        _ = self.search_reloads  # Raises if the search cannot look through that many.


def make_request(
    position: Position | str,
    rules: Rules | None = None,
    opponent: str | None = None,
    seat: Seat | str = Seat.P1,
    reloads: int | None = None,
) -> Request:
    """Parse the arguments of a public function, and return them as a valid request."""
    position, seat = Position.parse(position), Seat.parse(seat)
    request = Request(position, read_rules(rules), opponent, seat, reloads)
    request.validate()
    return request


def parse_request(
    position: Position | str,
    rules: Rules | None = None,
    opponent: str | None = None,
    seat: Seat | str = Seat.P1,
    reloads: int | None = None,
) -> Request:
    """Parse each argument to its canonical form, without checking that they fit together."""
    return Request(
        Position.parse(position),
        read_rules(rules),
        settings.named("opponent", settings.optional(read_opponent), opponent),
        Seat.parse(seat),
        settings.named("reloads", settings.optional(read_reloads), reloads),
    )


def choose_opponent(rules: Rules, seats: int, seat: Seat, opponent: str | None) -> str:
    """Return the opponent model that was asked for, or the rules' default if it can play here."""
    obstacle = why_dealer_cannot_play(rules, seats, seat)
    if opponent is None:
        usual = rules.default_opponent
        return MINIMISER if usual == SCRIPTED_DEALER and obstacle else usual
    opponent = settings.named("opponent", read_opponent, opponent)
    if opponent == SCRIPTED_DEALER and obstacle:
        raise RulesError(f"the scripted dealer {obstacle}; use the opponent rivals or minimiser")
    return opponent


def _reloads(position: Position, rules: Rules, reloads: int | None) -> int:
    if reloads is None:
        reloads = rules.default_reloads
    else:
        reloads = settings.named("reloads", read_reloads, reloads)
    if not rules.deals_items and rules.horizon == "fitted":
        # With nothing dealt there is nothing to fit: the rest of the round is small enough.
        charges = sum(seat.charges for seat in position.seats)
        return TO_THE_END if charges <= MOST_CHARGES_TO_THE_END else MAX_RELOADS
    if reloads and rules.deals_items and rules.search_deal == "random":
        raise DealNotEnumerableError(
            f"reloads={reloads} needs a deal that can be enumerated, and these rules deal at "
            "random. Play the position out with rollouts (buckshot.rollout), or use the classic "
            "rules, which deal one fixed hand"
        )
    return reloads


def _knowledge_errors(position: Position, seat: Seat) -> Iterator[str]:
    state, types = position.seats[seat], position.shell_types()
    if state.phoned:
        yield (
            f"{phoned_token(seat, state)}: {seat} is the advised seat and heard its own calls, "
            "so write what they said with known="
        )
    if any(offset not in types for offset, _ in state.known):
        yield f"{known_token(seat, state)}: {seat} is the advised seat, so write L or B, not ?"


def _dealer_errors(position: Position, rules: Rules, opponent: str) -> Iterator[str]:
    if opponent == SCRIPTED_DEALER:
        yield from script_errors(position, rules)
    elif token := dealer_token(position):
        yield f"{token}: only the scripted dealer has this memory; use the opponent dealer"
