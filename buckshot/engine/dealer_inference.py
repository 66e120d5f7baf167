"""What the dealer's script implies about a table, or about an action that was observed."""

from __future__ import annotations

from collections.abc import Iterator

from buckshot.engine.bits import bit, contains, get
from buckshot.engine.dealer import PHONE_MIN_SHELLS, Reason, is_scripted, reason_of, with_reason
from buckshot.engine.dealer_plans import plan_errors
from buckshot.engine.hands import INVERTER
from buckshot.engine.moves import ITEM
from buckshot.engine.packing import constants_of
from buckshot.engine.state import FLIPPED, PINNED_LIVE, State, shared, with_shared
from buckshot.engine.tube import CHAMBER, replace_chamber
from buckshot.model.notation import phoned_token
from buckshot.model.position import Position
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat


def why_dealer_cannot_play(rules: Rules, seats: int, advised: Seat) -> str | None:
    """Return the end of a sentence about the scripted dealer, or None if he can play."""
    if seats != 2:
        return f"plays only at a table of two, not {seats}"
    if rules.multiplayer:
        return "does not play multiplayer"
    return None if advised is Seat.P1 else f"plays only against p1, so {advised} cannot be advised"


def script_errors(position: Position, rules: Rules) -> Iterator[str]:
    """Yield a message for each part of a position that the script cannot have produced."""
    dealer = position.seats[Seat.P2]
    if any(shells < PHONE_MIN_SHELLS for shells in dealer.phoned):
        token = phoned_token(Seat.P2, dealer)
        yield f"{token}: the dealer phones only on {PHONE_MIN_SHELLS} shells or more"
    if position.dealer_plan is not None:
        yield from plan_errors(position, constants_of(position, rules))


def split_calls(calls: tuple[int, ...], shells: int) -> tuple[tuple[int, ...], int]:
    """Return those of his calls that the script could make, and the offsets that the rest named.

    A call is given as the size of the tube then. A real dealer may phone on two shells, which the
    script does not, and that can only name the last of the `shells` that are left.
    """
    scripted = tuple(size for size in calls if size >= PHONE_MIN_SHELLS)
    return scripted, 0 if scripted == calls else bit(shells - 1)


def as_scripted(move: int, state: State) -> int:
    """Return an observed action of his as a move of the script, whatever his real reason was.

    His list, his medicine and his inverter then work as scripted. The exception is an inverter on
    an inverted chamber, which the script never meets: it stays an ordinary move.
    """
    undoes_flip = get(move, ITEM) == INVERTER and shared(state, FLIPPED)
    return move if is_scripted(move) or undoes_flip else with_reason(move, Reason.WANTS_ITEM)


def made_chamber_live(before: State, move: int, after: State) -> bool:
    """Return whether a step was his inverter, which sets the chamber live and does not flip it."""
    flipped = shared(before, FLIPPED) or shared(after, FLIPPED)
    return get(move, ITEM) == INVERTER and not flipped


def settles_flip(move: int) -> bool:
    """Return whether a move is the thought that makes an inversion part of the counts."""
    return reason_of(move) is Reason.FLIP_SETTLES


def with_flip_unsettled(state: State) -> State:
    """Undo that thought, since the counts after it would tell the other seats the chamber."""
    live = int(contains(shared(state, PINNED_LIVE), CHAMBER))
    return with_shared(replace_chamber(state, live, 1 - live), FLIPPED, 1)
