"""A step of the engine, and its conversion to an event."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from buckshot.engine.dealer import draws_chamber_unseen, is_thought, reason_of
from buckshot.engine.effects import phone_reading
from buckshot.engine.packing import shown_charges, unpack_move
from buckshot.engine.state import CHARGES, CUFFED, MOVER, State, living_count, of_seat, shared
from buckshot.engine.tube import acts_live
from buckshot.model.events import Acted, Thought
from buckshot.model.items import Item
from buckshot.model.position import Shell
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat

UNSEEN = -1
"""The branch of a glass or a phone whose result was not reported."""


class Step(NamedTuple):
    """One move, or one of the dealer's thoughts. Its states pin only what somebody has seen."""

    before: State
    move: int
    branch: int
    after: State
    load: int


def event_of(step: Step, maxima: Sequence[int], rules: Rules) -> Acted | Thought:
    """Return a step's event, private parts included. `maxima` are the seats' shown maxima."""
    before, move, branch, after, _ = step
    rule = reason_of(move)
    reason = None if rule is None else rule.name.lower()
    if reason and is_thought(move):
        return Thought(reason, _shell(acts_live(before, branch)))
    seat, label = Seat(shared(before, MOVER)), unpack_move(move, before)
    sees_chamber = label.item in (None, Item.BEER, Item.GLASS)
    shell, offset = None, None
    if branch != UNSEEN and (sees_chamber or draws_chamber_unseen(move)):
        shell = _shell(acts_live(before, branch))
    elif label.item is Item.PHONE and branch > 0:
        offset, live = phone_reading(branch)
        shell = _shell(live)
    affected = seat if label.target is None else label.target
    had, has = (
        shown_charges(of_seat(state, affected, CHARGES), maxima[affected], rules)
        for state in (before, after)
    )
    return Acted(
        seat=seat,
        move=label,
        shell=shell,
        offset=offset,
        healed=bool(branch) if label.item is Item.MEDICINE else None,
        change=has - had,
        skipped=freed_seats(step) if living_count(after) > 1 else (),
        reason=reason,
    )


def freed_seats(step: Step) -> tuple[Seat, ...]:
    """Return the seats whose cuffs come off in a step."""
    before, after = step.before, step.after
    return tuple(s for s in Seat if of_seat(before, s, CUFFED) > of_seat(after, s, CUFFED))


def _shell(live: int) -> Shell:
    return Shell.LIVE if live else Shell.BLANK
