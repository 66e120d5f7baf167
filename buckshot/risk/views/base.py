"""What RISK's screens share: their styles, and the column beside the map."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from buckshot.draw.markup import div, tag, text
from buckshot.risk.draw.board import MAP_SHEET, players_markup, token_markup
from buckshot.risk.state import State
from buckshot.views.base.view import View, region


class RiskView(View):
    """A view with RISK's styles, and the script that makes the map clickable."""

    drawing_sheets = (MAP_SHEET,)
    static_package = "buckshot.risk.views"


def side_region(state: State, names: Sequence[str], *sections: str) -> str:
    """Render the table of players, followed by each section that is not empty."""
    contents = (players_markup(state, names), *sections)
    return region("bs-risk-side", div("", *(div("bs-card", each) for each in contents if each)))


def journal_markup(lines: Iterable[tuple[int, str]], names: Sequence[str]) -> str:
    items = [
        tag("li", "", token_markup(seat), text("bs-log-text", f"{names[seat]}: {words}"))
        for seat, words in lines
    ]
    log = div("bs-log", tag("ol", "", *items), role="log", aria_label="Actions", tabindex=0)
    return log if items else ""
