"""Rank every move of a position."""

from __future__ import annotations

import threading
from typing import NamedTuple

from buckshot.common import settings
from buckshot.common.usage import recorded
from buckshot.engine.calls import ALL_ITEMS, legal_moves
from buckshot.engine.packing import unpack_move
from buckshot.engine.state import DEALER, MOVER, shared
from buckshot.engine.tube import is_blind, view_of
from buckshot.knowledge.request import Question, pose
from buckshot.knowledge.starts import MAX_STARTS, Starts, starts_of
from buckshot.model.position import SEATS, Position
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat
from buckshot.solver.advice import Advice, RankedMove
from buckshot.solver.assumptions import brief_assumptions, full_assumptions
from buckshot.solver.horizon import Horizon
from buckshot.solver.kernels.choices import MINIMISER_ITEMS
from buckshot.solver.kernels.context import TO_THE_END
from buckshot.solver.passes import counted, deepest_pass, limit_sentence
from buckshot.solver.ranking import only_spends, tied_groups, useful_first
from buckshot.solver.search import MEMORY_MB, NO_NODE_LIMIT, NODE_LIMIT, Depth, Search

# A start costs about as much to set up as this many states cost to search.
_NODES_PER_START = 1000
_FEWEST_STARTS = 64

read_node_limit = settings.whole(1, NO_NODE_LIMIT)


class _Weighing(NamedTuple):
    value: float
    worths: list[float]
    scores: list[float]  # what the mover ranks its moves by, highest first


@recorded
def advise(
    position: Position | str,
    rules: Rules | None = None,
    *,
    opponent: str | None = None,
    seat: Seat | str = "p1",
    reloads: int | None = None,
    node_limit: int = NODE_LIMIT,
    memory: int = MEMORY_MB,
    horizon: Horizon | None = None,
    cancel: threading.Event | None = None,
) -> Advice:
    """Value a position for one seat, and rank the moves of the seat whose turn it is.

    Args:
        position: A `Position`, or a line of notation.
        rules: By default the game's Double or Nothing.
        opponent: "dealer" for the game's script, or "solver" for seats that minimise the advised
            seat's chance. By default the rules' usual one, wherever it can play.
        seat: Whose chance it is. The answer uses only what this seat has seen.
        reloads: How many reloads to look through, 0 to 6. By default the rules' usual number.
        node_limit: Past this many states, a shallower search values every move instead.
        memory: The most megabytes that the table of searched states may take.
        horizon: What values the next reload. By default the fit for these rules.
        cancel: Setting it, from any thread, makes the call raise `SearchCancelled`.
    """
    question = pose(position, rules, opponent, seat, reloads, horizon)
    return answer(question, node_limit, memory, cancel)


def answer(
    question: Question,
    node_limit: int = NODE_LIMIT,
    memory: int = MEMORY_MB,
    cancel: threading.Event | None = None,
) -> Advice:
    node_limit = settings.named("node_limit", read_node_limit, node_limit)
    with Search(question, memory, cancel) as search:
        starts = starts_of(question, most_starts(node_limit), search.stop_if_cancelled)
        moves = choices(question, starts)
        deepest = deepest_pass(
            search, question.reloads, node_limit, lambda: _weigh(search, question, starts, moves)
        )
        states = search.nodes

    limits = []
    if deepest.depth != Depth(question.reloads):
        limits.append(limit_sentence(deepest.depth, node_limit))
    if starts.calls_ignored:
        calls = counted(starts.calls_ignored, "unheard phone call")
        limits.append(f"There were too many cases to average over, so it ignored {calls}.")
    limit = " ".join(limits) or None
    rules = question.rules
    loads_have_memory = rules.load_order == "deck" or rules.repeat_from_load is not None
    exact = not (limit or deepest.met_horizon or (deepest.met_reload and loads_have_memory))
    brief = brief_assumptions(question, exact, deepest.met_horizon, limit)
    return Advice(
        position=question.position,
        rules=rules,
        opponent=question.opponent,
        seat=question.seat,
        reloads=None if question.reloads == TO_THE_END else question.reloads,
        value=deepest.result.value,
        mover=SEATS[shared(starts.states[0], MOVER)],
        moves=_rank(question, starts, moves, deepest.result),
        states=states,
        exact=exact,
        limit=limit,
        assumptions=brief,
        full_assumptions=full_assumptions(question, brief),
    )


def most_starts(node_limit: int) -> int:
    return min(max(node_limit // _NODES_PER_START, _FEWEST_STARTS), MAX_STARTS)


def choices(question: Question, starts: Starts) -> list[int]:
    """The moves to rank: none if the round is over, the tube is empty or the dealer is to move."""
    position, mover = question.position, shared(starts.states[0], MOVER)
    if position.is_over or not len(position.tube) or (question.scripted and mover == DEALER):
        return []
    items = ALL_ITEMS if mover == question.seat else MINIMISER_ITEMS
    return legal_moves(starts.states[0], question.constants, items)


def _weigh(search: Search, question: Question, starts: Starts, moves: list[int]) -> _Weighing:
    if not moves:
        return _Weighing(search.value(starts), [], [])
    worths = search.worths(starts, moves)
    mover = shared(starts.states[0], MOVER)
    if mover == question.seat:
        return _Weighing(max(worths), worths, worths)
    as_it_sees = worths
    if is_blind(starts.states[0], mover):
        views = [view_of(state, mover) for state in starts.states]
        as_it_sees = search.worths(starts._replace(states=views), moves)
    return _Weighing(search.value(starts), worths, [-worth for worth in as_it_sees])


def _rank(
    question: Question, starts: Starts, moves: list[int], weighing: _Weighing
) -> tuple[RankedMove, ...]:
    rules, scores = question.constants, weighing.scores
    spends = [only_spends(move, starts.states, rules) for move in moves]
    rows, top = [], max(scores, default=0.0)
    for place, group in enumerate(tied_groups(scores)):
        leading, trailing = useful_first(group, spends.__getitem__)
        rows += [
            RankedMove(
                move=unpack_move(moves[index], starts.states[0]),
                value=weighing.worths[index],
                loss=top - scores[index] if place else 0.0,
                is_best=place == 0 and index in leading,
                spends_only=spends[index],
            )
            for index in leading + trailing
        ]
    return tuple(rows)
