"""Play a round against the dealer or the solver."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from buckshot.common import shapes
from buckshot.draw import forms
from buckshot.draw.forms import text_button
from buckshot.draw.markup import div, tag, text
from buckshot.draw.stage import Scene
from buckshot.model.events import Acted
from buckshot.model.position import Position
from buckshot.play.playing import Blunder, Observation, PlaySession
from buckshot.play.saves import open_saved
from buckshot.play.setup import Setup
from buckshot.views.base.tasks import Runner, call, compute, sleep
from buckshot.views.base.view import State
from buckshot.views.ranking import RankingView
from buckshot.views.rounds.base import RoundOptions, RoundView, prompt, round_regions
from buckshot.views.rounds.log import log_markup
from buckshot.views.rounds.moves import MoveControls
from buckshot.views.saved import SavedRounds

_STATE = {"tutor": bool, "hint": bool, "skipping": bool, "remarks": [{"event": int, "text": str}]}


class PlayView(RoundView[PlaySession]):
    """A person's round. It renders only an `Observation`, so it cannot show what is hidden."""

    title = "Play"
    has_person = True

    def __init__(
        self, runner: Runner, setup: Setup, options: RoundOptions, tutor: bool = False
    ) -> None:
        super().__init__(runner, setup, options)
        self._tutor, self._ranking = tutor, RankingView(runner)
        self._saved = SavedRounds(self.task_slot(), "Resume", "played", unfinished=True)
        self._seen: Observation | None = None
        self._before: Observation | None = None
        self._blunder: Blunder | None = None
        self._shows_hint = False
        if setup.seed is not None:
            self._continue(self._new_session())

    @property
    def position(self) -> Position | None:
        return self._seen.position if self._seen else None

    def handle(self, name: str, *values: Any) -> None:
        session, seen = self._session, self._seen
        match name:
            case "start":
                self.setup = self._form.setup()
                self._open(self._new_session)
            case "open saved":
                self._open(lambda: self._resumed(values[0]))
            case _ if name in SavedRounds.MESSAGES:
                self._saved.handle(name, *values)
            case "new":
                self.task.cancel()
                self._saved.refresh()
                self._show(None)
            case "skip" if session:
                self._keep()
                session.skip_to_result()
                self._continue(session)
            case "tutor":
                self._tutor, self._blunder = bool(values[0]), None
            case "move" if session and seen and self._can_move and values[0] == len(seen.events):
                activity = "The tutor is checking your move…" if self._tutor else "Moving…"
                self._start(self._move(session, values[1], checked=self._tutor), activity)
            case "insist" if session and self._blunder and self._can_move:
                self._start(self._move(session, str(self._blunder.move), checked=False), "Moving…")
            case "rethink":
                self._blunder = None
            case "hint" if session and self._can_move:
                self._hint(session)
            case _:
                super().handle(name, *values)

    def markup(self) -> str:
        if (seen := self._seen) is None or self._session is None or self._scene is None:
            return self._form_screen("Start", self._saved.markup("Unfinished rounds"))
        tutor = tag("label", "bs-row", forms.checkbox(("tutor",), self._tutor), "Tutor")
        moves = MoveControls(seen, self._can_move)
        log = log_markup(seen.events, seen.names, _count_since_own_move(seen), seen.remarks)
        panels = self._panel(seen, moves), self._earlier_panel(self._scene)
        return self._screen(
            self._heading(self._session, tutor),
            round_regions(self._session, self._scene, *panels, log, moves),
            self._ranking.markup(reveal=True) if self._shows_hint else "",
        )

    def saved_state(self) -> State:
        remarks = self._seen.remarks if self._seen else {}
        return super().saved_state() | {
            "tutor": self._tutor,
            "hint": self._shows_hint,
            "skipping": bool(self._session and self._session.is_skipping),
            "remarks": [{"event": at, "text": words} for at, words in remarks.items()],
        }

    def restore(self, state: State) -> None:
        super().restore(state)
        state = shapes.parse(state, _STATE)
        self._tutor = state["tutor"]
        if state["round"] is None:
            return
        session = self._resumed(state["round"])
        session.remarks = {remark["event"]: remark["text"] for remark in state["remarks"]}
        if state["skipping"] and session.observe().is_out:
            session.skip_to_result()
        self._continue(session)
        if state["hint"] and self._can_move:
            self._hint(session)

    @property
    def _scene(self) -> Scene | None:
        seen, before = self._seen, self._before.position if self._before else None
        return Scene(seen.events, seen.seat, seen.position, before) if seen else None

    @property
    def _pace(self) -> float:
        return 0 if self._session and self._session.is_skipping else self.options.pace

    @property
    def _can_review(self) -> bool:
        return super()._can_review or bool(self._seen and self._seen.is_out)

    @property
    def _can_move(self) -> bool:
        return bool(self._seen and self._seen.moves) and not self._status

    def _new_session(self) -> PlaySession:
        return PlaySession.start(self.setup, self.options.limits, self.options.reloads)

    def _resumed(self, name: str) -> PlaySession:
        return PlaySession.resume(open_saved(name), self.options.limits, self.options.reloads)

    def _hint(self, session: PlaySession) -> None:
        # The tutor's limits, so that the two quote the same chances.
        self._ranking.ask(session.request(), self.options.limits, session.names)
        self._shows_hint = True

    def _show(self, session: PlaySession | None) -> None:
        """Show the session as it is now, or the form for None."""
        self._ranking.cancel()
        self._before = self._seen if session is self._session else None
        self._session, self._seen = session, session.observe() if session else None
        self._blunder, self._shows_hint, self._activity = None, False, ""
        self.record = session.record() if session and session.is_over else None

    def _continue(self, session: PlaySession) -> None:
        self._show(session)
        self._start(self._let_others_move(session))

    def _open(self, make_session: Callable[[], PlaySession]) -> None:
        async def load() -> None:
            session = await call(lambda _: make_session())
            session.keep()
            self._show(session)
            await self._let_others_move(session)

        self._start(load(), "Loading the gun…")

    async def _move(self, session: PlaySession, label: str, *, checked: bool) -> None:
        self._blunder = None
        if checked:
            session.advice = await compute(session.search())
            self._blunder = session.blunder(label)
        if self._blunder is None:
            session.play(label)
            self._show(session)
            await self._let_others_move(session)

    async def _let_others_move(self, session: PlaySession) -> None:
        while session.others_to_move:
            await sleep(self._scene_seconds())
            session.advice = await compute(session.search())
            session.advance()
            self._show(session)

    def _panel(self, seen: Observation, moves: MoveControls) -> str:
        if seen.winner is not None:
            return self._ending(seen.result, seen.seed, text_button("Play another", "new"))
        if seen.is_out:
            return self._out_panel()
        waiting = f"{seen.names.title(seen.position.turn)} is moving…"
        status = prompt(self._status or ("Your move" if seen.moves else waiting))
        hint = text_button("Hint", "hint", classes="bs-far", enabled=self._can_move)
        choices = text_button("Think again", "rethink") + text_button("Play it anyway", "insist")
        warning = div("bs-tutor", text("", self._blunder), div("bs-row", choices), role="alert")
        return div("bs-row", status, hint) + moves.menu() + (warning if self._blunder else "")

    def _earlier_panel(self, scene: Scene) -> str:
        """Render the shots alone, if the new panel could give away the last move's result."""
        before, act = self._before, scene.act
        if before is None or act is None or (act.move.item and act.change >= 0):
            return ""
        if before.is_out:
            return self._out_panel()
        hint = text_button("Hint", "hint", classes="bs-far", enabled=False)
        return div("bs-row", hint) + MoveControls(replace(before, moves=()), enabled=False).menu()

    def _out_panel(self) -> str:
        skipping = bool(self._session and self._session.is_skipping)
        skip = text_button("Skip to the result", "skip", enabled=not skipping)
        return (
            prompt("Skipping to the result…" if skipping else "You are out. The others play on.")
            + div("bs-row", self._review_button("Review now"), skip)
            + text("bs-note", "If you skip, the solvers think less, so another of them may win.")
        )


def _count_since_own_move(seen: Observation) -> int:
    """Return how many events there are from the person's last move on, or 0 before the first."""
    own = (at for at, e in enumerate(seen.events) if isinstance(e, Acted) and e.seat is seen.seat)
    return len(seen.events) - max(own, default=len(seen.events))
