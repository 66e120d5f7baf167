"""Step through a logged game of RISK."""

from __future__ import annotations

from html import escape

from buckshot.common.settings import named, whole
from buckshot.common.storage import PathLike
from buckshot.common.usage import recorded
from buckshot.draw.markup import div, text
from buckshot.risk.draw.board import Overlay, board_html, map_markup, token_markup
from buckshot.risk.draw.history import history_figure, with_cursor
from buckshot.risk.journal import JournalEntry
from buckshot.risk.logs import Log, read_log
from buckshot.risk.state import State
from buckshot.widgets.chart import Chart
from buckshot.widgets.replay import Replay
from buckshot.widgets.risk_board import RiskBox, journal_markup, side_markup

_EARLIER_ACTIONS = 12


class RiskReplay(RiskBox):
    """A log, or the path of one, an action at a time. `pace` is in seconds an action.

    `index` is the number of actions played so far, and can be set.
    """

    @recorded
    def __init__(self, log: Log | PathLike, *, pace: float = 0.25) -> None:
        self._log = log if isinstance(log, Log) else read_log(log)
        self._replay = Replay(self._show, pace=pace)
        self._figure = history_figure(self._log.states, self._log.names)
        self._chart = Chart("bs-risk-history")
        super().__init__(lambda *_message: None)
        self._parts += [self._replay, self._chart]
        names = " v ".join(self._log.names)
        self._top.markup = div("bs-row", text("bs-risk-title", names), text("bs-note", self._end()))
        self.children = [self._top, self._board, self._replay.surface, self._side, self._chart]
        self._replay.reset(len(self._log.states))

    @property
    def index(self) -> int:
        return self._replay.index

    @index.setter
    def index(self, index: int) -> None:
        self._replay.go(named("index", whole(0, len(self._log.actions)), index))

    @property
    def state(self) -> State:
        return self._log.states[self.index]

    def __repr__(self) -> str:
        return f"<RiskReplay: {' v '.join(self._log.names)}, {self._end()}>"

    def _still(self) -> str:
        return board_html(self.state, self._log.names)

    def _end(self) -> str:
        log = self._log
        winner = log.states[-1].winner
        ending = log.result.reason.lower() if winner is None else f"{log.names[winner]} won"
        return f"{ending} after {len(log.actions):,} actions"

    def _entry(self, index: int) -> JournalEntry:
        log = self._log
        return JournalEntry(log.states[index], log.actions[index], log.states[index + 1])

    def _show(self, index: int) -> None:
        state, names = self._log.states[index], self._log.names
        entries = [self._entry(at) for at in range(max(index - 1 - _EARLIER_ACTIONS, 0), index)]
        overlay, latest = Overlay(), div("bs-prompt", "Before the first action")
        if entries:
            entry = entries.pop()
            overlay = Overlay(source=entry.action.source, target=entry.action.target)
            player = div("bs-row", token_markup(entry.seat), text("bs-prompt", names[entry.seat]))
            latest = player + div("", escape(entry.describe(names)))
        earlier = journal_markup(((entry.seat, entry.describe(names)) for entry in entries), names)
        self._board.markup = map_markup(state, names, overlay)
        self._side.markup = side_markup(
            state, names, div("bs-risk-action", latest, role="status"), earlier
        )
        self._chart.figure = with_cursor(self._figure, index)
