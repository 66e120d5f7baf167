"""The screen on which people play RISK: a set-up form, and then the clickable map."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from html import escape
from pathlib import Path
from typing import Any

from buckshot.common import shapes
from buckshot.common.errors import BuckshotError
from buckshot.common.formatting import counted
from buckshot.common.storage import PathLike
from buckshot.common.streams import Seed
from buckshot.draw import forms
from buckshot.draw.forms import text_button
from buckshot.draw.markup import div, text
from buckshot.risk import saves
from buckshot.risk.actions import Action, Phase
from buckshot.risk.draw.board import Overlay, board_html, map_markup, token_markup
from buckshot.risk.rules import Rules
from buckshot.risk.session import PlayedBy, Session, Snapshot
from buckshot.risk.views.base import RiskView, side_region
from buckshot.risk.views.journal_pages import JournalPages
from buckshot.risk.views.move_input import MoveInput, hand_markup
from buckshot.risk.views.saving import GameFiles, latest_continuation, read_save
from buckshot.risk.views.seats import Seats
from buckshot.risk.views.setup_form import SetupForm
from buckshot.views.base.replay import read_pace
from buckshot.views.base.tasks import Runner, Steps, compute
from buckshot.views.base.view import State, region, screen

_DEFAULT_PLAYERS = {"You": saves.PERSON, "Computer": "planner"}
_DEFAULT_FILE = "risk-game.json"
_PACES = (0.0, 0.1, 0.3, 0.6, 1.0, 2.0)
_PLACING_PHASES = (Phase.SET_UP, Phase.TRADE, Phase.PLACE)
_STATE = {"game": (None, str), "paused": bool, "file": str, "pace": read_pace, "form": dict}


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
        self._agents = self.task_slot()
        self._reset(first, GameFiles())
        self._form = SetupForm(seated, self._opening.state.rules, seed)
        self.session: Session | None = None
        if players is not None:
            self._open(first, GameFiles())

    def _reset(self, session: Session, files: GameFiles) -> None:
        self._opening, self._files = session.snapshot(), files
        self._input, self._journal = MoveInput(self._opening), JournalPages()
        self._file = _DEFAULT_FILE
        # A move leaves this in place, or the map would jump between two clicks.
        self._notice = ""
        # The file that was asked for, if a later state of its game was opened instead.
        self._earlier: Path | None = None
        # While the game is paused: the form that changes its players, and what went wrong.
        self._seats: Seats | None = None
        self._failure: tuple[str, ...] = ()
        # An unfinished game is saved only after a click, so that running a notebook leaves no file.
        self._is_autosaved = False

    @property
    def snapshot(self) -> Snapshot:
        """What the screen shows. Unlike `session`, it is safe to read while agents move."""
        return self._input.snapshot

    def resume(self, path: PathLike, players: Mapping[str, PlayedBy]) -> None:
        """Open a file exactly as it was saved, or raise if one of its seats cannot be played."""
        saved = read_save(path)
        session = Session.resume(saved.path)
        session.seat(players)
        self._open(session, GameFiles(saved))
        self._file = str(path)

    def resume_latest(self, path: PathLike, players: Mapping[str, PlayedBy]) -> None:
        """Open a file or, if its game has been played on since, the latest autosave of that."""
        saved = read_save(path)
        latest = latest_continuation(saved)
        session = Session.resume(latest.path, players)
        self._open(session, GameFiles(latest))
        self._file = str(saved.path)
        if ahead := len(latest.record.actions) - len(saved.record.actions):
            self._notice = (
                f"Opened the latest board, {counted(ahead, 'action')} after {saved.name}."
            )
            self._earlier = saved.path
        self._start_autosaving(session)

    def handle(self, name: str, *values: Any) -> None:
        if self.session is not None:
            self._handle_game(self.session, name, *values)
        elif name == "start":
            session = self._form.session()
            self._open(session, GameFiles())
            self._start_autosaving(session)
        elif name == "resume":
            self._open_exactly(values[0])
        elif name == "open" and (path := self._form.fields["saved"]):
            self.resume_latest(path, {})
        elif name == "open":
            raise BuckshotError("type the path of a saved game first")
        else:
            self._form.handle(name, *values)

    def markup(self) -> str:
        if self.session is None:
            form = self._form.markup(forms.error_list(self.errors))
            return screen("bs-risk", region("bs-risk-top", form))
        state, names = self.snapshot.state, self.snapshot.names
        overlay = Overlay({}, *self.snapshot.latest) if self._seats else self._input.overlay()
        journal = self._journal.markup(self.snapshot.journal, names)
        return screen(
            "bs-risk",
            region("bs-risk-top", self._heading()),
            region("bs-risk-board", map_markup(state, names, overlay), data_keys=True),
            region("bs-risk-moves", div("bs-card", self._panel())),
            side_region(state, names, "" if self._seats else hand_markup(self.snapshot), journal),
        )

    def still(self) -> str:
        # The game as it was opened, since agents may already be moving.
        return board_html(self._opening.state, self._opening.names)

    def saved_state(self) -> State:
        return {
            "game": str(self._files.path) if self.session and self._files.path else None,
            "paused": self._seats is not None and not self._failure,
            "file": self._file,
            "pace": self._pace,
            "form": self._form.saved_state(),
        }

    def restore(self, state: State) -> None:
        """Bring back the settings and, unless this view was opened on a game, the last game."""
        state = shapes.parse(state, _STATE)
        self._form.restore(state["form"])
        self._pace = state["pace"]
        if self.session is None and state["game"] is not None:
            session = self._open_exactly(state["game"])
            self._file = state["file"]
            if state["paused"] and not self._seats:
                self._pause(session)

    def close(self) -> None:
        """Leave the game, and end its agents' processes."""
        super().close()
        if self.session is not None:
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
                self._notice, self._earlier = "", None
                saves.save_without_loss(record := session.saved(), self._file)
                length = counted(len(record.actions), "action")
                self._notice = f"Saved {length} to {Path(self._file).resolve()}"
            case "go back" if earlier := self._earlier:
                self._open_exactly(earlier)
                self._file = str(earlier)
            case "journal":
                self._journal.handle(values[0], len(self.snapshot.journal))
            case "players":
                self._pause(session)
            case "seat" if self._seats:
                self._seats.edit(*values)
            case "continue" if self._seats:
                session.seat(self._seats.players())
                self._is_autosaved = True
                self._continue(session)
            case _ if self._input.handle(session, name, *values):
                self._is_autosaved = True
                self._continue(session)

    def _open(self, session: Session, files: GameFiles) -> None:
        self.close()
        self.session = session
        self._reset(session, files)
        try:
            if not session.is_over:
                session.seat({})
        except BuckshotError as error:
            self._pause(session, error.faults)
        else:
            self._continue(session)

    def _open_exactly(self, path: PathLike) -> Session:
        saved = read_save(path)
        session = Session.resume(saved.path)
        self._open(session, GameFiles(saved))
        self._start_autosaving(session)
        return session

    def _start_autosaving(self, session: Session) -> None:
        self._is_autosaved = True
        self._files.save(session)

    def _pause(self, session: Session, failure: tuple[str, ...] = ()) -> None:
        """Stop the agents, even one that hangs, and offer to change the players."""
        self._agents.cancel()
        session.close()
        self._show(session)
        self._seats, self._failure = Seats(session.players), failure

    def _continue(self, session: Session) -> None:
        """Show the session's new state, and start the agents if one is to move."""
        self._seats, self._failure = None, ()
        self._show(session)
        if session.agent_to_move:
            self._agents.start(self._play_agents(session))

    def _show(self, session: Session) -> None:
        self._input = MoveInput(session.snapshot(), self._input)
        if self._is_autosaved or session.is_over:
            self._files.save(session)
        if session.is_over:
            session.close()

    async def _play_agents(self, session: Session) -> None:
        """Play for the agents. A run of one agent's trades and placements is shown as one step."""
        pause = self._pace
        while session.agent_to_move:
            before = session.turn
            try:
                session.play_for_agent(await compute(_after(pause, session.ask_agent())))
            except Exception as error:
                reason = error if isinstance(error, BuckshotError) else repr(error)
                self._pause(session, (f"{session.names[before.seat]} failed: {reason}",))
                return
            after = session.turn
            is_placing = before.phase in _PLACING_PHASES and after.phase in _PLACING_PHASES
            pause = 0.0 if is_placing else self._pace
            if not is_placing or after.seat != before.seat:
                self._show(session)

    def _heading(self) -> str:
        rules, is_over = self.snapshot.state.rules, self.snapshot.state.winner is not None
        hands = "secret" if rules.hidden_hands else "open"
        paces = {str(pace): f"Pace: {pace:g} s" for pace in sorted({*_PACES, self._pace})}
        file = forms.text_box(("file",), self._file, "File to save to")
        tools = div(
            "bs-row bs-far",
            forms.select(("pace",), paces, str(self._pace), "Pace of agents"),
            text_button("Players", "players", enabled=not (self._seats or is_over)),
            div("bs-row bs-risk-submit", file, text_button("Save", "save")),
            text_button("New game", "new"),
        )
        about = text("bs-note", f"{rules.map.name} map · {hands} hands")
        notice = text("bs-note", self._notice) if self._notice else ""
        back = text_button(f"Go back to {self._earlier.name}", "go back") if self._earlier else ""
        return (
            div("bs-row", text("bs-risk-title", "RISK"), about, tools)
            + div("bs-row", notice, back, role="status")
            + div("bs-warning", escape(self._files.error or ""), role="alert")
        )

    def _panel(self) -> str:
        snapshot = self.snapshot
        if self._seats:
            return self._seats.paused_markup(forms.error_list(self.errors or self._failure))
        if (winner := snapshot.state.winner) is None:
            return self._input.markup(self.errors)
        result = text("bs-risk-title", f"{snapshot.names[winner]} conquered the world")
        seed = text("bs-note", f"seed {snapshot.seed}")
        again = text_button("Play another", "new", classes="bs-primary bs-far")
        ending = div("bs-row", token_markup(winner), result, seed, again, role="status")
        log = self._files.log_path
        replay = text("bs-note", f'To replay it: buckshot risk view "{log}"') if log else ""
        return ending + replay + forms.error_list(self.errors)


def _after(seconds: float, choose: Callable[[], Action]) -> Steps[Action]:
    yield seconds
    return choose()
