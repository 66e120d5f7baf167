"""Background work for views, written once for hosts with threads and hosts without.

A task is a coroutine of a view. Its own code runs under the runner's lock, as a message handler
does, so it may change the view freely, and the screen is redrawn whenever it awaits or ends. It may
await only this module's functions, which run outside the lock and must not touch the view:

    async def _search(self, request):
        self._advice = await compute(advise_in_slices(request, limits))

A cancelled task never resumes, so a late result cannot reach the screen. Its `finally` blocks run.
"""

from __future__ import annotations

import contextlib
import functools
import inspect
import threading
import types
from collections.abc import Callable, Coroutine, Generator, Iterator
from concurrent.futures import CancelledError
from typing import Any, TypeVar

T = TypeVar("T")

# Work in steps. After each it may yield the seconds to wait before the next.
Steps = Generator[float | None, None, T]


async def compute(slices: Steps[T]) -> T:
    """Run a generator to its end and return its result. It can be cancelled at each `yield`."""
    return await _run_unlocked(lambda _task: slices)


async def compute_with_progress(start: Callable[[Callable[[int, int], None]], Steps[T]]) -> T:
    """Compute `start(report)`. Calling `report(done, total)` sets the slot's `progress`."""
    return await _run_unlocked(lambda task: start(task.report))


async def call(function: Callable[[Task], T]) -> T:
    """Return `function(task)`. A host without threads handles nothing else until it returns."""

    def in_one_step(task: Task) -> Steps[T]:
        yield None
        return function(task)

    return await _run_unlocked(in_one_step)


async def sleep(seconds: float) -> None:
    await compute(pause for pause in [seconds])


@types.coroutine
def _run_unlocked(work: Callable[[Task], Steps[T]]) -> Generator[object, T, T]:
    return (yield work)


class Task:
    """One run of a coroutine. A runner advances it through `steps`."""

    def __init__(self, coroutine: Coroutine[Any, Any, None], slot: TaskSlot) -> None:
        self.cancelled = threading.Event()
        self._coroutine, self._slot = coroutine, slot

    def cancel(self) -> None:
        self.cancelled.set()
        if inspect.getcoroutinestate(self._coroutine) == inspect.CORO_CREATED:
            self._coroutine.close()  # Or Python warns, if the runner never steps it.

    def report(self, done: int, total: int) -> None:
        """Set the slot's `progress` and redraw, or raise `CancelledError` if cancelled."""
        with self._slot.runner.updating():
            if self.cancelled.is_set():
                raise CancelledError
            self._slot.progress = done, total

    def steps(self) -> Iterator[float]:
        """Run the task. After each step, yield the seconds to wait before the next."""
        resume: Callable[[], Any] = functools.partial(self._coroutine.send, None)
        while (work := self._resume(resume)) is not None:
            with contextlib.closing(work(self)) as steps:
                try:
                    while not self.cancelled.is_set():
                        yield next(steps) or 0.0
                except StopIteration as end:
                    resume = functools.partial(self._coroutine.send, end.value)
                except Exception as error:
                    resume = functools.partial(self._coroutine.throw, error)

    def _resume(self, resume: Callable[[], Any]) -> Any:
        """Run the coroutine to its next `await` and return that work, or None at its end."""
        with self._slot.runner.updating():
            try:
                if not self.cancelled.is_set():
                    return resume()
                self._coroutine.close()
            except StopIteration:
                pass
            except Exception as error:
                self._slot.on_error(error)
            if self._slot.task is self:
                self._slot.task = None
        return None


class TaskSlot:
    """Holds at most one running task. Starting another cancels it."""

    def __init__(self, runner: Runner, on_error: Callable[[Exception], None]) -> None:
        self.runner, self.on_error = runner, on_error
        self.task: Task | None = None
        self.progress = (0, 1)  # Done and total, from `Task.report`.

    @property
    def busy(self) -> bool:
        return self.task is not None

    def start(self, coroutine: Coroutine[Any, Any, None]) -> None:
        """Schedule a coroutine. None of it runs until the present update is over."""
        self.cancel()
        self.task, self.progress = Task(coroutine, self), (0, 1)
        self.runner.schedule(self.task)

    def cancel(self) -> None:
        if self.task is not None:
            self.task.cancel()
        self.task = None

    def wait(self) -> None:
        """Block until no task is running here. Never call it from a handler or a task."""
        self.runner.wait_until(lambda: not self.busy)


class Runner:
    """Runs one screen's tasks. Each host supplies its own subclass.

    Attributes:
        redraw: Called under the lock at the end of each update.
        after_update: Called next, outside the lock, so it may wait for a task.
    """

    def __init__(self) -> None:
        self.redraw: Callable[[], None] = lambda: None
        self.after_update: Callable[[], None] = lambda: None
        self.lock = threading.RLock()
        self._slots: list[TaskSlot] = []
        self._depth = 0

    def schedule(self, task: Task) -> None:
        """Arrange for all of `task.steps()` to be run."""
        raise NotImplementedError

    def wait_until(self, condition: Callable[[], bool]) -> None:
        """Let the tasks run until the condition holds. The caller may hold `lock`."""
        raise NotImplementedError

    def new_slot(self, on_error: Callable[[Exception], None]) -> TaskSlot:
        self._slots.append(TaskSlot(self, on_error))
        return self._slots[-1]

    def wait(self) -> None:
        """Block until the screen has no task left."""
        self.wait_until(lambda: not any(slot.busy for slot in self._slots))

    def cancel_all(self) -> None:
        for slot in self._slots:
            slot.cancel()

    @contextlib.contextmanager
    def updating(self) -> Iterator[None]:
        """Hold the lock while a view changes, and then redraw. Nested updates redraw once."""
        with self.lock:
            self._depth += 1
            try:
                yield
            finally:
                self._depth -= 1
            if self._depth:
                return
            self.redraw()
        self.after_update()


class SerialRunner(Runner):
    """Runs tasks in turn on the caller's thread, and only while the caller waits.

    Its clock is simulated, so sleeping takes no time and every run is the same.
    """

    SECONDS_A_STEP = 0.01

    def __init__(self) -> None:
        super().__init__()
        self._now = 0.0
        self._due: dict[Iterator[float], float] = {}

    @property
    def has_work(self) -> bool:
        return bool(self._due)

    def schedule(self, task: Task) -> None:
        self._due[task.steps()] = self._now

    def wait_until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            if not self.has_work:
                raise RuntimeError("every task has ended, and the condition does not hold")
            self.step()

    def step(self) -> None:
        """Advance the task that is due first by one step."""
        steps = min(self._due, key=self._due.__getitem__)
        self._now = max(self._now, self._due.pop(steps)) + self.SECONDS_A_STEP
        if (pause := next(steps, None)) is not None:
            self._due[steps] = self._now + pause
