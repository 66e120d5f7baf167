"""Play RISK on a clickable map."""

from __future__ import annotations

import threading
from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any

from buckshot.common.errors import BuckshotError
from buckshot.common.storage import PathLike
from buckshot.common.streams import Seed
from buckshot.common.usage import recorded
from buckshot.draw.markup import div, tag, text
from buckshot.risk import saves
from buckshot.risk.draw.board import board_html, map_markup, token_markup
from buckshot.risk.logs import Log
from buckshot.risk.rules import Rules
from buckshot.risk.session import PlayedBy, Session
from buckshot.risk.state import State
from buckshot.widgets import forms
from buckshot.widgets.forms import text_button
from buckshot.widgets.replay import read_pace
from buckshot.widgets.risk_board import RiskBox, RiskPanel, journal_markup, side_markup
from buckshot.widgets.risk_moves import Move, hand_markup
from buckshot.widgets.risk_setup import SetupForm

_USUAL_PLAYERS = {"You": saves.PERSON, "Computer": "planner"}
_PACES = (0.0, 0.1, 0.3, 0.6, 1.0, 2.0)
_STAND_IN = "planner"


class RiskPlay(RiskBox):
    """A game of RISK. It opens on a set-up form, or with `players` on the game itself.

    Args:
        players: Each name, in seat order, with "person", a built-in agent's name, the path of an
            agent file, or an agent function.
        rules: By default the toolkit's.
        seed: By default one is drawn, and shown when the game is over.
        pace: Seconds before each step of an agent.
    """

    @recorded
    def __init__(
        self,
        players: Mapping[str, PlayedBy] | None = None,
        rules: Rules | None = None,
        *,
        seed: Seed | None = None,
        pace: float = 0.3,
    ) -> None:
        self._players = _USUAL_PLAYERS if players is None else players
        opening = Session(self._players, rules, seed)
        self._opening, self._pace = opening.snapshot(), read_pace(pace)
        self._form = SetupForm(self._players, self._opening.state.rules)
        self._form.fields["seed"] = "" if seed is None else str(seed)
        self._session: Session | None = None
        self._move = Move(self._opening)
        self._autosave = saves.Autosave()
        # Until a person has acted there is nothing to lose, and running a notebook leaves no file.
        self._has_played = False
        self._faults: tuple[str, ...] = ()
        self._agent_fault = self._save_fault = self._notice = ""
        self._kept_log: Path | None = None
        self._file = "risk-game.json"
        self._lock = threading.RLock()
        self._cancel, self._idle = threading.Event(), threading.Event()
        self._idle.set()
        super().__init__(self._on_message)
        self._moves = RiskPanel(self._on_message, "bs-risk-moves")
        self._parts.append(self._moves)
        with self._lock:
            if players is not None:
                self._open(opening)
            self._draw()

    @classmethod
    def resume(
        cls, path: PathLike, players: Mapping[str, PlayedBy] | None = None, *, pace: float = 0.3
    ) -> RiskPlay:
        """Go on with a saved game. `players` gives some of its names to other players."""
        session, widget = Session.resume(path, players), cls(pace=pace)
        with widget._lock:
            widget._open(session, Path(path))
            widget._draw()
        return widget

    @property
    def state(self) -> State | None:
        """The game as the screen shows it, or None while the form is shown."""
        return self._move.snapshot.state if self._session else None

    @property
    def log(self) -> Log | None:
        """The game with every seat's secrets, once it is over."""
        return self._session.log() if self._session and self._session.is_over else None

    def save(self, path: PathLike) -> None:
        """Write the game so far, for `resume`."""
        if self._session is None:
            raise BuckshotError("there is no game to save yet")
        self._session.saved().save(path)

    def wait(self) -> None:
        """Return once a person is to move, an agent has failed or the game is over."""
        # Short waits, because on Windows a long one cannot be interrupted.
        while not self._idle.wait(0.1):
            pass

    def close(self) -> None:
        if hasattr(self, "_moves"):
            with self._lock:
                self._leave()
        super().close()

    def __repr__(self) -> str:
        return f"<RiskPlay: {' v '.join(self._move.snapshot.names)}>"

    def _still(self) -> str:
        # The game as it was opened, since agents may already be moving.
        return board_html(self._opening.state, self._opening.names)

    def _on_message(self, name: str, *values: Any) -> None:
        with self._lock:
            self._faults, self._notice = (), ""
            try:
                if self._session is None:
                    self._handle_form(name, *values)
                else:
                    self._handle_game(self._session, name, *values)
            except BuckshotError as error:
                self._faults = error.faults
            self._draw()

    def _handle_form(self, name: str, *values: Any) -> None:
        if name == "start":
            self._open(self._form.session())
        elif name == "resume":
            path = values[0] if values else self._form.fields["saved"]
            self._open(Session.resume(path), Path(path))
        else:
            self._form.handle(name, *values)

    def _handle_game(self, session: Session, name: str, *values: Any) -> None:
        match name:
            case "new":
                self._leave()
                self._form.refresh()
            case "pace":
                self._pace = read_pace(float(values[0]))
            case "file":
                self._file = values[0].strip()
            case "save":
                saves.save_without_loss(session.saved(), self._file)
                self._notice = f"Saved to {Path(self._file).resolve()}"
            case "hand over" if self._agent_fault:
                session.hand_over(values[0])
                self._go_on(session)
            case _ if self._idle.is_set() and self._move.handle(session, name, *values):
                self._has_played = True
                self._keep(session)
                self._go_on(session)

    def _open(self, session: Session, resumed: Path | None = None) -> None:
        self._session, self._autosave = session, saves.Autosave(resumed)
        self._opening, self._has_played = session.snapshot(), False
        self._move, self._save_fault, self._kept_log = Move(self._opening), "", None
        self._go_on(session)

    def _leave(self) -> None:
        """Put the game aside. While agents are moving, their thread closes the session."""
        self._cancel.set()
        if self._session and self._idle.is_set():
            self._session.close()
        self._session = None
        self._idle.set()

    def _keep(self, session: Session) -> None:
        if not self._has_played:
            return
        finished = session.log() if session.is_over else None
        self._save_fault = self._autosave.save(session.saved(), finished)
        self._kept_log = self._autosave.log_path if finished and not self._save_fault else None

    def _go_on(self, session: Session) -> None:
        self._move, self._agent_fault = Move(session.snapshot(), self._move), ""
        if session.agent_to_move:
            self._cancel, self._idle = threading.Event(), threading.Event()
            work = (session, self._cancel)
            threading.Thread(target=self._let_agents_move, args=work, daemon=True).start()
        elif session.is_over:
            session.close()

    def _let_agents_move(self, session: Session, cancel: threading.Event) -> None:
        while not cancel.wait(self._pace):
            fault = ""
            try:
                session.advance_step()
            except BuckshotError as error:
                fault = str(error)
            with self._lock:
                if cancel.is_set():
                    break
                self._move, self._agent_fault = Move(session.snapshot(), self._move), fault
                if not fault and session.agent_to_move:
                    self._draw()
                    continue
                self._keep(session)
                self._draw()
                self._idle.set()
                if not session.is_over:
                    return
                break
        session.close()

    def _draw(self) -> None:
        faults = forms.fault_list(self._faults)
        if self._session is None:
            self._top.markup = self._form.markup(faults)
            self.children = [self._top]
            return
        snapshot = self._move.snapshot
        state, names = snapshot.state, snapshot.names
        self._top.markup = self._heading()
        self._board.markup = map_markup(state, names, self._move.overlay())
        self._moves.markup = div("bs-card", self._panel(), faults)
        journal = journal_markup(snapshot.journal, names)
        self._side.markup = side_markup(state, names, hand_markup(snapshot), journal)
        self.children = [self._top, self._board, self._moves, self._side]

    def _heading(self) -> str:
        rules = self._move.snapshot.state.rules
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
            + div("bs-warning", escape(self._save_fault), role="alert")
        )

    def _panel(self) -> str:
        snapshot = self._move.snapshot
        if (winner := snapshot.state.winner) is not None:
            result = text("bs-risk-title", f"{snapshot.names[winner]} conquered the world")
            seed = text("bs-note", f"seed {snapshot.seed}")
            again = text_button("Play another", "new", classes="bs-primary bs-far")
            ending = div("bs-row", token_markup(winner), result, seed, again, role="status")
            replay = text("bs-note", f'To replay it: buckshot risk view "{self._kept_log}"')
            return ending + (replay if self._kept_log else "")
        if self._agent_fault:
            return tag("pre", "bs-faults", escape(self._agent_fault), role="alert") + div(
                "bs-row",
                text_button(f"Let {_STAND_IN} play this seat", "hand over", _STAND_IN),
                text_button("Let a person play this seat", "hand over", saves.PERSON),
            )
        return self._move.markup()
