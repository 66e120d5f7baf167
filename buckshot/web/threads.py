"""The task runner of the hosts that have threads: the server and the notebook."""

from __future__ import annotations

import threading
from collections.abc import Callable

from buckshot.views.base.tasks import Runner, Task

# On Windows, Ctrl-C cannot interrupt a long wait.
_POLL_SECONDS = 0.1


class ThreadRunner(Runner):
    """Runs each task on a daemon thread of its own."""

    def __init__(self) -> None:
        super().__init__()
        self._progress = threading.Condition(self.lock)

    def schedule(self, task: Task) -> None:
        threading.Thread(target=self._run, args=[task], name="buckshot view", daemon=True).start()

    def wait_until(self, condition: Callable[[], bool]) -> None:
        with self._progress:
            while not self._progress.wait_for(condition, _POLL_SECONDS):
                pass

    def _run(self, task: Task) -> None:
        for pause in task.steps():
            task.cancelled.wait(pause)
        with self._progress:
            self._progress.notify_all()
