"""Runs a long job as seeded chunks: on threads, on any executor, or in the calling thread."""

from __future__ import annotations

import contextlib
import queue
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from contextvars import ContextVar
from typing import Any, TypeVar

from buckshot.common.jobs.checkpoints import Checkpoint, ChunkStore
from buckshot.common.jobs.options import JobOptions
from buckshot.common.jobs.progress import Advance, reporting
from buckshot.common.slices import Slices, run_slices

Chunk = TypeVar("Chunk")
Result = TypeVar("Result")

# A worker's next chunk is already queued, so it never waits while its last one is stored.
_SLOTS_PER_WORKER = 2
# Results are yielded in order, so this many for each slot may pile up behind one slow chunk.
_WAITING_PER_SLOT = 16
_SPANS_SPLIT_AGAIN = 4  # at the end of a job, if `spans` is given a `last_size`
# On Windows, Ctrl-C does not end a wait.
_POLL_SECONDS = 0.1

_cancelled: ContextVar[threading.Event | None] = ContextVar("cancelled", default=None)


def run_chunks(
    work: Callable[[Chunk], Result],
    chunks: Sequence[Chunk],
    options: JobOptions | None = None,
    *,
    checkpoint: Checkpoint | None = None,
) -> Generator[Result, None, None]:
    """Yield `work(chunk)` for each chunk, in order. Closing the generator cancels the job.

    With one thread, or where no thread can start, the chunks run in the calling thread.

    Args:
        work: A plain function, or a `functools.partial` of one. It should call
            `stop_if_cancelled` often, since Python waits for running chunks before it exits.
        options: With `resume`, results that are JSON values are kept, and come back as JSON reads
            them.
        checkpoint: Used only with `resume`. Give one to keep the chunks after this call.
    """
    with contextlib.closing(_steps(work, chunks, options or JobOptions(), checkpoint)) as steps:
        for finished in steps:
            yield from finished or ()


def chunks_in_slices(
    work: Callable[[Chunk], Slices[Result]],
    chunks: Sequence[Chunk],
    options: JobOptions,
    checkpoint: Checkpoint | None = None,
) -> Slices[list[Result]]:
    """Compute the list of `run_chunks`, for `work` that is a generator of slices.

    It yields after each slice that runs in the calling thread, and while it waits for workers.
    """
    results: list[Result] = []
    with contextlib.closing(_steps(work, chunks, options, checkpoint)) as steps:
        for finished in steps:
            results += finished or ()
            yield
    return results


def spans(count: int, size: int, last_size: int | None = None) -> Sequence[range]:
    """Split the numbers below `count` into ranges of `size`.

    With `last_size`, the last few ranges are that short instead, so that a slow one at the end of a
    job does not leave the other workers idle.
    """
    last = max(count // size - _SPANS_SPLIT_AGAIN, 0) * size
    return _Spans(range(0, last, size), range(last, count, last_size or size))


def stop_if_cancelled() -> None:
    """Raise `CancelledError` if this thread is running a chunk of a cancelled job."""
    if (cancelled := _cancelled.get()) and cancelled.is_set():
        raise CancelledError


class _Spans(Sequence[range]):
    """Ranges made on demand, so that a longer job takes no more memory."""

    def __init__(self, first_starts: range, last_starts: range) -> None:
        self._first, self._last = first_starts, last_starts

    def __len__(self) -> int:
        return len(self._first) + len(self._last)

    def __getitem__(self, index: Any) -> Any:
        later = range(len(self))[index] - len(self._first)  # If negative, it counts from the end.
        starts = self._first if later < 0 else self._last
        start = starts[later]
        return range(start, min(start + starts.step, starts.stop))


def _steps(
    work: Callable[[Chunk], Any],
    chunks: Sequence[Chunk],
    options: JobOptions,
    checkpoint: Checkpoint | None,
) -> Generator[tuple[Any] | None, None, None]:
    """Run a job. After each step, yield the next result in a tuple, or None if it is not ready."""
    checkpoint = (checkpoint or Checkpoint()) if options.resume else None
    store = checkpoint.store(work, options.resume) if checkpoint else ChunkStore(None)
    with reporting(options.progress, len(chunks)) as advance:
        if options.executor is not None:
            yield from _run_on(options.executor, options.workers, work, chunks, store, advance)
        elif options.workers > 1 and _can_start_thread():
            with _thread_pool(options.workers) as pool:
                yield from _run_on(pool, options.workers, work, chunks, store, advance)
        else:
            for chunk in chunks:
                if stored := store.get(chunk):
                    result = stored["result"]
                else:
                    result = store.put(chunk, (yield from _in_slices(work, chunk)))
                advance(resumed=bool(stored))
                yield (result,)
    if checkpoint and not checkpoint.keep:
        checkpoint.discard()


def _in_slices(work: Callable[[Chunk], Any], chunk: Chunk) -> Slices[Any]:
    """Compute one chunk, whether `work` returns its result or slices."""
    result = work(chunk)
    return (yield from result) if isinstance(result, Generator) else result


def _to_the_end(work: Callable[[Chunk], Any], chunk: Chunk) -> Any:
    return run_slices(_in_slices(work, chunk), stop_if_cancelled)


def _run_on(
    executor: Executor,
    workers: int,
    work: Callable[[Chunk], Result],
    chunks: Sequence[Chunk],
    store: ChunkStore,
    advance: Advance,
) -> Iterator[tuple[Result] | None]:
    """Yield as `_steps` does, with a bounded number of chunks submitted at a time."""
    slots = workers * _SLOTS_PER_WORKER
    ready: dict[int, Result] = {}
    running: dict[Future[Result], int] = {}
    finished: queue.SimpleQueue[Future[Result]] = queue.SimpleQueue()
    started = yielded = 0
    try:
        while yielded < len(chunks):
            furthest = min(len(chunks), yielded + slots * _WAITING_PER_SLOT)
            while started < furthest and len(running) < slots:
                if stored := store.get(chunks[started]):
                    ready[started] = stored["result"]
                    advance(resumed=True)
                else:
                    future = executor.submit(_to_the_end, work, chunks[started])
                    running[future] = started
                    future.add_done_callback(finished.put)
                started += 1
            if yielded in ready:
                yield (ready.pop(yielded),)
                yielded += 1
                continue
            with contextlib.suppress(queue.Empty):
                future = finished.get(timeout=_POLL_SECONDS)
                index = running.pop(future)
                ready[index] = store.put(chunks[index], future.result())
                advance(resumed=False)
            yield None
    finally:
        for future in running:
            future.cancel()


@contextlib.contextmanager
def _thread_pool(workers: int) -> Iterator[Executor]:
    """Provide a pool that, on exit, cancels its running chunks and does not wait for them."""
    cancelled = threading.Event()
    pool = ThreadPoolExecutor(workers, "buckshot chunks", _cancelled.set, (cancelled,))
    try:
        yield pool
    finally:
        cancelled.set()
        pool.shutdown(wait=False)


def _can_start_thread() -> bool:
    try:
        threading.Thread().start()
    except RuntimeError:  # As in Pyodide.
        return False
    return True
