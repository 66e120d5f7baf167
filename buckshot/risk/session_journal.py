"""What happened in a game of RISK, in words that every seat may read."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from buckshot.risk.actions import Action, Phase
from buckshot.risk.state import State

_REPEATED = (Phase.SET_UP, Phase.PLACE, Phase.ATTACK)


class Entry(NamedTuple):
    """One action, or a run of the same placing or attack, with the states around it."""

    before: State
    action: Action
    after: State
    times: int = 1

    @property
    def seat(self) -> int:
        return self.before.mover

    def is_continued_by(self, later: Entry) -> bool:
        same = (self.seat, self.action) == (later.seat, later.action)
        return same and self.action.phase in _REPEATED and not self.action.is_pass

    def words(self, names: Sequence[str]) -> str:
        """Such as "place 3 troops on Peru". Cards are named only as they are traded."""
        action, world = self.action, self.before.rules.map
        if action.cards:
            shown = ", ".join(card_name(self.before, card) for card in action.cards)
            return f"trade {shown} for {troop_count(self.before.next_set_value)}"
        if action.target is not None and action.phase in (Phase.SET_UP, Phase.PLACE):
            return f"place {troop_count(self.times)} on {world.territories[action.target]}"
        return action.describe(world) + self._outcome(names)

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


def troop_count(count: int) -> str:
    return f"{count} troop{'s' * (count != 1)}"
