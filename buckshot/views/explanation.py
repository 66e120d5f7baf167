"""One explained move, with a tree of outcomes that opens as it is clicked."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from buckshot.analysis.explaining.explanation import Explanation, explain_in_slices
from buckshot.analysis.explaining.tree import Node, children_in_slices
from buckshot.common.formatting import percent
from buckshot.draw import explain as drawing
from buckshot.draw import forms
from buckshot.draw.forms import Action, button
from buckshot.draw.markup import div, text
from buckshot.knowledge.request import Request
from buckshot.model.position import Position
from buckshot.views.base.tasks import Runner, compute
from buckshot.views.base.view import View, region

# A node's index among its siblings, after those of its ancestors.
NodePath = tuple[int, ...]

_NOTE = (
    "A node's value can change when it is loaded. Here it includes what other seats may have "
    "seen or planned on the way to it, which the notation cannot record."
)


class ExplanationView(View):
    """Empty until `show`. `on_load` gets the position of a node that the user loads.

    Its buttons send `("explanation", ...)`, and the enclosing view passes the rest to `handle`.
    """

    def __init__(self, runner: Runner, on_load: Callable[[Position], None]) -> None:
        super().__init__(runner)
        self._on_load = on_load
        self._search = self.task_slot()
        self._request: Request | None = None
        self.clear()

    def show(self, request: Request, move: str) -> None:
        """Explain a move in the background, in place of the present one."""
        self.clear()
        self._request, self._move = request, move
        self._search.start(self._explain(request, move))

    def clear(self) -> None:
        self._search.cancel()
        self._move, self.errors = "", ()
        self._request = None
        self._explanation: Explanation | None = None
        self._children: dict[NodePath, tuple[Node, ...]] = {}
        self._expanding: NodePath | None = None

    def move_in(self, request: Request) -> str | None:
        """Return the move that is explained, if it is one of this request's."""
        return self._move if request == self._request else None

    def wait(self) -> Explanation | None:
        """Wait for the search, and return the explanation that is open."""
        self._search.wait()
        return self._explanation

    def handle(self, name: str, *values: Any) -> None:
        # A node's message starts with the move, so that it cannot be taken for another tree's.
        path = values[1:]
        if name == "close":
            self.clear()
        elif path[:-1] in self._children:
            node = self._children[path[:-1]][path[-1]]
            if name == "load":
                self._on_load(node.position)
            elif self._children.pop(path, None) is None:
                self._expanding = path
                self._search.start(self._expand(path, node))

    def markup(self) -> str:
        # On a narrow page it opens below the ranking, out of sight.
        is_ready = self._explanation is not None
        return region("bs-explain", *self._parts(), data_reveal=is_ready and self._move)

    async def _explain(self, request: Request, move: str) -> None:
        self._explanation = await compute(explain_in_slices(request, move))
        self._children[()] = self._explanation.outcomes

    async def _expand(self, path: NodePath, node: Node) -> None:
        self._children[path] = await compute(children_in_slices(node))
        self._expanding = None

    def _parts(self) -> list[str]:
        if self.errors:
            return [_heading(""), forms.error_list(self.errors)]
        if (explanation := self._explanation) is None:
            return [_heading(text("bs-note", f"Looking into {self._move}…"))] if self._move else []
        return [
            _heading(drawing.title_markup(explanation)),
            div("bs-note", text("", f"From {explanation.position}")),
            drawing.summary_markup(explanation),
            div("bs-tree", drawing.tree_heading(), *self._rows(())),
            div("bs-note", _NOTE),
        ]

    def _rows(self, parent: NodePath) -> Iterator[str]:
        for index, node in enumerate(self._children.get(parent, ())):
            path, cells = (*parent, index), drawing.node_cells(node)
            if node.is_leaf:
                row = div("bs-node", cells)
            else:
                row = button(
                    "bs-node",
                    Action(_node_label(node), ("explanation", "toggle", self._move, *path)),
                    cells,
                    aria_busy=path == self._expanding and "true",
                    aria_expanded=str(path in self._children).lower(),
                )
            load = Action(f"Load {node.position}", ("explanation", "load", self._move, *path))
            indent = f"--bs-depth:{len(parent)}"
            yield div("bs-branch", row, button("bs-load", load, "Load"), style=indent)
            yield from self._rows(path)


def _heading(title: str) -> str:
    close = Action("Close the explanation", ("explanation", "close"))
    return div("bs-row", title, forms.push_button(close, "Close", "bs-button bs-far", enabled=True))


def _node_label(node: Node) -> str:
    chance = "" if node.chance is None else f"chance {percent(node.chance)}, "
    return f"After {node.label} ({chance}wins {percent(node.value)})"
