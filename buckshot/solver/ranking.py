"""Which moves tie, and which of them only spend an item."""

from __future__ import annotations

from collections.abc import Sequence

from buckshot.common.slices import Slices
from buckshot.engine.bits import get
from buckshot.engine.calls import outcomes
from buckshot.engine.constants import Constants
from buckshot.engine.effects import pay_for, phone_is_silent
from buckshot.engine.hands import GLASS, PHONE
from buckshot.engine.moves import ITEM, OWNER
from buckshot.engine.state import BLANK, FLIPPED, LIVE, MOVER, PINNED, State, shared
from buckshot.engine.tube import shell_count, with_deduced_shells
from buckshot.knowledge.starts import Starts
from buckshot.model.items import Item
from buckshot.solver.search import Search

TIE = 1e-9

_MAY_DO_NOTHING = frozenset(int(item) for item in Item if item.traits.may_do_nothing)


def only_spends(search: Search, starts: Starts, move: int) -> Slices[bool]:
    """Find whether every outcome of a move is the same state, less one of the mover's items."""
    first, rules = starts.states[0], search.request.constants
    if get(move, ITEM) not in _MAY_DO_NOTHING or get(move, OWNER) != shared(first, MOVER):
        return False
    if get(move, ITEM) in (GLASS, PHONE) and _is_certainly_informative(move, first, rules):
        return False
    for start in starts.states:
        yield from search.pace()
        spent = pay_for(start, move)
        for _, _, after in outcomes(start, move, rules):
            if after != spent and _with_deductions(after, rules) != _with_deductions(spent, rules):
                return False
    return True


def _is_certainly_informative(move: int, state: State, rules: Constants) -> bool:
    """Return True for the common case of a look at a mixed tube with no shell pinned."""
    if shared(state, PINNED) or not (shared(state, LIVE) and shared(state, BLANK)):
        return False
    mover = shared(state, MOVER)
    return get(move, ITEM) == GLASS or not phone_is_silent(mover, shell_count(state), rules)


def _with_deductions(state: State, rules: Constants) -> State:
    """Show each seat its unseen shells, if they must all be of one type."""
    for seat in range(0 if shared(state, FLIPPED) else rules["seats"]):
        state = with_deduced_shells(state, seat)
    return state


def best_group(scores: Sequence[float]) -> list[int]:
    """Return the first of `tied_groups`."""
    top = max(scores)
    return [index for index, score in enumerate(scores) if top - score <= TIE]


def tied_groups(scores: Sequence[float]) -> list[list[int]]:
    """Return indexes from the highest score down, in groups within TIE of their first.

    A group keeps the order given, so that rounding in the last digits decides nothing.
    """
    groups: list[list[int]] = []
    for index in sorted(range(len(scores)), key=scores.__getitem__, reverse=True):
        if not groups or scores[groups[-1][0]] - scores[index] > TIE:
            groups.append([])
        groups[-1].append(index)
    return [sorted(group) for group in groups]
