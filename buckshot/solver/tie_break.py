"""Orders moves of equal value. docs/reference/solver.md describes the order, under "Ties"."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from buckshot.common.slices import Slices, map_in_slices
from buckshot.engine.calls import legal_moves, outcomes
from buckshot.engine.moves import is_shot, shot_at
from buckshot.engine.state import MOVER, State, is_alive, living_count, shared
from buckshot.engine.tube import shell_count, view_of
from buckshot.knowledge.starts import Starts
from buckshot.model.limits import SMALL_TABLE_MEGABYTES, Limits
from buckshot.model.position import MAX_SHELLS
from buckshot.solver.kernels.move_effects import change_between, move_effect
from buckshot.solver.ranking import TIE, best_group, only_spends, tied_groups
from buckshot.solver.search import Depth, OutOfNodes, Search
from buckshot.solver.searches import open_search

_FOLLOW_UP_NODES = 20_000
_DIGITS = 9
_NO_ITEMS = 0
_OUTLIVES_THE_LOAD = MAX_SHELLS + 1


class _Effect(NamedTuple):
    """What a move is expected to do at once. In each field, less is better for the mover."""

    death: float = 0.0
    charges_lost: float = 0.0
    change_in_rivals: float = 0.0
    change_in_rivals_charges: float = 0.0


def ranked_tiers(
    search: Search, starts: Starts, moves: Sequence[int], scores: Sequence[float]
) -> Slices[list[list[int]]]:
    """Compute the indexes of the moves, best first, in tiers that no tie-break separates."""
    tiers = []
    for place, group in enumerate(tied_groups(scores)):
        tiers += yield from _split(search, starts, moves, group, None if place else max(scores))
    return tiers


def best_index(
    search: Search, starts: Starts, moves: Sequence[int], scores: Sequence[float]
) -> Slices[int]:
    """Compute the first index of `ranked_tiers`. Only the highest scores need to be exact."""
    return (yield from _split(search, starts, moves, best_group(scores), max(scores)))[0][0]


def _split(
    search: Search, starts: Starts, moves: Sequence[int], group: list[int], top: float | None
) -> Slices[list[list[int]]]:
    """Split one tied group into tiers. `top` is its score if it is the best group, else None."""
    if len(group) == 1:
        return [group]
    spending: list[int] = []
    useful: list[int] = []
    for index in group:
        spends = yield from only_spends(search, starts, moves[index])
        (spending if spends else useful).append(index)
    tiers = [useful]
    if len(useful) > 1 and search.request.rules.tie_break == "survival":
        keys = yield from _survival_keys(search, starts, [moves[index] for index in useful], top)
        tiers = [
            [index for index, key in zip(useful, keys, strict=True) if key == level]
            for level in sorted(set(keys))
        ]
    return [tier for tier in (*tiers, spending) if tier]


def _survival_keys(
    search: Search, starts: Starts, moves: list[int], top: float | None
) -> Slices[list[tuple[float, ...]]]:
    """Compute a key for each tied move, lowest for the one that the tie goes to."""
    mover = shared(starts.states[0], MOVER)
    is_advised = mover == search.request.seat
    views = {view_of(starts.states[0], mover): 1.0}
    if not is_advised:
        views = yield from _movers_views(search, starts)
    effects = yield from map_in_slices(lambda move: _mean_effect(search, views, move), moves)
    lifetimes = [0.0] * len(moves)
    if top is not None and top <= (0.0 if is_advised or search.request.has_rivals else -1.0) + TIE:
        lifetimes = yield from _lifetimes(search, mover, views, moves)
    elif top is not None and _needs_follow_up(moves, effects):
        effects = (yield from _with_follow_up(search, views, moves)) or effects
    return [
        tuple(round(part, _DIGITS) for part in (effect.death, -shots, *effect[1:]))
        for effect, shots in zip(effects, lifetimes, strict=True)
    ]


def _movers_views(search: Search, starts: Starts) -> Slices[dict[State, float]]:
    """Map each thing that the mover may have seen to its probability."""
    views: defaultdict[State, float] = defaultdict(float)
    for state, chance in zip(starts.states, starts.chances, strict=True):
        yield from search.pace()
        views[view_of(state, shared(state, MOVER))] += chance
    return views


def _mean(weighted: list[tuple[float, _Effect]]) -> _Effect:
    if len(weighted) == 1 and weighted[0][0] == 1:
        return weighted[0][1]
    parts = ([chance * part for part in effect] for chance, effect in weighted)
    return _Effect(*map(sum, zip(*parts, strict=True)))


def _mean_effect(search: Search, views: dict[State, float], move: int) -> Slices[_Effect]:
    rules = np.asarray(search.request.constants)
    effects = yield from search.map_paced(lambda view: move_effect(*view, move, rules), views)
    return _mean(
        [(p, _Effect(*each[:-1])) for p, each in zip(views.values(), effects, strict=True)]
    )


def _lifetimes(
    search: Search, seat: int, views: dict[State, float], moves: list[int]
) -> Slices[list[float]]:
    """Compute the mean number of the shot that puts `seat` out, after each move.

    The rest of the load is played without items, and every rival shoots at the seat.
    """
    rules = search.request.constants
    known: dict[tuple[State, int], float] = {}

    def from_state(state: State, shots: int) -> Slices[float]:
        if not is_alive(state, seat):
            return shots
        if _has_stopped(state):
            return _OUTLIVES_THE_LOAD
        if (state, shots) not in known:
            is_own_turn = shared(state, MOVER) == seat
            options = legal_moves(state, rules, _NO_ITEMS) if is_own_turn else [shot_at(seat)]
            means = yield from map_in_slices(lambda m: after_move({state: 1.0}, m, shots), options)
            known[state, shots] = max(means)
        return known[state, shots]

    def after_move(states: dict[State, float], move: int, shots: int = 0) -> Slices[float]:
        mean = 0.0
        for state, weight in states.items():
            yield from search.pace()
            for _, chance, after in outcomes(state, move, rules):
                mean += weight * chance * (yield from from_state(after, shots + is_shot(move)))
        return mean

    return (yield from map_in_slices(lambda move: after_move(views, move), moves))


def _has_stopped(state: State) -> bool:
    return living_count(state) <= 1 or not shell_count(state)


def _needs_follow_up(moves: list[int], effects: list[_Effect]) -> bool:
    """Whether the only tied shot is a risky one at oneself, which an item may merely put off."""
    shots = [effect for move, effect in zip(moves, effects, strict=True) if is_shot(move)]
    return len(shots) == 1 and shots[0].charges_lost > 0


def _with_follow_up(
    parent: Search, views: dict[State, float], moves: list[int]
) -> Slices[list[_Effect] | None]:
    """Compute each move's effect with the best play up to the next shot, or None if that is slow.

    It has a search of its own, so that it uses none of the parent's node limit.
    """
    request, rules = parent.request, parent.request.constants
    known: dict[State, _Effect] = {}

    def from_state(view: State) -> Slices[_Effect]:
        if view not in known:
            options, scores = yield from search.expected_moves(view, 1.0)
            best = [options[index] for index in best_group(scores)]
            effects = yield from map_in_slices(lambda move: after_move({view: 1.0}, move), best)
            known[view] = min(effects)
        return known[view]

    def after_move(states: dict[State, float], move: int) -> Slices[_Effect]:
        weighted = []
        for view, weight in states.items():
            yield from search.pace()
            for _, chance, after in outcomes(view, move, rules):
                weighted.append((weight * chance, _Effect(*change_between(view, after))))
                same_mover = shared(after, MOVER) == shared(view, MOVER)
                if same_mover and not is_shot(move) and not _has_stopped(after):
                    weighted.append((weight * chance, (yield from from_state(after))))
        return _mean(weighted)

    limits = Limits(memory=min(parent.limits.memory, SMALL_TABLE_MEGABYTES))
    with open_search(request, limits, parent.horizon) as search:
        search.begin(Depth(request.search_reloads), _FOLLOW_UP_NODES)
        try:
            return (yield from map_in_slices(lambda move: after_move(views, move), moves))
        except OutOfNodes:
            return None
