"""Small changes to a position, as an editor makes them.

Each edit changes one thing, and repairs whatever that makes impossible: removing a shell forgets
that it was seen, and ending the dealer's turn clears his plan. An edit that has no sensible repair
raises `PositionError`.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from buckshot.common.errors import PositionError
from buckshot.model.items import Item
from buckshot.model.position import DealerPlan, Position, SeatState, Shell, Tube
from buckshot.model.seats import Seat


def set_charges(position: Position, seat: Seat, charges: int) -> Position:
    """Set a seat's charges. If the mover is left with none, the turn passes."""
    return _with_seat(position, seat, charges=charges)


def set_maximum(position: Position, seat: Seat, maximum: int) -> Position:
    """Set a seat's maximum. A seat on full charges stays full."""
    state = position.seat(seat)
    charges = maximum if state.charges == state.maximum else min(state.charges, maximum)
    return _with_seat(position, seat, charges=charges, maximum=maximum)


def add_item(position: Position, seat: Seat, item: Item) -> Position:
    return position.replace_seat(seat, hand=(*position.seat(seat).hand, item))


def remove_item(position: Position, seat: Seat, slot: int) -> Position:
    hand = position.seat(seat).hand
    if not 0 <= slot < len(hand):
        raise PositionError(f"{seat} has no item in slot {slot + 1}")
    return position.replace_seat(seat, hand=hand[:slot] + hand[slot + 1 :])


def add_shell(position: Position, shell: Shell) -> Position:
    return position.replace(tube=_with_count(position.tube, shell, _count(position, shell) + 1))


def remove_shell(position: Position, shell: Shell) -> Position:
    """Remove one shell of a type, and forget the furthest seen shells that no longer fit."""
    left = _count(position, shell) - 1
    if left < 0:
        raise PositionError(f"tube={position.tube}: there is no {shell} shell to remove")
    size = len(position.tube) - 1
    tube = _with_count(position.tube, shell, left) if size else Tube()
    named = sorted(offset for offset, seen in position.shell_types().items() if seen is shell)
    forgotten = {size, *named[left:]}
    seats = [
        replace(state, known=tuple(sight for sight in state.known if sight[0] not in forgotten))
        for state in position.seats
    ]
    return _repaired(position, seats, tube=tube)


def set_sight(position: Position, seat: Seat, offset: int, shell: Shell | None) -> Position:
    """Record what a seat saw at an offset. None means that it has not looked."""
    others = tuple(sight for sight in position.seat(seat).known if sight[0] != offset)
    return _with_seat(position, seat, known=(*others, (offset, shell)) if shell else others)


def cycle_sight(position: Position, seat: Seat, offset: int, *, untold: bool = True) -> Position:
    """Cycle what a seat saw through live, blank, untold and unseen, skipping the impossible."""
    cycle = [None, Shell.LIVE, Shell.BLANK, Shell.UNTOLD]
    current = dict(position.seat(seat).known).get(offset)
    for shell in cycle[cycle.index(current) + 1 : None if untold else -1]:
        try:
            return set_sight(position, seat, offset, shell)
        except PositionError:
            continue
    return set_sight(position, seat, offset, None)


def give_turn(position: Position, seat: Seat) -> Position:
    if not position.seat(seat).alive:
        raise PositionError(f"turn={seat}: {seat} has no charges left, so it cannot move")
    return _repaired(position, position.seats, turn=seat)


def toggle_cuffed(position: Position, seat: Seat) -> Position:
    return _with_seat(position, seat, cuffed=not position.seat(seat).cuffed, skipped=False)


def toggle_skipped(position: Position, seat: Seat) -> Position:
    return position.replace_seat(seat, skipped=not position.seat(seat).skipped, cuffed=False)


def toggle_flag(position: Position, flag: str) -> Position:
    """Flip `inverted`, `sawed`, `restraint_used`, `list_cigs` or `clockwise`."""
    if flag == "inverted":
        return position.replace(tube=replace(position.tube, inverted=not position.tube.inverted))
    if flag not in ("sawed", "restraint_used", "list_cigs", "clockwise"):
        raise PositionError(f"{flag!r} is not a flag of a position")
    return _repaired(position, position.seats, **{flag: not getattr(position, flag)})


def set_seat_count(position: Position, count: int) -> Position:
    """Drop the last seats, or add empty-handed ones with p1's maximum."""
    if not 2 <= count <= len(Seat):
        raise PositionError(f"a table has 2 to {len(Seat)} seats, not {count}")
    maximum = position.seats[0].maximum
    seats = [*position.seats, *[SeatState(maximum, maximum)] * len(Seat)][:count]
    turn = position.turn if position.turn < count else Seat.P1
    return _repaired(position, seats, turn=turn, list_cigs=position.list_cigs and count == 2)


def _count(position: Position, shell: Shell) -> int:
    if shell is Shell.UNTOLD:
        raise PositionError("a shell in the tube is live or blank")
    return position.tube.live if shell is Shell.LIVE else position.tube.blank


def _with_count(tube: Tube, shell: Shell, count: int) -> Tube:
    return replace(tube, live=count) if shell is Shell.LIVE else replace(tube, blank=count)


def _with_seat(position: Position, seat: Seat, **changes: Any) -> Position:
    seats = list(position.seats)
    seats[seat] = replace(position.seat(seat), **changes)
    return _repaired(position, seats)


def _repaired(position: Position, seats: Sequence[SeatState], **changes: Any) -> Position:
    """Apply the changes, pass a dead mover's turn, and clear a dealer's plan that cannot hold."""
    fields = vars(position) | changes
    seats = list(seats)
    turn = fields["turn"]
    if sum(state.alive for state in seats) > 1:
        while not seats[turn].alive:
            turn = Seat((turn + (1 if fields["clockwise"] else -1)) % len(seats))
        seats[turn] = replace(seats[turn], skipped=False)
    fields |= {"seats": tuple(seats), "turn": turn}

    dealer, plan = seats[Seat.P2], fields["dealer_plan"]
    if len(seats) != 2 or turn is not Seat.P2 or dealer.cuffed or not len(fields["tube"]):
        fields |= {"dealer_plan": None, "dealer_dosed": False}
    unseen = plan is DealerPlan.SEEN and 0 not in dict(dealer.known)
    if unseen or (plan is DealerPlan.AIM_P1 and not fields["sawed"]):
        fields["dealer_plan"] = None
    return Position(**fields)
