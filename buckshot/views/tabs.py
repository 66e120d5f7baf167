"""The workbench's row of tabs."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from buckshot.common.errors import BuckshotError
from buckshot.draw.forms import Action, button
from buckshot.draw.markup import tag, text
from buckshot.views.base.tasks import Runner
from buckshot.views.base.view import View, region

TABS = {
    "Advise": "Set up any position, and see its moves ranked and explained",
    "Track": "Follow a round of the real game",
    "Play": "Play against the dealer or the solver",
    "Watch": "Watch the solver play",
    "Review": "Grade the decisions of a round",
}


class TabsView(View):
    """Marks the open `tab`. After a click, `on_open` gets its name, for the host to show it."""

    def __init__(self, runner: Runner, tab: str, on_open: Callable[[str], None]) -> None:
        super().__init__(runner)
        self.tab, self._on_open = read_tab(tab), on_open

    def handle(self, name: str, *values: Any) -> None:
        self.tab = read_tab(values[0])
        self._on_open(self.tab)

    def markup(self) -> str:
        tabs = (
            button(
                "bs-tab", Action(tab, ("tab", tab)), tab, aria_current=tab == self.tab and "page"
            )
            for tab in TABS
        )
        return region("bs-tabs", tag("nav", "", *tabs, text("bs-note bs-far", TABS[self.tab])))


def read_tab(name: str) -> str:
    if name not in TABS:
        raise BuckshotError(f"there is no tab {name!r} (the tabs: {', '.join(TABS)})")
    return name
