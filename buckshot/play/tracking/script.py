"""The set of states that the scripted dealer can be in, given what p1 has seen him do."""

from __future__ import annotations

from collections.abc import Iterator

from buckshot.engine import calls
from buckshot.engine.dealer import without_reason
from buckshot.engine.packing import unpack_move
from buckshot.engine.state import State
from buckshot.knowledge.steps import Step, event_of
from buckshot.model.events import Acted
from buckshot.play.ledger import Ledger

DealerStates = frozenset[State]


def follow(states: DealerStates, ledger: Ledger, move: int, event: Acted) -> DealerStates:
    """Return the states after `event`, which is next in `ledger`: none if the script forbids it."""
    actions = (
        _dealer_actions(states, ledger)
        if ledger.dealer_to_move
        else ((state, move) for state in states)
    )
    return frozenset(
        outcome.state
        for state, action in actions
        if without_reason(action) == move
        for outcome in calls.outcomes(state, action, ledger.constants)
        if _matches_event(
            Step(state, action, outcome.branch, outcome.state, ledger.load), ledger, event
        )
    )


def expected(states: DealerStates, ledger: Ledger) -> list[str]:
    """Return the labels of the moves that the script can make next."""
    return sorted(
        {str(unpack_move(move, state)) for state, move in _dealer_actions(states, ledger)}
    )


def _dealer_actions(states: DealerStates, ledger: Ledger) -> Iterator[tuple[State, int]]:
    for state in states:
        yield from calls.dealer_actions(state, ledger.constants)


def _matches_event(step: Step, ledger: Ledger, seen: Acted) -> bool:
    real = event_of(step, ledger.maxima, ledger.rules)
    parts = ("shell", "offset", "healed")
    return all(getattr(seen, part) in (None, getattr(real, part)) for part in parts)
