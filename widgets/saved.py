"""Markup for a list of saved rounds. It shows nothing that a seat could not see, nor the seed."""

from html import escape

from buckshot.draw.controls import Action
from buckshot.draw.markup import div, tag, text
from buckshot.model.events import Acted, Loaded
from buckshot.model.presets import MODE_NAMES
from buckshot.play.saves import Listing, SavedRound
from buckshot.widgets import forms


def saved_markup(listing: Listing, *, verb: str = "Resume", message: str = "resume") -> str:
    """A line for each round, with a button that sends `(message, name)`: see `open_saved`."""
    lines = (_line(saved, verb, message) for saved in listing.rounds)
    notes = (div("bs-note bs-warning", escape(note)) for note in listing.notes)
    return div("bs-saved", tag("ul", "", *lines), *notes)


def _line(saved: SavedRound, verb: str, message: str) -> str:
    record, when = saved.record, f"{saved.saved_at:%d %b %H:%M}"
    load = max((event.number for event in record.events if isinstance(event, Loaded)), default=1)
    # Not the number of events, which would count the dealer's thoughts.
    moves = sum(isinstance(event, Acted) for event in record.events)
    players = " v ".join(record.players) or f"{record.seats} seats"
    state = f"load {load}" if record.winner is None else f"won by {record.winner}"
    title = f"{MODE_NAMES[record.rules.mode]}, {players}"
    action = Action(f"{verb} {title}, {when}", (message, saved.name))
    return tag(
        "li",
        "",
        forms.push_button(action, escape(verb), enabled=True),
        text("", title),
        text("bs-note", f"{saved.kind} {when} · {state} · {moves} move{'s' * (moves != 1)}"),
    )
