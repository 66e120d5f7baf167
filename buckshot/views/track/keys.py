"""The events that can be entered now, and their keys. No key sequence is a prefix of another."""

from __future__ import annotations

from typing import NamedTuple

from buckshot.model.events import Acted
from buckshot.model.items import Item
from buckshot.model.moves import Move
from buckshot.model.seats import Seat
from buckshot.play.tracking import acts, commands
from buckshot.play.tracking.state import RunState

UNDO, REDO, NEXT_RIVAL, CANCEL = "u", "y", "n", "Escape"
ADRENALINE, NOTHING_STOLEN = Item.ADRENALINE.traits.key, "0"


class Option(NamedTuple):
    """A button: its text, the line of narration that it enters, and the keys that press it."""

    words: str
    line: str
    keys: str
    offset: int | None = None  # Of the shell that a phone named.


def key_name(key: str) -> str:
    return f"⇧{key}" if key.isupper() else key.upper()


def move_options(run: RunState) -> dict[Move, list[Option]]:
    """Return each possible move with its outcomes. Only an item's first copy is offered."""
    events = [event for event in acts.possible(run) if (event.move.copy or 1) == 1]
    options: dict[Move, list[Option]] = {event.move: [] for event in events}
    events.sort(key=lambda event: (event.offset or 0, str(event.shell) != "live", not event.healed))
    for event in events:
        words, keys = _outcome(event)
        has_key = event.move.item is None or event.move.item.traits.key
        keys = _move_keys(event, list(options)) + keys if has_key else ""
        options[event.move].append(Option(words, acts.line_of(event), keys, event.offset))
    return options


def deal_options(run: RunState, seat: Seat, rival: Seat) -> dict[Item, Option]:
    """Return the items that can be dealt. A key deals to the user, and with Shift to `rival`."""
    rules, options = run.settings.rules, {}
    for item in sorted(rules.dealt_items):
        key = item.traits.key
        keys = {rival: key.upper(), run.settings.seat: key}.get(seat, "")
        words = f"Deal {run.names.seat(seat)} {item.label}"
        options[item] = Option(words, f"give {seat} {item}", keys)
    return options


def charge_options(run: RunState) -> dict[int, Option]:
    """Return the charges that a round can start with, while the digits stand for those.

    They do so until the first item is dealt, or until they are set if the rules deal no items.
    """
    low, high = run.seated_rules.charges
    has_begun = run.ledger.load or not run.awaits_load or any(run.pending)
    was_set = run.line.startswith(("charges", "next", "double"))
    if low == high or has_begun or (was_set and not run.settings.rules.deals_items):
        return {}
    return _by_charges("charges", low, high)


def load_options(run: RunState) -> dict[tuple[int, int], Option]:
    """Return the usual loads. The keys are the size, then the live count if sizes are shared."""
    loads, options = commands.likely_loads(run), {}
    for live, blank in loads:
        is_shared = sum(sum(load) == live + blank for load in loads) > 1
        keys = "" if charge_options(run) else f"{live + blank}{live if is_shared else ''}"
        options[live, blank] = Option(f"{live} live, {blank} blank", f"load {live}L{blank}B", keys)
    return options


def next_round_options(run: RunState) -> list[Option]:
    """Return the rounds that can follow a finished one, by their starting charges."""
    verb = "double" if run.may_double else "next"
    return list(_by_charges(verb, *commands.apply(run, verb).seated_rules.charges).values())


def lines_by_keys(run: RunState, rival: Seat) -> dict[str, str]:
    """Return the line that each key sequence enters."""
    if run.ledger.is_over:
        options = next_round_options(run)
    elif run.awaits_load:
        options = [*charge_options(run).values(), *load_options(run).values()]
        for seat in (run.settings.seat, rival):
            options += deal_options(run, seat, rival).values()
    else:
        options = [option for outcomes in move_options(run).values() for option in outcomes]
    return {option.keys: option.line for option in options if option.keys}


def _by_charges(verb: str, low: int, high: int) -> dict[int, Option]:
    return {
        charges: Option(f"{charges} charges", f"{verb} {charges}", str(charges) * (charges < 10))
        for charges in range(low, high + 1)
    }


def _move_keys(event: Acted, moves: list[Move]) -> str:
    move = event.move
    if move.item is None:
        return str((event.seat if move.target is None else move.target) + 1)
    if move.item is Item.ADRENALINE:
        return ADRENALINE + NOTHING_STOLEN
    stolen = move.stolen_from is not None
    keys = move.item.traits.key.upper() if stolen else move.item.traits.key
    alike = [m for m in moves if m.item is move.item and (m.stolen_from is not None) == stolen]
    if move.stolen_from is not None and len({m.stolen_from for m in alike}) > 1:
        keys += str(move.stolen_from + 1)
    if move.target is not None and len({m.target for m in alike}) > 1:
        keys += str(move.target + 1)
    return keys


def _outcome(event: Acted) -> tuple[str, str]:
    """Return the outcome's text and its keys."""
    if event.healed is not None:
        return ("works", "w") if event.healed else ("fails", "f")
    if event.shell is None:
        return "used", ""
    number = "" if event.offset is None else str(event.offset + 1)
    return f"{number} {event.shell}".strip(), number + str(event.shell)[0]
