"""The cheat sheet, as one page of HTML."""

from collections.abc import Mapping, Sequence
from html import escape

from buckshot.common.estimates import Estimate
from buckshot.common.formatting import format_estimate
from buckshot.draw import theme
from buckshot.draw.icons import item_icon, shotgun_icon
from buckshot.draw.markup import div, tag, text
from buckshot.model.items import Item


def cheat_sheet_html(
    tips: Sequence[tuple[str, str, Item | None, Estimate]], notes: Mapping[str, str]
) -> str:
    """Render tips of (name, text, icon, value), and below them `notes` by heading."""
    usage = "Go down the list and do the first thing that applies. Then start again."
    intro = tag("span", "", usage, style="grid-column: span 3")
    heading = div("bs-sheet-tip bs-note", intro, text("", "Points lost without it"))
    rows = [
        div(
            "bs-sheet-tip",
            shotgun_icon(sawed=False) if icon is None else item_icon(icon),
            text("bs-sheet-name", name),
            text("", words),
            text("" if worth.low > 0 else "bs-note", format_estimate(worth, "{value} ± {margin}")),
        )
        for name, words, icon, worth in tips
    ]
    lines = [
        div("bs-sheet-line", text("bs-sheet-name", f"{head}. "), escape(words))
        for head, words in notes.items()
    ]
    title = div("bs-sheet-title", "Double or Nothing on one page")
    return theme.standalone(div("bs-sheet", title, heading, *rows, *lines), "cheat_sheet")
