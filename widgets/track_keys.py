"""Which keys narrate what. A run of keys is a string, and none is the start of another."""

from __future__ import annotations

from typing import NamedTuple

from buckshot.model.events import Acted
from buckshot.model.items import Item
from buckshot.model.moves import Move
from buckshot.model.seats import Seat
from buckshot.play.tracking import acts, commands
from buckshot.play.tracking.scene import Scene

UNDO, REDO, NEXT_RIVAL, CANCEL = "u", "y", "n", "Escape"

ITEM_KEYS = {
    Item.GLASS: "g",
    Item.BEER: "b",
    Item.CIGARETTES: "c",
    Item.HANDCUFFS: "h",
    Item.SAW: "s",
    Item.PHONE: "p",
    Item.ADRENALINE: "a",
    Item.INVERTER: "i",
    Item.MEDICINE: "m",
    Item.JAMMER: "j",
    Item.REMOTE: "r",
}


class Offer(NamedTuple):
    """A button: its words, the line that it tells, and the keys that press it."""

    words: str
    line: str
    keys: str
    shell_number: int | None = None  # the shell that a phone named, where the chamber is 1


def act_offers(scene: Scene) -> dict[Move, list[Offer]]:
    """Each possible move with its outcomes. Nobody is asked which copy of an item it was."""
    events = [event for event in acts.possible(scene) if (event.move.copy or 1) == 1]
    moves = list(dict.fromkeys(event.move for event in events))
    offers: dict[Move, list[Offer]] = {move: [] for move in moves}
    for event in sorted(
        events, key=lambda e: (e.offset or 0, str(e.shell) != "live", not e.healed)
    ):
        words, keys = _outcome(event)
        keys = _move_keys(event, moves) + keys
        number = None if event.offset is None else event.offset + 1
        offers[event.move].append(Offer(words, acts.line_of(event), keys, number))
    return offers


def deal_offers(scene: Scene, seat: Seat, rival: Seat) -> dict[Item, Offer]:
    """An item's key deals it to the user, and with Shift to `rival`."""
    rules, offers = scene.setup.rules, {}
    for item in sorted(set(rules.item_pool)) if rules.deals_items else ():
        key = {rival: ITEM_KEYS[item].upper(), scene.setup.seat: ITEM_KEYS[item]}.get(seat, "")
        offers[item] = Offer(f"Deal {seat} {item.label}", f"give {seat} {item}", key)
    return offers


def load_offers(scene: Scene) -> list[Offer]:
    """A load's key is its number of shells, and then its live ones if that leaves a doubt."""
    loads = commands.likely_loads(scene)
    sizes = [sum(load) for load in loads]
    return [
        Offer(
            f"{live} live, {blank} blank",
            f"load {live}L{blank}B",
            f"{size}{live if sizes.count(size) > 1 else ''}",
        )
        for size, (live, blank) in zip(sizes, loads, strict=True)
    ]


def next_offers(scene: Scene) -> list[Offer]:
    """The rounds that can follow a finished one, by their starting charges."""
    verb = "double" if scene.may_double else "next"
    following = commands.apply(scene, verb)
    low, high = following.setup.rules.for_seats(following.ledger.seats).charges
    return [
        Offer(f"{charges} charges", f"{verb} {charges}", str(charges) if charges < 10 else "")
        for charges in range(low, high + 1)
    ]


def lines_by_keys(scene: Scene, rival: Seat) -> dict[str, str]:
    if scene.ledger.is_over:
        offers = next_offers(scene)
    elif scene.awaits_load:
        deals = (deal_offers(scene, seat, rival) for seat in (scene.setup.seat, rival))
        offers = [*load_offers(scene), *(offer for deal in deals for offer in deal.values())]
    else:
        offers = [offer for outcomes in act_offers(scene).values() for offer in outcomes]
    return {offer.keys: offer.line for offer in offers if offer.keys}


def _move_keys(event: Acted, moves: list[Move]) -> str:
    move = event.move
    if move.item is None:
        return str((event.seat if move.target is None else move.target) + 1)
    stolen = move.stolen_from is not None
    keys = ITEM_KEYS[move.item].upper() if stolen else ITEM_KEYS[move.item]
    alike = [m for m in moves if m.item is move.item and (m.stolen_from is not None) == stolen]
    if move.stolen_from is not None and len({m.stolen_from for m in alike}) > 1:
        keys += str(move.stolen_from + 1)
    if move.target is not None and len({m.target for m in alike}) > 1:
        keys += str(move.target + 1)
    return keys


def _outcome(event: Acted) -> tuple[str, str]:
    if event.healed is not None:
        return ("works", "w") if event.healed else ("fails", "f")
    if event.shell is None:
        return "used", ""
    number = "" if event.offset is None else str(event.offset + 1)
    return f"{number} {event.shell}".strip(), number + str(event.shell)[0]
