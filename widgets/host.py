"""The notebook host: anywidget carries a view's messages and markup, and threads run tasks."""

from __future__ import annotations

import threading
from collections.abc import Callable
from importlib import resources
from typing import Any, ClassVar, Concatenate, Generic, ParamSpec, TypeVar

import anywidget
import traitlets

from buckshot.views.base.tasks import Runner, Task
from buckshot.views.base.view import View

P = ParamSpec("P")
V = TypeVar("V", bound=View)

# On Windows, Ctrl-C cannot interrupt a long wait.
_POLL_SECONDS = 0.1
# A screen takes its width from its host, so in an `HBox` it would otherwise have none.
_HOST_CSS = ".bs-host { width: 100%; min-width: 0; }"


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


class ViewWidget(anywidget.AnyWidget, Generic[V]):  # type: ignore[misc]
    """Shows the view `make_view(runner, *args, **options)`, with a runner of its own.

    A subclass reads `self.view` freely, and changes it only within `self.view.runner.updating()`.
    """

    # Files in `static/` that follow the view's script.
    host_scripts: ClassVar[tuple[str, ...]] = ("host.js",)

    markup = traitlets.Unicode().tag(sync=True)

    def __init__(
        self, make_view: Callable[Concatenate[Runner, P], V], *args: P.args, **options: P.kwargs
    ) -> None:
        runner = ThreadRunner()
        with runner.lock:
            self.view = view = make_view(runner, *args, **options)
            static = resources.files("buckshot.widgets") / "static"
            scripts = ((static / name).read_text("utf-8") for name in self.host_scripts)
            self._esm, self._css = "\n".join([view.script(), *scripts]), view.styles() + _HOST_CSS
            super().__init__(markup=view.markup())
            runner.redraw = self._redraw
        self.on_msg(self._receive)

    def close(self) -> None:
        # ipywidgets also closes a widget whose arguments were refused, which has no view.
        if view := getattr(self, "view", None):
            with view.runner.lock:
                view.close()
        super().close()

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        live, _metadata = super()._repr_mimebundle_(**options)
        return {**live, "text/plain": repr(self), "text/html": self._still()}

    def _still(self) -> str:
        with self.view.runner.lock:
            return self.view.still()

    def _redraw(self) -> None:
        self.markup = self.view.markup()

    def _receive(self, _widget: object, message: Any, _buffers: object) -> None:
        if message == "plotly":
            from plotly.offline import get_plotlyjs

            self.send("plotly", [get_plotlyjs().encode()])
            return
        try:
            self._handle(message)
        finally:
            # A refused choice can leave the markup as it was, yet its field must be reset.
            self.send("handled")

    def _handle(self, message: list[Any]) -> None:
        self.view.receive(*message)
