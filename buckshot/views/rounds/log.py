"""Markup for a round's events. It shows all that it is given, so pass one seat's events."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

from buckshot.draw import icons
from buckshot.draw.markup import div, tag, text
from buckshot.model.events import Acted, Event, Thought
from buckshot.model.names import SeatNames
from buckshot.model.wording import private_words, public_words


def log_box(rows: Iterable[str]) -> str:
    """Return a list of `li` elements in a box that stays scrolled to the last."""
    return div("bs-log", tag("ol", "", *rows), role="log", aria_label="Events", tabindex=0)


def log_markup(
    events: Sequence[Event], names: SeatNames, fresh: int, remarks: Mapping[int, str]
) -> str:
    """Render the events with the last `fresh` highlighted. `remarks` are keyed by event index."""
    return log_box(
        tag(
            "li",
            f"bs-{type(event).__name__.lower()} {'bs-fresh' * (at >= len(events) - fresh)}",
            _event_markup(event, names),
            text("bs-note bs-remark", remarks[at]) if at in remarks else "",
        )
        for at, event in enumerate(events)
    )


def _event_markup(event: Event, names: SeatNames) -> str:
    words = escape(public_words(event, names))
    if private := private_words(event, names):
        label, secret = private
        words += div("bs-private", text("bs-private-tag", label), " ", escape(secret))
    icon = div("bs-log-icon", _icon(event), aria_hidden="true")
    return (icon if isinstance(event, Acted | Thought) else "") + div("bs-log-text", words)


def _icon(event: Event) -> str:
    if not isinstance(event, Acted):
        return ""
    if event.move.item is not None:
        return icons.item_icon(event.move.item)
    return "" if event.shell is None else icons.shell_icon(event.shell)
