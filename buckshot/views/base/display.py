"""Shows a view through a host: numbered drawings go out, and input that names one comes in."""

from __future__ import annotations

import html
import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from buckshot.draw.markup import div
from buckshot.views.base.view import View

# `markup.tag` escapes quotes and brackets in attributes, and views escape them in text.
_CONTROL = re.compile(r'<(\w+)([^<>]*? data-message="([^"]*)"[^<>]*)>')


class Control(NamedTuple):
    """An enabled button or field in some markup. `draw.forms` describes the attributes."""

    message: list[Any]
    is_field: bool
    repeats: bool
    submits: bool

    def can_send(self, message: list[Any]) -> bool:
        return self.message == (message[:-1] if self.is_field else message)


def controls_in(markup: str) -> Iterator[Control]:
    for element, attributes, message in _CONTROL.findall(markup):
        names = re.sub(r'="[^"]*"', "", attributes).split()
        if "aria-disabled" not in names:
            is_field = element in ("input", "select", "textarea")
            parsed = json.loads(html.unescape(message))
            yield Control(parsed, is_field, "data-repeats" in names, "data-submits" in names)


class Display:
    """Passes a view only the input that was meant for what it shows now.

    The browser sends each message with the number of the drawing that the user was looking at. It
    may be an old one, since a click can be on its way while the screen changes. A message is
    ignored if its control has gone or is disabled, if it repeats a click whose result had not been
    drawn, or if it follows a refusal that had not been drawn. Keys always pass, in their order.

    So does `("link", fragment)`. A page may add a ticket to it, which every later drawing carries:
    that tells the page which drawings were made before its link arrived.

    Args:
        show: Called with each `drawing`, which is markup with its number, under the runner's lock.
    """

    def __init__(self, view: View, show: Callable[[str], None]) -> None:
        self.view, self._show = view, show
        self.drawing, self._number, self._markup, self._owes_reply = "", 0, "", False
        # The number of the drawing that was current when each button was last pressed.
        self._pressed_at: dict[str, int] = {}
        self._refused_at = -1
        self._ticket: str | None = None
        view.runner.redraw = self._redraw
        with view.runner.lock:
            self._redraw()

    def receive(self, aimed_at: int, message: Sequence[Any]) -> None:
        """Handle or ignore a message. Either way a drawing follows, which resets its field."""
        with self.view.runner.updating():
            markup, self._owes_reply = self._markup, True
            if message[0] == "link":
                self._ticket = message[2] if len(message) > 2 else None
                self.view.receive("link", message[1])
            elif message[0] == "key":
                if " data-keys" in markup:
                    self.view.receive(*message)
            elif control := next((c for c in controls_in(markup) if c.can_send([*message])), None):
                self._use(control, aimed_at, message)

    def _use(self, control: Control, aimed_at: int, message: Sequence[Any]) -> None:
        if aimed_at <= self._refused_at and (control.submits or not control.is_field):
            self.view.skip(*message)
            if control.submits:  # The next line may be begun before this one is drawn as kept.
                self._refused_at = self._number
            return
        if not (control.is_field or control.repeats):
            if aimed_at <= self._pressed_at.get(name := json.dumps(message), -1):
                return
            self._pressed_at[name] = self._number
        if not self.view.receive(*message):
            self._refused_at = self._number

    def _redraw(self) -> None:
        if (markup := self.view.markup()) != self._markup or self._owes_reply:
            self._number, self._markup, self._owes_reply = self._number + 1, markup, False
            self.drawing = div("", markup, data_drawing=self._number, data_ticket=self._ticket)
            self._show(self.drawing)
