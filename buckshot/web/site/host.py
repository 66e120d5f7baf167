"""The host that runs in the browser's worker. `static/worker.js` calls `open_screen`."""

from __future__ import annotations

import asyncio
import functools
from collections.abc import Callable

from buckshot.views.base.display import Display
from buckshot.views.base.tasks import Runner, Task
from buckshot.views.workbench import WorkbenchView
from buckshot.web.screens import SavedScreen, deliver


class EventLoopRunner(Runner):
    """Runs tasks a step at a time on the event loop, which takes messages in between."""

    def __init__(self) -> None:
        super().__init__()
        self._running: set[asyncio.Future[None]] = set()  # The loop holds only weak references.

    def schedule(self, task: Task) -> None:
        self._running.add(future := asyncio.ensure_future(self._run(task)))
        future.add_done_callback(self._running.discard)

    async def _run(self, task: Task) -> None:
        for pause in task.steps():
            await asyncio.sleep(pause)


def open_screen(kind: str, show: Callable[[str], None]) -> Callable[[str], None]:
    """Show the "workbench" or an "editor", and return the function that takes its messages."""
    workbench = WorkbenchView(EventLoopRunner())
    if kind == "workbench":
        display = SavedScreen("site", workbench, show).display
    else:
        display = Display(workbench["Advise"], show)
    return functools.partial(deliver, display)
