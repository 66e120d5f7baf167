"""Plotly charts in widgets. The library is sent once a page, when its first chart asks."""

from typing import Any

import anywidget
import traitlets
from plotly.offline import get_plotlyjs

from buckshot.widgets.surface import static_text


class PlotlyWidget(anywidget.AnyWidget):  # type: ignore[misc]
    """The base of a widget whose script calls `mountChart`, from `static/plotly.js`."""

    def __init__(self, css_class: str) -> None:
        super().__init__()
        self.add_class(css_class)
        self.on_msg(self._send_library)

    def _send_library(self, _widget: object, message: Any, _buffers: object) -> None:
        if message == "plotly":
            self.send("plotly", [get_plotlyjs().encode("utf-8")])


class Chart(PlotlyWidget):
    """Shows `figure`, a dict of `data` and `layout` with a `height`, or nothing for None.

    Screen readers skip it, so give the same numbers in text nearby.
    """

    _esm = static_text("plotly.js", "chart.js")

    figure: Any = traitlets.Any(None).tag(sync=True)
