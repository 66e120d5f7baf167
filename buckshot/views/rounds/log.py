"""Markup for a round's events. It shows all that it is given, so pass one seat's events."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

from buckshot.draw import icons
from buckshot.draw.markup import div, tag, text
from buckshot.model.events import Acted, Event, Thought
from buckshot.model.seats import Seat


def log_box(rows: Iterable[str]) -> str:
    """Return a list of `li` elements in a box that stays scrolled to the last."""
    return div("bs-log", tag("ol", "", *rows), role="log", aria_label="Events", tabindex=0)


def log_markup(events: Sequence[Event], fresh: int, remarks: Mapping[int, str]) -> str:
    """Render the events with the last `fresh` highlighted. `remarks` are keyed by event index."""
    return log_box(
        tag(
            "li",
            f"bs-{type(event).__name__.lower()} {'bs-fresh' * (at >= len(events) - fresh)}",
            _event_markup(event),
            text("bs-note bs-remark", remarks[at]) if at in remarks else "",
        )
        for at, event in enumerate(events)
    )


def _event_markup(event: Event) -> str:
    if isinstance(event, Thought):
        return div("bs-log-icon") + div("bs-log-text", _private(Seat.P2, event.rule))
    if not isinstance(event, Acted):
        return div("bs-log-text", escape(str(event)))
    private = _private(event.seat, event.private_text) if event.private_text else ""
    words = div("bs-log-text", escape(event.public_text), private)
    return div("bs-log-icon", _icon(event), aria_hidden="true") + words


def _icon(event: Acted) -> str:
    if event.move.item is not None:
        return icons.item_icon(event.move.item)
    return "" if event.shell is None else icons.shell_icon(event.shell)


def _private(seat: Seat, words: str) -> str:
    return div("bs-private", text("bs-private-tag", f"private to {seat}"), " ", escape(words))
