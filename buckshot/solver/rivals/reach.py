"""Decides how far to search each of a position's moves, so that any position takes about as long.

It counts moves and items, and never states or time, so it does not depend on the seats' numbers.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from buckshot.engine.bits import get
from buckshot.engine.hands import ADRENALINE, PHONE, copies_of, hand_size
from buckshot.engine.moves import ITEM, is_shot
from buckshot.engine.state import HAND, MAX_SEATS, MOVER, State, is_alive, of_seat, shared
from buckshot.model.position import MAX_SHELLS
from buckshot.solver.rivals.maxn import ALL_SHOTS, REGRET_STEP, Reach

AT_ONCE = Reach(0, 0)  # the network's estimate
TO_THE_NEXT_SHOT = Reach(1, 3)
TO_THE_END = Reach(ALL_SHOTS, 1)

_FULL_EFFORT = 14  # for a position with one move
_EFFORT_A_DOUBLING = 2.4  # of the moves
_PHONE_EFFORT = 2  # a call has up to twelve outcomes, and each is searched
# Between two seats, a deeper search chooses clearly better. Among more, it mostly follows guesses
# at how rivals split close choices of target, and costs far more.
_MOST_LINES_IN_A_DUEL, _MOST_LINES = 10**9, 5000
_LINES_AN_ITEM = 2.5
_CROWDED = _LINES_AN_ITEM**12.5  # both hands of a duel together, past which it can take seconds


def reaches(state: State, moves: Sequence[int], scores: Sequence[float], views: int) -> list[Reach]:
    """Return the reach after each move, given the network's score for it.

    `views` is how many different things the mover may have seen, each of which is searched.
    """
    shots, best = _shots(state, views), max(scores)
    effort = _FULL_EFFORT - _EFFORT_A_DOUBLING * math.log2(len(moves) * views)
    found = []
    for move, score in zip(moves, scores, strict=True):
        left = effort - (best - score) / REGRET_STEP - _PHONE_EFFORT * (get(move, ITEM) == PHONE)
        found.append(Reach(shots - is_shot(move), max(round(left), 1)))
    return found


def _shots(state: State, views: int) -> int:
    """Return how many shots there is time for, which is one if the hands are full."""
    living = [seat for seat in range(MAX_SEATS) if is_alive(state, seat)]
    hands = {seat: _item_lines(of_seat(state, seat, HAND)) for seat in living}
    is_duel = len(living) == 2 and views * math.prod(hands.values()) < _CROWDED
    most = _MOST_LINES_IN_A_DUEL if is_duel else _MOST_LINES
    lines = {seat: 2 * len(living) * hand for seat, hand in hands.items()}
    first = lines[shared(state, MOVER)] * views
    later = int(math.log(most / first, max(lines.values())))
    return min(1 + max(later, 0), MAX_SHELLS)


def _item_lines(hand: int) -> float:
    """Guess by how much a hand multiplies the lines of a turn."""
    branching = copies_of(hand, ADRENALINE).bit_count() + copies_of(hand, PHONE).bit_count()
    return _LINES_AN_ITEM ** (hand_size(hand) + branching)
