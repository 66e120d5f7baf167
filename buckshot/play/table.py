"""A seeded round that knows the true order of its shells."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from buckshot.common import settings
from buckshot.common.errors import IllegalMoveError, PositionError, RulesError
from buckshot.common.streams import Seed, read_seed, stream
from buckshot.common.usage import recorded
from buckshot.engine import calls, deals
from buckshot.engine.bits import below, contains, get, put
from buckshot.engine.dealer import is_thought
from buckshot.engine.deals import Draw, draw_from, draw_weighted
from buckshot.engine.hands import NO_ITEM, PHONE
from buckshot.engine.moves import ITEM, OWNER
from buckshot.engine.packing import offsets_of, unpack
from buckshot.engine.state import DEALER, LIVE, MOVER, PINNED, PINNED_LIVE, State, is_alive, shared
from buckshot.engine.tube import shell_count
from buckshot.knowledge.request import choose_opponent, make_request
from buckshot.knowledge.starts import starts_of
from buckshot.knowledge.steps import Step
from buckshot.model.events import Event, Started
from buckshot.model.items import Item
from buckshot.model.moves import Move
from buckshot.model.position import MAX_SHELLS, SEATS, Position
from buckshot.model.rules import Rules, read_rules
from buckshot.model.seats import Seat
from buckshot.play.ledger import Ledger
from buckshot.play.runs import NOTHING_CARRIED, Carry, carry_from, table_with
from buckshot.solver.lines import LineStart, PlayedLine

if TYPE_CHECKING:
    from buckshot.play.record import Record
    from buckshot.solver.choose import Chooser

read_seats = settings.whole(2, len(Seat))


class Table(Ledger):
    """A round in play. It reloads by itself, and the same seed and moves give the same round.

    Args:
        rules: By default the game's Double or Nothing.
        seed: A whole number from 0, or a tuple of them.
        seats: 2 to 4. By default 2, or as many as `start` has.
        opponent: With "dealer", p2 is the scripted dealer. By default the rules choose.
        start: A position to begin from. What `seat` has not seen of it is drawn at random. An
            empty tube is filled at once, with the load after the position's own.
        seat: Whose view `start` is.
        carry: What the previous round passed on: see `Table.carry`.
    """

    _truth: State  # `state`, with every shell pinned
    _tosses: list[float]
    _dealer_may_know_more = True  # he has phoned in this load, or the table began within it

    @recorded
    def __init__(
        self,
        rules: Rules | None = None,
        *,
        seed: Seed = 0,
        seats: int | None = None,
        opponent: str | None = None,
        start: Position | str | None = None,
        seat: Seat | str = Seat.P1,
        carry: Carry | None = None,
    ) -> None:
        rules = read_rules(rules)
        self.seed, self.carried = read_seed(seed), carry or NOTHING_CARRIED
        position = None if start is None else Position.parse(start)
        seats = _seat_count(seats, position, self.carried)
        opponent = choose_opponent(rules, seats, Seat.P1, opponent)
        self._seated_rules = rules.for_seats(seats)
        if position is None:
            started = Started(self._new_round(seats))
        else:
            started = self._sample_start(position, rules, opponent, Seat.parse(seat))
        super().__init__(rules, opponent, started)
        drift = {(seat, item): offset for seat, item, offset in self.carried.drift}
        self._supply = deals.Supply(
            self._seated_rules, self.maxima, self._draw, self.carried.deck, drift
        )
        self._shuffle()
        self._reload_if_empty()

    def play(self, move: Move | str) -> None:
        """Make the mover's move. An illegal one changes nothing."""
        if self.dealer_to_move:
            raise IllegalMoveError(f"cannot {move}: it is the dealer's turn (call play_dealer)")
        self._play_code(self.find_move(move))

    def play_dealer(self) -> tuple[Event, ...]:
        """Make one move for the dealer, and return its events, with his private thoughts."""
        first = len(self._history)
        self.advance_dealer()
        return tuple(self._events_from(first))

    def advance_dealer(self) -> None:
        """Do what `play_dealer` does, but faster, because no events are built."""
        if not self.dealer_to_move:
            why = "the round is over" if self.is_over else f"it is {self.mover}'s choice"
            raise IllegalMoveError(f"the scripted dealer cannot act: {why}")
        while True:
            chances = dict(calls.dealer_moves(self.state, self.constants))
            move, *others = chances
            if others:
                toss = partial(self._dealers_tosses().pop, 0)
                move = draw_weighted([*chances], [*chances.values()], toss)
            self._play_code(move)
            if not is_thought(move):
                return

    def carry(self, *, items: bool = False) -> Carry:
        """Return what the next round starts with. Pass `items` to keep them, as doubling does."""
        return carry_from(self, items=items, drift=self._supply.drift, deck=self._supply.deck)

    def record(self, players: Sequence[str] = ()) -> Record:
        """Return the round so far, ready to be saved. `players` has a name for each seat."""
        from buckshot.play.record import Record

        return Record(
            self.rules, self.opponent, self.events(), tuple(players), self.seed, self.carried
        )

    def __repr__(self) -> str:
        now = f"won by {self.winner}" if self.is_over else f"{self.mover} to move"
        return f"<Table: {self.rules!r}, seed {self.seed}, load {self.load}, {now}>"

    def _play_code(self, move: int) -> None:
        real = calls.only_outcome(self._truth, move, self.constants) or self._draw_outcome(move)
        self._dealer_may_know_more |= self.dealer_to_move and get(move, ITEM) == PHONE
        after = calls.after_branch(self.state, move, real.branch, self.constants)
        self._advance([Step(self.state, move, real.branch, after, self.load)], real.state)

    def _advance(self, steps: list[Step], truth: State) -> None:
        for step in steps:
            self._count_theft(step)
        self._truth = truth
        self._enter_steps(steps)
        self._reload_if_empty()

    def _draw(self, purpose: str, *keys: int) -> Draw:
        return stream(self.seed, purpose, *keys).random

    def _coin(self, item: int) -> Draw:
        """Return the random stream of this mover, item and load. No other use advances it."""
        key = self.mover, item
        if key not in self._coins:
            self._coins[key] = self._draw("coin", self.load, *key)
        return self._coins[key]

    def _dealers_tosses(self) -> list[float]:
        """Return the random numbers that are left for the dealer's coin in this load.

        A shell leaves the tube between two tosses, and the last needs none, so one is always left.
        """
        if not self._tosses:
            draw = self._draw("coin", self.load, DEALER, NO_ITEM)
            self._tosses += [draw() for _ in range(MAX_SHELLS)]
        return self._tosses

    def _new_round(self, seats: int) -> Position:
        draw = self._draw("round")
        charges = deals.starting_charges(seats, self._seated_rules, draw)
        first = Seat(draw_from((0, seats - 1), draw) if self._seated_rules.random_first_turn else 0)
        return table_with(tuple(charges), self.carried, first)

    def _sample_start(self, position: Position, rules: Rules, opponent: str, seat: Seat) -> Started:
        starts = starts_of(make_request(position, rules, opponent, seat, reloads=0))
        state = draw_weighted(starts.states, starts.chances, self._draw("start"))
        maxima = (seat.maximum for seat in position.seats)
        return Started(position, seat, unpack(state, rules, maxima, position.load))

    def _shuffle(self) -> None:
        """Draw the type of every shell that is not pinned."""
        pinned, live = shared(self.state, PINNED), shared(self.state, PINNED_LIVE)
        shells = shell_count(self.state)
        unpinned = [at for at in range(shells) if not contains(pinned, at)]
        if unpinned:
            order = deals.shuffled(unpinned, self._draw("shuffle", self.load))
            live |= offsets_of(order[: shared(self.state, LIVE) - live.bit_count()])
        *seats, word = self.state
        word = put(put(word, PINNED, below(shells)), PINNED_LIVE, live)
        self._truth = State._make((*seats, word))
        self._coins: dict[tuple[int, int], Draw] = {}
        self._tosses = []

    def _draw_outcome(self, move: int) -> calls.Outcome:
        possible = calls.outcomes(self._truth, move, self.constants)
        chances = [outcome.chance for outcome in possible]
        return draw_weighted(possible, chances, self._coin(get(move, ITEM)))

    def _count_theft(self, step: Step) -> None:
        if item := get(step.move, ITEM):
            owner, mover = get(step.move, OWNER), shared(step.before, MOVER)
            if owner != mover:
                self._supply.count_theft(Item(item), Seat(mover), Seat(owner))

    def _reload_if_empty(self) -> None:
        if shell_count(self.state) or self.is_over:
            return
        living = (seat for seat in SEATS[: self.seats] if is_alive(self.state, seat))
        load, dealt = self._supply.draw(self.load + 1, self.hands, living)
        self.enter_load(load.live, load.blank, dealt)
        self._shuffle()
        self._dealer_may_know_more = False


def fast_forward(table: Table, chooser: Chooser) -> PlayedLine:
    """Play the solver's moves for p1 and the dealer's script, as far as the kernel can go."""
    tosses = table._dealers_tosses()
    line = chooser.play_on(
        LineStart(table.state, table._truth, table.load, tosses, table._dealer_may_know_more)
    )
    del tosses[: line.coins_used]
    if line.steps:
        table._advance(line.steps, line.truth)
    if line.to_draw is not None:
        table._play_code(line.to_draw)
    return line


def _seat_count(seats: int | None, start: Position | None, carry: Carry) -> int:
    if not isinstance(carry, Carry):
        raise RulesError(f"carry comes from Table.carry(), unlike {carry!r}")
    if start is not None and carry.hands:
        raise PositionError("the start position has its own items, so none can be carried into it")
    implied = len(carry.hands if start is None else start.seats)
    count = settings.named("seats", read_seats, (implied or 2) if seats is None else seats)
    if carry.first is not None and carry.first >= count:
        raise PositionError(f"carry.first is {carry.first}, who is not at a table of {count}")
    if implied and implied != count:
        source = "carry" if start is None else "the start position"
        raise PositionError(f"{source} has {implied} seats, not {count}")
    return count
