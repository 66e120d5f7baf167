"""Every screen of the main game as a tab of one, for the hosts that are web pages."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from buckshot.common import shapes
from buckshot.draw.markup import div
from buckshot.knowledge.request import make_request
from buckshot.model.limits import SESSION_LIMITS
from buckshot.model.rules import Rules
from buckshot.play.record import Record
from buckshot.play.setup import Setup
from buckshot.play.tracking.tracker import Tracker
from buckshot.views.base.tasks import Runner
from buckshot.views.base.view import State, View
from buckshot.views.editor.view import OPENING, EditorView
from buckshot.views.review import ReviewView
from buckshot.views.rounds.base import RoundOptions
from buckshot.views.rounds.play import PlayView
from buckshot.views.rounds.watch import WatchView
from buckshot.views.tabs import TABS, TabsView, read_tab
from buckshot.views.track.view import TrackView

_TAB_FRAGMENTS = {f"#tab={tab.lower()}": tab for tab in TABS}


class WorkbenchView(View):
    """The row of tabs, and the open tab's view. Each view is made when it is first opened.

    Its markup has a `data-address`, the fragment that the page's address should end with: the
    editor's link, or `#tab=play` and the like. `("link", fragment)` opens either kind.
    """

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self._tabs = TabsView(runner, "Advise", self._open)
        self._views: dict[str, View] = {}
        # The saved states of the tabs that have not been opened since they were saved.
        self._states: dict[str, State] = {}

    def __getitem__(self, tab: str) -> Any:
        if tab not in self._views:
            self._views[tab] = view = self._make(read_tab(tab))
            if tab in self._states:
                view.try_restore(self._states.pop(tab))
        return self._views[tab]

    def receive(self, name: str, *values: Any) -> bool:
        if name == "link":
            return super().receive(name, *values)
        view: View = self._tabs if name == "tab" else self[self._tabs.tab]
        return view.receive(name, *values)

    def handle(self, name: str, *values: Any) -> None:
        (link,) = values
        tab = _TAB_FRAGMENTS.get(link.lower())
        if not tab:
            self["Advise"].open_link(link)
        self._tabs.handle("tab", tab or "Advise")

    def skip(self, name: str, *values: Any) -> None:
        self[self._tabs.tab].skip(name, *values)

    def show_error(self, error: Exception) -> None:
        self[self._tabs.tab].show_error(error)

    def markup(self) -> str:
        tab, view = self._tabs.tab, self[self._tabs.tab]
        fragment = view.fragment if tab == "Advise" else f"#tab={tab.lower()}"
        return (
            self._tabs.markup() + str(view.markup()) + div("", hidden=True, data_address=fragment)
        )

    def saved_state(self) -> State:
        states = {tab: view.saved_state() for tab, view in self._views.items()}
        return {"tab": self._tabs.tab, "tabs": self._states | states}

    def restore(self, state: State) -> None:
        state = shapes.parse(state, {"tab": lambda tab: read_tab(str(tab)), "tabs": {str: dict}})
        self._tabs.tab, self._states = state["tab"], state["tabs"]

    def close(self) -> None:
        super().close()
        for view in self._views.values():
            view.close()

    def _make(self, tab: str) -> View:
        runner, setup = self.runner, Setup(Rules.game())
        options = RoundOptions(SESSION_LIMITS, on_review=self._review)
        match tab:
            case "Advise":
                return EditorView(runner, make_request(OPENING))
            case "Track":
                return TrackView(runner, Tracker(autosave=True), self._review)
            case "Play":
                return PlayView(runner, setup, replace(options, pace=0.8))
            case "Watch":
                return WatchView(runner, setup, options)
            case _:
                return ReviewView(runner)

    def _open(self, tab: str) -> None:
        if tab == "Review":
            self[tab].refresh()

    def _review(self, record: Record) -> None:
        view = self[self._tabs.tab]
        source = view.tracker if isinstance(view, TrackView) else view
        self["Review"].show(record, file=source.save_name)
        self._tabs.tab = "Review"
