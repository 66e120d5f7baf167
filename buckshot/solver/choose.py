"""The best move alone, for players. It skips the exact values of the moves that lose."""

from __future__ import annotations

import contextlib
from typing import Any, NamedTuple

from buckshot.common.errors import PositionError
from buckshot.engine.packing import unpack_move
from buckshot.engine.state import MOVER, shared
from buckshot.knowledge.request import Request
from buckshot.knowledge.starts import Starts, starts_of
from buckshot.model.limits import ADVICE_LIMITS, Limits
from buckshot.model.moves import Move
from buckshot.solver.advise import choices, most_starts
from buckshot.solver.horizon import Horizon
from buckshot.solver.horizon_store import choose_horizon
from buckshot.solver.passes import deepest_pass
from buckshot.solver.ranking import TIE, only_spends, tied_groups
from buckshot.solver.search import Depth, OutOfNodes, Search

_MARGIN = 2 * TIE


class Choice(NamedTuple):
    """The move that a player picks.

    Attributes:
        value: The win chance that the player quotes for it, or None if it quotes none.
        complete: False if the search behind the quote met a limit.
    """

    move: Move
    value: float | None = None
    complete: bool = True


class Chooser:
    """A context manager for one round's choices. A seat's run of them in a load shares a table.

    The first search has met most of the positions that follow, so the rest cost almost nothing.
    They share its node limit too, and one that meets it starts afresh.
    """

    def __init__(self) -> None:
        self._holding = contextlib.ExitStack()
        self._search: Search | None = None
        self._terms: tuple[object, ...] | None = None

    def __enter__(self) -> Chooser:
        return self

    def __exit__(self, *failure: Any) -> None:
        self._search = None
        self._holding.__exit__(*failure)

    def best_move(self, request: Request, limits: Limits, horizon: Horizon | None = None) -> Choice:
        """Return the move that `advise` lists first. The advised seat must be to move."""
        starts = starts_of(request, most_starts(limits.node_limit))
        moves, first = choices(request, starts), starts.states[0]
        if not moves or shared(first, MOVER) != request.seat:
            raise PositionError(f"{request.seat} has no move to choose in {request.position}")
        horizon = choose_horizon(request, horizon)
        values, in_full = self._evaluate(request, limits, horizon, starts, moves)
        tied, rules = [moves[index] for index in tied_groups(values)[0]], request.constants
        useful = (
            move for move in tied if len(tied) == 1 or not only_spends(move, starts.states, rules)
        )
        complete = in_full and not starts.calls_ignored
        return Choice(unpack_move(next(useful, tied[0]), first), max(values), complete)

    def _evaluate(
        self, request: Request, limits: Limits, horizon: Horizon, starts: Starts, moves: list[int]
    ) -> tuple[list[float], bool]:
        """Return the values of the moves, and whether they were searched to the full depth."""
        model = request.rules, request.opponent_model, request.search_reloads, horizon
        terms = *model, request.seat, request.position.load, limits
        if self._search and terms == self._terms:
            with contextlib.suppress(OutOfNodes):
                return self._search.move_values(starts, moves, _MARGIN), True
        self._holding.close()
        self._search = search = self._holding.enter_context(Search(request, limits, horizon))
        deepest = deepest_pass(search, lambda: search.move_values(starts, moves, _MARGIN))
        in_full = deepest.depth == Depth(request.search_reloads)
        self._terms = terms if in_full else None
        return deepest.result, in_full


def best_move(
    request: Request, limits: Limits = ADVICE_LIMITS, horizon: Horizon | None = None
) -> Choice:
    """Return `Chooser.best_move` from a search that shares no table."""
    with Chooser() as chooser:
        return chooser.best_move(request, limits, horizon)
