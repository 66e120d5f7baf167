"""The state of a tracked run. It is immutable, so a refused line changes nothing."""

from __future__ import annotations

import functools
from dataclasses import dataclass, replace
from typing import Any

from buckshot.engine.deals import Hands
from buckshot.engine.packing import unpack
from buckshot.engine.state import FLIPPED, shared
from buckshot.engine.tube import CHAMBER, draw_chance, is_blind
from buckshot.knowledge.request import Request, make_request
from buckshot.knowledge.starts import starts_of
from buckshot.model.events import Acted, Loaded, Started
from buckshot.model.items import Item
from buckshot.model.names import SeatNames
from buckshot.model.opponents import SCRIPTED_DEALER
from buckshot.model.position import Position
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat
from buckshot.play.ledger import Ledger
from buckshot.play.record import PERSON, Narration, Record
from buckshot.play.replay import replay
from buckshot.play.runs import NOTHING_CARRIED, Carry, NextRound, empty_table, next_round
from buckshot.play.tracking.script import DealerStates

# Other seats' phone calls multiply the possible states, and change no shell's probability.
_FEW_STARTS = 64


@dataclass(frozen=True)
class RunSettings:
    """What the user chose. None leaves `opponent` or `reloads` to the rules.

    Attributes:
        rule_changes: The rules that the user changed. They are kept when the mode changes.
    """

    rules: Rules
    seat: Seat
    opponent: str | None
    reloads: int | None
    rule_changes: tuple[tuple[str, Any], ...]

    def request(self, position: Position) -> Request:
        return make_request(position, self.rules, self.opponent, self.seat, self.reloads)

    def in_mode(self, mode: str) -> RunSettings:
        start = {"preset": self.rules.preset, "mode": mode}
        return replace(self, rules=Rules.from_dict(start | dict(self.rule_changes)))


@dataclass(frozen=True)
class RunState:
    """A run after one line of narration. Its ledger is never changed.

    Attributes:
        pending: Items dealt for a load that is still to be shown.
        round: The round's number in its run, from 1.
        serial: How many rounds were started before it, in this run and earlier ones.
        earlier: The parts of the round before its last correction, where the ledger starts.
        dealer_states: The engine states that fit the dealer's acts so far. Empty without him.
        assumes_live: The line was the dealer's inverter, assumed to have left a live shell.
        line: The line that led here, as it is stored.
        text: The same, in words.
        caption: The same for a screen, which says "you" and "the dealer".
        note: A warning about it, such as that the rules do not give this load.
    """

    settings: RunSettings
    ledger: Ledger
    pending: Hands
    round: int = 1
    serial: int = 0
    carry: Carry = NOTHING_CARRIED
    earlier: tuple[Record, ...] = ()
    dealer_states: DealerStates = frozenset()
    assumes_live: bool = False
    line: str = ""
    text: str = ""
    caption: str = ""
    note: str = ""

    @classmethod
    def opening(cls, settings: RunSettings, position: Position, *, new_round: bool) -> RunState:
        """Start from a position. With `new_round`, the first load is still to come."""
        opponent = settings.request(position).opponent_model
        started = Started(position, None if new_round else settings.seat)
        ledger = Ledger(settings.rules, opponent, started)
        return cls(settings, ledger, ((),) * ledger.seats).reset_dealer_states()

    @classmethod
    def from_narration(cls, told: Narration) -> RunState:
        """Return the state before a narration's first line."""
        changes = tuple(told.rules.changes().items())
        settings = RunSettings(told.rules, told.seat, told.opponent, told.reloads, changes)
        table = told.start or empty_table(told.rules, max(2, told.seat + 1))
        run = cls.opening(settings, table, new_round=told.new_round or told.start is None)
        return replace(run, round=told.round_number, carry=told.carry)

    def as_opening(self) -> Narration:
        """Return a narration that begins here. This must be the first state of a round."""
        settings, started = self.settings, self.ledger.started
        chosen = settings.rules, settings.seat, settings.opponent, settings.reloads
        new_round = started.seat is None
        return Narration(*chosen, started.position, (), new_round, self.round, self.carry)

    def record(self) -> Record:
        """Return the round so far, without its narration."""
        names = tuple(
            PERSON if seat is self.settings.seat else "dealer" if self.against_dealer else str(seat)
            for seat in list(Seat)[: self.ledger.seats]
        )
        return replace(
            self._last_part(),
            players=names,
            carry=self.carry,
            round_number=self.round,
            earlier=self.earlier,
        )

    @functools.cached_property
    def position(self) -> Position:
        """What the user's seat has seen, with the items dealt so far."""
        view = self.ledger.view(self.settings.seat)
        for seat, dealt in zip(Seat, self.pending, strict=False):
            if dealt:
                view = view.replace_seat(seat, hand=view.seats[seat].hand + dealt)
        return view

    @functools.cached_property
    def chances(self) -> tuple[float, ...]:
        """Each shell's probability of being live, from the chamber on."""
        starts = starts_of(self.settings.request(self.position), _FEW_STARTS)
        # The weights add up to 1 only roughly. Dividing by their sum keeps a certainty at 1.
        total = sum(starts.chances)
        return tuple(
            sum(
                chance * draw_chance(state, at, int(at != CHAMBER or not shared(state, FLIPPED)))
                for state, chance in zip(starts.states, starts.chances, strict=True)
            )
            / total
            for at in range(len(self.position.tube))
        )

    @functools.cached_property
    def seen_ledger(self) -> Ledger:
        """The ledger without the types that were entered for shells which only others saw."""
        ledger, seat = self.ledger, self.settings.seat
        if not is_blind(ledger.state, seat):
            return ledger
        return replay(ledger.rules, ledger.opponent, ledger.events(seat))

    @property
    def has_begun(self) -> bool:
        """Whether anything has been loaded or dealt in this round."""
        return bool(self.ledger.load or any(self.pending) or self.earlier)

    @property
    def has_moves(self) -> bool:
        """Whether any seat has moved in this round, before a correction or since."""
        earlier = (event for part in self.earlier for event in part.events)
        return bool(self.ledger.steps) or any(isinstance(event, Acted) for event in earlier)

    @property
    def awaits_load(self) -> bool:
        return not self.ledger.is_over and not len(self.position.tube)

    @property
    def against_dealer(self) -> bool:
        return self.ledger.opponent == SCRIPTED_DEALER

    @property
    def names(self) -> SeatNames:
        return SeatNames.at_table(self.ledger.opponent, self.settings.seat)

    @property
    def seated_rules(self) -> Rules:
        """The rules for this number of seats."""
        return self.settings.rules.for_seats(self.ledger.seats)

    @property
    def next_round(self) -> NextRound:
        """What follows this round, once it is over."""
        won = self.ledger.winner is self.settings.seat
        return next_round(self.settings.rules, self.round, won=won)

    @property
    def may_double(self) -> bool:
        """Whether a set of Double or Nothing has just been won."""
        return self.next_round.doubles

    def table(self) -> Position:
        """Return the position to correct: without a pending deal, with every type entered."""
        ledger = self.ledger
        if len(ledger.events()) == 1:
            return ledger.started.position
        view = ledger.view(self.settings.seat)
        given = unpack(ledger.state, ledger.rules, ledger.maxima).seats
        for (seat, state), typed in zip(view.by_seat(), given, strict=True):
            view = view.replace_seat(
                seat, known=tuple((dict(state.known) | dict(typed.known)).items())
            )
        return view

    def corrected(self, position: Position, settings: RunSettings | None = None) -> RunState:
        """Go on with the same round from `position`."""
        new_round = self.ledger.load == 0 and not len(position.tube) and position.load == 1
        fresh = RunState.opening(settings or self.settings, position, new_round=new_round)
        pending = (self.pending + fresh.pending)[: fresh.ledger.seats]
        pending = pending if fresh.awaits_load else fresh.pending
        carry = self.carry if new_round and fresh.ledger.hands == self.carry.hands else Carry()
        return self.continued_as(replace(fresh, pending=pending, carry=carry))

    def continued_as(self, fresh: RunState) -> RunState:
        """Return an opening state as the next part of this round, whose history is kept."""
        part = self._last_part()
        happened = any(isinstance(event, Acted | Loaded) for event in part.events)
        earlier = (*self.earlier, part) if happened else self.earlier
        return replace(fresh, round=self.round, serial=self.serial, earlier=earlier)

    def reset_dealer_states(self) -> RunState:
        """Forget what the dealer's past acts implied, beyond what the position shows."""
        if not self.against_dealer or not len(self.position.tube):
            return replace(self, dealer_states=frozenset())
        starts = starts_of(self.settings.request(self.position))
        return replace(self, dealer_states=frozenset(starts.states))

    def hand(self, seat: Seat) -> tuple[Item, ...]:
        """Return a seat's items in the order of their arrival, where that is known."""
        kept, dealt = self._open_deal()
        self.position.seat(seat)  # Raises if there is no such seat.
        return kept[seat] + dealt[seat]

    def with_hand(self, seat: Seat, hand: tuple[Item, ...]) -> RunState:
        """Set a hand. Before a load's first move, changing the newest items amends its deal."""
        self.position.replace_seat(seat, hand=hand)  # Raises if the hand is invalid.
        kept, dealt = self._open_deal()
        events = self.ledger.events()
        if hand[: len(kept[seat])] == kept[seat]:
            dealt = _replace_hand(dealt, seat, hand[len(kept[seat]) :])
            if self.awaits_load:
                return replace(self, pending=dealt)
            if isinstance(events[-1], Loaded):
                amended = (*events[:-1], replace(events[-1], dealt=dealt))
                ledger = replay(self.ledger.rules, self.ledger.opponent, amended)
                return replace(self, ledger=ledger).reset_dealer_states()
        undealt = replace(self, pending=_replace_hand(self.pending, seat, ()))
        return undealt.corrected(self.table().replace_seat(seat, hand=hand))

    def _last_part(self) -> Record:
        return Record(self.ledger.rules, self.ledger.opponent, self.ledger.events())

    def _open_deal(self) -> tuple[Hands, Hands]:
        """Return the hands before the deal that can still be amended, and that deal."""
        *earlier, last = self.ledger.events()
        if isinstance(last, Loaded):
            return replay(self.ledger.rules, self.ledger.opponent, earlier).hands, last.dealt
        return tuple(state.hand for state in self.table().seats), self.pending


def _replace_hand(hands: Hands, seat: Seat, hand: tuple[Item, ...]) -> Hands:
    return (*hands[:seat], hand, *hands[seat + 1 :])
