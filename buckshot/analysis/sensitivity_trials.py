"""One round or position under every variant of the rules, of which the first is unchanged."""

from __future__ import annotations

import dataclasses
import random
from collections.abc import Sequence
from typing import NamedTuple

from buckshot.analysis.jobs import stop_if_cancelled
from buckshot.analysis.lineups import Lineup
from buckshot.engine.deals import draw_from
from buckshot.model.errors import PositionError
from buckshot.model.moves import Move
from buckshot.model.position import Position
from buckshot.play.players import SolverPlayer
from buckshot.play.streams import stream
from buckshot.solver.advice import Advice
from buckshot.solver.advise import answer
from buckshot.solver.choose import Choice, best_move
from buckshot.solver.question import Question, pose

# A move that falls behind by less than this is still as good as the best.
_TIE = 1e-9

# For each variant, a lineup for each start.
Lineups = Sequence[Sequence[Lineup]]


class Trial(NamedTuple):
    """What one variant gave.

    Attributes:
        value: The win chance searched, or 1 for a round won and 0 for one lost.
        moved: Whether the unchanged rules' best move is no longer best. None if there was none.
        limited: How many of the seat's searches met the node limit.
    """

    value: float
    moved: bool | None
    limited: int


class _Round(NamedTuple):
    won: bool
    choices: dict[Position, Choice]


def search_trials(lineups: Lineups, numbers: range) -> list[list[Trial]]:
    return [_search([each[number] for each in lineups]) for number in numbers]


def play_trials(lineups: Lineups, seed: int, numbers: range) -> list[list[Trial]]:
    """Round `n` has the seed `(seed, n)`, as in a batch, and the starts take turns."""
    starts = len(lineups[0])
    return [
        _play([each[number % starts] for each in lineups], (seed, number), number < starts)
        for number in numbers
    ]


def _search(lineups: Sequence[Lineup]) -> list[Trial]:
    answers = []
    for lineup in lineups:
        stop_if_cancelled()
        assert lineup.start is not None
        answers.append(answer(_question(lineup, lineup.start), lineup.node_limit))
    best = answers[0].best if answers[0].mover is lineups[0].seat else None
    return [
        Trial(advice.value, best and not _is_best(best, advice), int(not advice.complete))
        for advice in answers
    ]


def _play(lineups: Sequence[Lineup], seed: tuple[int, int], first_visit: bool) -> list[Trial]:
    distinct = {lineup.rules: lineup for lineup in lineups}
    played = {rules: _play_round(lineup, seed) for rules, lineup in distinct.items()}
    base = played[lineups[0].rules]
    decision = _decision(lineups[0], base, seed, first_visit)
    trials = []
    for lineup in lineups:
        own = played[lineup.rules]
        moved = decision and _moved(lineup, own, decision, base.choices[decision].move)
        limited = sum(not choice.complete for choice in own.choices.values())
        trials.append(Trial(float(own.won), moved, limited))
    return trials


def _play_round(lineup: Lineup, seed: tuple[int, int]) -> _Round:
    choices: dict[Position, Choice] = {}

    def noting(position: Position, moves: tuple[Move, ...], _rng: random.Random) -> Move:
        stop_if_cancelled()
        choices[position] = _solver(lineup).choose(position, moves)
        return choices[position].move

    players = [noting if seat == lineup.seat else each for seat, each in enumerate(lineup.players)]
    winner = dataclasses.replace(lineup, players=tuple(players)).finish(lineup.table(seed)).winner
    return _Round(winner is lineup.seat, choices)


def _decision(
    lineup: Lineup, played: _Round, seed: tuple[int, int], first_visit: bool
) -> Position | None:
    """Where to compare best moves: once at a given position, else anywhere in the round."""
    faced, start = list(played.choices), lineup.start
    if not faced:
        return None
    if start is None:
        return faced[draw_from((0, len(faced) - 1), stream(seed, "decision").random)]
    if first_visit and len(start.tube) and lineup.table(seed).mover is lineup.seat:
        return faced[0]
    return None


def _moved(lineup: Lineup, own: _Round, position: Position, move: Move) -> bool | None:
    try:
        question = _question(lineup, position)
        choice = own.choices.get(position) or best_move(question, lineup.node_limit)
    except PositionError:  # The position cannot arise under these rules.
        return None
    return choice.move != move and not _is_best(move, answer(question, lineup.node_limit))


def _is_best(move: Move, advice: Advice) -> bool:
    return any(row.move == move and row.loss <= _TIE for row in advice.moves)


def _question(lineup: Lineup, position: Position) -> Question:
    solver = _solver(lineup)
    return pose(
        position, solver.rules, solver.opponent, lineup.seat, solver.reloads, solver.horizon
    )


def _solver(lineup: Lineup) -> SolverPlayer:
    solver = lineup.players[lineup.seat]
    assert isinstance(solver, SolverPlayer)
    return solver
