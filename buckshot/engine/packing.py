"""Conversion between the model's positions and moves and the engine's packed ones."""

from __future__ import annotations

import functools
from collections.abc import Iterable

from buckshot.compiling.intrinsics import bit_count
from buckshot.engine import state as fields
from buckshot.engine.bits import below, bit, contains, get, put, without_lowest
from buckshot.engine.constants import Constants, constants_for
from buckshot.engine.dealer_plans import plan_of, with_plan
from buckshot.engine.hands import (
    ADRENALINE,
    NO_ITEM,
    RESTRAINTS,
    SLOT_BITS,
    after_front,
    copies_of,
    front_item,
    pack_hand,
    runs_of,
)
from buckshot.engine.moves import ITEM, OWNER, SLOT, TARGET, is_shot
from buckshot.engine.state import MAX_SEATS, State, of_seat, shared
from buckshot.engine.tube import has_seen, shell_count
from buckshot.model.items import Item
from buckshot.model.moves import Move
from buckshot.model.position import Position, SeatState, Shell, Tube
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat

# Calling an enum is many times slower than this.
_ITEM_OF_CODE = {int(item): item for item in Item}


def engine_charges(charges: int, maximum: int, rules: Rules) -> int:
    """Convert charges to the engine's count, in which two faded charges are one."""
    return charges - 1 if maximum == rules.faded_maximum and charges > 1 else charges


def shown_charges(charges: int, maximum: int, rules: Rules) -> int:
    """Convert charges to the count that the game shows, for a seat with this shown `maximum`."""
    return charges + 1 if maximum == rules.faded_maximum and charges > 1 else charges


def constants_of(position: Position, rules: Rules) -> Constants:
    maxima = (engine_charges(seat.maximum, seat.maximum, rules) for seat in position.seats)
    return constants_for(rules, tuple(maxima))


@functools.lru_cache(maxsize=1024)
def unpack_hand(hand: int) -> tuple[Item, ...]:
    items = []
    while hand:
        items.append(_ITEM_OF_CODE[front_item(hand)])
        hand = after_front(hand)
    return tuple(items)


def offsets_of(offsets: Iterable[int]) -> int:
    """Return these numbers as a bit mask."""
    members = 0
    for offset in offsets:
        members |= bit(offset)
    return members


def pack(position: Position, rules: Rules) -> State:
    """Pack a position. Unheard phone calls, and seen shells with no type given, are left out."""
    types = position.shell_types()
    words = [_pack_seat(seat, types, rules) for seat in position.seats]
    last_load = len(rules.for_seats(len(words)).loads) - 1
    word = 0
    for field, value in (
        (fields.LIVE, position.tube.live),
        (fields.BLANK, position.tube.blank),
        (fields.PINNED, offsets_of(types)),
        (fields.PINNED_LIVE, offsets_of(at for at in types if types[at] is Shell.LIVE)),
        (fields.FLIPPED, position.tube.inverted),
        (fields.SAWED, position.sawed),
        (fields.MOVER, position.turn),
        (fields.REVERSED, not position.clockwise),
        (fields.RESTRAINT_USED, position.restraint_used),
        (fields.LIST_CIGS, position.list_cigs),
        (fields.DOSED, position.dealer_dosed),
        (fields.NEXT_LOAD, min(position.load, last_load) if rules.load_order == "sequence" else 0),
    ):
        if value:
            word = put(word, field, int(value))
    state = State._make([*words, *[0] * (MAX_SEATS - len(words)), word])
    return state if position.dealer_plan is None else with_plan(state, position.dealer_plan)


def _pack_seat(seat: SeatState, types: dict[int, Shell], rules: Rules) -> int:
    word = put(0, fields.HAND, pack_hand(seat.hand))
    word = put(word, fields.CHARGES, engine_charges(seat.charges, seat.maximum, rules))
    if seat.known:
        word = put(word, fields.SEEN, offsets_of(at for at, _ in seat.known if at in types))
    if seat.cuffed or seat.skipped:
        word = put(word, fields.CUFFED if seat.cuffed else fields.SKIPPED, 1)
    return word


def unpack(state: State, rules: Rules, maxima: Iterable[int], load: int = 1) -> Position:
    """Return the position of a state, with what every seat has seen.

    `maxima` are the seats' maximum charges as shown. A pinned shell that nobody has seen has no
    notation, so its type is lost.
    """
    seats = tuple(_unpack_seat(state, seat, maximum, rules) for seat, maximum in enumerate(maxima))
    dealer_moves_next = shared(state, fields.MOVER) == fields.DEALER and shell_count(state) > 0
    return Position(
        seats=seats,
        tube=Tube(
            shared(state, fields.LIVE),
            shared(state, fields.BLANK),
            bool(shared(state, fields.FLIPPED)),
        ),
        turn=Seat(shared(state, fields.MOVER)),
        clockwise=not shared(state, fields.REVERSED),
        sawed=bool(shared(state, fields.SAWED)),
        restraint_used=bool(shared(state, fields.RESTRAINT_USED)),
        list_cigs=bool(shared(state, fields.LIST_CIGS)),
        dealer_plan=plan_of(state) if dealer_moves_next else None,
        dealer_dosed=dealer_moves_next and bool(shared(state, fields.DOSED)),
        load=load,
    )


def _unpack_seat(state: State, seat: int, maximum: int, rules: Rules) -> SeatState:
    pinned_live = shared(state, fields.PINNED_LIVE)
    return SeatState(
        charges=shown_charges(of_seat(state, seat, fields.CHARGES), maximum, rules),
        maximum=maximum,
        hand=unpack_hand(of_seat(state, seat, fields.HAND)),
        cuffed=bool(of_seat(state, seat, fields.CUFFED)),
        skipped=bool(of_seat(state, seat, fields.SKIPPED)),
        known=tuple(
            (offset, Shell.LIVE if contains(pinned_live, offset) else Shell.BLANK)
            for offset in range(shell_count(state))
            if has_seen(state, seat, offset)
        ),
    )


def unpack_move(move: int, state: State) -> Move:
    """Return the `Move` for a packed move that is about to be made in `state`."""
    item, copy = get(move, ITEM), None
    if item not in (NO_ITEM, ADRENALINE):
        hand = of_seat(state, get(move, OWNER), fields.HAND)
        if without_lowest(runs_of(hand, item)):
            copy = 1 + bit_count(copies_of(hand, item) & below(get(move, SLOT) * SLOT_BITS))
    return _make_move(move, shared(state, fields.MOVER), copy)


@functools.lru_cache(maxsize=4096)
def _make_move(move: int, mover: int, copy: int | None) -> Move:
    target = Seat(get(move, TARGET))
    if is_shot(move):
        return Move(target=None if target == mover else target)
    item, owner = Item(get(move, ITEM)), get(move, OWNER)
    return Move(
        item=item,
        target=target if contains(RESTRAINTS, item) else None,
        stolen_from=None if owner == mover else Seat(owner),
        copy=copy,
    )
