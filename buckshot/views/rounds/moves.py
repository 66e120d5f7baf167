"""A person's moves as buttons: in a menu, and on the items of the drawn table."""

from __future__ import annotations

from dataclasses import dataclass
from html import escape
from itertools import groupby

from buckshot.draw import forms, icons
from buckshot.draw.controls import Controls, Part
from buckshot.draw.forms import Action
from buckshot.draw.markup import div
from buckshot.model.moves import Move
from buckshot.play.playing import Observation


@dataclass(frozen=True)
class MoveControls(Controls):
    """Buttons whose messages carry the number of events shown, so that a late click is ignored."""

    seen: Observation
    enabled: bool

    def action(self, part: Part) -> Action | None:
        """Make an item a button if there is just one way to use it, or to steal it."""
        if part.kind != "item" or not self.enabled:
            return None
        hand = self.seen.position.seat(part.seat).hand
        item, owner = hand[part.number], None if part.seat is self.seen.seat else part.seat
        copy = sum(held is item for held, _ in groupby(hand[: part.number + 1]))
        uses = [
            move
            for move in self.seen.moves
            if (move.item, move.stolen_from) == (item, owner) and move.copy in (None, copy)
        ]
        return self._action(uses[0]) if len(uses) == 1 else None

    def menu(self) -> str:
        """Render every move. The shots stay between turns, so that they keep the focus."""
        moves = self.seen.moves or self._shots()
        return div("bs-menu", *map(self._button, moves), role="group", aria_label="Your moves")

    def _shots(self) -> tuple[Move, ...]:
        seats = self.seen.position.by_seat()
        others = (seat for seat, state in seats if state.alive and seat is not self.seen.seat)
        return (Move(), *(Move(target=seat) for seat in others))

    def _button(self, move: Move) -> str:
        icon = "" if move.item is None else icons.item_icon(move.item)
        classes = f"bs-button {'bs-shot' if move.item is None else 'bs-use'}"
        action = self._action(move)
        return forms.push_button(action, icon + escape(action.label), classes, enabled=self.enabled)

    def _action(self, move: Move) -> Action:
        label = self.seen.names.move(move, self.seen.seat)
        return Action(label, ("move", len(self.seen.events), str(move)))
