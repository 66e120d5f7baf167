"""What RiskPlay and RiskReplay share: their surfaces, styles and layout."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import ipywidgets

from buckshot.draw.markup import div, tag, text
from buckshot.draw.theme import stylesheet
from buckshot.risk.draw.board import map_styles, players_markup, token_markup
from buckshot.risk.state import State
from buckshot.widgets.surface import Surface, static_text


class RiskPanel(Surface):
    """A `Surface` that brings RISK's styles."""

    _css = stylesheet() + map_styles() + static_text("widgets.css", "rounds.css", "risk.css")


class MapSurface(RiskPanel):
    """Sends `("pick", territory)` for a click, Enter or Space, and `("unpick",)` for Escape."""

    _esm = static_text("redraw.js", "risk.js")


class RiskBox(ipywidgets.Box):  # type: ignore[misc]
    """A heading, the map and a column beside it."""

    def __init__(self, on_message: Callable[..., None]) -> None:
        self._top = RiskPanel(on_message, "bs-risk-top")
        self._board = MapSurface(on_message, "bs-risk-board")
        self._side = RiskPanel(on_message, "bs-risk-side")
        self._parts: list[Any] = [self._top, self._board, self._side]
        super().__init__()
        self.add_class("bs-risk")

    def close(self) -> None:
        if hasattr(self, "_parts"):  # The constructor may have refused its arguments.
            for part in self._parts:
                part.close()
            super().close()

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        live = super()._repr_mimebundle_(**options)
        return {**live, "text/plain": repr(self), "text/html": self._still()}

    def _still(self) -> str:
        """The drawing for a reader with no kernel."""
        raise NotImplementedError


def side_markup(state: State, names: Sequence[str], *cards: str) -> str:
    contents = (players_markup(state, names), *cards)
    return div("", *(div("bs-card", content) for content in contents if content))


def journal_markup(lines: Iterable[tuple[int, str]], names: Sequence[str]) -> str:
    items = [
        tag("li", "", token_markup(seat), text("bs-log-text", f"{names[seat]}: {words}"))
        for seat, words in lines
    ]
    log = div("bs-log", tag("ol", "", *items), role="log", aria_label="Actions", tabindex=0)
    return log if items else ""
