"""Orders moves of equal value. docs/reference/solver.md describes the order, under "Ties"."""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from buckshot.engine.bits import get
from buckshot.engine.calls import ALL_ITEMS, legal_moves, outcomes
from buckshot.engine.constants import Constants
from buckshot.engine.moves import ITEM, is_shot, shot_at
from buckshot.engine.state import (
    CHARGES,
    MAX_SEATS,
    MOVER,
    State,
    is_alive,
    living_count,
    of_seat,
    shared,
)
from buckshot.engine.tube import shell_count, view_of
from buckshot.knowledge.starts import Starts
from buckshot.model.items import Item, ItemEffect
from buckshot.model.position import MAX_SHELLS
from buckshot.solver.kernels.choices import MINIMISER_ITEMS
from buckshot.solver.ranking import TIE, only_spends, tied_groups
from buckshot.solver.search import Depth, OutOfNodes, Search

_FOLLOW_UP_NODES = 20_000
_DIGITS = 9
_NO_ITEMS = 0
_OUTLIVES_THE_LOAD = MAX_SHELLS + 1
# Most ties are among these, and their outcomes need not be listed.
_HARMLESS_ITEMS = frozenset(
    item
    for item in Item
    if item.traits.effect in (ItemEffect.REVEALS_SHELLS, ItemEffect.CHECKED_BY_NAME)
)


class _Effect(NamedTuple):
    """What a move is expected to do at once. In each field, less is better for the mover."""

    death: float = 0.0
    charges_lost: float = 0.0
    change_in_rivals: float = 0.0
    change_in_rivals_charges: float = 0.0


def ranked_tiers(
    search: Search, starts: Starts, moves: Sequence[int], scores: Sequence[float]
) -> list[list[int]]:
    """Return the indexes of the moves, best first, in tiers that no tie-break separates."""
    return [
        tier
        for place, group in enumerate(tied_groups(scores))
        for tier in _split(search, starts, moves, group, None if place else max(scores))
    ]


def best_index(
    search: Search, starts: Starts, moves: Sequence[int], scores: Sequence[float]
) -> int:
    """Return the first index of `ranked_tiers`. Only the highest scores need to be exact."""
    return _split(search, starts, moves, tied_groups(scores)[0], max(scores))[0][0]


def scored_moves(search: Search, view: State) -> tuple[list[int], list[float]]:
    """Return the mover's moves, and scores that are highest for those it would choose."""
    starts, rules = Starts([view], [1.0]), search.request.constants
    if shared(view, MOVER) == search.request.seat:
        moves = legal_moves(view, rules, ALL_ITEMS)
        return moves, search.move_values(starts, moves, 2 * TIE)
    moves = legal_moves(view, rules, MINIMISER_ITEMS)
    return moves, [-value for value in search.move_values(starts, moves)]


def _split(
    search: Search, starts: Starts, moves: Sequence[int], group: list[int], top: float | None
) -> list[list[int]]:
    """Split one tied group into tiers. `top` is its score if it is the best group, else None."""
    if len(group) == 1:
        return [group]
    request = search.request
    spending = [i for i in group if only_spends(moves[i], starts.states, request.constants)]
    useful = [index for index in group if index not in spending]
    tiers = [useful]
    if len(useful) > 1 and request.rules.tie_break == "survival":
        keys = _survival_keys(search, starts, [moves[index] for index in useful], top)
        tiers = [
            [index for index, key in zip(useful, keys, strict=True) if key == level]
            for level in sorted(set(keys))
        ]
    return [tier for tier in (*tiers, spending) if tier]


def _survival_keys(
    search: Search, starts: Starts, moves: list[int], top: float | None
) -> list[tuple[float, ...]]:
    """Return a key for each tied move, lowest for the one that the tie goes to."""
    rules, mover = search.request.constants, shared(starts.states[0], MOVER)
    is_advised = mover == search.request.seat
    views = _movers_views(starts) if not is_advised else {view_of(starts.states[0], mover): 1.0}
    effects = [_mean([(p, _effect(v, move, rules)) for v, p in views.items()]) for move in moves]
    lifetimes = [0.0] * len(moves)
    if top is not None and top <= (0.0 if is_advised else -1.0) + TIE:
        lifetime = _lifetime_counter(mover, rules)
        lifetimes = [sum(p * lifetime(v, move, 0) for v, p in views.items()) for move in moves]
    elif top is not None and _needs_follow_up(moves, effects):
        effects = _with_follow_up(search, views, moves) or effects
    return [
        tuple(round(part, _DIGITS) for part in (effect.death, -shots, *effect[1:]))
        for effect, shots in zip(effects, lifetimes, strict=True)
    ]


def _movers_views(starts: Starts) -> dict[State, float]:
    """Map each thing that the mover may have seen to its probability."""
    views: defaultdict[State, float] = defaultdict(float)
    for state, chance in zip(starts.states, starts.chances, strict=True):
        views[view_of(state, shared(state, MOVER))] += chance
    return views


def _mean(weighted: list[tuple[float, _Effect]]) -> _Effect:
    if len(weighted) == 1 and weighted[0][0] == 1:
        return weighted[0][1]
    parts = ([chance * part for part in effect] for chance, effect in weighted)
    return _Effect(*map(sum, zip(*parts, strict=True)))


def _effect(view: State, move: int, rules: Constants) -> _Effect:
    if get(move, ITEM) in _HARMLESS_ITEMS:
        return _Effect()
    return _mean([(p, _change(view, after)) for _, p, after in outcomes(view, move, rules)])


def _change(before: State, after: State) -> _Effect:
    mover = shared(before, MOVER)
    had, has = (
        [of_seat(state, seat, CHARGES) for seat in range(MAX_SEATS)] for state in (before, after)
    )
    own_had, own_has = had.pop(mover), has.pop(mover)
    rivals_out = has.count(0) - had.count(0)
    return _Effect(own_has == 0, max(own_had - own_has, 0), -rivals_out, sum(has) - sum(had))


def _lifetime_counter(seat: int, rules: Constants) -> Callable[[State, int, int], float]:
    """Return a function for the mean number of the shot that puts `seat` out, after a move.

    The rest of the load is played without items, and every rival shoots at the seat.
    """

    @functools.cache
    def from_state(state: State, shots: int) -> float:
        if not is_alive(state, seat):
            return shots
        if _has_stopped(state):
            return _OUTLIVES_THE_LOAD
        is_own_turn = shared(state, MOVER) == seat
        moves = legal_moves(state, rules, _NO_ITEMS) if is_own_turn else [shot_at(seat)]
        return max(after_move(state, move, shots) for move in moves)

    def after_move(state: State, move: int, shots: int) -> float:
        shots += is_shot(move)
        return sum(p * from_state(after, shots) for _, p, after in outcomes(state, move, rules))

    return after_move


def _has_stopped(state: State) -> bool:
    return living_count(state) <= 1 or not shell_count(state)


def _needs_follow_up(moves: list[int], effects: list[_Effect]) -> bool:
    """Whether the only tied shot is a risky one at oneself, which an item may merely put off."""
    shots = [effect for move, effect in zip(moves, effects, strict=True) if is_shot(move)]
    return len(shots) == 1 and shots[0].charges_lost > 0


def _with_follow_up(
    parent: Search, views: dict[State, float], moves: list[int]
) -> list[_Effect] | None:
    """Return each move's effect with the best play up to the next shot, or None if that is slow.

    It has a search of its own, so that it uses none of the parent's node limit.
    """
    request, rules = parent.request, parent.request.constants

    @functools.cache
    def from_state(view: State) -> _Effect:
        options, scores = scored_moves(search, view)
        return min(after_move(view, options[index]) for index in tied_groups(scores)[0])

    def after_move(view: State, move: int) -> _Effect:
        weighted = []
        for _, chance, after in outcomes(view, move, rules):
            weighted.append((chance, _change(view, after)))
            same_mover = shared(after, MOVER) == shared(view, MOVER)
            if same_mover and not is_shot(move) and not _has_stopped(after):
                weighted.append((chance, from_state(after)))
        return _mean(weighted)

    with Search(request, parent.limits, parent.horizon) as search:
        search.begin(Depth(request.search_reloads), _FOLLOW_UP_NODES)
        try:
            return [_mean([(p, after_move(v, move)) for v, p in views.items()]) for move in moves]
        except OutOfNodes:
            return None
