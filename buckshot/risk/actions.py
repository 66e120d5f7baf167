"""Phases, actions and cards, and the conversion of actions to and from the kernels' codes."""

from __future__ import annotations

import enum
import operator
from typing import Any, NamedTuple

from buckshot.common.errors import IllegalMoveError
from buckshot.risk.kernels import layout as at
from buckshot.risk.maps import Map
from buckshot.risk.memo import Memo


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
_PASS_DESCRIPTIONS = {
    Phase.TRADE: "trade no cards",
    Phase.ATTACK: "stop attacking",
    Phase.FORTIFY: "end turn",
}


class Card(NamedTuple):
    """A card. A wild one has the picture "Wildcard" and, in a real deck, no territory."""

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
        """Return the action as text, such as "attack Peru from Brazil"."""
        if self.is_pass:
            return _PASS_DESCRIPTIONS.get(self.phase, "pass")
        if self.cards:
            return "trade cards " + ", ".join(str(card) for card in self.cards)
        source, target = _territory_name(map, self.source), _territory_name(map, self.target)
        troops = troop_count(self.troops)
        return {
            Phase.CLAIM: f"claim {target}",
            Phase.ATTACK: f"attack {target} from {source}",
            Phase.OCCUPY: f"occupy {target} with {troops} from {source}",
            Phase.FORTIFY: f"fortify {target} with {troops} from {source}",
        }.get(self.phase, f"place a troop on {target}")


def troop_count(count: int | None) -> str:
    return f"{count} troop{'s' * (count != 1)}"


def _territory_name(map: Map, land: int | None) -> str:
    known = land is not None and 0 <= land < len(map.territories)
    return map.territories[land or 0] if known else f"territory {land}"


def _decode(code: int) -> Action:
    phase, *parts = at.decode(code)
    source, target, troops = (None if part == at.NONE else part for part in parts)
    if phase == at.TRADE and source is not None:
        return Action(Phase.TRADE, cards=tuple(parts))
    return Action(PHASES[phase], source, target, troops)


decode_action = Memo(_decode).__getitem__


def encode_action(action: Action) -> int:
    """Return the action's code. Raises if it is malformed, but does not check that it is legal."""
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
            _encode_field(source, at.MAX_TERRITORIES + at.WILD_CARDS),
            _encode_field(target, at.MAX_TERRITORIES + at.WILD_CARDS),
            _encode_field(troops, 2 * at.MAX_TROOPS),
        )
    except (TypeError, ValueError):
        raise IllegalMoveError(f"{action!r:.200} is not a well-formed action") from None


def _encode_field(value: Any, limit: int) -> int:
    if value is None:
        return at.NONE
    if not 0 <= value < limit:
        raise ValueError
    return operator.index(value)
