"""Play a round against the dealer or the solver."""

from __future__ import annotations

from collections.abc import Callable
from html import escape
from typing import Any

from buckshot.draw import forms
from buckshot.draw.forms import text_button
from buckshot.draw.markup import div, tag, text
from buckshot.model.events import Acted
from buckshot.model.position import Position
from buckshot.play.playing import Blunder, Observation, PlaySession
from buckshot.play.saves import open_saved
from buckshot.play.setup import Setup
from buckshot.views.base import deleting
from buckshot.views.base.tasks import Runner, call, compute, sleep
from buckshot.views.ranking import RankingView
from buckshot.views.rounds.base import RoundOptions, RoundView, prompt, round_regions
from buckshot.views.rounds.log import log_markup
from buckshot.views.rounds.moves import MoveControls
from buckshot.views.saved import SavedRounds


class PlayView(RoundView[PlaySession]):
    """A person's round. It renders only an `Observation`, so it cannot show what is hidden."""

    title = "Play"

    def __init__(
        self, runner: Runner, setup: Setup, options: RoundOptions, tutor: bool = False
    ) -> None:
        super().__init__(runner, setup, options)
        self._tutor, self._ranking = tutor, RankingView(runner)
        self._saved: SavedRounds | None = None
        self._seen: Observation | None = None
        self._blunder: Blunder | None = None
        self._shows_hint = False
        session = None if setup.seed is None else self._new_session()
        self._show(session)
        self._start(self._let_others_move(session) if session else self._list_saved())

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
                search = self.options.limits, self.options.reloads
                self._open(lambda: PlaySession.resume(open_saved(values[0]), *search))
            case deleting.MESSAGE if self._saved:
                self._saved.delete(*values)
            case "new":
                self._ranking.cancel()
                self._show(None)
                self._start(self._list_saved())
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
                # The tutor's limits, so that the two quote the same chances.
                self._ranking.ask(session.request(), self.options.limits)
                self._shows_hint = True
            case _:
                super().handle(name, *values)

    def markup(self) -> str:
        if (seen := self._seen) is None or self._session is None:
            saved = self._saved
            title = text("bs-note", "Unfinished rounds") if saved and saved.rounds else ""
            return self._form_screen("Start", title + (saved.markup() if saved else ""))
        tutor = tag("label", "bs-row", forms.checkbox(("tutor",), self._tutor), "Tutor")
        unsaved = div("bs-warning", escape(seen.save_error or ""), role="alert")
        moves = MoveControls(seen, self._can_move)
        log = log_markup(seen.events, _count_since_own_move(seen), seen.remarks)
        return self._screen(
            self._heading(self._session, tutor) + unsaved,
            round_regions(self._session, seen.position, self._panel(seen, moves), log, moves),
            self._ranking.markup() if self._shows_hint else "",
        )

    @property
    def _can_move(self) -> bool:
        return bool(self._seen and self._seen.moves) and not self._status

    def _new_session(self) -> PlaySession:
        return PlaySession.start(self.setup, self.options.limits, self.options.reloads)

    def _show(self, session: PlaySession | None) -> None:
        """Show the session as it is now, or the form for None."""
        self._session, self._seen = session, session.observe() if session else None
        self._blunder, self._shows_hint, self._activity = None, False, ""
        self.record = session.record() if session and session.is_over else None

    async def _list_saved(self) -> None:
        self._saved = await call(lambda _: SavedRounds("Resume", "played", unfinished=True))

    def _open(self, make_session: Callable[[], PlaySession]) -> None:
        async def load() -> None:
            await self._let_others_move(await call(lambda _: make_session()))

        self._start(load(), "Loading the gun…")

    async def _move(self, session: PlaySession, label: str, *, checked: bool) -> None:
        self._blunder = None
        if checked:
            session.advice = await compute(session.search())
            self._blunder = session.blunder(label)
        if self._blunder is None:
            session.play(label)
            await self._let_others_move(session)

    async def _let_others_move(self, session: PlaySession) -> None:
        self._show(session)
        while session.others_to_move:
            await sleep(self.options.pace)
            session.advice = await compute(session.search())
            session.advance()
            self._show(session)

    def _panel(self, seen: Observation, moves: MoveControls) -> str:
        if seen.winner is not None:
            return self._ending(seen.result, seen.seed, text_button("Play another", "new"))
        waiting = f"{seen.position.turn} ({seen.opponent}) is moving…"
        status = prompt(self._status or ("Your move" if seen.moves else waiting))
        hint = text_button("Hint", "hint", classes="bs-far", enabled=self._can_move)
        choices = text_button("Think again", "rethink") + text_button("Play it anyway", "insist")
        warning = div("bs-tutor", text("", self._blunder), div("bs-row", choices), role="alert")
        return div("bs-row", status, hint) + moves.menu() + (warning if self._blunder else "")


def _count_since_own_move(seen: Observation) -> int:
    """Return how many events there are from the person's last move on, or 0 before the first."""
    own = (at for at, e in enumerate(seen.events) if isinstance(e, Acted) and e.seat is seen.seat)
    return len(seen.events) - max(own, default=len(seen.events))
