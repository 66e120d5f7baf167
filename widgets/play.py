"""Play a round against the dealer or the solver."""

from __future__ import annotations

import threading
from collections.abc import Callable
from html import escape
from typing import Any

import buckshot as bs
from buckshot.common.streams import Seed
from buckshot.common.usage import recorded
from buckshot.draw.markup import div, tag, text
from buckshot.draw.table import table_html, table_markup
from buckshot.knowledge.request import Request
from buckshot.model.events import Acted
from buckshot.model.limits import PLAYER_LIMITS, Limits
from buckshot.model.rules import read_rules
from buckshot.play import saves
from buckshot.play.playing import Blunder, PlaySession, Scene
from buckshot.play.setup import Setup
from buckshot.widgets import deleting, forms
from buckshot.widgets.forms import text_button
from buckshot.widgets.log import log_markup
from buckshot.widgets.play_controls import MoveControls
from buckshot.widgets.play_shell import OnReview, RoundShell, roles
from buckshot.widgets.ranking import Ranking
from buckshot.widgets.replay import read_pace
from buckshot.widgets.saved import SavedRounds


class Play(RoundShell):
    """A round to play by clicks. It opens on a set-up form, or with a `seed` on the round itself.

    Args:
        opponent: "dealer" or "solver". By default the rules' usual one.
        seat: Your seat. Only p1 can face the dealer.
        tutor: Warn before a blunder.
        pace: Seconds before each act of another seat.
        reloads, node_limit: For the solver's moves, the hint and the tutor.
        on_review: Adds a Review button to a finished round, which calls this with its record.
    """

    @recorded
    def __init__(
        self,
        rules: bs.Rules | None = None,
        *,
        opponent: str | None = None,
        seats: int = 2,
        seat: bs.Seat | str = "p1",
        seed: Seed | None = None,
        tutor: bool = False,
        pace: float = 0.8,
        reloads: int | None = None,
        node_limit: int = PLAYER_LIMITS.node_limit,
        on_review: OnReview | None = None,
    ) -> None:
        setup = Setup(read_rules(rules), opponent, seats, bs.Seat.parse(seat), seed)
        self._limits, self._reloads = Limits(node_limit), reloads
        self._tutor, self._pace = tutor, read_pace(pace)
        self._session = (
            None if seed is None else PlaySession.start(setup, self._limits, self._reloads)
        )
        self._scene = self._session.scene() if self._session else None
        self._blunder: Blunder | None = None
        self._saved: SavedRounds | None = None
        # Made at the first hint, since it sends the whole of plotly.js to the browser.
        self._ranking: Ranking | None = None
        self._hinted: Scene | None = None
        super().__init__(setup, on_review)
        self.add_class("bs-play")
        if session := self._session:
            self._run(lambda cancel: self._let_others_move(session, cancel))
        else:
            self._run(self._list_saved)

    @property
    def position(self) -> bs.Position | None:
        """The table as you see it, or None while the form is shown."""
        return self._scene.position if self._scene else None

    @property
    @recorded
    def record(self) -> bs.Record | None:
        """The round with every seat's secrets, once it is over."""
        over = self._scene is not None and self._scene.winner is not None
        return self._session.record() if self._session and over else None

    def close(self) -> None:
        if ranking := getattr(self, "_ranking", None):
            ranking.close()
        super().close()

    def _still(self) -> str:
        if (scene := self._scene) is None:
            return super()._still()
        return table_html(scene.position, scene.rules, roles=roles(scene.players))

    @property
    def _can_move(self) -> bool:
        return bool(self._scene and self._scene.moves) and not self._status

    def _handle(self, name: str, *values: Any) -> None:
        match name:
            case "start":
                setup = self._setup = self._form.setup()
                self._open(lambda: PlaySession.start(setup, self._limits, self._reloads))
            case "open saved":
                self._open(
                    lambda: PlaySession.resume(
                        saves.open_saved(values[0]), self._limits, self._reloads
                    )
                )
            case deleting.MESSAGE if self._saved:
                self._saved.delete(*values)
            case "new":
                self._session = self._scene = self._blunder = None
                self._run(self._list_saved)
            case "tutor":
                self._tutor, self._blunder = bool(values[0]), None
            case "move" if self._scene and values[0] == len(self._scene.events):
                self._move(values[1], checked=self._tutor)
            case "insist" if self._blunder:
                self._move(str(self._blunder.move), checked=False)
            case "rethink":
                self._blunder = None
            case "hint" if self._scene and self._can_move:
                self._show_hint(self._scene)
            case "review" if self._on_review and (record := self.record):
                self._on_review(record)

    def _list_saved(self, cancel: threading.Event) -> None:
        self._publish(cancel, _saved=SavedRounds("Resume", "played", unfinished=True))

    def _open(self, make_session: Callable[[], PlaySession]) -> None:
        def job(cancel: threading.Event) -> None:
            session = make_session()
            self._publish(cancel, _session=session, _scene=session.scene(), _status="")
            self._let_others_move(session, cancel)

        self._run(job, "Loading the gun…")

    def _move(self, label: str, *, checked: bool) -> None:
        if (session := self._session) is None or not self._can_move:
            return

        def job(cancel: threading.Event) -> None:
            if checked and (blunder := session.blunder(label, cancel)):
                self._publish(cancel, _blunder=blunder)
            elif not cancel.is_set():
                session.play(label)
                self._publish(cancel, _scene=session.scene(), _status="")
                self._let_others_move(session, cancel)

        self._blunder = None
        self._run(job, "The tutor is looking…" if checked else "Moving…")

    def _let_others_move(self, session: PlaySession, cancel: threading.Event) -> None:
        moving = session.others_to_move
        while moving and not cancel.wait(self._pace):
            session.advance(cancel)
            # Read first: once the person's turn is shown, the next job may take the session.
            moving = session.others_to_move
            self._publish(cancel, _scene=session.scene())

    def _show_hint(self, scene: Scene) -> None:
        self._ranking, self._hinted = self._ranking or Ranking(), scene
        request = Request(scene.position, scene.rules, scene.opponent, scene.seat, self._reloads)
        self._ranking.ask(request, self._limits.node_limit)

    def _draw(self) -> None:
        if (scene := self._scene) is None:
            saved = self._saved
            title = text("bs-note", "Unfinished rounds") if saved and saved.rounds else ""
            self._show_form("Start", title + (saved.markup() if saved else ""))
            return
        controls = MoveControls(scene, self._can_move)
        tutor = tag("label", "bs-row", forms.checkbox(("tutor",), self._tutor), "Tutor")
        unsaved = div("bs-warning", escape(scene.save_fault or ""), role="alert")
        self._top.markup = self._heading(scene.rules, scene.players, tutor) + unsaved
        self._table.markup = table_markup(
            scene.position, scene.rules, roles=roles(scene.players), controls=controls
        )
        self._panel.markup = div("bs-card", self._panel_markup(scene, controls))
        self._log.markup = div("bs-card", _log_markup(scene))
        hint: list[Any] = [self._ranking] if self._hinted is scene else []
        self.children = [self._top, self._table, self._panel, self._log, *hint]

    def _panel_markup(self, scene: Scene, controls: MoveControls) -> str:
        if scene.winner is not None:
            return self._ending(scene.result, scene.seed, text_button("Play another", "new"))
        waiting = f"{scene.position.turn} ({scene.opponent}) is moving…"
        prompt = self._status or ("Your move" if scene.moves else waiting)
        status = div("bs-prompt", escape(prompt), role="status")
        hint = text_button("Hint", "hint", classes="bs-far", enabled=self._can_move)
        return div("bs-row", status, hint) + controls.menu() + self._warning_markup()

    def _warning_markup(self) -> str:
        if self._blunder is None:
            return ""
        choices = div(
            "bs-row", text_button("Think again", "rethink"), text_button("Play it anyway", "insist")
        )
        return div("bs-tutor", text("", self._blunder), choices, role="alert")


def _log_markup(scene: Scene) -> str:
    """The log, with everything since the person's last act highlighted."""
    events = scene.events
    own = (at for at, e in enumerate(events) if isinstance(e, Acted) and e.seat is scene.seat)

    def remark(at: int) -> str:
        return text("bs-note bs-remark", scene.remarks[at]) if at in scene.remarks else ""

    return log_markup(events, fresh=len(events) - max(own, default=len(events)), beside=remark)
