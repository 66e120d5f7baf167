"""A position as plain text for a terminal."""

from __future__ import annotations

from buckshot.model.names import restrained_word
from buckshot.model.position import Position, SeatState, Shell
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat


def board_text(position: Position, viewer: Seat | None = None, rules: Rules | None = None) -> str:
    """Format the tube and each seat. With a `viewer`, hide the shells that it has not seen."""
    tube = position.tube
    gun = [f"tube: {tube.live} live, {tube.blank} blank"]
    gun += ["chamber inverted"] if tube.inverted else []
    gun += ["barrel sawed"] if position.sawed else []
    gun += [] if position.clockwise else ["order reversed"]
    types = position.shell_types()
    if viewer is not None:
        types = {at: types[at] for at, _ in position.seat(viewer).known if at in types}
    lines = [
        f"{'>' if seat is position.turn else ' '} {seat}  {_seat_text(state, types, rules)}"
        for seat, state in position.by_seat()
    ]
    return "\n".join([", ".join(gun), *lines])


def _seat_text(state: SeatState, types: dict[int, Shell], rules: Rules | None) -> str:
    parts = [f"{state.charges}/{state.maximum} charges"]
    marks = (
        ("out", not state.alive),
        (restrained_word(rules), state.cuffed),
        ("lost a turn", state.skipped),
    )
    parts += [mark for mark, applies in marks if applies]
    if state.hand:
        parts.append("items: " + ", ".join(item.label for item in state.hand))
    if state.known:
        sights = (f"shell {at + 1} {types.get(at, '(type hidden)')}" for at, _ in state.known)
        parts.append("has seen: " + ", ".join(sights))
    if state.phoned:
        parts.append(f"unheard phone calls: {len(state.phoned)}")
    return "  ".join(parts)
