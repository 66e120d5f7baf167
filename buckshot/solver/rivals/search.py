"""Runs the rivals' search for a request."""

from __future__ import annotations

import contextlib
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from buckshot.common.slices import Slices
from buckshot.compiling import jit
from buckshot.engine.bits import bit
from buckshot.engine.calls import legal_moves
from buckshot.engine.constants import constants_for, new_record
from buckshot.engine.dealer import NO_MOVE
from buckshot.engine.packing import pack
from buckshot.engine.state import MAX_SEATS, MOVER, State, shared
from buckshot.engine.tube import view_of
from buckshot.engine.turns import skip_cuffed_mover
from buckshot.knowledge.request import TO_THE_END, Request
from buckshot.knowledge.starts import Starts
from buckshot.model.limits import ADVICE_LIMITS, NO_NODE_LIMIT, Limits
from buckshot.model.rules import Rules
from buckshot.solver.choices import choices
from buckshot.solver.horizon import Horizon
from buckshot.solver.rivals import reach
from buckshot.solver.rivals.context import LARGEST_TABLE
from buckshot.solver.rivals.maxn import TIE, Reach
from buckshot.solver.rivals.network import NETWORK_FIELDS
from buckshot.solver.rivals.root import evaluate_moves
from buckshot.solver.rivals.workspace import SMALL_TABLE, borrowed_work, clear_table
from buckshot.solver.search import EVERY_MOVE_EXACT, Depth, Evaluation, OutOfNodes, Search

_MOST_NODES_TO_THE_END = 150_000
# Below this chance, a line that Explain follows is played by the network alone.
_UNLIKELY = 0.02


class RivalsSearch(Search):
    """Every seat plays for its own win. docs/reference/multiplayer.md describes the method."""

    def __init__(
        self, request: Request, limits: Limits = ADVICE_LIMITS, horizon: Horizon | None = None
    ) -> None:
        super().__init__(request, limits, horizon)
        self._exit_stack = contextlib.ExitStack()
        self._work = work = self._exit_stack.enter_context(borrowed_work())
        self._records = tuple(map(np.asarray, (request.constants, self.horizon.record, work)))
        self._mover: int = request.position.turn
        if request.position.seats[self._mover].cuffed and not request.position.is_over:
            self._mover = shared(skip_cuffed_mover(pack(request.position, request.rules)), MOVER)
        self.begin(Depth(request.search_reloads), NO_NODE_LIMIT)

    def __exit__(self, *_: object) -> None:
        self._exit_stack.close()

    @staticmethod
    def is_compiled() -> bool:
        return jit.is_ready(evaluate_moves)

    @staticmethod
    def _load_kernel() -> None:
        rows, floats, moves = np.empty((1, 1), np.int64), np.empty(0), np.empty(0, np.int64)
        arguments = rows, floats, moves, rows, 0, np.empty((1, 1))
        with borrowed_work() as work:
            records = constants_for(Rules.game(), (1, 1)), new_record(NETWORK_FIELDS), work
            jit.load(evaluate_moves, *arguments, *map(np.asarray, records))

    @property
    def nodes(self) -> int:
        return int(self._work["nodes"])

    @property
    def met_horizon(self) -> bool:
        return bool(self._work["met_network"])

    @property
    def met_reload(self) -> bool:
        return bool(self._work["met_reload"])

    def begin(self, depth: Depth, nodes: int) -> None:
        to_the_end = depth.reloads == TO_THE_END
        self._reach = reach.TO_THE_END if to_the_end else reach.TO_THE_NEXT_SHOT
        clear_table(self._work, LARGEST_TABLE if to_the_end else SMALL_TABLE)
        if to_the_end:
            self._work["node_limit"] = self.nodes + min(nodes, _MOST_NODES_TO_THE_END)

    def fallback_depths(self) -> list[Depth]:
        return [Depth(0)]

    def limit_sentence(self, depth: Depth) -> str:
        most = min(self.limits.node_limit, _MOST_NODES_TO_THE_END)
        return f"The rest of the round has over {most:,} states, so the network estimated it."

    def move_values(
        self, starts: Starts, moves: Sequence[int], margin: float = EVERY_MOVE_EXACT
    ) -> Slices[list[float]]:
        chances = yield from self._chances(starts, moves, (yield from self._reaches(starts, moves)))
        return list(chances[:, self.request.seat].tolist())

    def evaluate(self, starts: Starts, moves: Sequence[int]) -> Slices[Evaluation]:
        seat, seats = self.request.seat, len(self.request.position.seats)
        if not moves:
            [chances] = yield from self._chances(starts, [NO_MOVE], [self._reach])
            return Evaluation(float(chances[seat]), [], [], tuple(chances[:seats].tolist()))
        mover, reaches = self._mover, (yield from self._reaches(starts, moves))
        chances, after_moves = np.zeros(MAX_SEATS), np.zeros((len(moves), MAX_SEATS))
        scores = np.zeros(len(moves))
        for view, cases in (yield from self._by_movers_view(starts)).items():
            share = sum(cases.chances)
            believed = found = yield from self._chances(cases, moves, reaches)
            if mover != seat and cases.states != [view]:
                believed = yield from self._chances(Starts([view], [1.0]), moves, reaches)
            own = believed[:, mover]
            chances += share * found[own >= own.max() - TIE].mean(axis=0)
            after_moves += share * found
            scores += share * own
        every_seat = (chances / chances.sum())[:seats].tolist()
        values = (after_moves[:, seat] / after_moves.sum(axis=1)).tolist()
        if mover == seat:
            every_seat[seat] = max(values)  # Which it was already, to within TIE.
        return Evaluation(every_seat[seat], values, scores.tolist(), tuple(every_seat))

    def expected_moves(self, view: State, chance: float) -> Slices[tuple[list[int], list[float]]]:
        moves, mover = legal_moves(view, self.request.constants), shared(view, MOVER)
        starts, reaches = Starts([view], [1.0]), [reach.AT_ONCE] * len(moves)
        if chance >= _UNLIKELY or self._reach == reach.TO_THE_END:
            reaches = yield from self._reaches(starts, moves)
        chances = yield from self._chances(starts, moves, reaches, bit(mover))
        return moves, chances[:, mover].tolist()

    def focus(self, starts: Starts, move: int) -> Slices[None]:
        moves = legal_moves(starts.states[0], self.request.constants)
        self._reach = (yield from self._reaches(starts, moves))[moves.index(move)]

    def position_value(self, starts: Starts) -> Slices[float]:
        return (yield from self.evaluate(starts, choices(self.request, starts))).value

    def _by_movers_view(self, starts: Starts) -> Slices[dict[State, Starts]]:
        """Group the states by what the mover has seen of them."""
        groups: defaultdict[State, Starts] = defaultdict(lambda: Starts([], []))
        for state, chance in zip(starts.states, starts.chances, strict=True):
            yield from self.pace()
            group = groups[view_of(state, self._mover)]
            group.states.append(state)
            group.chances.append(chance)
        return groups

    def _reaches(self, starts: Starts, moves: Sequence[int]) -> Slices[list[Reach]]:
        if self._reach == reach.TO_THE_END or moves[0] == NO_MOVE:
            return [self._reach] * len(moves)
        mover = shared(starts.states[0], MOVER)
        views = 1 if mover == self.request.seat else len({view_of(s, mover) for s in starts.states})
        scores = yield from self._chances(starts, moves, [reach.AT_ONCE] * len(moves))
        return reach.reaches(starts.states[0], moves, scores[:, mover].tolist(), views)

    def _chances(
        self, starts: Starts, moves: Sequence[int], reaches: list[Reach], informed: int = 0
    ) -> Slices[NDArray[np.float64]]:
        """Compute a row for each move, of every seat's chance after it."""
        yield from self.pace()
        informed = informed or bit(self.request.seat) | bit(self._mover)
        states, codes = np.array(starts.states, np.int64), np.array(moves, np.int64)
        arrays = states, np.array(starts.chances), codes, np.array(reaches, np.int64)
        chances, before = np.empty((len(moves), MAX_SEATS)), self.nodes
        evaluate_moves(*arrays, int(informed), chances, *self._records)
        self._nodes_in_slice += self.nodes - before
        if self._work["stopped"]:
            raise OutOfNodes
        return chances
