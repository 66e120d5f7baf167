"""The notebook host: anywidget carries a view's messages and markup, and threads run tasks."""

from __future__ import annotations

from collections.abc import Callable
from importlib import resources
from typing import Any, ClassVar, Concatenate, Generic, ParamSpec, TypeVar

import anywidget
import traitlets

from buckshot.views.base.display import Display
from buckshot.views.base.tasks import Runner
from buckshot.views.base.view import View
from buckshot.web.threads import ThreadRunner

P = ParamSpec("P")
V = TypeVar("V", bound=View)

# A screen takes its width from its host, so in an `HBox` it would otherwise have none.
# A notebook is often read with no kernel, so a disconnected screen is dimmed only a little.
_HOST_CSS = """
.bs-host { width: 100%; min-width: 0; }
.bs-host .bs-offline:not(:empty) + * { opacity: 0.7; filter: none; }
.bs-host.jupyter-widgets-disconnected::before { display: none; }
"""


class ViewWidget(anywidget.AnyWidget, Generic[V]):  # type: ignore[misc]
    """Shows the view `make_view(runner, *args, **options)`, with a runner of its own.

    A subclass reads `self.view` freely, and changes it only within `self.view.runner.updating()`.
    """

    # Files in `static/` that follow the view's script.
    host_scripts: ClassVar[tuple[str, ...]] = ("notebook.js", "host.js")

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
            super().__init__(_dom_classes=["bs-host"])
            self._display = Display(view, lambda drawing: setattr(self, "markup", drawing))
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

    def _receive(self, _widget: object, message: Any, _buffers: object) -> None:
        if message == "plotly":
            from plotly.offline import get_plotlyjs

            self.send("plotly", [get_plotlyjs().encode()])
        else:
            self._handle(*message)

    def _handle(self, aimed_at: int, message: list[Any]) -> None:
        self._display.receive(aimed_at, message)
