"""Controls that step through the numbered frames of any game."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

from buckshot.common import shapes
from buckshot.common.errors import BuckshotError
from buckshot.draw import forms
from buckshot.draw.forms import Action, text_button
from buckshot.draw.markup import div, tag, text
from buckshot.views.base.tasks import Runner, sleep
from buckshot.views.base.view import State, View, region

MESSAGE = "replay"
PACES = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0)
LONGEST_PAUSE = 60


class ReplayControls(View):
    """First, Back, Auto-play, Step, Last, a slider and a menu of paces.

    They send `(MESSAGE, ...)`, and their owner passes the rest to `handle` and draws frame `index`.

    Attributes:
        length: How many frames there are so far.
        complete: No more will follow. Until then, auto-play waits at the last frame.
        frame_seconds: How long auto-play stays on the present frame. By default, the pace.
    """

    def __init__(self, runner: Runner, *, pace: float = 1.0, length: int = 0) -> None:
        super().__init__(runner)
        self.index, self.length, self.complete = 0, length, True
        self.pace = read_pace(pace)
        self.frame_seconds: Callable[[], float] = lambda: self.pace
        self._auto_play = self.task_slot()

    def reset(self) -> None:
        """Pause, and forget every frame."""
        self._auto_play.cancel()
        self.index, self.length, self.complete = 0, 0, True

    def go(self, index: int) -> None:
        """Move to a frame, or to the nearest that exists."""
        self.index = max(0, min(index, self.length - 1))

    def handle(self, name: str, *values: Any) -> None:
        if name == "pace":
            self.pace = read_pace(float(values[0]))
        elif name == "play":
            self.go(0 if self._at_end else self.index)
            self._auto_play.start(self._play())
        else:
            self._auto_play.cancel()
            moves = {"first": -self.length, "back": -1, "step": 1, "last": self.length, "pause": 0}
            self.go(int(values[0]) if name == "go" else self.index + moves[name])

    def saved_state(self) -> State:
        return {"frame": self.index, "pace": self.pace}

    def restore(self, state: State) -> None:
        state = shapes.parse(state, {"frame": int, "pace": read_pace})
        self.pace = state["pace"]
        self.go(state["frame"])

    def markup(self) -> str:
        index, last = self.index, max(self.length - 1, 0)
        label, name = ("Pause", "pause") if self._auto_play.busy else ("Auto-play", "play")
        toggle = forms.button(
            "bs-button bs-toggle",
            Action(label, (MESSAGE, name)),
            label,
            aria_disabled=None if last > 0 or not self.complete else "true",
            data_autofocus=True,  # It keeps the focus when its label changes.
        )
        paces = {str(pace): f"{pace:g} s" for pace in sorted({*PACES, self.pace})}
        slider = tag(
            "input",
            type="range",
            min=0,
            max=last,
            value=index,
            aria_label="Frame",
            data_message=json.dumps([MESSAGE, "go"]),
        )
        row = div(
            "bs-row",
            text_button("First", MESSAGE, "first", enabled=index > 0),
            text_button("Back", MESSAGE, "back", enabled=index > 0, repeats=True),
            toggle,
            text_button("Step", MESSAGE, "step", enabled=index < last, repeats=True),
            text_button("Last", MESSAGE, "last", enabled=index < last),
            slider,
            text("bs-note bs-frame-count", f"{index} / {last}{'' if self.complete else '…'}"),
            forms.select((MESSAGE, "pace"), paces, str(self.pace), "Pace"),
            role="group",
            aria_label="Replay",
        )
        return region("bs-replay", row)

    @property
    def _at_end(self) -> bool:
        return self.complete and self.index >= self.length - 1

    async def _play(self) -> None:
        while not self._at_end:
            await sleep(max(self.frame_seconds(), 0.01))
            self.go(self.index + 1)


def read_pace(seconds: object) -> float:
    if isinstance(seconds, int | float) and 0 <= seconds <= LONGEST_PAUSE:
        return float(seconds)
    raise BuckshotError(f"pace: expected seconds from 0 to {LONGEST_PAUSE}, not {seconds!r}")
