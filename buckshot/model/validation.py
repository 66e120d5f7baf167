"""Checks for what makes a position impossible under any rules.

Each message starts with the token to fix.
"""

from collections.abc import Iterator

from buckshot.model.items import HAND_SIZE
from buckshot.model.notation import dealer_token, known_token, phoned_token, seat_token
from buckshot.model.position import (
    MAX_CHARGES,
    MAX_PHONE_READS,
    MAX_SHELLS,
    SEATS,
    DealerPlan,
    Position,
    SeatState,
    Shell,
)
from buckshot.model.seats import Seat


def position_faults(position: Position) -> list[str]:
    """List a message for everything that is wrong with a position."""
    if not 2 <= len(position.seats) <= len(SEATS):
        return [f"a table has 2 to {len(SEATS)} seats, not {len(position.seats)}"]
    errors = [error for seat, state in position.by_seat() for error in _seat_errors(seat, state)]
    errors += _turn_errors(position)
    # Knowledge is checked against the tube, so an invalid tube would only cause more errors there.
    errors += list(_tube_errors(position)) or [
        *_knowledge_errors(position),
        *_phone_errors(position),
        *_dealer_errors(position),
    ]
    return errors


def _seat_errors(seat: Seat, state: SeatState) -> Iterator[str]:
    if not (isinstance(state.charges, int) and isinstance(state.maximum, int)):
        yield f"{seat_token(seat, state)}: charges are whole numbers"
    elif not 1 <= state.maximum <= MAX_CHARGES:
        yield f"{seat_token(seat, state)}: the maximum charges must be 1 to {MAX_CHARGES}"
    elif not 0 <= state.charges <= state.maximum:
        yield f"{seat_token(seat, state)}: charges must be 0 to the maximum, {state.maximum}"
    if len(state.hand) > HAND_SIZE:
        count = len(state.hand)
        yield f"{seat_token(seat, state)}: {count} items, but a hand holds at most {HAND_SIZE}"
    if state.cuffed and state.skipped:
        yield f"cuffed={seat} skipped={seat}: a seat cannot be both cuffed and skipped"


def _turn_errors(position: Position) -> Iterator[str]:
    turn = position.turn
    if turn >= len(position.seats):
        yield f"turn={turn}: there is no {turn} at this table"
    elif not position.is_over:
        if not position.seats[turn].alive:
            yield f"turn={turn}: {turn} has no charges left, so it cannot move"
        if position.seats[turn].skipped:
            yield f"skipped={turn}: a seat loses that mark when it gets the turn"
    if position.list_cigs and len(position.seats) != 2:
        yield "listcigs: the dealer's list exists only at a table of two"
    if not isinstance(position.load, int) or position.load < 1:
        yield f"load={position.load}: loads count from 1"


def _tube_errors(position: Position) -> Iterator[str]:
    tube = position.tube
    if not all(isinstance(count, int) and count >= 0 for count in (tube.live, tube.blank)):
        yield f"tube={tube}: shell counts are whole numbers from 0"
    elif tube.live + tube.blank > MAX_SHELLS:
        yield f"tube={tube}: the tube holds at most {MAX_SHELLS} shells"
    elif tube.inverted and not len(tube):
        yield "inverted: the tube is empty, so there is no chamber to invert"


def _knowledge_errors(position: Position) -> Iterator[str]:
    if not any(state.known for state in position.seats):
        return
    tube = position.tube
    first_seen: dict[int, tuple[Seat, Shell]] = {}
    for seat, state in position.by_seat():
        for offset, shell in state.known:
            if not 0 <= offset < len(tube):
                yield (
                    f"{known_token(seat, state)}: tube={tube} has no shell at offset {offset} "
                    "(the chamber is 0)"
                )
            elif shell is not Shell.UNTOLD:
                witness, seen = first_seen.setdefault(offset, (seat, shell))
                if seen is not shell:
                    yield (
                        f"{known_token(seat, state)}: offset {offset} cannot be {shell}, "
                        f"since {witness} saw it {seen}"
                    )
    for shell, count in ((Shell.LIVE, tube.live), (Shell.BLANK, tube.blank)):
        witnesses = [witness for witness, seen in first_seen.values() if seen is shell]
        if len(witnesses) > count:
            tokens = (known_token(seat, position.seats[seat]) for seat in sorted(set(witnesses)))
            yield f"{' '.join(tokens)}: {len(witnesses)} seen {shell}, but tube={tube} has {count}"


def _phone_errors(position: Position) -> Iterator[str]:
    if not any(state.phoned for state in position.seats):
        return
    smallest = max(2, len(position.tube))
    for seat, state in position.by_seat():
        if len(state.phoned) > MAX_PHONE_READS:
            yield f"{phoned_token(seat, state)}: at most {MAX_PHONE_READS} calls a seat"
        if not all(smallest <= size <= MAX_SHELLS for size in state.phoned):
            yield (
                f"{phoned_token(seat, state)}: the tube held {smallest} to {MAX_SHELLS} shells "
                "at a call (at least 2, and no fewer than now)"
            )


def _dealer_errors(position: Position) -> Iterator[str]:
    """Check that the `dealer=` token fits the rest of the position.

    These conditions are part of what the token means, so a `Position` checks them without a
    `Rules`. What depends on the script's choices is checked by `engine.dealer_inference`.
    """
    token = dealer_token(position)
    if not token:
        return
    dealer = position.seats[Seat.P2]
    if len(position.seats) != 2:
        yield f"{token}: the dealer plays only at a table of two"
    if position.turn is not Seat.P2 or dealer.cuffed:
        yield f"{token}: it describes the dealer's own turn, so it needs turn=p2 and p2 uncuffed"
    if not len(position.tube):
        yield f"{token}: it needs shells in the tube"
    if position.dealer_plan is DealerPlan.SEEN and 0 not in dict(dealer.known):
        yield f"{token}: it needs the chamber in what p2 knows (known=p2:0L, 0B or 0?)"
    if position.dealer_plan is DealerPlan.AIM_P1 and not position.sawed:
        yield f"{token}: he aims at p1 unsure of the chamber only after sawing, so it needs sawed"
