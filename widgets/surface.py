"""A widget that shows markup drawn in Python, and reports what was clicked or typed in it."""

from collections.abc import Callable
from importlib import resources
from typing import Any

import anywidget
import traitlets

from buckshot.draw.theme import stylesheet


def static_text(*names: str) -> str:
    """The text of files in `static/`, one after another."""
    folder = resources.files("buckshot.widgets") / "static"
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


class Surface(anywidget.AnyWidget):  # type: ignore[misc]
    """Shows `markup`. A redraw keeps the focus, half-typed text and open `<details>`.

    A control with a `data-message` (see `draw.controls.button` and `forms`) calls `on_message` with
    that message's parts. A field adds its value as the last part. Inside an element with
    `data-keys`, a letter, a digit or Escape that is pressed outside a field sends `("key", key)`.
    """

    _esm = static_text("redraw.js", "surface.js")
    _css = stylesheet("table", "advice") + static_text("widgets.css", "rounds.css")

    markup = traitlets.Unicode().tag(sync=True)

    def __init__(self, on_message: Callable[..., None], css_class: str) -> None:
        super().__init__()
        self._on_message = on_message
        self.add_class(css_class)
        self.on_msg(self._receive)

    def _receive(self, _widget: object, message: list[Any], _buffers: object) -> None:
        try:
            self._on_message(*message)
        finally:
            # A refused choice can leave the markup as it was, yet its field must snap back.
            self.send("handled")
