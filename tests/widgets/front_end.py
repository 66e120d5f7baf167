"""Sends a widget what its front end would."""

import json
import re

from tests.views.page import Page


def click(widget, label, *value):
    """Press the button with this label, or give the field with this label a value."""
    message = json.loads(Page(widget.view).controls[label]["data-message"])
    drawing = int(re.search(r'data-drawing="(\d+)"', widget.markup)[1])
    widget._receive(widget, [drawing, [*message, *value]], [])
