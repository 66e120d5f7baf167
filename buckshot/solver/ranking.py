"""Which moves tie, and which of them only spend an item."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from buckshot.common.slices import Slices
from buckshot.knowledge.starts import Starts
from buckshot.solver.kernels.move_effects import move_effect
from buckshot.solver.search import Search

TIE = 1e-9


def only_spends(search: Search, starts: Starts, move: int) -> Slices[bool]:
    """Find whether a move does nothing but use up one of the mover's items, in every start."""
    rules = np.asarray(search.request.constants)
    for start in starts.states:
        yield from search.pace()
        if not move_effect(*start, move, rules)[-1]:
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
