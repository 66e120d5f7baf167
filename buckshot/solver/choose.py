"""Finds only the best move, for players. The other moves get bounds, which is faster."""

from __future__ import annotations

import contextlib
from typing import Any, NamedTuple

from buckshot.common.errors import PositionError
from buckshot.common.slices import Slices, run_slices
from buckshot.engine.packing import unpack_move
from buckshot.engine.state import MOVER, shared
from buckshot.knowledge.request import Request
from buckshot.knowledge.starts import Starts, starts_of
from buckshot.model.limits import ADVICE_LIMITS, Limits
from buckshot.model.moves import Move
from buckshot.solver.choices import choices, most_starts
from buckshot.solver.horizon import Horizon
from buckshot.solver.horizon_store import choose_horizon
from buckshot.solver.passes import deepest_pass
from buckshot.solver.ranking import TIE, tied_groups
from buckshot.solver.search import OutOfNodes, Search
from buckshot.solver.searches import open_search
from buckshot.solver.tie_break import best_index

# Moves that tie with the best still need exact values.
_MARGIN = 2 * TIE


class Choice(NamedTuple):
    """The move that a player picks.

    Attributes:
        value: The win chance that the player quotes for it, or None if it quotes none.
        complete: False if the search behind the quote met a limit.
        targets: If other seats expect it to pick evenly among tied targets, the move at each.
    """

    move: Move
    value: float | None = None
    complete: bool = True
    targets: tuple[Move, ...] = ()


class Chooser:
    """A context manager that finds the best moves of one round.

    A seat's consecutive searches within a load share a transposition table. The first has visited
    most of the positions that follow, so the rest cost almost nothing. They also share its node
    limit, and a search that reaches the limit starts again with an empty table.
    """

    def __init__(self) -> None:
        self._exit_stack = contextlib.ExitStack()
        self._search: Search | None = None
        self._settings: tuple[object, ...] | None = None

    def __enter__(self) -> Chooser:
        return self

    def __exit__(self, *exception: Any) -> None:
        self._search = None
        self._exit_stack.__exit__(*exception)

    def best_move(self, request: Request, limits: Limits, horizon: Horizon | None = None) -> Choice:
        """Return the move that `advise` lists first. The advised seat must be to move."""
        starts = starts_of(request, most_starts(request, limits.node_limit))
        moves, first = choices(request, starts), starts.states[0]
        if not moves or shared(first, MOVER) != request.seat:
            raise PositionError(f"{request.seat} has no move to choose in {request.position}")
        horizon = choose_horizon(request, horizon)
        values, full_depth = run_slices(self._evaluate(request, limits, horizon, starts, moves))
        assert self._search is not None
        best = moves[run_slices(best_index(self._search, starts, moves, values))]
        complete = full_depth and not starts.calls_ignored
        move = unpack_move(best, first)
        tied = [unpack_move(moves[index], first) for index in tied_groups(values)[0]]
        targets = _at_each_target(move, tied) if request.has_rivals else ()
        return Choice(move, max(values), complete, targets)

    def _evaluate(
        self, request: Request, limits: Limits, horizon: Horizon, starts: Starts, moves: list[int]
    ) -> Slices[tuple[list[float], bool]]:
        """Compute the values of the moves, and whether they were searched to the full depth."""
        model = request.rules, request.opponent_model, request.search_reloads, horizon
        settings = *model, request.seat, request.position.load, limits
        if self._search and settings == self._settings:
            with contextlib.suppress(OutOfNodes):
                return (yield from self._search.move_values(starts, moves, _MARGIN)), True
        self._exit_stack.close()
        self._search = search = open_search(request, limits, horizon)
        self._exit_stack.push(search)
        deepest = yield from deepest_pass(
            search, lambda: search.move_values(starts, moves, _MARGIN)
        )
        full_depth = deepest.limit is None
        self._settings = settings if full_depth else None
        return deepest.result, full_depth


def _at_each_target(move: Move, tied: list[Move]) -> tuple[Move, ...]:
    """Return the tied moves that do the same to some rival, if there are several."""
    alike = tuple(each for each in tied if each.target is not None and each.item is move.item)
    return alike if move in alike and len(alike) > 1 else ()


def best_move(
    request: Request, limits: Limits = ADVICE_LIMITS, horizon: Horizon | None = None
) -> Choice:
    """Return `Chooser.best_move` from a search that shares no table."""
    with Chooser() as chooser:
        return chooser.best_move(request, limits, horizon)
