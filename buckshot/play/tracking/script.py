"""Every state of mind that the scripted dealer can be in, given all that p1 has seen him do."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from buckshot.engine import calls
from buckshot.engine.bits import put
from buckshot.engine.dealer import is_thought
from buckshot.engine.moves import REASON
from buckshot.engine.packing import unpack_move
from buckshot.engine.state import State
from buckshot.knowledge.steps import Step, event_of
from buckshot.model.events import Acted
from buckshot.play.ledger import Ledger

Minds = frozenset[State]


def follow(minds: Minds, ledger: Ledger, move: int, event: Acted) -> Minds:
    """The states after `event`, which is next in `ledger`. Empty if the script cannot give it."""
    acts = _acts(minds, ledger) if ledger.dealer_to_move else ((state, move) for state in minds)
    return frozenset(
        outcome.state
        for state, act in acts
        if put(act, REASON, 0) == move
        for outcome in calls.outcomes(state, act, ledger.constants)
        if _looks_like(Step(state, act, outcome.branch, outcome.state, ledger.load), ledger, event)
    )


def expected(minds: Minds, ledger: Ledger) -> list[str]:
    """The labels of the moves that the script can make next."""
    return sorted({str(unpack_move(move, state)) for state, move in _acts(minds, ledger)})


def _acts(minds: Iterable[State], ledger: Ledger) -> Iterator[tuple[State, int]]:
    for state in minds:
        for move, _ in calls.dealer_moves(state, ledger.constants):
            if is_thought(move):
                outcomes = calls.outcomes(state, move, ledger.constants)
                yield from _acts((outcome.state for outcome in outcomes), ledger)
            else:
                yield state, move


def _looks_like(step: Step, ledger: Ledger, seen: Acted) -> bool:
    real = event_of(step, ledger.maxima, ledger.rules)
    parts = ("shell", "offset", "healed")
    return all(getattr(seen, part) in (None, getattr(real, part)) for part in parts)
