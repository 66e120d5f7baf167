"""Rounds that are played as fast as possible: the engine's steps and deals, with no record."""

from __future__ import annotations

import functools
import random
from typing import Any

import numpy as np

from buckshot.compiling.jit import helper, kernel, routine
from buckshot.engine.bits import get, put
from buckshot.engine.calls import ALL_ITEMS, state_in_row
from buckshot.engine.constants import Constants
from buckshot.engine.dealer import dealer_choice
from buckshot.engine.deals import Supply, draw_from, starting_charges
from buckshot.engine.hands import pack_hand
from buckshot.engine.moves import ITEM, MAX_MOVES, OWNER, is_shot, list_legal_moves
from buckshot.engine.packing import constants_of, pack, unpack, unpack_hand
from buckshot.engine.state import (
    CHARGES,
    DEALER,
    HAND,
    MOVER,
    NOBODY,
    SEEN,
    State,
    living_count,
    shared,
    with_seat,
)
from buckshot.engine.step import branch_chance, branch_count, step
from buckshot.engine.tube import shell_count, view_of
from buckshot.engine.turns import begin_load, next_living
from buckshot.envs.actions import action_of_code, read_action
from buckshot.envs.observations import Mask, Observation, observe
from buckshot.model.items import HAND_SIZE, Item
from buckshot.model.position import MAX_SHELLS, SEATS, Position
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat
from buckshot.play.round import MOST_LOADS
from buckshot.play.runs import Carry, table_with

# In one call: every shell with the dealer's thoughts about it, and two full hands.
_MOST_STEPS = 4 * MAX_SHELLS + 2 * HAND_SIZE
_WORK = np.dtype(
    [
        ("scripted", np.int64),
        ("moves", np.int64, MAX_MOVES),
        ("theft_count", np.int64),
        ("thefts", np.int64, (_MOST_STEPS, 3)),  # the item, the thief and the victim
    ],
    align=True,
)

# What a kernel returns: the mover or the winner, the living seats, the shells and the thefts.
_Status = tuple[int, int, int, int]
_ILLEGAL = (NOBODY, 0, 0, 0)


class Episodes:
    """Successive rounds at one table. With `scripted`, p2 is the dealer. Call `begin` first.

    Attributes:
        mover: The seat whose choice it is, or the winner once the round `is_over`.
        is_endless: The round was stopped, as one may need to be under changed rules.
    """

    def __init__(self, rules: Rules, seats: int, scripted: bool, rng: np.random.Generator) -> None:
        self.rng, self._rules, self._seats = rng, rules.for_seats(seats), SEATS[:seats]
        # The deals draw one number at a time, at which Python's generator is far quicker.
        self._draw = random.Random(int(rng.integers(2**63))).random
        self._draws, self._work = np.empty((_MOST_STEPS, 2)), np.zeros((), _WORK)
        self._work["scripted"] = scripted
        self._empty_table = functools.cache(functools.partial(_empty_table, self._rules))

    def begin(self) -> None:
        """Start a new round, and play on to its first choice."""
        rules, seats, draw = self._rules, len(self._seats), self._draw
        self._maxima, self._loads = tuple(starting_charges(seats, rules, draw)), 0
        first = draw_from((0, seats - 1), draw) if rules.random_first_turn else 0
        words, self._constants = self._empty_table(self._maxima, first)
        self._words, self._supply = words.copy(), Supply(rules, self._maxima, lambda *_: draw)
        self._play_on((first, seats, 0, 0))

    def observe(self, seat: int) -> tuple[Observation, Mask]:
        return observe(self._words, seat, self._constants)

    def view(self, seat: int) -> Position:
        """Return the table with the shells that `seat` has seen, and no trace of others' looks."""
        state = view_of(State._make(self._words[0].tolist()), seat)
        for other in self._seats:
            state = state if other == seat else with_seat(state, other, SEEN, 0)
        return unpack(state, self._rules, self._maxima, self._loads)

    def act(self, action: object) -> bool:
        """Take the mover's action and play on to the next choice. Return False if it is illegal."""
        chosen, draws = read_action(action), self.rng.random(out=self._draws)
        status = _act(self._words, chosen, draws, self._constants, self._work)
        if status != _ILLEGAL:
            self._play_on(status)
        return status != _ILLEGAL

    def _play_on(self, status: _Status) -> None:
        """Count a kernel's thefts, and reload for as long as the gun is empty."""
        while True:
            self.mover, living, shells, thefts = status
            for item, thief, victim in self._work["thefts"][:thefts].tolist() if thefts else ():
                self._supply.count_theft(Item(item), SEATS[thief], SEATS[victim])
            self.is_over, self.is_endless = living == 1, self._loads > MOST_LOADS
            if self.is_over or shells or self.is_endless:
                return
            status = self._reload()

    def _reload(self) -> _Status:
        self._loads += 1
        words = self._words[0].tolist()
        hands = tuple([unpack_hand(get(words[seat], HAND)) for seat in self._seats])
        living = [seat for seat in self._seats if get(words[seat], CHARGES)]
        load, dealt = self._supply.draw(self._loads, hands, living)
        for seat in living:
            words[seat] = put(words[seat], HAND, pack_hand(hands[seat] + dealt[seat]))
        self._words[0] = words
        filling, draws = (load.live, load.blank, self._loads == 1), self.rng.random(out=self._draws)
        return _load(self._words, *filling, draws, self._constants, self._work)


def _empty_table(rules: Rules, maxima: tuple[int, ...], first: int) -> tuple[Any, Any]:
    table = table_with(maxima, Carry(first=Seat(first)))
    return np.array([pack(table, rules)], np.int64), np.asarray(constants_of(table, rules))


@routine
def _take(state: State, move: int, draw: float, rules: Constants, work: Any) -> State:
    """Make a move, with the outcome that `draw` picks."""
    mover, drawn = shared(state, MOVER), 0
    if not is_shot(move) and get(move, OWNER) != mover:
        row, thefts = work.theft_count, work.thefts
        thefts[row, 0], thefts[row, 1], thefts[row, 2] = get(move, ITEM), mover, get(move, OWNER)
        work.theft_count += 1
    for branch in range(branch_count(state, move, rules)):
        chance = branch_chance(state, move, branch, rules)
        if chance > 0.0 and draw >= 0.0:
            drawn, draw = branch, draw - chance
    return step(state, move, drawn, rules)


@helper
def _finish(state: State, words: Any, draws: Any, rules: Constants, work: Any) -> _Status:
    """Play the dealer's turn if it is one, and write the state back. It skips `draws[0]`."""
    for row in range(1, len(draws)):
        is_his_turn = work.scripted and shared(state, MOVER) == DEALER
        if not (is_his_turn and shell_count(state) and living_count(state) > 1):
            break
        move, chance, otherwise = dealer_choice(state, rules)
        state = _take(
            state, move if draws[row, 0] < chance else otherwise, draws[row, 1], rules, work
        )
    words[0, 0], words[0, 1], words[0, 2], words[0, 3], words[0, 4] = state
    mover, living, thefts = shared(state, MOVER), living_count(state), work.theft_count
    work.theft_count = 0
    return next_living(state, mover) if living == 1 else mover, living, shell_count(state), thefts


@kernel
def _act(words: Any, action: int, draws: Any, boxed: Any, boxed_work: Any) -> _Status:
    state, rules, work = state_in_row(words, 0), boxed[()], boxed_work[()]
    for index in range(list_legal_moves(state, ALL_ITEMS, rules, work.moves)):
        if action_of_code(work.moves[index], shared(state, MOVER), rules.seats) == action:
            state = _take(state, work.moves[index], draws[0, 0], rules, work)
            return _finish(state, words, draws, rules, work)
    return _ILLEGAL


@kernel
def _load(
    words: Any, live: int, blank: int, is_first: bool, draws: Any, boxed: Any, boxed_work: Any
) -> _Status:
    state = begin_load(state_in_row(words, 0), live, blank, is_first, boxed[()])
    return _finish(state, words, draws, boxed[()], boxed_work[()])
