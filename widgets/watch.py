"""Watch the solver play a round."""

from __future__ import annotations

import dataclasses
import threading
from html import escape
from typing import Any

import buckshot as bs
from buckshot.common.streams import Seed
from buckshot.common.usage import recorded
from buckshot.draw.advice import moves_markup
from buckshot.draw.markup import div, text
from buckshot.draw.table import table_html, table_markup
from buckshot.model.limits import PLAYER_LIMITS, Limits
from buckshot.model.rules import read_rules
from buckshot.play.setup import Setup, usual_opponent_to_watch
from buckshot.play.watching import Frame, WatchSession
from buckshot.widgets.log import log_markup
from buckshot.widgets.play_shell import OnReview, RoundShell, roles
from buckshot.widgets.replay import Replay, read_pace

_THINKING = "The solver is thinking…"


class Watch(RoundShell):
    """The solver's round, act by act. It opens on a set-up form, or with a `seed` on the round.

    Args:
        opponent: "dealer" or "solver". By default the dealer, wherever he can play.
        pace: Seconds between acts in auto-play.
        reloads, node_limit: For the solver's search.
        on_review: Adds a Review button to the last frame, which calls this with the record.
    """

    @recorded
    def __init__(
        self,
        rules: bs.Rules | None = None,
        *,
        opponent: str | None = None,
        seats: int = 2,
        seed: Seed | None = None,
        pace: float = 1.0,
        reloads: int | None = None,
        node_limit: int = PLAYER_LIMITS.node_limit,
        on_review: OnReview | None = None,
    ) -> None:
        setup, pace = Setup(read_rules(rules), opponent, seats, seed=seed), read_pace(pace)
        self._limits, self._reloads = Limits(node_limit), reloads
        self._session = None if seed is None else self._new_session(setup)
        self._frames: tuple[Frame, ...] = ()
        super().__init__(setup, on_review)
        self.add_class("bs-watch")
        # The replay shares this widget's lock, since each calls the other from its own thread.
        self._replay = Replay(lambda _: self._draw(), pace=pace, lock=self._lock)
        if session := self._session:
            self._run(lambda cancel: self._play_out(session, cancel), _THINKING)
        else:
            self._draw()

    @property
    def position(self) -> bs.Position | None:
        """The table that is shown, or None while the form is."""
        if frame := self._frame:
            return frame.position
        return self._session.opening if self._session else None

    @property
    @recorded
    def record(self) -> bs.Record | None:
        """The round, once it has been played to its end."""
        over = self._frames and self._frames[-1].position.is_over
        return self._session.record() if self._session and over else None

    def close(self) -> None:
        if replay := getattr(self, "_replay", None):
            replay.close()
        super().close()

    @property
    def _frame(self) -> Frame | None:
        return self._frames[self._replay.index] if self._frames else None

    def _still(self) -> str:
        if (session := self._session) is None:
            return super()._still()
        # Not the first frame, which may not be ready: a stored output must not depend on that.
        position = self._frames[self._replay.index].position if self._replay.index else None
        return table_html(position or session.opening, session.rules, roles=roles(session.players))

    def _new_session(self, setup: Setup) -> WatchSession:
        opponent = setup.opponent or usual_opponent_to_watch(setup.rules, setup.seats)
        return WatchSession(
            dataclasses.replace(setup, opponent=opponent), self._limits, self._reloads
        )

    def _handle(self, name: str, *values: Any) -> None:
        match name:
            case "start":
                setup = self._setup = self._form.setup()
                self._clear()
                self._run(lambda stop: self._play_out(self._new_session(setup), stop), _THINKING)
            case "new":
                self._clear()
            case "review" if self._on_review and (record := self.record):
                self._on_review(record)

    def _clear(self) -> None:
        self._stop()
        self._session, self._frames = None, ()
        self._replay.reset()

    def _play_out(self, session: WatchSession, cancel: threading.Event) -> None:
        self._publish(cancel, _session=session)
        for frame in session.frames(cancel):
            with self._lock:
                if cancel.is_set():
                    return
                self._frames += (frame,)
                self._replay.grow(len(self._frames), complete=frame.position.is_over)
                self._draw()

    def _draw(self) -> None:
        if (session := self._session) is None:
            self._show_form("Watch")
            return
        frame = self._frame
        position = frame.position if frame else session.opening
        panel = self._panel_markup(frame) if frame else _prompt(self._status)
        log = log_markup(frame.events, fresh=frame.fresh) if frame else ""
        self._top.markup = self._heading(session.rules, session.players)
        self._table.markup = table_markup(position, session.rules, roles=roles(session.players))
        self._panel.markup, self._log.markup = div("bs-card", panel), div("bs-card", log)
        self.children = [self._top, self._replay.surface, self._table, self._panel, self._log]

    def _panel_markup(self, frame: Frame) -> str:
        if frame.position.is_over and (record := self.record):
            return self._ending(str(frame.events[-1]), record.seed)
        if (advice := frame.advice) is None:
            return self._dealers_plan()
        quality = "exact" if advice.exact else "estimated"
        return (
            _prompt(f"{frame.viewer} weighs its best moves ({quality})")
            + moves_markup(dataclasses.replace(advice, moves=frame.top_moves))
            + "".join(text("bs-note", note) for note in (frame.tie_note, advice.limit) if note)
        )

    def _dealers_plan(self) -> str:
        """His coming act and its rule, without how it turns out."""
        following = self._frames[self._replay.index + 1 :]
        if not following or (act := following[0].act) is None:
            return _prompt("The dealer is to move")
        return (
            _prompt(f"The dealer will {act.move}")
            + text("", f"Why: {act.rule}.")
            + text("bs-note", "The table shows only what p1 has seen. The log has his secrets.")
        )


def _prompt(words: str) -> str:
    return div("bs-prompt", escape(words), role="status")
