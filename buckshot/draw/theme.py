"""The colours, stylesheet and plotly layout that every drawing shares."""

import functools
import re
from importlib import resources
from typing import Any

FONT = "system-ui, -apple-system, 'Segoe UI', 'Noto Sans', sans-serif"

# A figure cannot detect the page's theme, so these marks show on both white and near-black.
LIVE = "#d6453d"
BLANK = "#5b8fc7"
BEST = "#2a9d78"
BRASS = "#d9a83e"
NEUTRAL = "#8b95a1"
FIGURE_TRACK = "rgba(139, 149, 161, 0.18)"
# No one colour of text reads well on both, so a figure brings its own paper: see `_figure_rules`.
FIGURE_INK = "#656e79"
_FIGURE_PAPER = "#fefefe"
# Text on a heatmap's cells. Only black has a contrast of 4.5 on `LIVE`.
CELL_INK = "#000000"

_BOTH_THEMES = {"font": FONT, "live": LIVE, "blank": BLANK, "best": BEST, "neutral": NEUTRAL}
_LIGHT = {
    "ink": "#22272e",
    "muted": "#5c6670",
    "line": "#d3d8d5",
    "card": "#ffffff",
    "well": "#f2f4f2",
    "felt": "#e3ece5",
    "accent": "#157a5a",
    "charge": "#f2b01e",
    "warning": "#8f5b00",
    "fault": "#b3261e",
}
_DARK = {
    "ink": "#e4e7ea",
    "muted": "#9da7b0",
    "line": "#3b4340",
    "card": "#1d2120",
    "well": "#282e2c",
    "felt": "#15251f",
    "accent": "#58cfa6",
    "charge": "#ffc53d",
    "warning": "#f0b955",
    "fault": "#ff8f87",
}
# The selectors of a dark page: JupyterLab's, Voila's and our own, and VS Code's.
_DARK_PAGE = ':is([data-jp-theme-light="false"], .theme-dark, .vscode-dark)'


@functools.cache
def stylesheet(*sheets: str) -> str:
    """Return the theme's variables, the base rules and the named sheets, on one line.

    A sheet of this package is named alone (`table`), and any other by its path (`risk/draw/board`).
    """
    paths = (f"{name}.css" if "/" in name else f"draw/{name}.css" for name in ("base", *sheets))
    texts = [resources.files("buckshot").joinpath(path).read_text("utf-8") for path in paths]
    light, dark = _variables(_BOTH_THEMES | _LIGHT), _variables(_DARK)
    css = f".bs {{{light}}} {_DARK_PAGE} .bs {{{dark}}} {_figure_rules()} {' '.join(texts)}"
    return re.sub(r"(?:\s|/\*.*?\*/)+", " ", css, flags=re.DOTALL).strip()


def standalone(markup: str, *sheets: str) -> str:
    """Return markup with its styles, ready for a notebook output or any page."""
    return f'<div class="bs"><style>{stylesheet(*sheets)}</style>{markup}</div>'


def figure_layout(**changes: Any) -> dict[str, Any]:
    """Return the base layout of every plotly figure, with these changes."""
    return {
        "template": "none",
        "paper_bgcolor": _FIGURE_PAPER,
        "plot_bgcolor": "rgba(0, 0, 0, 0)",
        "font": {"family": FONT, "size": 13, "color": FIGURE_INK},
        "colorway": [BEST, BLANK, LIVE, BRASS, NEUTRAL],
        **changes,
    }


def _figure_rules() -> str:
    """Return CSS that removes our figures' paper, and lightens their ink on a dark page.

    Plotly styles its elements inline, so they are found by colour. That leaves alone other people's
    figures, and ours once they have been given another background.
    """
    paper = f'.main-svg[style*="{_as_rgb(_FIGURE_PAPER)}"]'
    layers = f":is({paper}, {paper} ~ .main-svg)"
    inked = f'[style*="{_as_rgb(FIGURE_INK)}"]'
    return (
        f"{paper} {{background: none !important;}} "
        f"{layers} .legend .bg {{fill-opacity: 0 !important;}} "
        f"{_DARK_PAGE} {layers} text{inked} {{fill: {_DARK['muted']} !important;}} "
        f"{_DARK_PAGE} {layers} .errorbar {inked} {{stroke: {_DARK['ink']} !important;}}"
    )


def _as_rgb(colour: str) -> str:
    """Return a hexadecimal colour as browsers write it in a `style` attribute."""
    return f"rgb{tuple(bytes.fromhex(colour[1:]))}"


def _variables(values: dict[str, str]) -> str:
    return "".join(f"--bs-{name}:{value};" for name, value in values.items())
