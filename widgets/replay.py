"""Controls that step through numbered frames. They know nothing of the game being shown."""

from __future__ import annotations

import json
import threading
from collections.abc import Callable

from buckshot.common.errors import BuckshotError
from buckshot.draw.markup import div, tag, text
from buckshot.widgets import forms
from buckshot.widgets.forms import text_button
from buckshot.widgets.surface import Surface

PACES = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0)
LONGEST_PAUSE = 60


class Replay:
    """First, back, auto-play, step, last, a slider and a pace, all on `surface`.

    Frames may arrive while it plays: auto-play waits at the last one until more come.

    Args:
        on_show: Called with the index of each frame to show, sometimes from another thread.
        pace: Seconds between frames in auto-play.
        lock: Held while `on_show` runs. An owner with a lock of its own must pass that one.
    """

    def __init__(
        self,
        on_show: Callable[[int], None],
        *,
        pace: float = 1.0,
        lock: threading.RLock | None = None,
    ) -> None:
        self._on_show, self._pace = on_show, read_pace(pace)
        self._index, self._length, self._complete = 0, 0, True
        self._stop: threading.Event | None = None
        self._lock = lock or threading.RLock()
        self.surface = Surface(self._on_message, "bs-replay")
        self._draw()

    @property
    def index(self) -> int:
        return self._index

    @property
    def playing(self) -> bool:
        return self._stop is not None

    def reset(self, length: int = 0, *, complete: bool = True) -> None:
        """Pause, and begin another replay at its first frame."""
        with self._lock:
            self._index = self._length = 0
            self.pause()
            self.grow(length, complete=complete)

    def grow(self, length: int, *, complete: bool) -> None:
        """There are now `length` frames, and unless `complete` more will follow."""
        with self._lock:
            was_empty = not self._length
            self._length, self._complete = length, complete
            if was_empty and length:
                self._on_show(0)
            self._draw()

    def go(self, index: int) -> None:
        """Show a frame, or the nearest that exists."""
        with self._lock:
            if self._length:
                self._index = max(0, min(index, self._length - 1))
                self._on_show(self._index)
            self._draw()

    def play(self) -> None:
        """Step on at the pace. From the last frame it starts again."""
        with self._lock:
            self.pause()
            if self._at_end:
                self.go(0)
            self._stop = threading.Event()
            threading.Thread(target=self._auto_play, args=[self._stop], daemon=True).start()
            self._draw()

    def pause(self) -> None:
        with self._lock:
            if self._stop is not None:
                self._stop.set()
            self._stop = None
            self._draw()

    def close(self) -> None:
        self.pause()
        self.surface.close()

    @property
    def _at_end(self) -> bool:
        return self._complete and self._index >= self._length - 1

    def _auto_play(self, stop: threading.Event) -> None:
        while not stop.wait(max(self._pace, 0.01)):
            with self._lock:
                if stop.is_set():
                    return
                if self._index + 1 < self._length:
                    self.go(self._index + 1)
                if self._at_end:
                    self.pause()

    def _on_message(self, name: str, value: str = "") -> None:
        with self._lock:
            if name == "pace":
                self._pace = read_pace(float(value))
                self._draw()
            elif name == "toggle":
                (self.pause if self.playing else self.play)()
            else:
                self.pause()
                index = self._index
                targets = {"first": 0, "back": index - 1, "step": index + 1, "last": self._length}
                self.go(int(value) if name == "go" else targets[name])

    def _draw(self) -> None:
        index, last = self._index, max(self._length - 1, 0)
        toggle = "Pause" if self.playing else "Auto-play"
        paces = {str(pace): f"{pace:g} s" for pace in sorted({*PACES, self._pace})}
        slider = tag(
            "input",
            type="range",
            min=0,
            max=last,
            value=index,
            aria_label="Frame",
            data_message=json.dumps(["go"]),
        )
        self.surface.markup = div(
            "bs-row",
            text_button("First", "first", enabled=index > 0),
            text_button("Back", "back", enabled=index > 0),
            text_button(
                toggle, "toggle", classes="bs-toggle", enabled=last > 0 or not self._complete
            ),
            text_button("Step", "step", enabled=index < last),
            text_button("Last", "last", enabled=index < last),
            slider,
            text("bs-note bs-frame-count", f"{index} / {last}{'' if self._complete else '…'}"),
            forms.select(("pace",), paces, str(self._pace), "Pace"),
            role="group",
            aria_label="Replay",
        )


def read_pace(seconds: object) -> float:
    if isinstance(seconds, int | float) and 0 <= seconds <= LONGEST_PAUSE:
        return float(seconds)
    raise BuckshotError(f"pace: expected seconds from 0 to {LONGEST_PAUSE}, not {seconds!r}")
