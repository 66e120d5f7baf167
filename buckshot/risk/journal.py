"""Descriptions of the actions in a game, which reveal no hidden cards."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from buckshot.risk.actions import Action, Phase, troop_count
from buckshot.risk.state import State

_REPEATED = (Phase.SET_UP, Phase.PLACE, Phase.ATTACK)


class JournalEntry(NamedTuple):
    """An action, or a run of identical placements or attacks, with the states before and after."""

    before: State
    action: Action
    after: State
    times: int = 1

    @property
    def seat(self) -> int:
        return self.before.mover

    def is_continued_by(self, later: JournalEntry) -> bool:
        same = (self.seat, self.action) == (later.seat, later.action)
        return same and self.action.phase in _REPEATED and not self.action.is_pass

    def describe(self, names: Sequence[str]) -> str:
        """Return text such as "place 3 troops on Peru". Cards are named only when traded."""
        action, game_map = self.action, self.before.rules.map
        if action.cards:
            shown = ", ".join(card_name(self.before, card) for card in action.cards)
            return f"trade {shown} for {troop_count(self.before.next_set_value)}{self._bonuses()}"
        if action.target is not None and action.phase in (Phase.SET_UP, Phase.PLACE):
            return f"place {troop_count(self.times)} on {game_map.territories[action.target]}"
        return action.describe(game_map) + self._outcome(names)

    def _bonuses(self) -> str:
        """Return the troops that a trade put on the territories that its cards show."""
        names = self.before.rules.map.territories
        lands = zip(names, self.before.troops, self.after.troops, strict=True)
        bonuses = [f"{after - before} on {name}" for name, before, after in lands if after > before]
        return f", plus {' and '.join(bonuses)}" if bonuses else ""

    def _outcome(self, names: Sequence[str]) -> str:
        before, after = self.before, self.after
        source, target = self.action.source, self.action.target
        if self.action.phase is not Phase.ATTACK:
            return ""
        if source is None or target is None:
            drew = len(after.hands[self.seat]) > len(before.hands[self.seat])
            return " and draw a card" if drew else ""
        lost, beaten = (before.troops[land] - after.troops[land] for land in (source, target))
        outcome = f": lost {lost}, defeated {beaten}"
        if after.troops[target] == 0:
            outcome += ", conquered"
        defender = before.owners[target]
        if defender is not None and defender not in after.owners:
            outcome += f". {names[defender]} is out"
        return outcome


def card_name(state: State, card: int) -> str:
    territory, picture = state.cards[card]
    return picture if territory is None else f"{picture} ({state.rules.map.territories[territory]})"
