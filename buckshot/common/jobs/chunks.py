"""Long work, cut into seeded chunks and mapped over threads or any executor."""

from __future__ import annotations

import contextlib
import functools
import os
import queue
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError, Executor, Future
from typing import Any, TypeVar

from buckshot.common import settings
from buckshot.common.errors import BuckshotError
from buckshot.common.jobs.checkpoints import Checkpoint
from buckshot.common.jobs.progress import Progress, reporting

Chunk = TypeVar("Chunk")
Result = TypeVar("Result")
_Call = tuple[Future[Any], Callable[[], Any]]

read_threads = settings.whole(1, 1024)

# An executor does not say how large it is.
_EXECUTOR_WORKERS = 32
# A worker's next chunk is already queued, so it never waits while its last one is stored.
_SLOTS_PER_WORKER = 2
# One slow chunk holds back later results, and this many for each one in flight may wait behind it.
_WAITING_PER_SLOT = 16
# On Windows, Ctrl-C does not end a wait.
_POLL_SECONDS = 0.1

_this_thread = threading.local()


def run_chunks(
    work: Callable[[Chunk], Result],
    chunks: Sequence[Chunk],
    *,
    executor: Executor | None = None,
    threads: int | None = None,
    progress: Progress = None,
    checkpoint: Checkpoint | str | None = None,
) -> Generator[Result, None, None]:
    """Yield `work(chunk)` for each chunk, in order. Closing the generator stops the job.

    Args:
        work: A plain function, or a `functools.partial` of one. To stop promptly on threads, it
            calls `stop_if_cancelled` now and then.
        executor: Where to run, in place of threads. It is left open.
        threads: By default one for each core. With an executor, how many workers to keep busy.
        progress: A label for a bar on stderr, or a function of the chunks done and their total.
        checkpoint: Keeps finished chunks on disk until the job ends. Results must then be JSON,
            and come back as JSON reads them. The key covers `work` and its chunk; a string or
            `Checkpoint(...)` adds whatever else the result depends on.
    """
    if threads is not None:
        threads = settings.named("threads", read_threads, threads)
    if executor is not None and not isinstance(executor, Executor):
        raise BuckshotError(
            f"an executor is a concurrent.futures.Executor, such as a Dask client's "
            f"get_executor(), unlike {executor!r}"
        )
    if isinstance(checkpoint, str):
        checkpoint = Checkpoint(checkpoint)
    shelf = checkpoint.shelf(work) if checkpoint else None
    workers = threads or (cores() if executor is None else _EXECUTOR_WORKERS)
    slots = workers * _SLOTS_PER_WORKER
    ready: dict[int, Result] = {}
    running: dict[Future[Result], int] = {}
    finished: queue.SimpleQueue[Future[Result]] = queue.SimpleQueue()
    started = yielded = 0

    with (
        _running_on(executor, workers, running) as pool,
        reporting(progress, len(chunks)) as advance,
    ):
        while yielded < len(chunks):
            furthest = min(len(chunks), yielded + slots * _WAITING_PER_SLOT)
            while started < furthest and len(running) < slots:
                if shelf and (kept := shelf.get(chunks[started])):
                    ready[started] = kept.result
                    advance(resumed=True)
                else:
                    future = pool.submit(work, chunks[started])
                    running[future] = started
                    future.add_done_callback(finished.put)
                started += 1
            if yielded in ready:
                yield ready.pop(yielded)
                yielded += 1
                continue
            with contextlib.suppress(queue.Empty):
                future = finished.get(timeout=_POLL_SECONDS)
                index, result = running.pop(future), future.result()
                ready[index] = shelf.put(chunks[index], result) if shelf else result
                advance(resumed=False)
    if checkpoint and not checkpoint.keep:
        checkpoint.discard()


def spans(count: int, size: int) -> Sequence[range]:
    """The numbers below `count`, as chunks of `size`."""
    return _Spans(count, size)


def stop_if_cancelled() -> None:
    """Called inside a chunk, ends it if its job has been interrupted or closed."""
    stopped = getattr(_this_thread, "stopped", None)
    if stopped is not None and stopped.is_set():
        raise CancelledError


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


class _Spans(Sequence[range]):
    """Made on demand, so that a longer job takes no more memory."""

    def __init__(self, count: int, size: int) -> None:
        self._starts = range(0, count, size)

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, index: Any) -> Any:
        start = self._starts[index]
        return range(start, min(start + self._starts.step, self._starts.stop))


class _Threads(Executor):
    """A pool of daemon threads. Python would wait for a ThreadPoolExecutor's as it exits."""

    def __init__(self, most: int) -> None:
        self._most, self._started = most, 0
        self._calls: queue.SimpleQueue[_Call | None] = queue.SimpleQueue()
        self._stopped = threading.Event()

    def submit(self, fn: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Future[Result]:
        future: Future[Result] = Future()
        self._calls.put((future, functools.partial(fn, *args, **kwargs)))
        if self._started < self._most:
            self._started += 1
            threading.Thread(target=self._serve, name="buckshot chunks", daemon=True).start()
        return future

    def stop(self) -> None:
        """Returns at once. Each thread ends when its current call does."""
        self._stopped.set()
        for _ in range(self._started):
            self._calls.put(None)

    def _serve(self) -> None:
        _this_thread.stopped = self._stopped
        for future, call in iter(self._calls.get, None):
            if self._stopped.is_set() or not future.set_running_or_notify_cancel():
                return
            try:
                future.set_result(call())
            except BaseException as error:
                future.set_exception(error)


@contextlib.contextmanager
def _running_on(
    executor: Executor | None, workers: int, running: dict[Future[Any], int]
) -> Iterator[Executor]:
    threads = _Threads(workers)
    try:
        yield threads if executor is None else executor
    finally:
        threads.stop()
        for future in running:
            future.cancel()
