"""Plays a round or searches a position under every variant. The first variant is unchanged."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Sequence
from typing import NamedTuple

from buckshot.analysis.batches.lineups import Lineup
from buckshot.analysis.batches.luck import luck_of
from buckshot.common.errors import PositionError
from buckshot.common.jobs.chunks import run_chunks, spans
from buckshot.common.jobs.options import JobOptions
from buckshot.common.streams import stream
from buckshot.engine.deals import draw_from
from buckshot.knowledge.request import Request
from buckshot.model.limits import Limits
from buckshot.model.moves import Move
from buckshot.model.position import Position
from buckshot.play.players import SolverPlayer
from buckshot.play.turn import Turn
from buckshot.solver.advice import Advice
from buckshot.solver.advise import answer
from buckshot.solver.choose import Choice, best_move
from buckshot.solver.horizon import Horizon
from buckshot.solver.ranking import TIE

_CHUNK_ROUNDS = 5
_LUCK_DIGITS = 6

# For each variant, a lineup for each start.
Lineups = Sequence[Sequence[Lineup]]


class Trial(NamedTuple):
    """The result of one round or position under one variant.

    Attributes:
        value: The win chance searched, or 1 for a round won and 0 for one lost.
        moved: Whether the unchanged rules' best move is no longer best. None if there was none.
        limited: How many of the seat's searches met the node limit.
        luck: How much of a round's result was luck, by the solver's values.
    """

    value: float
    moved: bool | None
    limited: int
    luck: float = 0.0


class _Round(NamedTuple):
    won: bool
    luck: float
    choices: dict[Position, Choice]


def search_trials(lineups: Lineups, job: JobOptions) -> list[list[Trial]]:
    """Return each variant's trials, one for each starting position."""
    starts = len(lineups[0])
    places = list(itertools.product(range(len(lineups)), range(starts)))
    found = list(run_chunks(functools.partial(_search, lineups), places, job))
    trials = [
        Trial(value, usual[0] not in best if usual else None, limited)
        for (value, best, limited), (_, usual, _) in zip(found, itertools.cycle(found[:starts]))
    ]
    return [trials[first : first + starts] for first in range(0, len(trials), starts)]


def play_trials(lineups: Lineups, rounds: int, seed: int, job: JobOptions) -> list[list[Trial]]:
    """Return each variant's trials, one for each round. Round `n` has the seed `(seed, n)`."""
    work = functools.partial(_play_chunk, lineups, seed)
    chunks = run_chunks(work, spans(rounds * len(lineups[0]), _CHUNK_ROUNDS), job)
    by_variant = zip(*itertools.chain.from_iterable(chunks), strict=True)
    return [list(itertools.starmap(Trial, trials)) for trials in by_variant]


def _search(lineups: Lineups, place: tuple[int, int]) -> tuple[float, list[str], int]:
    """Return the value, the seat's best moves if it is to move, and whether a limit was met."""
    variant, start = place
    lineup = lineups[variant][start]
    assert lineup.start is not None
    advice = answer(*_search_arguments(lineup, lineup.start))
    best = _best_moves(advice) if advice.mover is lineup.seat else []
    return advice.value, best, int(not advice.complete)


def _play_chunk(lineups: Lineups, seed: int, numbers: range) -> list[list[Trial]]:
    starts = len(lineups[0])
    return [
        _play([each[number % starts] for each in lineups], (seed, number), number < starts)
        for number in numbers
    ]


def _play(lineups: Sequence[Lineup], seed: tuple[int, int], first_visit: bool) -> list[Trial]:
    distinct = {lineup.rules: lineup for lineup in lineups}
    rounds = {rules: _play_round(lineup, seed) for rules, lineup in distinct.items()}
    base = rounds[lineups[0].rules]
    decision = _position_to_compare(lineups[0], base, seed, first_visit)
    trials = []
    for lineup in lineups:
        own = rounds[lineup.rules]
        moved = (
            _best_move_changed(lineup, own, decision, base.choices[decision].move)
            if decision
            else None
        )
        limited = sum(not choice.complete for choice in own.choices.values())
        trials.append(Trial(float(own.won), moved, limited, round(own.luck, _LUCK_DIGITS)))
    return trials


def _play_round(lineup: Lineup, seed: tuple[int, int]) -> _Round:
    choices = {}

    def choose_alone(turn: Turn) -> Choice:
        """Search without the round's shared table, as `_best_move_changed` does."""
        position = turn.position
        choices[position] = lineup.players[lineup.seat].choose(position, turn.moves)
        return choices[position]

    table = lineup.table(seed)
    request = table.request(lineup.seat, 0)
    played = lineup.finish(table, choose_alone)
    luck = luck_of(table.steps, request, lineup.limits, lineup.horizon)
    return _Round(played.winner is lineup.seat, luck, choices)


def _position_to_compare(
    lineup: Lineup, base: _Round, seed: tuple[int, int], first_visit: bool
) -> Position | None:
    """Pick where to compare best moves: a given start (once), or else a random decision."""
    faced, start = list(base.choices), lineup.start
    if not faced:
        return None
    if start is None:
        return faced[draw_from((0, len(faced) - 1), stream(seed, "decision").random)]
    if first_visit and len(start.tube) and lineup.table(seed).mover is lineup.seat:
        return faced[0]
    return None


def _best_move_changed(lineup: Lineup, own: _Round, position: Position, move: Move) -> bool | None:
    try:
        arguments = _search_arguments(lineup, position)
        choice = own.choices.get(position) or best_move(*arguments)
    except PositionError:  # The position cannot arise under these rules.
        return None
    if choice.move == move:
        return False
    return str(move) not in _best_moves(answer(*arguments))


def _best_moves(advice: Advice) -> list[str]:
    return [str(row.move) for row in advice.moves if row.loss <= TIE]


def solver_of(lineup: Lineup) -> SolverPlayer:
    """Return the player of the lineup's own seat, which here is always the solver."""
    solver = lineup.players[lineup.seat]
    assert isinstance(solver, SolverPlayer)
    return solver


def _search_arguments(lineup: Lineup, position: Position) -> tuple[Request, Limits, Horizon | None]:
    solver = solver_of(lineup)
    return solver.request(position, lineup.seat), Limits(lineup.limits.node_limit), solver.horizon
