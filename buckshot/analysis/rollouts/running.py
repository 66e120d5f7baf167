"""`rollout`: plays out each move of a position until the best is clear."""

from __future__ import annotations

import dataclasses
import functools
from concurrent.futures import Executor

from buckshot.analysis.batches.lineups import Lineup, Opponents, line_up, read_job
from buckshot.analysis.rollouts.race import Race
from buckshot.analysis.rollouts.results import RolledMove, Rollout
from buckshot.common import settings
from buckshot.common.errors import PositionError
from buckshot.common.estimates import Estimate
from buckshot.common.jobs.checkpoints import Checkpoint
from buckshot.common.jobs.chunks import run_chunks
from buckshot.common.jobs.options import JobOptions, Resume
from buckshot.common.jobs.progress import Progress
from buckshot.common.usage import recorded
from buckshot.model.limits import ROLLOUT_LIMITS, ROLLOUT_ROUNDS, ROLLOUT_TOLERANCE
from buckshot.model.moves import Move
from buckshot.model.position import Position
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat
from buckshot.play.players import Player

_CHUNK_ROUNDS = 16


@recorded
def rollout(
    position: Position | str,
    rules: Rules | None = None,
    *,
    rounds: int = ROLLOUT_ROUNDS,
    tolerance: float = ROLLOUT_TOLERANCE,
    seed: int = 0,
    player: Player | str = "solver",
    opponent: Opponents = None,
    seat: Seat | str = "p1",
    reloads: int | None = None,
    node_limit: int = ROLLOUT_LIMITS.node_limit,
    memory: int = ROLLOUT_LIMITS.memory,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: Progress = "Rolling out",
    resume: Resume = True,
) -> Rollout:
    """Make each of `seat`'s moves and play the round out, until the best is clear.

    Args:
        rounds: The most rounds to play for one move.
        tolerance: A move may be called best if none beats it by more than this chance.
        player: Who plays `seat` after the move. The other arguments are as for `batch`.
    """
    position, (rounds, seed) = Position.parse(position), read_job(rounds, seed)
    tolerance = settings.named("tolerance", settings.chance, tolerance)
    lineup = line_up(
        rules,
        player=player,
        opponent=opponent,
        seat=seat,
        start=position,
        reloads=reloads,
        node_limit=node_limit,
        memory=memory,
    )
    table = lineup.table(seed)
    if not len(position.tube) or table.mover is not lineup.seat:
        raise PositionError(f"{lineup.seat} has no move to choose in {position}")
    moves = table.legal_moves()
    race, played, clear = Race(len(moves), rounds, tolerance), 0, False
    job, checkpoint = JobOptions(threads, executor, progress, resume), Checkpoint(keep=True)
    work = functools.partial(_play_chunk, lineup, seed)
    for look in race.looks:
        starts, running = range(played, look, _CHUNK_ROUNDS), sorted(race.running)
        racing = tuple(moves[index] for index in running)
        chunks = [(racing, range(first, min(first + _CHUNK_ROUNDS, look))) for first in starts]
        if isinstance(progress, str):
            label = f"{progress} {len(racing)} moves to {look:,} rounds"
            job = dataclasses.replace(job, progress=label)
        for wins in run_chunks(work, chunks, job, checkpoint=checkpoint):
            for index, won in zip(running, wins, strict=True):
                race.won[index].extend(won)
        played, clear = look, race.look()
        if clear:
            break
    checkpoint.discard()
    return Rollout(
        position=position,
        rules=lineup.rules,
        seed=seed,
        players=lineup.names,
        seat=lineup.seat,
        tolerance=tolerance,
        moves=_ranked(moves, race),
        clear=clear,
    )


def _play_chunk(
    lineup: Lineup, seed: int, chunk: tuple[tuple[Move, ...], range]
) -> list[list[bool]]:
    moves, numbers = chunk
    return [[_wins(lineup, (seed, number), move) for number in numbers] for move in moves]


def _wins(lineup: Lineup, seed: tuple[int, int], move: Move) -> bool:
    table = lineup.table(seed)
    table.play(move)
    return lineup.finish(table).winner is lineup.seat


def _ranked(moves: tuple[Move, ...], race: Race) -> tuple[RolledMove, ...]:
    rows = [
        RolledMove(move, len(race.won[index]), sum(race.won[index]), race.lead_over(index))
        for index, move in enumerate(moves)
    ]
    best = dataclasses.replace(rows.pop(race.running[0]), loss=Estimate(0.0, 0.0, 0.0))
    return best, *sorted(rows, key=lambda row: row.loss.value)
