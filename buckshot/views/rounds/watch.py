"""Watch the solver play a round."""

from __future__ import annotations

import dataclasses
from typing import Any

from buckshot.common import shapes
from buckshot.draw.advice import moves_markup
from buckshot.draw.markup import text
from buckshot.draw.stage import Scene
from buckshot.model.names import SeatNames
from buckshot.model.position import Position
from buckshot.model.seats import Seat
from buckshot.model.wording import move_words, public_words
from buckshot.play.saves import open_saved
from buckshot.play.setup import Setup
from buckshot.play.watching import Frame, WatchSession
from buckshot.solver.advise import advise_in_slices
from buckshot.views.base import replay
from buckshot.views.base.tasks import Runner, call, compute, sleep
from buckshot.views.base.view import State
from buckshot.views.rounds.base import RoundOptions, RoundView, prompt, round_regions
from buckshot.views.rounds.log import log_markup

_THINKING = "The solver is thinking…"


class WatchView(RoundView[WatchSession]):
    """The solver's round as frames, which can be stepped through while later ones are computed."""

    title = "Watch"

    def __init__(self, runner: Runner, setup: Setup, options: RoundOptions) -> None:
        super().__init__(runner, setup, options)
        self._replay = replay.ReplayControls(runner, pace=self.options.pace)
        self._replay.frame_seconds = self._scene_seconds
        self._frames: list[Frame] = []
        self._reweighing = self.task_slot()
        if setup.seed is not None:
            self._session = self._new_session()
            self._start(self._play_round(self._session), _THINKING)

    @property
    def position(self) -> Position | None:
        return self._scene.position if self._scene else None

    def handle(self, name: str, *values: Any) -> None:
        match name:
            case "start":
                self.setup = self._form.setup()
                self._clear()
                self._start(self._deal(), _THINKING)
            case "new":
                self._clear()
            case replay.MESSAGE:
                self._keep()
                self._replay.handle(*values)
            case _:
                super().handle(name, *values)

    def markup(self) -> str:
        if (session := self._session) is None or (scene := self._scene) is None:
            return self._form_screen("Watch")
        panel, earlier_panel, log = prompt(self._status), "", ""
        if self._frames:
            frame = self._frames[at := self._replay.index]
            panel = self._panel(at, session.names)
            earlier_panel = self._panel(at - 1, session.names) if at else ""
            log = log_markup(frame.events, session.names, frame.fresh, {})
        regions = round_regions(session, scene, panel, earlier_panel, log)
        return self._screen(self._heading(session), self._replay.markup(), regions)

    def saved_state(self) -> State:
        return super().saved_state() | {"replay": self._replay.saved_state()}

    def restore(self, state: State) -> None:
        super().restore(state)
        controls = shapes.parse(state, {"replay": dict})["replay"]
        if state["round"] is not None:
            search = self.options.limits, self.options.reloads
            session, frames = WatchSession.resume(open_saved(state["round"]), *search)
            self._clear()
            self._session, self._frames = session, frames
            self._count_frames(session)
            self._reweighing.start(self._reweigh())
            self._start(self._play_round(session))
        self._replay.restore(controls)

    @property
    def _still_position(self) -> Position | None:
        # Not the first frame, which may not be ready: a stored output must not depend on timing.
        return self._session.opening if self._session and not self._replay.index else self.position

    @property
    def _scene(self) -> Scene | None:
        if not self._frames:
            return Scene((), Seat.P1, self._session.opening) if self._session else None
        frame = self._frames[at := self._replay.index]
        before = self._frames[at - 1].position if at else None
        return Scene(frame.events, frame.viewer, frame.position, before)

    @property
    def _pace(self) -> float:
        return self._replay.pace

    def _new_session(self) -> WatchSession:
        return WatchSession.start(self.setup, self.options.limits, self.options.reloads)

    def _clear(self) -> None:
        self.task.cancel()
        self._reweighing.cancel()
        self._replay.reset()
        self._session, self._frames, self.record = None, [], None

    def _count_frames(self, session: WatchSession) -> None:
        is_over = bool(self._frames) and self._frames[-1].position.is_over
        self._replay.length, self._replay.complete = len(self._frames), is_over
        self.record = session.record() if is_over else None

    async def _deal(self) -> None:
        self._session = session = await call(lambda _: self._new_session())
        session.keep()
        await self._play_round(session, auto_plays=True)

    async def _play_round(self, session: WatchSession, *, auto_plays: bool = False) -> None:
        while self.record is None:
            self._frames.append(frame := await compute(session.frame()))
            self._count_frames(session)
            if auto_plays and len(self._frames) == 1:
                self._replay.handle("play")
            if not frame.position.is_over:
                session.advance(frame)
                await sleep(0)  # Let a host without threads redraw between short searches.

    async def _reweigh(self) -> None:
        """Find the advice that a saved round lacks, always for the frame nearest the one shown."""
        missing = {at: frame.request for at, frame in enumerate(self._frames) if frame.request}
        while missing:
            at = min(missing, key=lambda at: abs(at - self._replay.index))
            advice = await compute(advise_in_slices(missing.pop(at), self.options.limits))
            self._frames[at] = dataclasses.replace(self._frames[at], advice=advice)

    def _panel(self, at: int, names: SeatNames) -> str:
        frame = self._frames[at]
        if frame.position.is_over and self.record:
            return self._ending(public_words(frame.events[-1], names), self.record.seed)
        if advice := frame.advice:
            quality = "exact" if advice.exact else "estimated"
            return (
                prompt(f"{frame.viewer} weighs its best moves ({quality})")
                + moves_markup(dataclasses.replace(advice, moves=frame.top_moves), names)
                + "".join(text("bs-note", note) for note in (frame.tie_note, advice.limit) if note)
            )
        if frame.request:
            return prompt(_THINKING)
        # The dealer's next move and its rule, without its outcome.
        following = self._frames[at + 1 :]
        if not following or (act := following[0].act) is None:
            return prompt("The dealer is to move")
        return (
            prompt(f"The dealer will {move_words(act.move, act.seat, names)}")
            + text("", f"Why: {act.rule}.")
            + text("bs-note", "The table shows only what p1 has seen. The log has the rest.")
        )
