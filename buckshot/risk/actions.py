"""Phases, actions and cards, and the codes that kernels know actions by."""

from __future__ import annotations

import enum
import operator
from typing import Any, NamedTuple

from buckshot.common.errors import IllegalMoveError
from buckshot.risk.kernels import layout as at
from buckshot.risk.maps import Map

_MOST_REMEMBERED = 50_000


class Phase(enum.IntEnum):
    CLAIM = at.CLAIM
    SET_UP = at.SET_UP
    TRADE = at.TRADE
    PLACE = at.PLACE
    ATTACK = at.ATTACK
    OCCUPY = at.OCCUPY
    FORTIFY = at.FORTIFY
    OVER = at.OVER

    def __repr__(self) -> str:
        return f"Phase.{self.name}"


PHASES = tuple(Phase)
_PASSES = {Phase.TRADE: "trade no cards", Phase.ATTACK: "stop attacking", Phase.FORTIFY: "end turn"}


class Card(NamedTuple):
    """A wild card's picture is "Wildcard", and in a real deck it shows no territory."""

    territory: int | None
    picture: str


class Action(NamedTuple):
    """One decision. Territories and cards are ids, and `Action(phase)` is a pass."""

    phase: Phase
    source: int | None = None
    target: int | None = None
    troops: int | None = None
    cards: tuple[int, ...] | None = None

    @property
    def is_pass(self) -> bool:
        return self.target is None and not self.cards

    def describe(self, map: Map) -> str:
        """In words, such as "attack Peru from Brazil"."""
        if self.is_pass:
            return _PASSES.get(self.phase, "pass")
        if self.cards:
            return "trade cards " + ", ".join(str(card) for card in self.cards)
        source, target = _territory(map, self.source), _territory(map, self.target)
        troops = "1 troop" if self.troops == 1 else f"{self.troops} troops"
        return {
            Phase.CLAIM: f"claim {target}",
            Phase.ATTACK: f"attack {target} from {source}",
            Phase.OCCUPY: f"occupy {target} with {troops} from {source}",
            Phase.FORTIFY: f"fortify {target} with {troops} from {source}",
        }.get(self.phase, f"place a troop on {target}")


def _territory(map: Map, land: int | None) -> str:
    known = land is not None and 0 <= land < len(map.territories)
    return map.territories[land or 0] if known else f"territory {land}"


class _ActionsByCode(dict[int, Action]):
    """Looking an action up is ten times as fast as making it."""

    def __missing__(self, code: int) -> Action:
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        phase, *parts = at.decode(code)
        source, target, troops = (None if part == at.NONE else part for part in parts)
        if phase == at.TRADE and source is not None:
            action = Action(Phase.TRADE, cards=tuple(parts))
        else:
            action = Action(PHASES[phase], source, target, troops)
        self[code] = action
        return action


action_of = _ActionsByCode().__getitem__


def code_of(action: Action) -> int:
    """The code of a well-formed action, which may still be illegal."""
    if not isinstance(action, Action):
        raise IllegalMoveError(f"expected an Action, not {action!r:.200}")
    phase, source, target, troops, cards = action
    try:
        if cards:
            if phase != at.TRADE or (source, target, troops) != (None, None, None):
                raise ValueError
            source, target, troops = cards
        elif phase == at.TRADE and source is not None:
            raise ValueError
        return at.encode(
            PHASES.index(phase),
            _part(source, at.MAX_TERRITORIES + at.WILD_CARDS),
            _part(target, at.MAX_TERRITORIES + at.WILD_CARDS),
            _part(troops, 2 * at.MAX_TROOPS),
        )
    except (TypeError, ValueError):
        raise IllegalMoveError(f"{action!r:.200} is not a well-formed action") from None


def _part(value: Any, limit: int) -> int:
    if value is None:
        return at.NONE
    if not 0 <= value < limit:
        raise ValueError
    return operator.index(value)
