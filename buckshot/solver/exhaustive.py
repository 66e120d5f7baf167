"""Runs the search against the dealer or the minimiser, within its limits of nodes and memory."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from buckshot.common.errors import RulesError
from buckshot.common.formatting import counted
from buckshot.common.slices import Slices
from buckshot.compiling import jit
from buckshot.engine.bits import bit
from buckshot.engine.calls import example_rules, legal_moves
from buckshot.engine.constants import new_record
from buckshot.engine.packing import offsets_of
from buckshot.engine.state import DEALER, MOVER, PLAYER, STATE_WORDS, State, shared, with_shared
from buckshot.engine.tube import is_blind, view_of
from buckshot.knowledge.request import Request
from buckshot.knowledge.starts import Starts
from buckshot.model.limits import (
    ADVICE_LIMITS,
    IN_BROWSER,
    NO_NODE_LIMIT,
    SMALL_TABLE_MEGABYTES,
    Limits,
)
from buckshot.model.rules import MAX_RELOADS
from buckshot.solver.alike_starts import with_places_open
from buckshot.solver.horizon import CHARGE_SHARE, Horizon
from buckshot.solver.kernels import shortcuts, table
from buckshot.solver.kernels.choices import MINIMISER_ITEMS
from buckshot.solver.kernels.context import NO_ITEM_LIMIT, RELOADS_LEFT, WORK_FIELDS
from buckshot.solver.kernels.root import enter_search, grow_table
from buckshot.solver.lines import LineStart, PlayedLine, read_line
from buckshot.solver.ranking import TIE
from buckshot.solver.search import (
    EVERY_MOVE_EXACT,
    SHORT_SLICE_NODES,
    Depth,
    Evaluation,
    OutOfNodes,
    Search,
)
from buckshot.solver.second_core import helping

T = TypeVar("T")

_WORD_BYTES = 8
_WORDS_PER_MB = 2**20 // _WORD_BYTES
# A table that grew larger is let go, to hand its pages back to the system. A browser takes none.
_MOST_IDLE_WORDS = math.inf if IN_BROWSER else 32 * _WORDS_PER_MB
_SLICE_NODES = 150_000  # some tens of milliseconds
_ALONE = contextlib.nullcontext()
_HELPED_DIGITS = 12  # The last digits of a sum depend on which thread added it up.
_MOST_NODES_IN_A_LINE = 2_000_000  # under a second, since Ctrl-C waits for the kernel
_NO_VALUES, _NO_MOVES = np.empty(0), np.empty(0, np.int64)
_NODES_ALONE = 2500  # before a second core is worth starting


class _Workspace(NamedTuple):
    work: Any  # a record in an array, whose fields are far quicker to reach
    words: Any


_idle_small: list[_Workspace] = []
_idle_large: list[_Workspace] = []


class ExhaustiveSearch(Search):
    """Expectiminimax over every line up to the horizon. docs/reference/solver.md describes it."""

    def __init__(
        self, request: Request, limits: Limits = ADVICE_LIMITS, horizon: Horizon | None = None
    ) -> None:
        super().__init__(request, limits, horizon)
        self._rules = rules = request.constants
        words = limits.memory * _WORDS_PER_MB
        self._idle = _idle_small if limits.memory <= SMALL_TABLE_MEGABYTES else _idle_large
        self._workspace = _workspace(words, self._idle)
        self._work = work = self._workspace.work
        seats = len(request.position.seats)
        work["advised"], work["scripted"] = request.seat, request.scripted
        work["extension_offset"] = offset = 0 if seats == 2 else words // 2
        work["bucket_limit"] = (words - offset) // table.BUCKET_WORDS
        work["nodes"] = work["dealt"] = 0
        for seat in range(seats if request.search_reloads else 0):
            dealt = rules["fixed_deal"][seat, : rules["fixed_deal_size"][seat]]
            work["dealt"][seat] = offsets_of(dealt.tolist())
        records = map(np.asarray, (rules, self.horizon.record, work))
        self._records, self._most_buckets = (*records, self._workspace.words), 0
        work["buckets"], self._has_second_core, self._was_helped = 0, False, False
        self.begin(Depth(request.search_reloads), NO_NODE_LIMIT)

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        buckets = max(self._most_buckets, int(self._work["buckets"]))
        words = buckets * table.BUCKET_WORDS * (2 if self._work["extension_offset"] else 1)
        if failure in (None, GeneratorExit) and words <= _MOST_IDLE_WORDS:
            self._idle.append(self._workspace)

    @staticmethod
    def is_compiled() -> bool:
        return jit.is_ready(enter_search)

    @staticmethod
    def _load_kernel() -> None:
        integers, floats = np.empty(0, np.int64), np.empty(0)
        arguments = (np.empty((1, STATE_WORDS), np.int64), floats, integers, 0.0, floats)
        records = example_rules(), *map(np.asarray, (CHARGE_SHARE.record, new_record(WORK_FIELDS)))
        jit.load(enter_search, *arguments, *records, integers)
        jit.load(grow_table, 0, *records, integers)

    @property
    def nodes(self) -> int:
        return int(self._work["nodes"])

    @property
    def met_horizon(self) -> bool:
        return bool(self._work["met_horizon"])

    @property
    def met_reload(self) -> bool:
        return bool(self._work["met_reload"])

    def on_two_cores(self, run: Callable[[], Slices[T]]) -> Slices[T | None]:
        # A quarter of the limit is so far within it that one core would not have met it either.
        nodes, releases_lock = self.limits.node_limit // 4, jit.ENABLED and not IN_BROWSER
        can_share = self.limits.memory > 0 and not self._work["extension_offset"]
        if not (releases_lock and can_share and nodes >= _SLICE_NODES):
            return None
        self.begin(Depth(self.request.search_reloads), nodes)
        self._has_second_core = True
        try:
            return (yield from run())
        except OutOfNodes:
            self._work["nodes"] = 0
            return None
        finally:
            self._has_second_core = self._was_helped = False

    def begin(self, depth: Depth, nodes: int) -> None:
        work = self._work
        self._most_buckets = max(self._most_buckets, int(work["buckets"]))
        self._last_node = self.nodes + nodes
        work["reloads"], work["items_a_turn"] = depth
        work["early_healers"] = self._early_healers() if depth.items_a_turn == NO_ITEM_LIMIT else 0
        for name in ("buckets", "choice_top", "child_top", "stopped", "met_horizon", "met_reload"):
            work[name] = 0

    def _early_healers(self) -> int:
        """Return the set of seats whose cigarettes the search may use as soon as they heal."""
        request = self.request
        if self.horizon.is_fitted or len(request.position.seats) > 2:
            return 0
        return bit(PLAYER) | (0 if request.scripted else bit(DEALER))

    def fallback_depths(self) -> list[Depth]:
        depths = [Depth(0, items) for items in range(NO_ITEM_LIMIT)]
        return depths + [Depth(n) for n in range(min(self.request.search_reloads, MAX_RELOADS + 1))]

    def limit_sentence(self, depth: Depth) -> str:
        if depth.items_a_turn == NO_ITEM_LIMIT:
            how = f"looking through {counted(depth.reloads, 'reload')}"
        else:
            items = counted(depth.items_a_turn, "item")
            held = f"each choosing seat held to {items} a turn"
            how = f"within this load, with {held} after this move"
        limit = f"{self.limits.node_limit:,} states"
        return f"The search met its limit of {limit}, so every move was valued {how}."

    def evaluate(self, starts: Starts, moves: Sequence[int]) -> Slices[Evaluation]:
        if not moves:
            return Evaluation((yield from self.value(starts)), [], [])
        values = yield from self.move_values(starts, moves)
        mover = shared(starts.states[0], MOVER)
        if mover == self.request.seat:
            return Evaluation(max(values), values, values)
        in_movers_view = values
        if is_blind(starts.states[0], mover):
            views = yield from self.map_paced(lambda state: view_of(state, mover), starts.states)
            in_movers_view = yield from self.move_values(starts._replace(states=views), moves)
        scores = [-value for value in in_movers_view]
        return Evaluation((yield from self.value(starts)), values, scores)

    def expected_moves(self, view: State, chance: float) -> Slices[tuple[list[int], list[float]]]:
        starts = Starts([view], [1.0])
        if shared(view, MOVER) == self.request.seat:
            moves = legal_moves(view, self._rules)
            return moves, (yield from self.move_values(starts, moves, 2 * TIE))
        moves = legal_moves(view, self._rules, MINIMISER_ITEMS)
        return moves, [-value for value in (yield from self.move_values(starts, moves))]

    def move_values(
        self, starts: Starts, moves: Sequence[int], margin: float = EVERY_MOVE_EXACT
    ) -> Slices[list[float]]:
        assert moves, "the kernel would take this for a call of `play_on`"
        # Each slice starts again from the root, and finds the finished subtrees in the table.
        work = self._work
        work["shortcuts"] = takes_shortcuts = shortcuts.are_allowed(starts.states[0], work["dealt"])
        if len(starts.states) > 1 and takes_shortcuts and self.request.scripted:
            starts = with_places_open(starts)
        reloads = int(work["reloads"])
        states = [with_shared(state, RELOADS_LEFT, reloads) for state in starts.states]
        arrays = np.array(states, np.int64), np.array(starts.chances), np.array(moves, np.int64)
        values, first_node = np.empty(len(moves)), self.nodes
        size = _NODES_ALONE if self._has_second_core else SHORT_SLICE_NODES
        while True:
            yield from self.pace()
            if self._run_slice(arrays, margin, values, size):
                return list((values.round(_HELPED_DIGITS) if self._was_helped else values).tolist())
            if work["bucket_limit"]:
                size = self._slice_size(self.nodes - first_node, len(states) * len(moves))
            else:
                # With no table the next slice repeats this one, so count those states only once.
                work["nodes"], size = first_node + SHORT_SLICE_NODES, max(2 * size, _SLICE_NODES)

    def play_on(self, start: LineStart) -> PlayedLine:
        """Play p1's best moves and the dealer's script: see `kernels.play_on`."""
        work, states = self._work, np.array((start.state, start.truth), np.int64)
        work["shortcuts"] = shortcuts.are_allowed(start.state, work["dealt"])
        work["dealer_may_know_more"] = start.dealer_may_know_more
        work["node_limit"] = min(self._last_node, self.nodes + _MOST_NODES_IN_A_LINE)
        enter_search(states, np.array(start.coins), _NO_MOVES, TIE, _NO_VALUES, *self._records)
        rows, truth = work["played"][: work["steps_played"]].tolist(), State(*states[1].tolist())
        return read_line(start, rows, truth, int(work["coins_used"]), bool(work["stopped"]))

    def _run_slice(
        self, arrays: tuple[Any, Any, Any], margin: float, values: Any, size: int
    ) -> bool:
        """Examine up to `size` states, and return whether that has finished `values`."""
        work, slice_start = self._work, self.nodes
        work["node_limit"] = slice_end = min(self._last_node, slice_start + size)
        # Once the horizon is met, the helper's lines cannot change whether the answer is exact.
        is_helped = self._has_second_core and size > _NODES_ALONE and self.met_horizon
        self._was_helped |= is_helped
        with helping(arrays, self._records, size) if is_helped else _ALONE:
            enter_search(*arrays, margin, values, *self._records)
            reached = self.nodes
        self._nodes_in_slice += self.nodes - slice_start
        if not work["stopped"]:
            return True
        # The kernel stops before the end of a slice only when its stacks are full.
        if reached < slice_end or self.nodes >= self._last_node:
            raise OutOfNodes
        work["stopped"] = work["choice_top"] = 0
        return False

    def _slice_size(self, searched: int, root_branches: int) -> int:
        """Return how many states the next slice examines, after `searched` in earlier ones.

        Resuming visits every branch of the root, and searches again whatever the table has
        evicted. Slices grow with both costs, so that a search always makes progress.
        """
        capacity = int(self._work["bucket_limit"]) * table.BUCKET_ENTRIES
        # A helper's table is grown for a whole slice, so its first slices are short.
        usual = min(_SLICE_NODES, 4 * searched) if self._has_second_core else _SLICE_NODES
        return max(usual, root_branches) * (1 + math.isqrt(searched // capacity))


def _workspace(words: int, idle: list[_Workspace]) -> _Workspace:
    """Return an idle workspace if it has this many words or more, or else a new one."""
    try:
        workspace = idle.pop()
        if len(workspace.words) >= words:
            return workspace
    except IndexError:
        pass
    try:
        # The system lends pages only as they are touched, so a small search stays small.
        block = np.empty(words + table.CACHE_LINE_WORDS, np.int64)
    except MemoryError:
        raise RulesError(f"memory: {words // _WORDS_PER_MB:,} MB is not available") from None
    start = -(block.ctypes.data // _WORD_BYTES) % table.CACHE_LINE_WORDS
    return _Workspace(np.asarray(new_record(WORK_FIELDS)), block[start : start + words])
