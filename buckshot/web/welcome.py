"""The site's introduction, which stands above the editor."""

from html import escape

from buckshot.draw.icons import item_icon, shell_icon
from buckshot.draw.markup import div, tag, text
from buckshot.knowledge.links import link
from buckshot.model.items import Item
from buckshot.model.position import Shell
from buckshot.web.page import static_text

# Each has an icon, a question, and a position that answers it at once.
_EXAMPLES = (
    (shell_icon(Shell.BLANK), "Likely a blank. Shoot yourself?", "p1=1/2 p2=1/2 tube=1L2B"),
    (item_icon(Item.MEDICINE), "Risk the expired pills?", "p1=1/3[med] p2=3/3 tube=3L1B"),
    (
        item_icon(Item.ADRENALINE),
        "Steal his saw, glass or cuffs?",
        "p1=1/4[adr] p2=2/4[saw,mg,cuff] tube=2L2B",
    ),
)


def welcome_html() -> str:
    """Return static HTML with its own styles. It shows only while the page shows the editor."""
    shells = (shell_icon(shell) for shell in (Shell.LIVE, Shell.BLANK, Shell.LIVE))
    watch, play = (tag("a", "", tab, href=f"#tab={tab.lower()}") for tab in ("Watch", "Play"))
    introduction = div(
        "",
        div(
            "bs-row",
            tag("h1", "", *shells, "buckshot"),
            text("bs-note bs-far", "Unofficial. Runs on this device."),
        ),
        tag(
            "p",
            "",
            "Your odds and your best move in <cite>Buckshot Roulette</cite>. Edit the table "
            f"or tap an example. {watch} the solver take on the dealer, or {play} him yourself.",
        ),
    )
    examples = (
        tag("a", "", icon, escape(question), href=link(position, site=""))
        for icon, question, position in _EXAMPLES
    )
    return tag(
        "header",
        "bs bs-welcome",
        tag("style", "", static_text("welcome.css")),
        introduction,
        tag("nav", "", *examples, aria_label="Examples"),
    )
