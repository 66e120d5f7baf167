"""The best move alone, for players. It skips the exact values of the moves that lose."""

from __future__ import annotations

import contextlib
from typing import Any, NamedTuple

from buckshot.common.errors import PositionError
from buckshot.engine.packing import unpack_move
from buckshot.engine.state import MOVER, shared
from buckshot.knowledge.request import Question
from buckshot.knowledge.starts import Starts, starts_of
from buckshot.model.moves import Move
from buckshot.solver.advise import choices, most_starts
from buckshot.solver.passes import deepest_pass
from buckshot.solver.ranking import TIE, only_spends, tied_groups
from buckshot.solver.search import MEMORY_MB, NODE_LIMIT, Depth, OutOfNodes, Search

_MARGIN = 2 * TIE


class Choice(NamedTuple):
    move: Move
    value: float
    complete: bool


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

    def best_move(self, question: Question, node_limit: int, memory: int) -> Choice:
        starts = starts_of(question, most_starts(node_limit))
        moves, first = choices(question, starts), starts.states[0]
        if not moves or shared(first, MOVER) != question.seat:
            raise PositionError(f"{question.seat} has no move to choose in {question.position}")
        worths, in_full = self._weigh(question, starts, moves, node_limit, memory)
        tied, rules = [moves[index] for index in tied_groups(worths)[0]], question.constants
        useful = (
            move for move in tied if len(tied) == 1 or not only_spends(move, starts.states, rules)
        )
        complete = in_full and not starts.calls_ignored
        return Choice(unpack_move(next(useful, tied[0]), first), max(worths), complete)

    def _weigh(
        self, question: Question, starts: Starts, moves: list[int], node_limit: int, memory: int
    ) -> tuple[list[float], bool]:
        """The worths of the moves, and whether they were searched to the full depth."""
        model = question.rules, question.opponent, question.reloads, question.horizon
        terms = *model, question.seat, question.position.load, node_limit, memory
        if self._search and terms == self._terms:
            with contextlib.suppress(OutOfNodes):
                return self._search.worths(starts, moves, _MARGIN), True
        self._holding.close()
        self._search = search = self._holding.enter_context(Search(question, memory))
        deepest = deepest_pass(
            search, question.reloads, node_limit, lambda: search.worths(starts, moves, _MARGIN)
        )
        in_full = deepest.depth == Depth(question.reloads)
        self._terms = terms if in_full else None
        return deepest.result, in_full


def best_move(question: Question, node_limit: int = NODE_LIMIT, memory: int = MEMORY_MB) -> Choice:
    """The move that `advise` lists first. The advised seat must be the one to move."""
    with Chooser() as chooser:
        return chooser.best_move(question, node_limit, memory)
