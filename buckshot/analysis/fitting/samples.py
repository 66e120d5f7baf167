"""Training data for a horizon: reloads from played rounds, each with its searched value."""

from __future__ import annotations

import contextlib
import random
from dataclasses import dataclass

import numpy as np

from buckshot.analysis.fitting.regression import Sample
from buckshot.common.slices import Slices
from buckshot.common.streams import stream
from buckshot.engine import calls
from buckshot.engine.deals import deal, dealt_pools, draw_from, starting_charges
from buckshot.engine.packing import pack, unpack_move
from buckshot.engine.state import State
from buckshot.engine.tube import view_of
from buckshot.knowledge.request import Request
from buckshot.knowledge.starts import Starts
from buckshot.model.limits import Limits
from buckshot.model.opponents import SCRIPTED_DEALER
from buckshot.model.position import Position, SeatState
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat
from buckshot.play.table import Table
from buckshot.solver.exhaustive import ExhaustiveSearch
from buckshot.solver.horizon import Horizon
from buckshot.solver.kernels.choices import MINIMISER_ITEMS
from buckshot.solver.kernels.context import MOST_FEATURES
from buckshot.solver.kernels.horizon import list_features
from buckshot.solver.passes import deepest_value
from buckshot.solver.ranking import TIE
from buckshot.solver.search import OutOfNodes, Search

# A search also values reloads that good play never reaches, so the rounds are partly random.
_RANDOM_MOVES = 0.08
_RANDOM_STARTS = 0.6
_UNEVEN_MAXIMA = 0.25
_SAWED_STARTS = 0.05
_MOST_CARRIED = 5
_LATEST_LOAD = 4


@dataclass(frozen=True)
class Sampler:
    """One pass's source of samples. `rules.charges` is the range that the fit has to cover."""

    rules: Rules
    opponent: str
    seats: int
    horizon: Horizon  # values the reload after the sampled one
    limits: Limits
    seed: tuple[int, ...]

    def __call__(self, chunk: range) -> Slices[list[Sample]]:
        """Play rounds until there are at least `len(chunk)` samples."""
        samples: list[Sample] = []
        round_number = 0
        while len(samples) < len(chunk):
            samples += yield from self._play((*self.seed, chunk.start, round_number))
            round_number += 1
        return samples

    def _play(self, seed: tuple[int, ...]) -> Slices[list[Sample]]:
        rng = stream(seed, "fit")
        seat = Seat(
            0 if self.opponent == SCRIPTED_DEALER else draw_from((0, self.seats - 1), rng.random)
        )
        start = self._random_start(rng) if rng.random() < _RANDOM_STARTS else None
        table = Table(self.rules, seed=seed, seats=self.seats, opponent=self.opponent, start=start)
        reloaded = None if start is None else pack(start, self.rules)
        samples = []
        while not table.is_over and table.view(seat).seat(seat).alive:
            yield
            request = table.request(seat, 0)
            with ExhaustiveSearch(request, self.limits, self.horizon) as search:
                value = yield from deepest_value(search)
                if reloaded is not None:
                    samples.append(Sample(self._features(reloaded, request), value))
                yield from _play_load(table, search, seat, rng)
            reloaded = table.steps[-1].after
        return samples

    def _features(self, state: State, request: Request) -> list[int]:
        features = np.empty(MOST_FEATURES, np.int64)
        seat, rules = int(request.seat), request.constants
        count = list_features(state, seat, rules, self.horizon.record, features)
        return list(features[:count].tolist())

    def _random_start(self, rng: random.Random) -> Position:
        """Return a position with an empty tube, and random charges and hands within the limits."""
        rules, draw = self.rules.for_seats(self.seats), rng.random
        maxima = starting_charges(self.seats, rules, draw)
        if draw() < _UNEVEN_MAXIMA:
            tops = (rules.for_seat(seat, self.seats).charges[1] for seat in range(self.seats))
            maxima = [draw_from((1, top), draw) for top in tops]
        pools, empty = dealt_pools(2, maxima, rules), ((),) * self.seats
        draws = dict.fromkeys(list(Seat)[: self.seats], draw)
        dealt = deal(empty, [_MOST_CARRIED] * self.seats, pools, {}, rules, draws, lambda: draw)
        seats = [
            SeatState(draw_from((1, top), draw), top, hand[: draw_from((0, _MOST_CARRIED), draw)])
            for top, hand in zip(maxima, dealt, strict=True)
        ]
        return Position(
            tuple(seats),
            turn=Seat(draw_from((0, self.seats - 1), draw)),
            sawed=draw() < _SAWED_STARTS,
            load=draw_from((1, _LATEST_LOAD), draw),
        )


def _play_load(table: Table, search: Search, seat: Seat, rng: random.Random) -> Slices[None]:
    """Play to the next reload, mostly with the search's best moves, reusing its table."""
    load = table.load
    while table.load == load and not table.is_over:
        if table.dealer_to_move:
            table.advance_dealer()
            continue
        advised = table.mover == seat
        view = view_of(table.state, int(table.mover))
        items = calls.ALL_ITEMS if advised else MINIMISER_ITEMS
        moves = calls.legal_moves(view, table.constants, items)
        index = draw_from((0, len(moves) - 1), rng.random)
        if rng.random() >= _RANDOM_MOVES:
            with contextlib.suppress(OutOfNodes):
                starts = Starts([view], [1.0])
                if advised:
                    index = int(np.argmax((yield from search.move_values(starts, moves, TIE))))
                else:
                    index = int(np.argmin((yield from search.move_values(starts, moves))))
        table.play(unpack_move(moves[index], view))
