"""Estimates the chance of winning a round as the mean of the solver's values of its openings.

This has much less variance than counting wins, and is as accurate as the horizon.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TypeVar

from buckshot.analysis.batches.lineups import Lineup, line_up
from buckshot.common.errors import RulesError
from buckshot.common.estimates import Estimate, Moments
from buckshot.common.jobs.checkpoints import Checkpoint
from buckshot.common.jobs.chunks import chunks_in_slices, spans
from buckshot.common.jobs.options import JobOptions
from buckshot.common.slices import Slices, map_in_slices, run_slices
from buckshot.model.limits import PLAYER_LIMITS, Limits
from buckshot.model.opponents import SCRIPTED_DEALER
from buckshot.model.rules import Rules
from buckshot.play.runs import Carry
from buckshot.play.table import Table
from buckshot.solver.passes import deepest_value
from buckshot.solver.searches import open_search

T = TypeVar("T")

_CHUNK_ROUNDS = 8
# Rounds are played only for the items that they leave, so their searches can be short.
_PLAYING_NODE_LIMIT = 300_000


def dealer_lineup(rules: Rules, memory: int = PLAYER_LIMITS.memory) -> Lineup:
    """Seat the solver against the scripted dealer."""
    return line_up(
        rules, opponent=SCRIPTED_DEALER, reloads=0, node_limit=_PLAYING_NODE_LIMIT, memory=memory
    )


def round_chance(
    lineup: Lineup, rounds: int, seed: int, job: JobOptions, carry: Carry | None = None
) -> Slices[Estimate]:
    """Compute the chance of winning a round that starts with `carry`."""
    chunks = yield from _sample(
        functools.partial(_opening_values, lineup, seed, carry), rounds, job
    )
    return sum(map(Moments.of, chunks), Moments()).estimate().as_chance()


def set_chances(
    lineup: Lineup, rounds: int, seed: int, job: JobOptions
) -> tuple[Estimate, Estimate]:
    """Return the chance of a round on a cleared table, and of one with a won round's items."""
    fresh = carried = Moments()
    work = functools.partial(_doubling_values, lineup, seed)
    for first, second in run_slices(_sample(work, rounds, job)):
        fresh, carried = fresh + Moments.of(first), carried + Moments.of(second)
    if not carried.count:
        raise RulesError(f"none of {rounds:,} rounds was won, so there is nothing to double with")
    return fresh.estimate().as_chance(), carried.estimate().as_chance()


def _sample(work: Callable[[range], Slices[T]], rounds: int, job: JobOptions) -> Slices[list[T]]:
    # The chunks stay on disk, so that asking again is instant.
    return chunks_in_slices(work, spans(rounds, _CHUNK_ROUNDS), job, Checkpoint(keep=True))


def _opening_values(
    lineup: Lineup, seed: int, carry: Carry | None, numbers: range
) -> Slices[list[float]]:
    return map_in_slices(
        lambda number: _value(lineup, lineup.table((seed, number), carry)), numbers
    )


def _doubling_values(
    lineup: Lineup, seed: int, numbers: range
) -> Slices[tuple[list[float], list[float]]]:
    """Compute the values of fresh openings, and of the next opening after each round won."""
    fresh, carried = [], []
    for number in numbers:
        table = lineup.table((seed, number))
        fresh.append((yield from _value(lineup, table)))
        if lineup.finish(table).winner is lineup.seat:
            following = lineup.table((seed, number, 1), table.carry(items=True))
            carried.append((yield from _value(lineup, following)))
    return fresh, carried


def _value(lineup: Lineup, table: Table) -> Slices[float]:
    yield
    limits = Limits(PLAYER_LIMITS.node_limit, lineup.limits.memory)
    with open_search(table.request(lineup.seat, 0), limits, lineup.horizon) as search:
        return (yield from deepest_value(search))
