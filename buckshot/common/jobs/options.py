"""The options that every long job accepts."""

from __future__ import annotations

import os
from concurrent.futures import Executor
from dataclasses import dataclass

from buckshot.common import settings
from buckshot.common.errors import BuckshotError
from buckshot.common.jobs.progress import Progress, check_progress

# Whether to keep and reuse finished chunks, or the name under which to do so.
Resume = bool | str

read_threads = settings.whole(1, 1024)

# An executor does not say how many workers it has.
_EXECUTOR_WORKERS = 32


@dataclass(frozen=True)
class JobOptions:
    """Where a job runs and how it reports. No option changes its result.

    A public function builds one from its keywords, which validates them, and passes it down:

        options = JobOptions(threads, executor, progress, resume)
        run_chunks(work, chunks, options)
        run_chunks(work, chunks, dataclasses.replace(options, progress="Second stage"))

    Attributes:
        threads: By default one for each core. With an executor, how many workers to keep busy.
        executor: Where to run, in place of threads. It is left open.
        progress: A label for a bar on stderr, or a function of the chunks done and their total.
            None or False hides the bar.
        resume: Keep finished chunks on disk, and reuse those of an interrupted job. A job that
            runs a user's code does so only if this is a name.
    """

    threads: int | None = None
    executor: Executor | None = None
    progress: Progress = None
    resume: Resume = False

    def __post_init__(self) -> None:
        threads = settings.named("threads", settings.optional(read_threads), self.threads)
        object.__setattr__(self, "threads", threads)
        if not isinstance(self.executor, Executor | None):
            raise BuckshotError(
                f"an executor is a concurrent.futures.Executor, such as a Dask client's "
                f"get_executor(), unlike {self.executor!r}"
            )
        check_progress(self.progress)

    @property
    def workers(self) -> int:
        """How many chunks can run at once."""
        return self.threads or (cores() if self.executor is None else _EXECUTOR_WORKERS)


def cores() -> int:
    """Return the number of cores that this process may use."""
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1
