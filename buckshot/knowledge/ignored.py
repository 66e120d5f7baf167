"""Notes on the parts of a position that a request's rules ignore, or can never use."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from buckshot.engine.effects import phone_is_silent
from buckshot.engine.packing import engine_charges
from buckshot.knowledge.request import Request
from buckshot.model.items import Item, ItemEffect
from buckshot.model.names import NOTATION, SeatNames
from buckshot.model.notation import known_token, phoned_token
from buckshot.model.opponents import MINIMISER
from buckshot.model.position import SeatState
from buckshot.model.seats import Seat


def ignored_notes(request: Request) -> tuple[str, ...]:
    """Return a sentence for each item and mark that does not count as it seems to."""
    marks = () if request.position.is_over else _unused_marks(request)
    return (*item_notes(request), *(f"{token} is ignored: {why}." for token, why in marks))


def item_notes(request: Request, names: SeatNames = NOTATION) -> tuple[str, ...]:
    """Return only the notes on items, one for each reason."""
    holders: defaultdict[str, defaultdict[Item, list[str]]] = defaultdict(lambda: defaultdict(list))
    for seat, state in [] if request.position.is_over else request.position.by_seat():
        for item in dict.fromkeys(state.hand):
            if reason := _item_reason(request, seat, state, item):
                holders[reason][item].append(names.seat(seat))
    return tuple(f"{reason} ({_held(items)})." for reason, items in holders.items())


def _held(holders: dict[Item, list[str]]) -> str:
    return "; ".join(f"{item.label} held by {', '.join(seats)}" for item, seats in holders.items())


def _item_reason(request: Request, seat: Seat, state: SeatState, item: Item) -> str | None:
    rules, effect = request.rules, item.traits.effect
    if item is Item.HANDCUFFS and rules.multiplayer:
        return "This mode has no handcuffs, so they are never used"
    if item in (Item.JAMMER, Item.REMOTE) and not rules.multiplayer:
        return f"This mode has no {item.label.lower()}, so it is never used"
    if not state.alive and not rules.steal_from_eliminated:
        return "The items of a seat that is out are never used"
    if item is Item.REMOTE:
        alive = sum(each.alive for each in request.position.seats)
        if alive < rules.remote_needs_alive:
            return f"A remote needs {rules.remote_needs_alive} seats alive, so it is never used"
        if alive == 2:
            return "A remote changes nothing between two seats"
    is_minimiser = request.opponent_model == MINIMISER and seat is not request.seat
    if effect is ItemEffect.REVEALS_SHELLS and is_minimiser:
        return "In this model a rival never uses a glass or a phone"
    charges = engine_charges(state.charges, state.maximum, rules)
    if effect is ItemEffect.CHANGES_OWN_CHARGES and 0 < charges < rules.heal_floor:
        return "A seat with so few charges can no longer heal"
    if request.scripted and seat is Seat.P2 and item in rules.dealer_never_uses:
        return "These rules stop the dealer from using it"
    if item not in rules.dealt_items:
        return "An item that these rules never deal is searched as if it worked as usual"
    return None


def _unused_marks(request: Request) -> Iterator[tuple[str, str]]:
    """Yield each token that changes no value, with the reason."""
    position, rules = request.position, request.rules
    if position.load > 1 and rules.load_order != "sequence":
        yield f"load={position.load}", "the search takes every load to be drawn afresh"
    if position.list_cigs and not request.scripted:
        yield "listcigs", "only the scripted dealer keeps that list"
    if position.restraint_used and not rules.one_restraint_a_turn:
        yield "restraintused", "these rules allow more than one restraint a turn"
    if not position.clockwise and sum(state.alive for state in position.seats) == 2:
        yield "dir=ccw", "two seats take turns in either direction"
    if not len(position.tube):
        if position.sawed and not rules.saw_survives:
            yield "sawed", "the reload restores the barrel"
        first = {"p1": Seat.P1, "dealer": Seat.P2}.get(rules.reload_turn, position.turn)
        if position.turn not in (Seat.P1, first) and position.seat(first).alive:
            yield f"turn={position.turn}", f"{first} moves first after the reload"
    for seat, state in position.by_seat():
        yield from _unused_seat_marks(request, seat, state)


def _unused_seat_marks(request: Request, seat: Seat, state: SeatState) -> Iterator[tuple[str, str]]:
    position, rules = request.position, request.rules
    restraint = f"{'cuffed' if state.cuffed else 'skipped'}={seat}"
    if state.cuffed or state.skipped:
        if not state.alive:
            yield restraint, f"{seat} is out"
        elif not len(position.tube) and rules.clear_cuffs:
            yield restraint, "the reload frees every seat"
    forgets = request.scripted and seat is Seat.P2 and not rules.dealers_habit("dealer_counts")
    if forgets and state.known and position.dealer_plan is None:
        yield known_token(seat, state), "this dealer does not remember shells"
    if forgets and state.phoned:
        yield phoned_token(seat, state), "this dealer does not remember shells"
    for size in sorted(set(state.phoned)):
        if phone_is_silent(seat, size, request.constants):
            yield f"phoned={seat}@{size}", f"a phone names no shell in a tube of {size}"
