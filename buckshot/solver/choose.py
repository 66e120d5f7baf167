"""The best move alone, for players. It skips the exact values of the moves that lose."""

from __future__ import annotations

from typing import NamedTuple

from buckshot.engine.packing import unpack_move
from buckshot.engine.state import MOVER, shared
from buckshot.model.errors import PositionError
from buckshot.model.moves import Move
from buckshot.solver.advise import choices, starts_within
from buckshot.solver.passes import deepest_pass
from buckshot.solver.question import Question
from buckshot.solver.ranking import TIE, only_spends, tied_groups
from buckshot.solver.search import MEMORY_MB, NODE_LIMIT, Depth, Search


class Choice(NamedTuple):
    move: Move
    value: float
    complete: bool


def best_move(question: Question, node_limit: int = NODE_LIMIT, memory: int = MEMORY_MB) -> Choice:
    """The move that `advise` lists first. The advised seat must be the one to move."""
    starts = starts_within(question, node_limit)
    moves, first = choices(question, starts), starts.states[0]
    if not moves or shared(first, MOVER) != question.seat:
        raise PositionError(f"{question.seat} has no move to choose in {question.position}")
    with Search(question, memory) as search:
        deepest = deepest_pass(
            search, question.reloads, node_limit, lambda: search.worths(starts, moves, 2 * TIE)
        )
    tied, rules = [moves[index] for index in tied_groups(deepest.result)[0]], question.constants
    useful = (
        move for move in tied if len(tied) == 1 or not only_spends(move, starts.states, rules)
    )
    complete = deepest.depth == Depth(question.reloads) and not starts.calls_ignored
    return Choice(unpack_move(next(useful, tied[0]), first), max(deepest.result), complete)
