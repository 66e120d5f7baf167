"""The editor's panel for one explained move, with a tree that opens as it is clicked."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import buckshot as bs
from buckshot.draw import explain as drawing
from buckshot.draw.advice import percent
from buckshot.draw.controls import Action, button
from buckshot.draw.markup import div, text
from buckshot.knowledge.request import Request
from buckshot.widgets import forms
from buckshot.widgets.panel import Errand, Panel
from buckshot.widgets.query import explain_move

if TYPE_CHECKING:
    from buckshot.analysis.explaining.tree import Node

Path = tuple[int, ...]

_NOTE = (
    "A node can be worth more or less once loaded. Here it allows for what the others may have "
    "seen and planned on the way, which a written position cannot hold."
)


class ExplainPanel(Panel):
    """Empty until `show`. `on_load` gets the position of a node that the user loads."""

    def __init__(self, on_load: Callable[[bs.Position], None]) -> None:
        super().__init__(self._on_click, "bs-explain")
        self._on_load = on_load
        self._errand = Errand(self._on_fault)
        self._explanation: bs.Explanation | None = None
        self._opened: dict[Path, tuple[Node, ...]] = {}
        self._opening: Path | None = None

    def show(self, query: Request, move: bs.Move | str) -> None:
        self.clear()
        self.markup = self._heading(text("bs-note", f"Looking into {move}…"))
        self._errand.start(lambda cancel: explain_move(query, move, cancel), self._on_explained)

    def clear(self) -> None:
        self._errand.cancel()
        self._explanation, self._opened, self._opening, self.markup = None, {}, None, ""

    def wait(self) -> bs.Explanation | None:
        """The explanation that is shown, once its search has finished."""
        self._errand.wait()
        return self._explanation

    def close(self) -> None:
        self._errand.cancel()
        super().close()

    def _on_explained(self, explanation: bs.Explanation) -> None:
        self._explanation, self._opened = explanation, {(): explanation.outcomes}
        self._draw()

    def _on_fault(self, faults: tuple[str, ...]) -> None:
        self.markup = self._heading("") + forms.fault_list(faults)

    def _on_click(self, name: str, *place: int) -> None:
        if name == "close":
            self.clear()
        elif place[:-1] in self._opened:
            node = self._opened[place[:-1]][place[-1]]
            if name == "load":
                self._on_load(node.position)
            elif self._opened.pop(place, None) is not None:
                self._draw()
            else:
                self._expand(place, node)

    def _expand(self, place: Path, node: Node) -> None:
        def show(children: tuple[Node, ...]) -> None:
            self._opened[place], self._opening = children, None
            self._draw()

        self._errand.cancel()
        self._opening = place
        self._draw()
        self._errand.start(lambda cancel: node.children(cancel=cancel), show)

    def _heading(self, title: str) -> str:
        close = Action("Close the explanation", ("close",))
        return div(
            "bs-row", title, forms.push_button(close, "Close", "bs-button bs-far", enabled=True)
        )

    def _draw(self) -> None:
        if (explanation := self._explanation) is not None:
            self.markup = (
                self._heading(drawing.title_markup(explanation))
                + div("bs-note", text("", f"From {explanation.position}"))
                + drawing.summary_markup(explanation)
                + div("bs-tree", drawing.tree_heading(), *self._rows(()))
                + div("bs-note", _NOTE)
            )

    def _rows(self, parent: Path) -> Iterator[str]:
        for index, node in enumerate(self._opened.get(parent, ())):
            place, cells = (*parent, index), drawing.node_cells(node)
            if node.is_leaf:
                row = div("bs-node", cells)
            else:
                toggle = Action(f"After {node.label} {_numbers(node)}", ("toggle", *place))
                row = button(
                    "bs-node",
                    toggle,
                    cells,
                    aria_busy=place == self._opening and "true",
                    aria_expanded=str(place in self._opened).lower(),
                )
            load = button("bs-load", Action(f"Load {node.position}", ("load", *place)), "Load")
            yield div("bs-branch", row, load, style=f"--bs-depth:{len(parent)}")
            yield from self._rows(place)


def _numbers(node: Node) -> str:
    chance = "" if node.chance is None else f"chance {percent(node.chance)}, "
    return f"({chance}wins {percent(node.value)})"
