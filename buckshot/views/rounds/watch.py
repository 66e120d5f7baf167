"""Watch the solver play a round."""

from __future__ import annotations

import dataclasses
from typing import Any

from buckshot.draw.advice import moves_markup
from buckshot.draw.markup import text
from buckshot.model.position import Position
from buckshot.play.setup import Setup
from buckshot.play.watching import Frame, WatchSession
from buckshot.views.base import replay
from buckshot.views.base.tasks import Runner, call, compute, sleep
from buckshot.views.rounds.base import RoundOptions, RoundView, prompt, round_regions
from buckshot.views.rounds.log import log_markup

_THINKING = "The solver is thinking…"


class WatchView(RoundView[WatchSession]):
    """The solver's round as frames, which can be stepped through while later ones are computed."""

    title = "Watch"

    def __init__(self, runner: Runner, setup: Setup, options: RoundOptions) -> None:
        super().__init__(runner, setup, options)
        self._replay = replay.ReplayControls(runner, pace=self.options.pace)
        self._frames: list[Frame] = []
        if setup.seed is not None:
            self._session = self._new_session()
            self._start(self._play_round(), _THINKING)

    @property
    def position(self) -> Position | None:
        if self._frames:
            return self._frames[self._replay.index].position
        return self._session.opening if self._session else None

    def handle(self, name: str, *values: Any) -> None:
        match name:
            case "start":
                self.setup = self._form.setup()
                self._clear()
                self._start(self._play_round(), _THINKING)
            case "new":
                self._clear()
            case replay.MESSAGE:
                self._replay.handle(*values)
            case _:
                super().handle(name, *values)

    def markup(self) -> str:
        if (session := self._session) is None:
            return self._form_screen("Watch")
        position, panel, log = session.opening, prompt(self._status), ""
        if self._frames:
            frame = self._frames[self._replay.index]
            position, panel = frame.position, self._panel(frame)
            log = log_markup(frame.events, frame.fresh, {})
        regions = round_regions(session, position, panel, log)
        return self._screen(self._heading(session), self._replay.markup(), regions)

    @property
    def _still_position(self) -> Position | None:
        # Not the first frame, which may not be ready: a stored output must not depend on timing.
        return self._session.opening if self._session and not self._replay.index else self.position

    def _new_session(self) -> WatchSession:
        return WatchSession(self.setup, self.options.limits, self.options.reloads)

    def _clear(self) -> None:
        self.task.cancel()
        self._replay.reset()
        self._session, self._frames, self.record = None, [], None

    async def _play_round(self) -> None:
        session = self._session = self._session or await call(lambda _: self._new_session())
        while self.record is None:
            self._frames.append(frame := await compute(session.frame()))
            self._replay.length, self._replay.complete = len(self._frames), frame.position.is_over
            if frame.position.is_over:
                self.record = session.record()
            else:
                session.advance(frame)
                await sleep(0)  # Let a host without threads redraw between short searches.

    def _panel(self, frame: Frame) -> str:
        if frame.position.is_over and self.record:
            return self._ending(str(frame.events[-1]), self.record.seed)
        if advice := frame.advice:
            quality = "exact" if advice.exact else "estimated"
            return (
                prompt(f"{frame.viewer} weighs its best moves ({quality})")
                + moves_markup(dataclasses.replace(advice, moves=frame.top_moves))
                + "".join(text("bs-note", note) for note in (frame.tie_note, advice.limit) if note)
            )
        # The dealer's next move and its rule, without its outcome.
        following = self._frames[self._replay.index + 1 :]
        if not following or (act := following[0].act) is None:
            return prompt("The dealer is to move")
        return (
            prompt(f"The dealer will {act.move}")
            + text("", f"Why: {act.rule}.")
            + text("bs-note", "The table shows only what p1 has seen. The log has the rest.")
        )
