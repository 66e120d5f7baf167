"""Which moves tie, and which of them only spend an item."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from buckshot.common.slices import Slices
from buckshot.engine.bits import get
from buckshot.engine.moves import ITEM, OWNER
from buckshot.engine.state import MOVER, shared
from buckshot.knowledge.starts import Starts
from buckshot.model.items import Item
from buckshot.solver.kernels.move_effects import move_effect
from buckshot.solver.search import Search

TIE = 1e-9

_MAY_DO_NOTHING = frozenset(int(item) for item in Item if item.traits.may_do_nothing)


def only_spends(search: Search, starts: Starts, move: int) -> Slices[bool]:
    """Find whether every outcome of a move is the same state, less one of the mover's items."""
    first, rules = starts.states[0], search.request.constants
    if get(move, ITEM) not in _MAY_DO_NOTHING or get(move, OWNER) != shared(first, MOVER):
        return False
    for start in starts.states:
        yield from search.pace()
        if move_effect(*start, move, np.asarray(rules))[-1]:
            return False
    return True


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
