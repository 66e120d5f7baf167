"""Replays events as steps of the engine, which also validates them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from buckshot.common.errors import IllegalMoveError
from buckshot.engine import calls
from buckshot.engine.bits import get
from buckshot.engine.dealer_inference import as_scripted
from buckshot.engine.hands import GLASS, PHONE
from buckshot.engine.moves import ITEM
from buckshot.engine.state import PINNED, SEEN, of_seat, shared, with_seat
from buckshot.engine.tube import keep_pinned, shell_count
from buckshot.knowledge.request import choose_opponent
from buckshot.knowledge.steps import UNSEEN, Step, event_of, freed_seats
from buckshot.model.events import Acted, Ended, Event, Loaded, Started, Thought
from buckshot.model.items import HAND_SIZE
from buckshot.model.position import MAX_SHELLS
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat
from buckshot.play.ledger import Ledger


def replay(rules: Rules, opponent: str, events: Sequence[Event]) -> Ledger:
    """Return the round after these events, which may be unfinished and lack private details.

    Any load and deal that fits is accepted, and so is any legal action of the dealer's that gives
    no `reason`, because a real game may differ from the model in those.
    """
    if not events or not isinstance(events[0], Started):
        raise IllegalMoveError("the first event must be the start of the round")
    started = events[0]
    _check_start(started)
    opponent = choose_opponent(rules, len(started.position.seats), Seat.P1, opponent)
    ledger = Ledger(rules, opponent, started)
    for number, event in enumerate(events[1:], start=2):
        try:
            if isinstance(events[number - 2], Ended):
                raise IllegalMoveError("the round is over")
            enter(ledger, event)
        except IllegalMoveError as error:
            raise IllegalMoveError(f"event {number} cannot happen: {error}") from None
    return ledger


def enter(ledger: Ledger, event: Event) -> None:
    """Add one event to a round. Raise IllegalMoveError, changing nothing, if it is impossible."""
    if isinstance(event, Started):
        raise IllegalMoveError("the round has already started")
    if isinstance(event, Ended):
        if event.winner is not ledger.winner:
            raise IllegalMoveError(f"{event.winner} has not won")
    elif ledger.is_over:
        raise IllegalMoveError("the round is over")
    elif isinstance(event, Loaded):
        _check_load(ledger, event)
        ledger.enter_load(event.live, event.blank, event.dealt)
    elif not shell_count(ledger.state):
        raise IllegalMoveError("the gun is empty, so a load comes next")
    else:
        step = _step_of(ledger, event)
        ledger.enter_step(step.move, step.branch, step.after)


def possible_steps(ledger: Ledger, *moves: int) -> dict[Acted | Thought, Step]:
    """Map each event that these packed moves can give now to the step behind it."""
    possible: dict[Acted | Thought, Step] = {}
    for move in moves:
        for step in _steps(ledger, move):
            possible.setdefault(event_of(step, ledger.maxima, ledger.rules), step)
    return possible


def _check_start(started: Started) -> None:
    position, truth = started.position, started.truth
    if started.seat is None and (len(position.tube) or truth):
        raise IllegalMoveError("a new round starts with an empty gun and nothing hidden")
    if started.seat is not None:
        position.seat(started.seat)
    if truth is not None:
        public = [
            (table.tube, [(seat.charges, seat.maximum, sorted(seat.hand)) for seat in table.seats])
            for table in (position, truth)
        ]
        if public[0] != public[1]:
            raise IllegalMoveError(
                "the start's position and its truth have different shells or seats"
            )


def _check_load(ledger: Ledger, event: Loaded) -> None:
    if shell_count(ledger.state):
        raise IllegalMoveError("the gun still holds shells")
    if event.number != ledger.load + 1:
        raise IllegalMoveError(f"the next load is number {ledger.load + 1}, not {event.number}")
    if min(event.live, event.blank) < 0 or not 1 <= event.live + event.blank <= MAX_SHELLS:
        raise IllegalMoveError(f"a load has 1 to {MAX_SHELLS} shells")
    if len(event.dealt) != ledger.seats:
        raise IllegalMoveError(f"a deal needs a list of items for each of {ledger.seats} seats")
    for seat, hand, dealt in zip(Seat, ledger.hands, event.dealt, strict=False):
        if len(hand) + len(dealt) > HAND_SIZE:
            raise IllegalMoveError(f"{seat} would hold more than {HAND_SIZE} items")


def _step_of(ledger: Ledger, event: Acted | Thought) -> Step:
    if isinstance(event, Acted) and event.seat is not ledger.mover:
        raise IllegalMoveError(f"it is {ledger.mover}'s turn, not {event.seat}'s")
    if isinstance(event, Acted) and event.reason is None:
        moves = [ledger.find_move(event.move)]
    elif ledger.dealer_to_move:
        moves = [move for move, _ in calls.dealer_moves(ledger.state, ledger.constants)]
    else:
        raise IllegalMoveError("only the scripted dealer has thoughts and reasons")
    possible = possible_steps(ledger, *moves)
    if event in possible:
        return possible[event]
    for candidate, step in possible.items():
        # Old files list every seat that a shot freed as skipped, even if it ended the round.
        if isinstance(candidate, Acted) and event == replace(candidate, skipped=freed_seats(step)):
            return step
    raise IllegalMoveError(f"here it would be {' or '.join(repr(str(e)) for e in possible)}")


def _steps(ledger: Ledger, move: int) -> Iterator[Step]:
    """Yield each outcome of a move. Where two give the same event, the caller keeps the first."""
    state, item = ledger.state, get(move, ITEM)
    played = as_scripted(move, state) if ledger.dealer_to_move else move
    outcomes = calls.outcomes(state, played, ledger.constants)
    for outcome in outcomes:
        yield Step(state, move, outcome.branch, outcome.state, ledger.load)
    if item == GLASS or (item == PHONE and outcomes[0].branch > 0):
        unseen = keep_pinned(outcomes[0].state, shared(state, PINNED))
        unseen = with_seat(unseen, int(ledger.mover), SEEN, of_seat(state, ledger.mover, SEEN))
        yield Step(state, move, UNSEEN, unseen, ledger.load)
