"""A tracked run at one moment. Every change gives a new scene, so a refusal changes nothing."""

from __future__ import annotations

import dataclasses
import functools
from dataclasses import dataclass, replace
from typing import Any

from buckshot.engine.deals import Hands
from buckshot.engine.packing import unpack
from buckshot.engine.state import FLIPPED, shared
from buckshot.engine.tube import CHAMBER, draw_chance, is_blind
from buckshot.knowledge.request import Request, make_request
from buckshot.knowledge.starts import starts_of
from buckshot.model.events import Loaded, Started
from buckshot.model.items import Item
from buckshot.model.opponents import SCRIPTED_DEALER
from buckshot.model.position import Position, SeatState
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat
from buckshot.play.ledger import Ledger
from buckshot.play.replay import replay
from buckshot.play.table import NOTHING_CARRIED, Carry
from buckshot.play.tracking.script import Minds

ROUNDS_IN_A_SET = 3

# Others' phone calls multiply the starts, and change no shell's chance.
_FEW_STARTS = 64


@dataclass(frozen=True)
class Setup:
    """What the user chose. None leaves `opponent` or `reloads` to the rules.

    Attributes:
        typed: The rules changed by hand, which outlast a change of mode.
    """

    rules: Rules
    seat: Seat
    opponent: str | None
    reloads: int | None
    typed: tuple[tuple[str, Any], ...]

    def request(self, position: Position) -> Request:
        return make_request(position, self.rules, self.opponent, self.seat, self.reloads)

    def in_mode(self, mode: str) -> Setup:
        start = {"preset": self.rules.preset, "mode": mode}
        return replace(self, rules=Rules.from_dict(start | dict(self.typed)))


@dataclass(frozen=True)
class Scene:
    """The ledger is never changed once a scene holds it.

    Attributes:
        pending: Items dealt for a load that is still to be shown.
        round: The round's number in its run, from 1.
        serial: How many rounds were started before it, in this run and earlier ones.
        minds: See `script`. Empty when p2 is not the dealer.
        said: The line that led here, as it is stored.
        told: The same, in words.
        note: What was surprising about it.
    """

    setup: Setup
    ledger: Ledger
    pending: Hands
    round: int = 1
    serial: int = 0
    carry: Carry = NOTHING_CARRIED
    minds: Minds = frozenset()
    said: str = ""
    told: str = ""
    note: str = ""

    @classmethod
    def opening(cls, setup: Setup, position: Position, *, new_round: bool) -> Scene:
        """`new_round`: the first load is still to come."""
        opponent = setup.request(position).opponent_model
        ledger = Ledger(setup.rules, opponent, Started(position, None if new_round else setup.seat))
        return cls(setup, ledger, ((),) * ledger.seats).with_fresh_minds()

    @functools.cached_property
    def position(self) -> Position:
        """What the user's seat has seen, with the items dealt so far."""
        view = self.ledger.view(self.setup.seat)
        for seat, dealt in zip(Seat, self.pending, strict=False):
            if dealt:
                view = view.replace_seat(seat, hand=view.seats[seat].hand + dealt)
        return view

    @functools.cached_property
    def chances(self) -> tuple[float, ...]:
        """Each shell's chance of firing, from the chamber on."""
        starts = starts_of(self.setup.request(self.position), _FEW_STARTS)
        return tuple(
            sum(
                chance * draw_chance(state, at, int(at != CHAMBER or not shared(state, FLIPPED)))
                for state, chance in zip(starts.states, starts.chances, strict=True)
            )
            for at in range(len(self.position.tube))
        )

    @functools.cached_property
    def sure_ledger(self) -> Ledger:
        """The ledger without the types that were given for shells which only others saw."""
        ledger, seat = self.ledger, self.setup.seat
        if not is_blind(ledger.state, seat):
            return ledger
        return replay(ledger.rules, ledger.opponent, ledger.events(seat))

    @property
    def awaits_load(self) -> bool:
        return not self.ledger.is_over and not len(self.position.tube)

    @property
    def won(self) -> bool:
        return self.ledger.winner is self.setup.seat

    @property
    def may_double(self) -> bool:
        """Whether a set of Double or Nothing has just been won."""
        return self.won and self.setup.rules.mode == "don" and self.round % ROUNDS_IN_A_SET == 0

    def table(self) -> Position:
        """The position to correct: without a pending deal, and with all the types ever given."""
        ledger = self.ledger
        if len(ledger.events()) == 1:
            return ledger.started.position
        view = ledger.view(self.setup.seat)
        given = unpack(ledger.state, ledger.rules, ledger.maxima).seats
        for (seat, state), typed in zip(view.by_seat(), given, strict=True):
            view = view.replace_seat(
                seat, known=tuple((dict(state.known) | dict(typed.known)).items())
            )
        return view

    def corrected(self, position: Position, setup: Setup | None = None) -> Scene:
        """The round taken up afresh from `position`, which is where its record then starts."""
        new_round = self.ledger.load == 0 and not len(position.tube) and position.load == 1
        fresh = Scene.opening(setup or self.setup, position, new_round=new_round)
        pending = (self.pending + fresh.pending)[: fresh.ledger.seats]
        pending = pending if fresh.awaits_load else fresh.pending
        carry = self.carry if new_round and fresh.ledger.hands == self.carry.hands else Carry()
        return replace(fresh, pending=pending, round=self.round, serial=self.serial, carry=carry)

    def with_fresh_minds(self) -> Scene:
        """Forget what the dealer's past acts said of his mind, beyond what the position shows."""
        if self.ledger.opponent != SCRIPTED_DEALER or not len(self.position.tube):
            return replace(self, minds=frozenset())
        return replace(self, minds=frozenset(starts_of(self.setup.request(self.position)).states))

    def hand(self, seat: Seat) -> tuple[Item, ...]:
        """A seat's items in the order of their arrival, where that is known."""
        kept, dealt = self._deal_under_way()
        self.position.seat(seat)
        return kept[seat] + dealt[seat]

    def with_hand(self, seat: Seat, hand: tuple[Item, ...]) -> Scene:
        """Until a load's first move, a change to the newest items just amends its deal."""
        self.position.replace_seat(seat, hand=hand)
        kept, dealt = self._deal_under_way()
        events = self.ledger.events()
        if hand[: len(kept[seat])] == kept[seat]:
            dealt = _with(dealt, seat, hand[len(kept[seat]) :])
            if self.awaits_load:
                return replace(self, pending=dealt)
            if isinstance(events[-1], Loaded):
                amended = (*events[:-1], dataclasses.replace(events[-1], dealt=dealt))
                ledger = replay(self.ledger.rules, self.ledger.opponent, amended)
                return replace(self, ledger=ledger).with_fresh_minds()
        undealt = replace(self, pending=_with(self.pending, seat, ()))
        return undealt.corrected(self.table().replace_seat(seat, hand=hand))

    def _deal_under_way(self) -> tuple[Hands, Hands]:
        *earlier, last = self.ledger.events()
        if isinstance(last, Loaded):
            return replay(self.ledger.rules, self.ledger.opponent, earlier).hands, last.dealt
        return tuple(state.hand for state in self.table().seats), self.pending


def empty_table(rules: Rules, seats: int, charges: int | None = None) -> Position:
    """A round's start. Without `charges`, on the most that the rules give."""
    charges = charges or rules.for_seats(seats).charges[1]
    return Position((SeatState(charges, charges),) * seats)


def _with(hands: Hands, seat: Seat, hand: tuple[Item, ...]) -> Hands:
    return (*hands[:seat], hand, *hands[seat + 1 :])
