"""Finds only the best move, for players. The other moves get bounds, which is faster."""

from __future__ import annotations

import contextlib
import functools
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
from buckshot.solver.exhaustive import ExhaustiveSearch
from buckshot.solver.horizon import Horizon
from buckshot.solver.horizon_store import choose_horizon
from buckshot.solver.lines import LineStart, PlayedLine
from buckshot.solver.passes import deepest_pass
from buckshot.solver.ranking import TIE, best_group
from buckshot.solver.search import Depth, OutOfNodes, Search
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
        self._load: int | None = None  # whose positions the table holds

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
        search = self.open(request, limits, horizon)
        values, complete = run_slices(self._evaluate(starts, moves, request.position.load))
        move = unpack_move(moves[run_slices(best_index(search, starts, moves, values))], first)
        tied = (unpack_move(moves[index], first) for index in best_group(values))
        targets = _at_each_target(move, list(tied)) if request.has_rivals else ()
        return Choice(move, max(values), complete and not starts.calls_ignored, targets)

    def open(self, request: Request, limits: Limits, horizon: Horizon | None) -> Search:
        """Return a search for this request's rules and seat: the open one, if it has the same."""
        horizon = choose_horizon(request, horizon)
        model = request.rules, request.opponent_model, request.search_reloads, horizon
        settings = *model, request.seat, limits
        if not self._search or settings != self._settings:
            self._exit_stack.close()
            self._search = self._exit_stack.push(open_search(request, limits, horizon))
            self._settings, self._load = settings, None
        return self._search

    def play_on(self, start: LineStart) -> PlayedLine:
        """Run `ExhaustiveSearch.play_on` in the open search, which must be against the dealer.

        It gets only a quarter of the node limit. A search that needs more is left to `best_move`,
        which starts it again with the whole limit and the fallback.
        """
        search = self._search
        assert isinstance(search, ExhaustiveSearch)
        if start.load != self._load:
            search.begin(Depth(search.request.search_reloads), search.limits.node_limit // 4)
        line = search.play_on(start)
        self._load = None if line.met_limit else start.load
        return line

    def _evaluate(
        self, starts: Starts, moves: list[int], load: int
    ) -> Slices[tuple[list[float], bool]]:
        """Compute the values of the moves, and whether they were searched to the full depth."""
        assert self._search is not None
        search = functools.partial(self._search.move_values, starts, moves, _MARGIN)
        if load == self._load:
            with contextlib.suppress(OutOfNodes):
                return (yield from search()), True
        deepest = yield from deepest_pass(self._search, search)
        self._load = None if deepest.limit else load
        return deepest.result, not deepest.limit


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
