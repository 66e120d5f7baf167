"""Running the compiled search: its memory, its limits, and stopping it."""

from __future__ import annotations

import functools
import sys
import threading
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from buckshot.common import settings
from buckshot.common.errors import RulesError
from buckshot.compiling import jit
from buckshot.engine import calls
from buckshot.engine.bits import only
from buckshot.engine.constants import constants_for, new_record
from buckshot.engine.dealer import NO_MOVE
from buckshot.engine.state import DEALER, PLAYER, STATE_WORDS, State, with_shared
from buckshot.engine.turns import fixed_deal_item
from buckshot.knowledge.request import Question
from buckshot.knowledge.starts import Starts
from buckshot.model.rules import Rules
from buckshot.solver.horizon import CHARGE_SHARE
from buckshot.solver.kernels import table
from buckshot.solver.kernels.context import NO_ITEM_LIMIT, RELOADS_LEFT, WORK_FIELDS
from buckshot.solver.kernels.root import weigh_moves

NODE_LIMIT = 40_000_000
NO_NODE_LIMIT = 10**17
MEMORY_MB = 512

_WORD_BYTES = 8
_WORDS_PER_MB = 2**20 // _WORD_BYTES
_MOST_IDLE_WORDS = 32 * _WORDS_PER_MB
_UNWATCHED_NODES = 20_000  # a few milliseconds
_POLL_SECONDS = 0.02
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


_idle: list[_Workspace] = []
_compiling = threading.Lock()


def is_compiled() -> bool:
    """False if the first search will have to compile the kernels."""
    return jit.is_ready(weigh_moves)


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
        jit.load(weigh_moves, *arguments, *map(np.asarray, records), integers)


class Search:
    """A context manager that holds one table, shared by every call until the next `begin`.

    Nothing is kept from one `Search` to the next, so no answer depends on an earlier one.
    """

    def __init__(
        self, question: Question, memory: int = MEMORY_MB, cancel: threading.Event | None = None
    ) -> None:
        compile_kernels()
        self._question, self._cancel = question, cancel
        self._rules = rules = question.constants
        megabytes = settings.named("memory", settings.whole(0, 2**20), memory)
        self._workspace = _workspace(megabytes * _WORDS_PER_MB)
        self._work = work = self._workspace.work
        seats = len(question.position.seats)
        words = len(self._workspace.words)
        work["advised"], work["scripted"] = question.seat, question.scripted
        work["annex"] = annex = 0 if seats == 2 else words // 2
        work["bucket_limit"] = (words - annex) // table.BUCKET_WORDS
        work["cancel"], work["nodes"], work["dealt"] = 0, 0, 0
        for seat in range(seats if question.reloads else 0):
            for number in range(rules["fixed_deal_size"]):
                work["dealt"][seat] |= only(fixed_deal_item(seat, number, rules))
        self._most_words = 0
        self.begin(Depth(question.reloads), NO_NODE_LIMIT)

    def __enter__(self) -> Search:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        # A table that grew large is let go, which hands its pages back to the system.
        if failure is None and self._most_words <= _MOST_IDLE_WORDS:
            _idle.append(self._workspace)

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
        self._reloads = depth.reloads
        work["items_a_turn"], work["node_limit"] = depth.items_a_turn, self.nodes + nodes
        work["eager_smokers"] = self._eager_smokers() if depth.items_a_turn == NO_ITEM_LIMIT else 0
        for name in ("buckets", "choice_top", "child_top", "stopped", "met_horizon", "met_reload"):
            work[name] = 0

    def _eager_smokers(self) -> int:
        question = self._question
        if question.horizon.is_fitted or len(question.position.seats) > 2:
            return 0
        return only(PLAYER) | (0 if question.scripted else only(DEALER))

    def stop_if_cancelled(self) -> None:
        if self._cancel is not None and self._cancel.is_set():
            raise SearchCancelled

    def value(self, starts: Starts) -> float:
        return self.worths(starts, [NO_MOVE])[0]

    def value_of(self, state: State) -> float:
        return self.value(Starts([state], [1.0]))

    def worths(
        self, starts: Starts, moves: Sequence[int], margin: float = _EVERY_MOVE_EXACT
    ) -> list[float]:
        """Each move's mean worth. One that is `margin` below the best may get an upper bound."""
        states = [with_shared(state, RELOADS_LEFT, self._reloads) for state in starts.states]
        worths, work = np.empty(len(moves)), self._work
        arrays = np.array(states, np.int64), np.array(starts.chances), np.array(moves, np.int64)
        records = (
            np.asarray(self._rules),
            np.asarray(self._question.horizon.record),
            np.asarray(work),
        )
        self._run(lambda: weigh_moves(*arrays, margin, worths, *records, self._workspace.words))
        used = int(work["buckets"]) * table.BUCKET_WORDS * (2 if work["annex"] else 1)
        self._most_words = max(self._most_words, used)
        self.stop_if_cancelled()
        if work["stopped"]:
            raise OutOfNodes
        return list(worths.tolist())

    def _run(self, call: Callable[[], None]) -> None:
        """Most searches are too short to be worth a thread. The rest resume from the table."""
        work = self._work
        limit = int(work["node_limit"])
        work["node_limit"] = min(limit, self.nodes + _UNWATCHED_NODES)
        call()
        work["node_limit"] = limit
        if work["stopped"] and self.nodes < limit:
            work["stopped"] = work["choice_top"] = 0
            self._run_watched(call)

    def _run_watched(self, call: Callable[[], None]) -> None:
        """Compiled code cannot be interrupted, so it runs in a thread while this one listens."""
        interruptible = threading.current_thread() is threading.main_thread()
        if not jit.ENABLED or not (interruptible or self._cancel):
            call()
            return
        worker = threading.Thread(target=call, name="buckshot search", daemon=True)
        try:
            worker.start()
            while worker.is_alive():
                worker.join(_POLL_SECONDS)
                if self._cancel is not None and self._cancel.is_set():
                    self._work["cancel"] = 1
        except BaseException:
            self._work["cancel"] = 1
            raise


def _workspace(words: int) -> _Workspace:
    try:
        workspace = _idle.pop()
        if len(workspace.words) == words:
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
