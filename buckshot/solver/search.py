"""Runs the search kernel in slices, within a node limit and a memory limit."""

from __future__ import annotations

import functools
import math
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from buckshot.common.errors import RulesError
from buckshot.common.slices import Slices, run_slices
from buckshot.compiling import jit
from buckshot.engine import calls
from buckshot.engine.bits import bit
from buckshot.engine.constants import constants_for, new_record
from buckshot.engine.dealer import NO_MOVE
from buckshot.engine.state import DEALER, PLAYER, STATE_WORDS, State, with_shared
from buckshot.engine.turns import fixed_deal_item
from buckshot.knowledge.request import Request
from buckshot.knowledge.starts import Starts
from buckshot.model.limits import (
    ADVICE_LIMITS,
    IN_BROWSER,
    NO_NODE_LIMIT,
    SMALL_TABLE_MEGABYTES,
    Limits,
)
from buckshot.model.rules import Rules
from buckshot.solver.horizon import CHARGE_SHARE, Horizon
from buckshot.solver.horizon_store import choose_horizon
from buckshot.solver.kernels import shortcuts, table
from buckshot.solver.kernels.context import NO_ITEM_LIMIT, RELOADS_LEFT, WORK_FIELDS
from buckshot.solver.kernels.root import evaluate_moves

T = TypeVar("T")
Item = TypeVar("Item")

_WORD_BYTES = 8
_WORDS_PER_MB = 2**20 // _WORD_BYTES
# A table that grew larger is let go, to hand its pages back to the system. A browser takes none.
_MOST_IDLE_WORDS = math.inf if IN_BROWSER else 32 * _WORDS_PER_MB
# Changing the size of a slice changes the state counts of the searches that outlast it.
_FIRST_SLICE_NODES = 20_000  # a few milliseconds
_SLICE_NODES = 150_000  # some tens of milliseconds
_NODES_PER_PYTHON_STEP = 100  # in the time of a call of the kernel, or of listing a move's outcomes
_EVERY_MOVE_EXACT = 4.0


class SearchCancelled(Exception):
    """The search was asked to stop, and has no answer."""


class OutOfNodes(Exception):
    """A pass met its node limit."""


class Depth(NamedTuple):
    """How far one pass looks."""

    reloads: int
    items_a_turn: int = NO_ITEM_LIMIT


class _Workspace(NamedTuple):
    work: Any
    words: Any


_idle_small: list[_Workspace] = []
_idle_large: list[_Workspace] = []
_compiling = threading.Lock()


def is_compiled() -> bool:
    """False if the first search will have to compile the kernels."""
    return jit.is_ready(evaluate_moves)


@functools.cache
def compile_kernels() -> None:
    """Compile the kernels or read them from disk, saying so on stderr if it will take a while."""
    with _compiling:
        if not is_compiled():
            print("buckshot: compiling the solver, once (about half a minute)...", file=sys.stderr)
        calls.load_kernels()
        integers, floats = np.empty(0, np.int64), np.empty(0)
        arguments = (np.empty((1, STATE_WORDS), np.int64), floats, integers, 0.0, floats)
        records = constants_for(Rules.game(), (1, 1)), CHARGE_SHARE.record, new_record(WORK_FIELDS)
        jit.load(evaluate_moves, *arguments, *map(np.asarray, records), integers)


def run_search(slices: Slices[T], cancel: threading.Event | None = None) -> T:
    """Run a search to its end, or raise `SearchCancelled` after a slice if `cancel` is set."""

    def check() -> None:
        if cancel is not None and cancel.is_set():
            raise SearchCancelled

    return run_slices(slices, check)


class Search:
    """A context manager that holds one table, shared by every call until the next `begin`.

    Nothing is kept from one `Search` to the next, so no answer depends on an earlier one.
    """

    def __init__(
        self, request: Request, limits: Limits = ADVICE_LIMITS, horizon: Horizon | None = None
    ) -> None:
        self.request, self.limits = request, limits
        self.horizon = choose_horizon(request, horizon)
        compile_kernels()
        self._rules = rules = request.constants
        words = limits.memory * _WORDS_PER_MB
        self._idle = _idle_small if limits.memory <= SMALL_TABLE_MEGABYTES else _idle_large
        self._workspace = _workspace(words, self._idle)
        self._work = work = self._workspace.work
        seats = len(request.position.seats)
        work["advised"], work["scripted"] = request.seat, request.scripted
        work["extension_offset"] = offset = 0 if seats == 2 else words // 2
        work["bucket_limit"] = (words - offset) // table.BUCKET_WORDS
        work["nodes"], work["dealt"] = 0, 0
        for seat in range(seats if request.search_reloads else 0):
            for number in range(rules["fixed_deal_size"]):
                work["dealt"][seat] |= bit(fixed_deal_item(seat, number, rules))
        self._most_words = self._nodes_in_slice = 0
        self.begin(Depth(request.search_reloads), NO_NODE_LIMIT)

    def __enter__(self) -> Search:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure in (None, GeneratorExit) and self._most_words <= _MOST_IDLE_WORDS:
            self._idle.append(self._workspace)

    @property
    def nodes(self) -> int:
        """States examined, over all passes."""
        return int(self._work["nodes"])

    @property
    def met_horizon(self) -> bool:
        return bool(self._work["met_horizon"])

    @property
    def met_reload(self) -> bool:
        return bool(self._work["met_reload"])

    def begin(self, depth: Depth, nodes: int) -> None:
        """Start a pass with an empty table, which may examine this many more states."""
        work = self._work
        self._reloads, self._last_node = depth.reloads, self.nodes + nodes
        work["items_a_turn"] = depth.items_a_turn
        work["early_healers"] = self._early_healers() if depth.items_a_turn == NO_ITEM_LIMIT else 0
        for name in ("buckets", "choice_top", "child_top", "stopped", "met_horizon", "met_reload"):
            work[name] = 0

    def _early_healers(self) -> int:
        """Return the set of seats whose cigarettes the search may use as soon as they heal."""
        request = self.request
        if self.horizon.is_fitted or len(request.position.seats) > 2:
            return 0
        return bit(PLAYER) | (0 if request.scripted else bit(DEALER))

    def pace(self) -> Slices[None]:
        """Count one small step of Python, and yield if the work so far adds up to a slice."""
        self._nodes_in_slice += _NODES_PER_PYTHON_STEP
        if self._nodes_in_slice >= _FIRST_SLICE_NODES:
            self._nodes_in_slice = 0
            yield

    def map_paced(self, step: Callable[[Item], T], items: Iterable[Item]) -> Slices[list[T]]:
        """Apply a small step of Python to each of what may be thousands of items."""
        results = []
        for item in items:
            yield from self.pace()
            results.append(step(item))
        return results

    def value_of(self, state: State) -> float:
        """Return the value of one state. Unlike the other methods, it blocks."""
        return run_slices(self.value(Starts([state], [1.0])))

    def value(self, starts: Starts) -> Slices[float]:
        """Compute the mean value of these states."""
        return (yield from self.move_values(starts, [NO_MOVE]))[0]

    def move_values(
        self, starts: Starts, moves: Sequence[int], margin: float = _EVERY_MOVE_EXACT
    ) -> Slices[list[float]]:
        """Compute each move's mean value. Raise `OutOfNodes` if the pass meets its node limit.

        A move that is `margin` below the best may get only an upper bound.

        Each slice starts again from the root, and finds the finished subtrees in the table.
        """
        states = [with_shared(state, RELOADS_LEFT, self._reloads) for state in starts.states]
        values, work = np.empty(len(moves)), self._work
        arrays = np.array(states, np.int64), np.array(starts.chances), np.array(moves, np.int64)
        records = np.asarray(self._rules), np.asarray(self.horizon.record), np.asarray(work)
        work["shortcuts"] = shortcuts.are_allowed(states[0], work["dealt"])
        first_node, size = self.nodes, _FIRST_SLICE_NODES
        while True:
            yield from self.pace()
            slice_start = self.nodes
            work["node_limit"] = slice_end = min(self._last_node, slice_start + size)
            evaluate_moves(*arrays, margin, values, *records, self._workspace.words)
            self._nodes_in_slice += self.nodes - slice_start
            used = (
                int(work["buckets"]) * table.BUCKET_WORDS * (2 if work["extension_offset"] else 1)
            )
            self._most_words = max(self._most_words, used)
            if not work["stopped"]:
                return list(values.tolist())
            # The kernel stops before the end of a slice only when its stacks are full.
            if not slice_end <= self.nodes < self._last_node:
                raise OutOfNodes
            work["stopped"] = work["choice_top"] = 0
            if work["bucket_limit"]:
                size = self._slice_size(self.nodes - first_node, len(states) * len(moves))
            else:
                # With no table the next slice repeats this one, so count those states only once.
                work["nodes"], size = first_node + _FIRST_SLICE_NODES, max(2 * size, _SLICE_NODES)

    def _slice_size(self, searched: int, root_branches: int) -> int:
        """Return how many states the next slice examines, after `searched` in earlier ones.

        Resuming visits every branch of the root, and searches again whatever the table has
        evicted. Slices grow with both costs, so that a search always makes progress.
        """
        capacity = int(self._work["bucket_limit"]) * table.BUCKET_ENTRIES
        return max(_SLICE_NODES, root_branches) * (1 + math.isqrt(searched // capacity))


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
    return _Workspace(new_record(WORK_FIELDS), block[start : start + words])
