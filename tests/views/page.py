"""Using a view as a person would, through its markup, with no browser."""

import json
from html.parser import HTMLParser


class Page(HTMLParser):
    """What a view shows now: its `text`, its `figures`, and its `controls` by their labels."""

    def __init__(self, view):
        super().__init__()
        self.text, self.figures, self.controls = "", [], {}
        self.feed(view.markup())

    def handle_starttag(self, _tag, attributes):
        attributes = dict(attributes)
        if "data-figure" in attributes:
            self.figures.append(json.loads(attributes["data-figure"]))
        if "data-message" in attributes:
            label = attributes.get("aria-label", attributes["data-message"])
            self.controls.setdefault(label, attributes)

    def handle_data(self, data):
        self.text += data


def click(view, label, *value):
    """Press the enabled button with this label, or give the field with this label a value."""
    control = Page(view).controls[label]
    assert control.get("aria-disabled") != "true", f"{label} is disabled"
    view.receive(*json.loads(control["data-message"]), *value)
