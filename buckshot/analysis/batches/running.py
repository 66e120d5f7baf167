"""`batch`: plays many seeded rounds."""

from __future__ import annotations

import contextlib
import functools
from concurrent.futures import Executor
from typing import NamedTuple

from buckshot.analysis.batches.calibration import CalibrationTally
from buckshot.analysis.batches.lineups import Lineup, Opponents, line_up, read_job
from buckshot.analysis.batches.luck import luck_of
from buckshot.analysis.batches.replay import SEPARATOR
from buckshot.analysis.batches.results import Batch
from buckshot.common.estimates import Moments
from buckshot.common.jobs.checkpoints import Checkpoint
from buckshot.common.jobs.chunks import run_chunks, spans
from buckshot.common.jobs.options import JobOptions, Resume
from buckshot.common.jobs.progress import Progress
from buckshot.common.usage import recorded
from buckshot.model.limits import BATCH_ROUNDS, PLAYER_LIMITS
from buckshot.model.position import Position
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat
from buckshot.play.players import Player, SolverPlayer
from buckshot.solver.horizon import Horizon

_CHUNK_ROUNDS, _LAST_CHUNK_ROUNDS = 25, 10


class _Summary(NamedTuple):
    """One round's result, as JSON values so that it can be checkpointed."""

    winner: int
    quotes: list[list[float]]  # for each of the lineup's `quoting_seats`
    limited_searches: int
    luck: float
    moves: str

    def quotes_and_wins(self, seats: list[Seat]) -> list[tuple[list[float], bool]]:
        return [(own, seat == self.winner) for own, seat in zip(self.quotes, seats, strict=True)]


@recorded
def batch(
    rounds: int = BATCH_ROUNDS,
    rules: Rules | None = None,
    *,
    seed: int = 0,
    player: Player | str = "solver",
    opponent: Opponents = None,
    seats: int | None = None,
    seat: Seat | str = "p1",
    start: Position | str | None = None,
    reloads: int | None = None,
    node_limit: int = PLAYER_LIMITS.node_limit,
    memory: int = PLAYER_LIMITS.memory,
    horizon: Horizon | None = None,
    luck: bool = False,
    keep: bool = False,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: Progress = "Playing",
    resume: Resume = True,
) -> Batch:
    """Play rounds and count one seat's wins. Round `n` has the seed `(seed, n)`.

    Args:
        player: Who plays `seat`: "solver", "classic", "baseline", "cheat_sheet", "random", or a
            function of (position, moves, rng) that returns a move.
        opponent: Who plays every other seat, or a list with one for each: any of those, or
            "dealer". By default the rules' usual opponent.
        start: A position to begin every round from, as `seat` sees it.
        reloads, node_limit, memory: For each solver's search. Every thread has its own table.
        horizon: For `seat`, in place of the one that fits the rules.
        luck: Also estimate the win rate with luck taken out, which costs more searches.
        keep: Keep every round's moves, for `Batch.record`, `review` and `move_values`.
        threads, executor: Where to play. The result does not depend on them.
        progress: The label of a bar on stderr, a function of (done, total), or False.
        resume: Keep finished chunks on disk, and use those that an interrupted call left. If a
            player is your own function, this happens only under a name: `resume="name"`.
    """
    lineup = line_up(
        rules,
        player=player,
        opponent=opponent,
        seats=seats,
        seat=seat,
        start=start,
        reloads=reloads,
        node_limit=node_limit,
        memory=memory,
        horizon=horizon,
    )
    job = JobOptions(threads, executor, progress, resume)
    return play_batch(lineup, rounds, seed, job, luck=luck, keep=keep)


def play_batch(
    lineup: Lineup,
    rounds: int,
    seed: int,
    job: JobOptions,
    *,
    luck: bool = False,
    keep: bool = False,
    checkpoint: Checkpoint | None = None,
) -> Batch:
    """Play a batch with a lineup that is already built."""
    rounds, seed = read_job(rounds, seed)
    work = functools.partial(_play_chunk, lineup, seed, bool(luck), bool(keep))
    numbers = spans(rounds, _CHUNK_ROUNDS, _LAST_CHUNK_ROUNDS)
    chunks = run_chunks(work, numbers, job, checkpoint=checkpoint)
    winners, calibration = bytearray(), CalibrationTally(seed)
    first_quotes = adjusted = Moments()
    searches = limited_searches = 0
    quoting_seats, moves = lineup.quoting_seats, []
    with contextlib.closing(chunks):
        for chunk in chunks:
            played = [_Summary(*row) for row in chunk]
            winners += bytes(ord("1") + each.winner for each in played)
            calibration.add_rounds([each.quotes_and_wins(quoting_seats) for each in played])
            first_quotes += Moments.of(quote for each in played for quote in each.quotes[0][:1])
            adjusted += Moments.of((each.winner == lineup.seat) - each.luck for each in played)
            searches += sum(len(quotes) for each in played for quotes in each.quotes)
            limited_searches += sum(each.limited_searches for each in played)
            moves += [each.moves for each in played if keep]

    own = lineup.players[lineup.seat]
    solver = own if isinstance(own, SolverPlayer) else None
    return Batch(
        rules=lineup.rules,
        seed=seed,
        players=lineup.names,
        seat=lineup.seat,
        reloads=solver.reloads if solver else None,
        node_limit=(solver or lineup).limits.node_limit,
        horizon=solver.horizon.identity if solver and solver.horizon else None,
        start=lineup.start,
        command=None,
        winners=winners.decode("ascii"),
        mean_quoted=first_quotes.mean if first_quotes.count else None,
        searches=searches,
        limited_searches=limited_searches,
        calibration=calibration.tenths(),
        luck_adjusted=adjusted.estimate().as_chance() if luck else None,
        moves=tuple(moves) if keep else None,
    )


def _play_chunk(
    lineup: Lineup, seed: int, luck: bool, keep: bool, numbers: range
) -> list[_Summary]:
    return [_play_round(lineup, (seed, number), luck, keep) for number in numbers]


def _play_round(lineup: Lineup, seed: tuple[int, int], luck: bool, keep: bool) -> _Summary:
    table = lineup.table(seed)
    request = table.request(lineup.seat, 0) if luck else None
    played = lineup.finish(table)
    choices = [[each.choice for each in played.decisions_of(seat)] for seat in lineup.quoting_seats]
    return _Summary(
        winner=int(played.winner),
        quotes=[[choice.value for choice in own if choice.value is not None] for own in choices],
        limited_searches=sum(not choice.complete for own in choices for choice in own),
        luck=luck_of(table.steps, request, lineup.limits, lineup.horizon) if request else 0.0,
        moves=SEPARATOR.join(str(each.choice.move) for each in played.decisions) if keep else "",
    )
