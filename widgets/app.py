"""The workbench, which shows the main widgets as tabs."""

from __future__ import annotations

from typing import Any

import ipywidgets

import buckshot as bs
from buckshot import widgets
from buckshot.common.usage import recorded
from buckshot.views.tabs import TabsView, read_tab
from buckshot.widgets.host import ViewWidget

_LAYOUT = {
    "display": "grid",
    "grid_template_columns": "minmax(0, 1fr)",
    "grid_gap": "6px",
    "width": "100%",
    "max_width": "1120px",
    "margin": "0 auto",
    "overflow": "visible",
}


class Workbench(ipywidgets.Box):  # type: ignore[misc]
    """The tabs Advise, Track, Play, Watch and Review. Each is made when it is first opened.

    `tab` is the name of the open one, and can be set. `workbench["Advise"]` is that tab's widget.
    """

    @recorded
    def __init__(self, tab: str = "Advise") -> None:
        super().__init__(layout=_LAYOUT)
        self._pages: dict[str, Any] = {}
        self._bar = ViewWidget(TabsView, tab, self._on_click)
        self.add_class("bs-workbench")
        self.tab = tab

    @property
    def tab(self) -> str:
        return self._bar.view.tab

    @tab.setter
    def tab(self, name: str) -> None:
        opened = self[name]
        for page in self._pages.values():
            page.layout.display = None if page is opened else "none"
        self.children = [self._bar, *self._pages.values()]
        with self._bar.view.runner.updating():
            self._bar.view.tab = name

    def __getitem__(self, name: str) -> Any:
        if read_tab(name) not in self._pages:
            self._pages[name] = self._make(name)
        return self._pages[name]

    def close(self) -> None:
        for child in (*self.children, *self._pages.values()):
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

    def _on_click(self, tab: str) -> None:
        with self[tab].view.runner.updating():  # The redraw lists any rounds saved meanwhile.
            if tab == "Review":
                self[tab].refresh()
        self.tab = tab

    def _review(self, record: bs.Record) -> None:
        self["Review"].show(record)
        self.tab = "Review"
