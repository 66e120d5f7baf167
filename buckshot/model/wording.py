"""Events as sentences for a player, such as "The dealer shoots you: live. You lose 1."

Files and the Python API keep `str(event)`.
"""

from collections.abc import Iterator

from buckshot.model.events import Acted, Ended, Event, Loaded, Started, Thought
from buckshot.model.items import Item
from buckshot.model.moves import Move
from buckshot.model.names import SeatNames
from buckshot.model.seats import Seat


def public_words(event: Event, names: SeatNames) -> str:
    """Describe what everybody saw. That is nothing for a `Thought`."""
    match event:
        case Started(position, None):
            charges = (f"{names.seat(at)} on {seat.charges}" for at, seat in position.by_seat())
            return f"A round begins: {', '.join(charges)}."
        case Loaded(number, live, blank, dealt):
            deals = (
                f" {names.does(seat, 'draw')} {', '.join(item.label for item in items)}."
                for seat, items in zip(Seat, dealt, strict=False)
                if items
            )
            return f"Load {number}: {live} live, {blank} blank.{''.join(deals)}"
        case Acted():
            return " ".join(_sentences(event, names))
        case Ended(winner):
            return f"{names.does(winner, 'win')}."
    return "" if isinstance(event, Thought) else str(event)


def private_words(event: Event, names: SeatNames) -> tuple[str, str] | None:
    """Return a label such as "private to you" and the event's private part, if it has one."""
    if isinstance(event, Thought):
        return f"private to {names.seat(Seat.P2)}", event.rule
    if isinstance(event, Acted) and event.private_text:
        return f"private to {names.seat(event.seat)}", event.private_text
    return None


def event_line(event: Event, names: SeatNames) -> str:
    """Describe an event as a line of plain text, with any private part in brackets."""
    private = private_words(event, names)
    return (public_words(event, names) + (f" [{': '.join(private)}]" if private else "")).strip()


def move_words(move: Move, mover: Seat, names: SeatNames) -> str:
    """Describe a move for the middle of a sentence: "shoot yourself"."""
    return move.label(names.seat, names.oneself(mover))


def _sentences(event: Acted, names: SeatNames) -> Iterator[str]:
    seat, move, result = event.seat, event.move, ""
    if move.item in (None, Item.BEER):
        result = f": {event.shell}"
    elif event.healed is not None:
        result = ": it works" if event.healed else ": it fails"
    action = move.label(names.seat, names.oneself(seat), "" if seat is names.you else "s")
    yield f"{names.title(seat)} {action}{result}."
    if event.change:
        affected = seat if move.target is None else move.target
        yield f"{names.does(affected, 'gain' if event.change > 0 else 'lose')} {abs(event.change)}."
    for skipped in event.skipped:
        yield f"{names.does(skipped, 'lose')} a turn."
