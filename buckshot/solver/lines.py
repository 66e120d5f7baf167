"""What goes into `kernels.play_on`, and the line of play that comes out."""

from __future__ import annotations

from typing import Any, NamedTuple

from buckshot.engine.dealer import is_scripted
from buckshot.engine.state import State
from buckshot.engine.step import UNCERTAIN
from buckshot.knowledge.steps import Step


class LineStart(NamedTuple):
    """What the kernel needs to know of a table in order to play on. The tube must not be empty."""

    state: State
    truth: State  # the same, with every shell pinned
    load: int
    coins: list[float]  # the next random numbers of the dealer's coin, more than he can use
    dealer_may_know_more: bool  # than p1 does, about a shell past the chamber


class PlayedLine(NamedTuple):
    """The steps that were played.

    Attributes:
        to_draw: The move that comes next, if it is chosen and has a random outcome.
        quotes: The win chance at each of p1's moves, by its index. `to_draw` counts as the last.
        truth: The state after the steps, with every shell pinned.
    """

    steps: list[Step]
    to_draw: int | None
    quotes: dict[int, float]
    truth: State
    coins_used: int
    met_limit: bool


def read_line(
    start: LineStart, rows: list[Any], truth: State, coins_used: int, met_limit: bool
) -> PlayedLine:
    """Build a line from the kernel's rows, which have the fields of `PLAYED_STEP`."""
    state, steps, to_draw = start.state, [], None
    for move, branch, _, *words in rows:
        if branch == UNCERTAIN:
            to_draw = move
        else:
            after = State._make(words)
            steps.append(Step(state, move, branch, after, start.load))
            state = after
    quotes = {index: row[2] for index, row in enumerate(rows) if not is_scripted(row[0])}
    return PlayedLine(steps, to_draw, quotes, truth, coins_used, met_limit)
