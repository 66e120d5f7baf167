"""The state graph of a duel as arrays, and the exact win probabilities computed from it."""

from __future__ import annotations

import functools
import itertools

import numpy as np
from numpy.typing import NDArray

from buckshot.compiling import jit
from buckshot.tournament import kernels
from buckshot.tournament.duel import Duel, GameState, shoot
from buckshot.tournament.kernels import AT_SELF, FINISHED, FIRST_WON, LIVE, OUTCOMES, SECOND_WON

# The probability of shooting oneself in each of a graph's `game_states`.
Policy = NDArray[np.float64]

_SEATS = 2
_BLOCK_SIZE = 1024


class Graph:
    """The states of a duel: the two finished ones, then each `GameState` once per seat to move."""

    def __init__(self, duel: Duel) -> None:
        self.duel = duel
        self.game_states = _game_states(duel)
        self._indices = {seen: index for index, seen in enumerate(self.game_states)}
        self.start = self._state(GameState(duel.live, duel.blank, duel.health, duel.health), 0)
        rows = [self._outcomes(seen, seat) for seen in self.game_states for seat in range(_SEATS)]
        self.successors = np.array([[0] * OUTCOMES] * FINISHED + rows, np.uint32)
        live = np.array([live / (live + blank) for live, blank, _, _ in self.game_states])
        self.live_chances = self.by_state(live, live)
        self._first_to_move = (np.arange(len(self.successors)) - FINISHED) % _SEATS == 0

    def turn(self, state: int) -> tuple[GameState, int]:
        """Return what the mover sees in an unfinished state, and the mover's seat."""
        index, seat = divmod(state - FINISHED, _SEATS)
        return self.game_states[index], seat

    def by_state(self, first: Policy | float, second: Policy | float) -> NDArray[np.float64]:
        table = np.zeros(len(self.successors))
        table[FINISHED::_SEATS], table[FINISHED + 1 :: _SEATS] = first, second
        return table

    def first_wins(self, first: Policy | None, second: Policy | None) -> float:
        """Return the first mover's exact win probability. A None policy plays a best response."""
        self_chances = self.by_state(
            *(kernels.BEST if each is None else each for each in (first, second))
        )
        return min(float(self._back_up(self_chances)[self.start]), 1.0)

    @functools.cached_property
    def minimax(self) -> Policy:
        self_chances = self.by_state(kernels.BEST, kernels.BEST)
        self._back_up(self_chances)
        return self_chances[FINISHED::_SEATS]

    def simulate(self, first: Policy, second: Policy, matches: int, seed: int) -> int:
        """Simulate matches, and return how many the first mover wins."""
        chances = (self.live_chances, self.by_state(first, second))
        limits = (np.rint(each * kernels.DRAWS).astype(np.uint64) for each in chances)
        playing = np.empty(_BLOCK_SIZE, np.uint32)
        arguments = (self.successors, *limits, self.start, matches, np.uint64(seed), playing)
        jit.load(kernels.count_first_wins, *arguments)
        # The generator wraps around on purpose, which numpy reports when nothing is compiled.
        with np.errstate(over="ignore"):
            return kernels.count_first_wins(*arguments)  # type: ignore[arg-type]

    def _back_up(self, self_chances: NDArray[np.float64]) -> NDArray[np.float64]:
        values = np.empty_like(self_chances)
        arguments = (self.successors, self.live_chances, self._first_to_move, self_chances, values)
        jit.load(kernels.back_up, *arguments)
        kernels.back_up(*arguments)
        return values

    def _state(self, seen: GameState, seat: int) -> int:
        return FINISHED + _SEATS * self._indices[seen] + seat

    def _outcomes(self, seen: GameState, seat: int) -> list[int]:
        row = [FIRST_WON] * OUTCOMES
        for at_self, is_live in itertools.product((False, True), repeat=2):
            if not (seen.live_shells if is_live else seen.blank_shells):
                continue
            after, keeps_turn = shoot(self.duel, seen, at_self, is_live)
            live, blank, health, opponent_health = after
            if not (health and opponent_health):
                winner = seat if health else 1 - seat
                state = (FIRST_WON, SECOND_WON)[winner]
            elif keeps_turn:
                state = self._state(after, seat)
            else:
                state = self._state(GameState(live, blank, opponent_health, health), 1 - seat)
            row[AT_SELF * at_self + LIVE * is_live] = state
        return row


@functools.lru_cache(maxsize=16)
def graph_of(duel: Duel) -> Graph:
    return Graph(duel)


def _game_states(duel: Duel) -> list[GameState]:
    """Return every `GameState`, ordered so that each shot leads to an earlier one.

    A live shell lowers the total health. A blank leaves fewer blanks, unless it was the last shell:
    then the tube held no live shell and now does.
    """
    healths = range(1, duel.health + 1)
    every = itertools.product(range(duel.live + 1), range(duel.blank + 1), healths, healths)
    game_states = [GameState(*seen) for seen in every if seen[0] + seen[1]]
    return sorted(
        game_states,
        key=lambda seen: (
            seen.health + seen.opponent_health,
            seen.live_shells == 0,
            seen.blank_shells,
        ),
    )
