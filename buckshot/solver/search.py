"""What every search offers, whichever model it has of the other seats."""

from __future__ import annotations

import abc
import contextlib
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar, NamedTuple, Self, TypeVar

from buckshot.common.slices import Slices, run_slices
from buckshot.compiling import jit
from buckshot.engine import calls
from buckshot.engine.dealer import NO_MOVE
from buckshot.engine.state import State
from buckshot.knowledge.request import Request
from buckshot.knowledge.starts import Starts
from buckshot.model.limits import ADVICE_LIMITS, Limits
from buckshot.solver.horizon import Horizon
from buckshot.solver.horizon_store import choose_horizon
from buckshot.solver.kernels.context import NO_ITEM_LIMIT
from buckshot.solver.kernels.move_effects import move_effect

T = TypeVar("T")
Item = TypeVar("Item")

# Changing the size of a slice changes the state counts of the exhaustive searches that outlast it.
SHORT_SLICE_NODES = 20_000  # a few milliseconds
_NODES_PER_PYTHON_STEP = 100  # in the time of a call of the kernel, or of listing a move's outcomes
EVERY_MOVE_EXACT = 4.0  # as a margin

_compiling = threading.Lock()


class SearchCancelled(Exception):
    """The search was asked to stop, and has no answer."""


class OutOfNodes(Exception):
    """A pass met its node limit."""


class Depth(NamedTuple):
    """How far one pass looks."""

    reloads: int
    items_a_turn: int = NO_ITEM_LIMIT


class Evaluation(NamedTuple):
    """The advised seat's chance in a position, and after each of the mover's moves."""

    value: float
    move_values: list[float]
    scores: list[float]  # what the mover ranks its moves by, highest first
    chances: tuple[float, ...] | None = None  # every seat's, if the model has them


def run_search(slices: Slices[T], cancel: threading.Event | None = None) -> T:
    """Run a search to its end, or raise `SearchCancelled` after a slice if `cancel` is set."""

    def check() -> None:
        if cancel is not None and cancel.is_set():
            raise SearchCancelled

    return run_slices(slices, check)


class Search(contextlib.AbstractContextManager["Search"]):
    """A context manager that holds one table, shared by every call until the next `begin`.

    Nothing is kept from one search to the next, so no answer depends on an earlier one.
    """

    _is_loaded: ClassVar[bool] = False

    def __init__(
        self, request: Request, limits: Limits = ADVICE_LIMITS, horizon: Horizon | None = None
    ) -> None:
        self.request, self.limits = request, limits
        self.horizon = choose_horizon(request, horizon)
        self._nodes_in_slice = 0
        self.compile()

    def __enter__(self) -> Self:
        return self

    @classmethod
    def compile(cls) -> None:
        """Compile the kernels or read them from disk, saying so on stderr if it will be slow."""
        if cls._is_loaded:
            return
        with _compiling:
            if not cls.is_compiled():
                notice = "buckshot: compiling the solver, once (about half a minute)..."
                print(notice, file=sys.stderr)
            calls.load_kernels()
            jit.load(move_effect, *State(0, 0, 0, 0, 0), 0, calls.example_rules())
            cls._load_kernel()
            cls._is_loaded = True

    @staticmethod
    @abc.abstractmethod
    def is_compiled() -> bool:
        """Return False if the first search will have to compile the kernels."""

    @staticmethod
    @abc.abstractmethod
    def _load_kernel() -> None: ...

    @property
    @abc.abstractmethod
    def nodes(self) -> int:
        """States examined, over all passes."""

    @property
    @abc.abstractmethod
    def met_horizon(self) -> bool:
        """Whether the horizon has valued a line of this pass."""

    @property
    @abc.abstractmethod
    def met_reload(self) -> bool:
        """Whether a line of this pass has gone through a reload."""

    @abc.abstractmethod
    def begin(self, depth: Depth, nodes: int) -> None:
        """Start a pass with an empty table, which may examine this many more states."""

    @abc.abstractmethod
    def fallback_depths(self) -> list[Depth]:
        """List the depths to try past the node limit. The first is quick, and needs no limit."""

    @abc.abstractmethod
    def limit_sentence(self, depth: Depth) -> str:
        """Tell the user that the limit was reached, and how the fallback pass searched."""

    @abc.abstractmethod
    def move_values(
        self, starts: Starts, moves: Sequence[int], margin: float = EVERY_MOVE_EXACT
    ) -> Slices[list[float]]:
        """Compute each move's mean value. Raise `OutOfNodes` if the pass meets its node limit.

        A move that is `margin` below the best may get only an upper bound.
        """

    @abc.abstractmethod
    def evaluate(self, starts: Starts, moves: Sequence[int]) -> Slices[Evaluation]:
        """Value a position and the moves that its mover chooses among, which may be none."""

    @abc.abstractmethod
    def expected_moves(self, view: State, chance: float) -> Slices[tuple[list[int], list[float]]]:
        """Compute the mover's moves, and scores that are highest for those it would choose.

        `chance` is how likely the state is, in case an unlikely one can be searched less.
        """

    def on_two_cores(self, run: Callable[[], Slices[T]]) -> Slices[T | None]:
        """Compute `run` at full depth with a second core's help, or None if that is not possible.

        It also gives None well before the node limit, since an answer at the limit must repeat.
        """
        yield from ()
        return None

    def focus(self, starts: Starts, move: int) -> Slices[None]:
        """Make `value` search as deeply as it does for the outcomes of this move."""
        yield from ()

    def position_value(self, starts: Starts) -> Slices[float]:
        """Compute the value that `evaluate` gives a position, if possible without its moves'."""
        return self.value(starts)

    def value(self, starts: Starts) -> Slices[float]:
        """Compute the mean value of these states, as it counts in a move that leads to them."""
        return (yield from self.move_values(starts, [NO_MOVE]))[0]

    def value_of(self, state: State) -> float:
        """Return the value of one state. Unlike the other methods, it blocks."""
        return run_slices(self.value(Starts([state], [1.0])))

    def pace(self) -> Slices[None]:
        """Count one small step of Python, and yield if the work so far adds up to a slice."""
        self._nodes_in_slice += _NODES_PER_PYTHON_STEP
        if self._nodes_in_slice >= SHORT_SLICE_NODES:
            self._nodes_in_slice = 0
            yield

    def map_paced(self, step: Callable[[Item], T], items: Iterable[Item]) -> Slices[list[T]]:
        """Apply a small step of Python to each of what may be thousands of items."""
        results = []
        for item in items:
            yield from self.pace()
            results.append(step(item))
        return results
