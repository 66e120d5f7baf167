"""Runs a measurement on each of many seeded rounds, and stores one row of JSON for each."""

import functools
from collections.abc import Callable, Iterator
from typing import Any

from buckshot.analysis.batches.running import batch
from buckshot.common.jobs.chunks import run_chunks, spans, stop_if_cancelled
from buckshot.common.jobs.options import JobOptions
from buckshot.common.jobs.progress import Progress
from buckshot.common.slices import run_slices
from buckshot.knowledge.request import make_request
from buckshot.model.limits import Limits
from buckshot.model.position import Position
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat
from buckshot.play.table import Table
from buckshot.solver.exhaustive import ExhaustiveSearch
from buckshot.solver.passes import deepest_value
from buckshot.studies.stored import Part

Row = dict[str, Any]
Measure = Callable[[Rules, tuple[int, int]], Row]

NODE_LIMIT = 1_000_000
DIGITS = 5
_CHUNK_ROUNDS = 10


def by_round(measure: Measure, rules: Rules, rounds: int, opponent: str | None = None) -> Part:
    """Declare a part of a study whose result is `measure_rounds`."""
    return Part(functools.partial(measure_rounds, measure), rules, {"rounds": rounds}, opponent)


def measure_rounds(
    measure: Measure, rules: Rules, *, seed: int, progress: Progress, rounds: int
) -> list[Row]:
    """Return a row for each round. Round `n` has the seed `(seed, n)`."""
    work = functools.partial(_measure_chunk, measure, rules, seed)
    chunks = run_chunks(work, spans(rounds, _CHUNK_ROUNDS), JobOptions(progress=progress))
    return [row for chunk in chunks for row in chunk]


def _measure_chunk(measure: Measure, rules: Rules, seed: int, numbers: range) -> list[Row]:
    return [measure(rules, (seed, number)) for number in numbers]


def batch_winners(rules: Rules, **options: Any) -> str:
    """Play a batch, and return the winning seat of each round."""
    return batch(rules=rules, resume=False, **options).winners


def win_chance(position: Position, rules: Rules, opponent: str = "dealer") -> float:
    """Return p1's win chance. This is faster than `advise`, which also ranks the moves."""
    stop_if_cancelled()
    with ExhaustiveSearch(make_request(position, rules, opponent), Limits(NODE_LIMIT)) as search:
        return run_slices(deepest_value(search))


def decisions(table: Table) -> Iterator[Position]:
    """Yield p1's view at each of its turns, and play the dealer's. The caller plays p1's move."""
    while not table.is_over:
        stop_if_cancelled()
        if table.dealer_to_move:
            table.advance_dealer()
        else:
            yield table.view(Seat.P1)
