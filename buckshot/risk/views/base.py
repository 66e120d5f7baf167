"""What RISK's screens share: their styles, and the column beside the map."""

from __future__ import annotations

from collections.abc import Sequence

from buckshot.draw.markup import div
from buckshot.risk.draw.board import MAP_SHEET, players_markup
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
