"""Rank the moves of a position by playing each out, on the same seeds."""

from __future__ import annotations

import dataclasses
import functools
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from buckshot.analysis.batches.lineups import Lineup, Opponents, line_up, read_job
from buckshot.common import settings
from buckshot.common.errors import PositionError
from buckshot.common.estimates import CONFIDENCE, Estimate, Interval, paired_difference, wilson
from buckshot.common.jobs.checkpoints import Checkpoint
from buckshot.common.jobs.chunks import run_chunks
from buckshot.common.jobs.progress import Progress
from buckshot.common.reports import Report
from buckshot.common.usage import recorded
from buckshot.model.limits import PLAYER_LIMITS
from buckshot.model.moves import Move
from buckshot.model.position import Position
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat
from buckshot.play.players import Player

if TYPE_CHECKING:
    from pandas import DataFrame
    from plotly.graph_objects import Figure

NODE_LIMIT = 500_000
FIRST_LOOK = 64

_CHUNK_ROUNDS = 16


@dataclass(frozen=True)
class RolledMove:
    """One move's rounds. A move that is clearly beaten is dropped, so it has fewer.

    Attributes:
        loss: How far it fell behind the best move, on the rounds that both played.
    """

    move: Move
    rounds: int
    wins: int
    loss: Estimate

    @property
    def value(self) -> float:
        return self.wins / self.rounds

    @property
    def interval(self) -> Interval:
        return wilson(self.wins, self.rounds)


@dataclass(frozen=True, repr=False, kw_only=True)
class Rollout(Report):
    """Moves by their played results, best first.

    Attributes:
        clear: With 95% confidence, allowing for every look taken, no move beats the first by
            more than `tolerance`.
    """

    position: Position
    rules: Rules
    seed: int
    players: tuple[str, ...]
    seat: Seat
    tolerance: float
    moves: tuple[RolledMove, ...]
    clear: bool

    @property
    def best(self) -> Move:
        return self.moves[0].move

    @property
    def value(self) -> float:
        return self.moves[0].value

    def to_frame(self) -> DataFrame:
        from pandas import DataFrame

        names = ["move", "value", "low", "high", "rounds", "wins", "loss", "loss_low", "loss_high"]
        rows = [
            (str(row.move), row.value, *row.interval, row.rounds, row.wins, *row.loss)
            for row in self.moves
        ]
        return DataFrame(rows, columns=names)

    def plot(self) -> Figure:
        from buckshot.draw.figures import estimates_figure

        rows = [(str(row.move), Estimate(row.value, *row.interval)) for row in self.moves]
        return estimates_figure(rows, str(self.position), f"Rounds won by {self.seat}")

    def to_dict(self) -> dict[str, Any]:
        moves = [
            {
                "move": str(row.move),
                "value": row.value,
                "interval": list(row.interval),
                "rounds": row.rounds,
                "wins": row.wins,
                "loss": row.loss.value,
                "loss_interval": list(row.loss.interval),
            }
            for row in self.moves
        ]
        return {
            "position": str(self.position),
            "value": self.value,
            "clear": self.clear,
            "moves": moves,
            "tolerance": self.tolerance,
            "players": list(self.players),
            "seat": str(self.seat),
            "rules": self.rules.to_dict(),
            "seed": self.seed,
        }

    def report(self) -> str:
        margin = f"{100 * self.tolerance:g} point{'' if self.tolerance == 0.01 else 's'}"
        verdict = (
            f"Best: {self.best}. With 95% confidence, no move beats it by more than {margin}."
            if self.clear
            else f"No move is clearly best after {self.moves[0].rounds:,} rounds."
        )
        return "\n".join(
            [
                f"{self.position}; {', '.join(self.players)}; {self.rules!r}; seed {self.seed}",
                "",
                "    Won     95% interval  Rounds  Points behind, paired  Move",
                *(_move_line(row, row is self.moves[0]) for row in self.moves),
                "",
                verdict,
            ]
        )


@dataclass(frozen=True)
class Results:
    """A move's rounds so far. Bit `n` of `won` says whether it won round `n`."""

    rounds: int = 0
    won: int = 0

    def followed_by(self, wins: list[bool]) -> Results:
        bits = sum(2**number for number, won in enumerate(wins) if won)
        return Results(self.rounds + len(wins), self.won | bits << self.rounds)

    def lead_over(self, other: Results, confidence: float = CONFIDENCE) -> Estimate:
        both = min(self.rounds, other.rounds)
        differ = (self.won ^ other.won) % 2**both
        only_ours, only_theirs = (differ & self.won).bit_count(), (differ & other.won).bit_count()
        return paired_difference(only_ours, only_theirs, both, confidence)


class Race:
    """Successive elimination, with a look at the results each time the rounds double.

    A mistake needs some rival's lead over the truly best move to be overstated at some look, so
    the 5% of error is shared among the rivals and the looks (Bonferroni).
    """

    def __init__(self, moves: int, rounds: int, tolerance: float) -> None:
        doublings = range(((rounds - 1) // FIRST_LOOK).bit_length())
        self.looks = [FIRST_LOOK * 2**times for times in doublings] + [rounds]
        self.results = [Results()] * moves
        self.running = list(range(moves))
        self._tolerance = tolerance
        self._confidence = 1 - (1 - CONFIDENCE) / (len(self.looks) * max(moves - 1, 1))

    def look(self) -> bool:
        """Put the leader first and drop what it clearly beats. True if the race is settled."""
        self.running.sort(key=lambda index: (-self.results[index].won.bit_count(), index))
        leader, *rivals = self.running
        least_leads = {
            rival: self.results[leader].lead_over(self.results[rival], self._confidence).low
            for rival in rivals
        }
        self.running = [leader, *(rival for rival in rivals if least_leads[rival] <= 0)]
        return all(lead > -self._tolerance for lead in least_leads.values())


@recorded
def rollout(
    position: Position | str,
    rules: Rules | None = None,
    *,
    rounds: int = 2000,
    tolerance: float = 0.01,
    seed: int = 0,
    player: Player | str = "solver",
    opponent: Opponents = None,
    seat: Seat | str = "p1",
    reloads: int | None = None,
    node_limit: int = NODE_LIMIT,
    memory: int = PLAYER_LIMITS.memory,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: Progress = "Rolling out",
    resume: bool = True,
) -> Rollout:
    """Make each of `seat`'s moves and play the round out, until the best is clear.

    Args:
        rounds: The most for any one move.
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
    checkpoint = Checkpoint(keep=True) if resume else None
    work = functools.partial(_play_chunk, lineup, seed)
    for look in race.looks:
        starts, running = range(played, look, _CHUNK_ROUNDS), sorted(race.running)
        racing = tuple(moves[index] for index in running)
        chunks = [(racing, range(first, min(first + _CHUNK_ROUNDS, look))) for first in starts]
        label = f"{progress} {len(racing)} moves to {look:,} rounds"
        for wins in run_chunks(
            work,
            chunks,
            executor=executor,
            threads=threads,
            progress=label if isinstance(progress, str) else progress,
            checkpoint=checkpoint,
        ):
            for index, won in zip(running, wins, strict=True):
                race.results[index] = race.results[index].followed_by(won)
        played, clear = look, race.look()
        if clear:
            break
    if checkpoint:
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
    leader = race.running[0]
    rows = [
        RolledMove(move, own.rounds, own.won.bit_count(), race.results[leader].lead_over(own))
        for move, own in zip(moves, race.results, strict=True)
    ]
    best = dataclasses.replace(rows.pop(leader), loss=Estimate(0.0, 0.0, 0.0))
    return best, *sorted(rows, key=lambda row: row.loss.value)


def _move_line(row: RolledMove, is_best: bool) -> str:
    interval = f"{row.interval.low:.1%} to {row.interval.high:.1%}"
    loss, low, high = (f"{100 * end:.1f}" for end in row.loss)
    behind = "" if is_best else f"{loss} ({low} to {high})"
    return f"{row.value:>7.1%} {interval:>16} {row.rounds:>7,} {behind:>22}  {row.move}"
