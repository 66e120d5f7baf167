"""Embeds a plotly figure in a page. `static/site.js` draws it."""

import json
from collections.abc import Mapping
from typing import Any

from buckshot.draw.markup import div, tag

CHART_MARK = "data-figure"

_DEFAULT_HEIGHT = 450


def chart_markup(figure: Mapping[str, Any]) -> str:
    """Return the figure's JSON in a script element, and an element to draw it in."""
    height = figure.get("layout", {}).get("height") or _DEFAULT_HEIGHT
    # With no "<" in it, no label can end the script.
    written = json.dumps(figure, separators=(",", ":")).replace("<", "\\u003c")
    data = tag("script", "", written, type="application/json", data_figure=True)
    return data + div("chart", style=f"height:{height}px")
