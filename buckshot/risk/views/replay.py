"""The screen that steps through a logged game of RISK."""

from __future__ import annotations

from html import escape
from typing import Any

from buckshot.common import shapes
from buckshot.common.formatting import counted
from buckshot.common.settings import whole
from buckshot.draw.forms import error_list
from buckshot.draw.markup import div, text
from buckshot.risk.draw.board import Overlay, board_html, map_markup, token_markup
from buckshot.risk.draw.history import history_figure, with_cursor
from buckshot.risk.journal import JournalEntry
from buckshot.risk.logs import Log
from buckshot.risk.state import State
from buckshot.risk.views.base import RiskView, side_region
from buckshot.risk.views.journal_pages import journal_markup
from buckshot.views.base import replay
from buckshot.views.base.tasks import Runner
from buckshot.views.base.view import chart, region, screen

_EARLIER_ACTIONS = 12


class ReplayView(RiskView):
    """Shows the state of a log after `controls.index` actions."""

    def __init__(self, runner: Runner, log: Log, *, pace: float = 0.25) -> None:
        super().__init__(runner)
        self.log = log
        self.controls = replay.ReplayControls(runner, pace=pace, length=len(log.states))
        self._figure = history_figure(log.states, log.names)

    @property
    def state(self) -> State:
        return self.log.states[self.controls.index]

    @property
    def ending(self) -> str:
        """How the game ended, such as "Ann won after 512 actions"."""
        log, winner = self.log, self.log.states[-1].winner
        if log.result.forfeited_by is not None:
            ending = f"{log.names[log.result.forfeited_by]} forfeited"
        else:
            ending = log.result.reason.lower() if winner is None else f"{log.names[winner]} won"
        return f"{ending} after {counted(len(log.actions), 'action')}"

    def handle(self, name: str, *values: Any) -> None:
        if name == replay.MESSAGE:
            self.controls.handle(*values)

    def saved_state(self) -> dict[str, Any]:
        return {"frame": self.controls.index, "pace": self.controls.pace}

    def restore(self, state: dict[str, Any]) -> None:
        shape = {"frame": whole(0, len(self.log.actions)), "pace": replay.read_pace}
        state = shapes.parse(state, shape)
        self.controls.index, self.controls.pace = state["frame"], state["pace"]

    def markup(self) -> str:
        index, names = self.controls.index, self.log.names
        entries = [self._entry(n) for n in range(max(index - 1 - _EARLIER_ACTIONS, 0), index)]
        overlay, latest = Overlay(), div("bs-prompt", "Before the first action")
        if entries:
            entry = entries.pop()
            overlay = Overlay(source=entry.action.source, target=entry.action.target)
            player = div("bs-row", token_markup(entry.seat), text("bs-prompt", names[entry.seat]))
            latest = player + div("", escape(entry.describe(names)))
        earlier = journal_markup(((entry.seat, entry.describe(names)) for entry in entries), names)
        title = text("bs-risk-title", " v ".join(names)) + text("bs-note", self.ending)
        return screen(
            "bs-risk",
            region("bs-risk-top", div("bs-row", title), error_list(self.errors)),
            region("bs-risk-board", map_markup(self.state, names, overlay)),
            self.controls.markup(),
            side_region(self.state, names, div("bs-risk-action", latest, role="status"), earlier),
            chart("bs-risk-history", with_cursor(self._figure, index)),
        )

    def still(self) -> str:
        return board_html(self.state, self.log.names)

    def _entry(self, index: int) -> JournalEntry:
        log = self.log
        return JournalEntry(log.states[index], log.actions[index], log.states[index + 1])
