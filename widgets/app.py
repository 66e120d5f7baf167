"""Every widget as a tab of one."""

from __future__ import annotations

from typing import Any

import ipywidgets

import buckshot as bs
from buckshot import widgets
from buckshot.common.usage import recorded
from buckshot.draw.controls import Action, button
from buckshot.draw.markup import tag, text
from buckshot.widgets.panel import Panel

TABS = {
    "Advise": "Set up any position, and see its moves ranked and explained",
    "Track": "Follow a round of the real game",
    "Play": "Play against the dealer or the solver",
    "Watch": "Watch the solver play",
    "Review": "Grade the decisions of a round",
}


class Workbench(ipywidgets.Box):  # type: ignore[misc]
    """The tabs Advise, Track, Play, Watch and Review. Each is made when it is first opened.

    `tab` is the name of the open one, and can be set. `workbench["Advise"]` is that tab's widget.
    """

    @recorded
    def __init__(self, tab: str = "Advise") -> None:
        self._pages: dict[str, Any] = {}
        self._bar = Panel(self._on_tab, "bs-tabs")
        super().__init__([self._bar])
        self.add_class("bs-workbench")
        self.tab = tab

    @property
    def tab(self) -> str:
        return self._tab

    @tab.setter
    def tab(self, name: str) -> None:
        opened = self[name]
        self._tab = name
        for page in self._pages.values():
            page.layout.display = None if page is opened else "none"
        self.children = [self._bar, *self._pages.values()]
        tabs = (
            button("bs-tab", Action(tab, ("tab", tab)), tab, aria_current=tab == name and "page")
            for tab in TABS
        )
        self._bar.markup = tag("nav", "", *tabs, text("bs-note bs-far", TABS[name]))

    def __getitem__(self, name: str) -> Any:
        if name not in TABS:
            raise bs.BuckshotError(f"there is no tab {name!r} (the tabs: {', '.join(TABS)})")
        if name not in self._pages:
            self._pages[name] = self._make(name)
        return self._pages[name]

    def close(self) -> None:
        for child in (self._bar, *self._pages.values()):
            child.close()
        super().close()

    def __repr__(self) -> str:
        return f'Workbench("{self.tab}")'

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        page = self[self.tab]._repr_mimebundle_(**options)["text/html"]
        live = super()._repr_mimebundle_(**options)
        return {**live, "text/plain": repr(self), "text/html": page}

    def _make(self, name: str) -> Any:
        if name == "Advise":
            return widgets.Editor()
        if name == "Review":
            return widgets.Review()
        return getattr(widgets, name)(on_review=self._review)

    def _on_tab(self, _name: str, tab: str) -> None:
        if tab == "Review" and tab in self._pages:
            self[tab].refresh()
        self.tab = tab

    def _review(self, record: bs.Record) -> None:
        self["Review"].show(record)
        self.tab = "Review"
