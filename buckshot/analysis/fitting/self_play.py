"""Rounds of self-play on the real deals, and the target that each step gives the network."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from buckshot.common.errors import RulesError
from buckshot.common.slices import Slices
from buckshot.common.streams import stream
from buckshot.engine.bits import get, put
from buckshot.engine.constants import constants_for
from buckshot.engine.deals import Draw, Hands, Supply, draw_from
from buckshot.engine.hands import pack_hand
from buckshot.engine.packing import engine_charges, unpack_hand
from buckshot.engine.state import CHARGES, HAND, MOVER, STATE_WORDS
from buckshot.model.items import HAND_SIZE, Item
from buckshot.model.position import MAX_SHELLS, SEATS
from buckshot.model.rule_values import Load
from buckshot.model.rules import Rules
from buckshot.play.round import MOST_LOADS
from buckshot.solver.rivals.features import MOST_CHARGES
from buckshot.solver.rivals.maxn import Reach
from buckshot.solver.rivals.model import Network
from buckshot.solver.rivals.self_play import (
    DRAWS_A_STEP,
    ESTIMATED,
    EXPECTED,
    MOST_STEPS,
    STEP,
    play_load,
)
from buckshot.solver.rivals.workspace import borrowed_work, clear_table

TABLE_SIZES = (2, 3, 4)  # rounds take these in turn
_EXPLORATION = 0.03
# The share of rounds that start from any table that a person might type, and not from an opening.
_ODD_STARTS = 0.2


class Experience(NamedTuple):
    """The steps of some rounds, as rows of `STEP`, and every seat's target at each."""

    steps: NDArray[Any]
    targets: NDArray[np.float32]


class SelfPlay(NamedTuple):
    """How rounds are played.

    Attributes:
        network: The one that plays, and whose estimates make the targets.
        trace: TD(lambda)'s lambda: how far a target looks past the next estimate.
        exploited: If this is given, `network` takes one seat, and this one plays the others.
        explores: Whether some moves are random, and some rounds start from odd tables.
    """

    rules: Rules
    network: Network
    reach: Reach
    trace: float
    seed: int
    exploited: Network | None = None
    explores: bool = True

    def experience(self, numbers: range) -> Slices[Experience]:
        """Play the rounds with these numbers, and yield after each."""
        loads, ends = bytearray(), [0]
        with borrowed_work() as work, borrowed_work() as rivals_work:
            for number in numbers:
                self._play_round(number, work, rivals_work, loads)
                ends.append(len(loads) // STEP.itemsize)
                yield
        return _with_targets(np.frombuffer(loads, STEP), np.array(ends), self.trace)

    def marked_seat_wins(self, numbers: range) -> list[bool]:
        """Play these rounds, and return whether the seat that `network` takes won each."""
        with borrowed_work() as work, borrowed_work() as rivals_work:
            winners = (self._play_round(each, work, rivals_work, bytearray()) for each in numbers)
            return [bool(winner == work["marked"]) for winner in winners]

    def _play_round(self, number: int, work: Any, rivals_work: Any, loads: bytearray) -> int:
        """Play a round, append its steps to `loads`, and return its winner."""
        # Tables use other purposes, so a network never trains on the rounds that test it.
        rng = stream(self.seed, "self-play", number)
        draws = np.random.default_rng((self.seed, number))
        seats = SEATS[: TABLE_SIZES[number % len(TABLE_SIZES)]]
        rules = self.rules.for_seats(len(seats))
        is_odd = rng.random() < _ODD_STARTS * self.explores
        top = draw_from((1, MOST_CHARGES) if is_odd else rules.charges, rng.random)
        full = engine_charges(top, top, rules)
        supply = Supply(rules, [top] * len(seats), lambda *_: rng.random)
        words = np.zeros(STATE_WORDS, np.int64)
        words[-1] = put(0, MOVER, draw_from((0, len(seats) - 1), rng.random))
        for seat in seats:
            words[seat] = put(0, CHARGES, draw_from((1, full), rng.random) if is_odd else full)

        clear_table(work)
        rivals = self.network.record, work
        if self.exploited is not None:
            clear_table(rivals_work)
            work["marked"] = draw_from((0, len(seats) - 1), rng.random)
            rivals = self.exploited.record, rivals_work
        constants = constants_for(rules, (full,) * len(seats))
        records = list(map(np.asarray, (constants, self.network.record, work, *rivals)))
        steps = np.empty(MOST_STEPS, STEP)
        for load_number in range(1, MOST_LOADS):
            seat_words = words[: len(seats)].tolist()
            living = [seat for seat in seats if get(seat_words[seat], CHARGES)]
            if len(living) == 1:
                return living[0]
            hands = tuple(unpack_hand(get(word, HAND)) for word in seat_words)
            load, dealt = supply.draw(load_number, hands, living)
            if is_odd and load_number == 1:
                load, dealt = _odd_load(rng.random), _odd_hands(len(seats), rules, rng.random)
            for seat in living:
                hand = pack_hand(sorted(hands[seat] + dealt[seat]))
                words[seat] = put(seat_words[seat], HAND, hand)
            loaded = words, load.live, load.blank, load_number == 1
            exploration = _EXPLORATION * self.explores
            policy = *self.reach, exploration, draws.random((MOST_STEPS + 1, DRAWS_A_STEP))
            loads += steps[: play_load(*loaded, *policy, steps, *records)].tobytes()
        raise RulesError(f"a round under these rules did not end in {MOST_LOADS} loads")


def _odd_hands(seats: int, rules: Rules, draw: Draw) -> Hands:
    """Return hands of any size and with any items, although mostly of those that are dealt."""
    items, most = [*rules.item_pool * 3, *Item], draw_from((0, HAND_SIZE), draw)
    sizes = [draw_from((0, most), draw) for _ in range(seats)]
    return tuple(tuple(items[int(draw() * len(items))] for _ in range(size)) for size in sizes)


def _odd_load(draw: Draw) -> Load:
    size = draw_from((1, MAX_SHELLS), draw)
    live = draw_from((0, size), draw)
    return Load(live, size - live, 1)


def _with_targets(steps: NDArray[Any], ends: NDArray[np.int64], trace: float) -> Experience:
    """Compute TD(lambda) targets, with the luck of each move's outcome taken out.

    A step's target is the expected estimate after its best move, plus `trace` times the amount by
    which the next step's target beats that step's estimate. At a reload, the deal that was drawn
    stands in for the expectation. `ends` has 0, and then the end of each round's steps.
    """
    estimates, targets = steps["chances"][:, ESTIMATED], steps["chances"][:, EXPECTED].copy()
    reloads = np.flatnonzero(steps["reloads"])
    targets[reloads] = estimates[reloads + 1]
    # After a random move, what follows says nothing about the best one.
    carried = np.where(steps["explored"], 0, trace).astype(np.float32)[:, None]
    lengths = np.diff(ends)
    for back in range(2, lengths.max() + 1):
        at = ends[1:][lengths >= back] - back
        targets[at] += carried[at] * (targets[at + 1] - estimates[at + 1])
    return Experience(steps, targets)
