"""Every state of a duel as a row of tables, and the exact values that follow from them."""

from __future__ import annotations

import functools
import itertools

import numpy as np
from numpy.typing import NDArray

from buckshot.compiling import jit
from buckshot.tournament import kernels
from buckshot.tournament.duel import Duel, GameState, shoot
from buckshot.tournament.kernels import AT_SELF, FINISHED, FIRST_WON, LIVE, OUTCOMES, SECOND_WON

# The chance of shooting oneself in each of a graph's views.
Policy = NDArray[np.float64]

_SEATS = 2
_MATCHES_IN_A_BLOCK = 1024


class Graph:
    """After the finished states, each view has two: the first seat to move, then the second."""

    def __init__(self, duel: Duel) -> None:
        self.duel = duel
        self.views = _views(duel)
        self._places = {view: place for place, view in enumerate(self.views)}
        self.start = self._state(GameState(duel.live, duel.blank, duel.health, duel.health), 0)
        rows = [self._outcomes(view, seat) for view in self.views for seat in range(_SEATS)]
        self.successors = np.array([[0] * OUTCOMES] * FINISHED + rows, np.uint32)
        live = np.array([live / (live + blank) for live, blank, _, _ in self.views])
        self.live_chances = self.by_state(live, live)
        self._first_to_move = (np.arange(len(self.successors)) - FINISHED) % _SEATS == 0

    def turn(self, state: int) -> tuple[GameState, int]:
        """What the mover sees in an unfinished state, and its seat."""
        place, seat = divmod(state - FINISHED, _SEATS)
        return self.views[place], seat

    def by_state(self, first: Policy | float, second: Policy | float) -> NDArray[np.float64]:
        table = np.zeros(len(self.successors))
        table[FINISHED::_SEATS], table[FINISHED + 1 :: _SEATS] = first, second
        return table

    def first_wins(self, first: Policy | None, second: Policy | None) -> float:
        """The first mover's exact chance. A seat with no policy plays the best response."""
        aims = self.by_state(*(kernels.BEST if each is None else each for each in (first, second)))
        return min(float(self._back_up(aims)[self.start]), 1.0)

    @functools.cached_property
    def minimax(self) -> Policy:
        aims = self.by_state(kernels.BEST, kernels.BEST)
        self._back_up(aims)
        return aims[FINISHED::_SEATS]

    def simulate(self, first: Policy, second: Policy, matches: int, seed: int) -> int:
        """How many matches the first mover wins."""
        chances = (self.live_chances, self.by_state(first, second))
        limits = (np.rint(each * kernels.DRAWS).astype(np.uint64) for each in chances)
        playing = np.empty(_MATCHES_IN_A_BLOCK, np.uint32)
        arguments = (self.successors, *limits, self.start, matches, np.uint64(seed), playing)
        jit.load(kernels.count_first_wins, *arguments)
        # The generator wraps around on purpose, which numpy reports when nothing is compiled.
        with np.errstate(over="ignore"):
            return kernels.count_first_wins(*arguments)  # type: ignore[arg-type]

    def _back_up(self, aims: NDArray[np.float64]) -> NDArray[np.float64]:
        values = np.empty_like(aims)
        arguments = (self.successors, self.live_chances, self._first_to_move, aims, values)
        jit.load(kernels.back_up, *arguments)
        kernels.back_up(*arguments)
        return values

    def _state(self, view: GameState, seat: int) -> int:
        return FINISHED + _SEATS * self._places[view] + seat

    def _outcomes(self, view: GameState, seat: int) -> list[int]:
        row = [FIRST_WON] * OUTCOMES
        for at_self, is_live in itertools.product((False, True), repeat=2):
            if not (view.live_shells if is_live else view.blank_shells):
                continue
            after, keeps_turn = shoot(self.duel, view, at_self, is_live)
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


def _views(duel: Duel) -> list[GameState]:
    """Ordered so that every shot leads to an earlier view.

    A live shell lowers the total health. A blank leaves fewer blanks, unless it was the last shell:
    then the tube held no live shell and now does.
    """
    healths = range(1, duel.health + 1)
    every = itertools.product(range(duel.live + 1), range(duel.blank + 1), healths, healths)
    views = [GameState(*view) for view in every if view[0] + view[1]]
    return sorted(
        views,
        key=lambda view: (
            view.health + view.opponent_health,
            view.live_shells == 0,
            view.blank_shells,
        ),
    )
