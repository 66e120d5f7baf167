"""The screen on which people play RISK: a set-up form, and then the clickable map."""

from __future__ import annotations

from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any

from buckshot.common.autosave import Autosave, Saved
from buckshot.common.errors import BuckshotError
from buckshot.common.storage import PathLike
from buckshot.common.streams import Seed
from buckshot.draw import forms
from buckshot.draw.forms import text_button
from buckshot.draw.markup import div, tag, text
from buckshot.risk import saves
from buckshot.risk.draw.board import board_html, map_markup, token_markup
from buckshot.risk.logs import write_log
from buckshot.risk.rules import Rules
from buckshot.risk.session import PlayedBy, Session, Snapshot
from buckshot.risk.views.base import RiskView, journal_markup, side_region
from buckshot.risk.views.move_input import MoveInput, hand_markup
from buckshot.risk.views.setup_form import SetupForm
from buckshot.views.base.replay import read_pace
from buckshot.views.base.tasks import Runner, Steps, compute
from buckshot.views.base.view import region, screen

_DEFAULT_PLAYERS = {"You": saves.PERSON, "Computer": "planner"}
_PACES = (0.0, 0.1, 0.3, 0.6, 1.0, 2.0)
_SUBSTITUTE = "planner"


class PlayView(RiskView):
    """Opens on the set-up form, or on the game itself if `players` is given.

    Attributes:
        session: The game in progress, or None while the form is shown.
    """

    def __init__(
        self,
        runner: Runner,
        players: Mapping[str, PlayedBy] | None = None,
        rules: Rules | None = None,
        *,
        seed: Seed | None = None,
        pace: float = 0.3,
    ) -> None:
        super().__init__(runner)
        seated = _DEFAULT_PLAYERS if players is None else players
        first = Session(seated, rules, seed)
        self._pace = read_pace(pace)
        self._reset(first)
        self._form = SetupForm(seated, self._opening.state.rules, seed)
        self._file, self._notice = "risk-game.json", ""
        self._agents = self.task_slot()
        self._stepping: Session | None = None
        self.session: Session | None = None
        if players is not None:
            self._open(first)

    @property
    def snapshot(self) -> Snapshot:
        """What the screen shows. Unlike `session`, it is safe to read while agents move."""
        return self._input.snapshot

    def resume(self, path: PathLike, players: Mapping[str, PlayedBy] | None = None) -> None:
        self._open(Session.resume(path, players), saves.FOLDER.read(Path(path)))

    def handle(self, name: str, *values: Any) -> None:
        self._notice = ""
        if self.session is not None:
            self._handle_game(self.session, name, *values)
        elif name == "start":
            self._open(self._form.session())
        elif name == "resume":
            self.resume(values[0] if values else self._form.fields["saved"])
        else:
            self._form.handle(name, *values)

    def markup(self) -> str:
        errors = forms.error_list(self.errors)
        if self.session is None:
            return screen("bs-risk", region("bs-risk-top", self._form.markup(errors)))
        state, names = self.snapshot.state, self.snapshot.names
        journal = journal_markup(self.snapshot.journal, names)
        return screen(
            "bs-risk",
            region("bs-risk-top", self._heading()),
            region(
                "bs-risk-board", map_markup(state, names, self._input.overlay()), data_keys=True
            ),
            region("bs-risk-moves", div("bs-card", self._panel(), errors)),
            side_region(state, names, hand_markup(self.snapshot), journal),
        )

    def still(self) -> str:
        # The game as it was opened, since agents may already be moving.
        return board_html(self._opening.state, self._opening.names)

    def close(self) -> None:
        """Leave the game, and end its agents' processes."""
        super().close()
        if self.session is not None and self.session is not self._stepping:
            self.session.close()
        self.session = None

    def _handle_game(self, session: Session, name: str, *values: Any) -> None:
        match name:
            case "new":
                self.close()
                self._form.refresh()
            case "pace":
                self._pace = read_pace(float(values[0]))
            case "file":
                self._file = values[0].strip()
            case "save":
                saves.save_without_loss(session.saved(), self._file)
                self._notice = f"Saved to {Path(self._file).resolve()}"
            case "hand over" if self._agent_error:
                session.hand_over(values[0])
                self._continue(session)
            case _ if not self._agents.busy and self._input.handle(session, name, *values):
                self._has_played = True
                self._save(session)
                self._continue(session)

    def _reset(self, session: Session, resumed: Saved[saves.SavedGame] | None = None) -> None:
        self._opening = session.snapshot()
        self._autosave = Autosave(saves.FOLDER, resumed=resumed)
        self._log_path = self._autosave.path.with_suffix(".log")
        self._input = MoveInput(self._opening)
        # Nothing is saved until a person has acted, so that running a notebook leaves no file.
        self._has_played = False
        self._agent_error: str = ""

    def _open(self, session: Session, resumed: Saved[saves.SavedGame] | None = None) -> None:
        self.session = session
        self._reset(session, resumed)
        self._continue(session)

    def _save(self, session: Session) -> None:
        if self._has_played and session.is_over:
            self._autosave.finish(session.saved(), lambda: write_log(self._log_path, session.log()))
        elif self._has_played:
            self._autosave.save(session.saved())

    def _continue(self, session: Session) -> None:
        """Show the session's new state, and start the agents if one is to move."""
        self._input, self._agent_error = MoveInput(session.snapshot(), self._input), ""
        if session.agent_to_move:
            self._agents.start(self._play_agents(session))
        elif session.is_over:
            session.close()

    async def _play_agents(self, session: Session) -> None:
        # An agent's process cannot be closed during its move, so `close` leaves that to this task.
        self._stepping = session
        try:
            while session.agent_to_move and not self._agent_error:
                try:
                    await compute(_step_after(self._pace, session))
                except BuckshotError as error:
                    self._agent_error = str(error)
                self._input = MoveInput(session.snapshot(), self._input)
            self._save(session)
        finally:
            if self._stepping is session:
                self._stepping = None
            if session is not self.session or session.is_over:
                session.close()

    def _heading(self) -> str:
        rules = self.snapshot.state.rules
        hands = "secret" if rules.hidden_hands else "open"
        paces = {str(pace): f"Pace: {pace:g} s" for pace in sorted({*_PACES, self._pace})}
        tools = div(
            "bs-row bs-far",
            forms.select(("pace",), paces, str(self._pace), "Pace of agents"),
            forms.text_box(("file",), self._file, "File to save to"),
            text_button("Save", "save"),
            text_button("New game", "new"),
        )
        about = text("bs-note", f"{rules.map.name} map · {hands} hands")
        return (
            div("bs-row", text("bs-risk-title", "RISK"), about, tools)
            + div("bs-note", escape(self._notice), role="status")
            + div("bs-warning", escape(self._autosave.error or ""), role="alert")
        )

    def _panel(self) -> str:
        snapshot = self.snapshot
        if (winner := snapshot.state.winner) is not None:
            result = text("bs-risk-title", f"{snapshot.names[winner]} conquered the world")
            seed = text("bs-note", f"seed {snapshot.seed}")
            again = text_button("Play another", "new", classes="bs-primary bs-far")
            ending = div("bs-row", token_markup(winner), result, seed, again, role="status")
            replay = text("bs-note", f'To replay it: buckshot risk view "{self._log_path}"')
            return ending + (replay if self._has_played and not self._autosave.error else "")
        if self._agent_error:
            return tag("pre", "bs-faults", escape(self._agent_error), role="alert") + div(
                "bs-row",
                text_button(f"Let {_SUBSTITUTE} play this seat", "hand over", _SUBSTITUTE),
                text_button("Let a person play this seat", "hand over", saves.PERSON),
            )
        return self._input.markup()


def _step_after(seconds: float, session: Session) -> Steps[None]:
    yield seconds
    session.advance_step()
