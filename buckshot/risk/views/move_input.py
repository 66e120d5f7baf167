"""The controls with which a person enters a move. They offer only the legal actions."""

from __future__ import annotations

from html import escape
from typing import Any

from buckshot.common.formatting import percent
from buckshot.common.settings import named, whole
from buckshot.draw import forms
from buckshot.draw.forms import text_button
from buckshot.draw.markup import div, tag, text
from buckshot.risk.actions import Action, Phase, troop_count
from buckshot.risk.draw.board import Overlay, token_markup
from buckshot.risk.journal import card_name
from buckshot.risk.odds import MAX_ARMY, battle, conquest_chance
from buckshot.risk.session import Session, Snapshot

_PLACING = (Phase.SET_UP, Phase.PLACE)
_PASS_LABELS = {
    Phase.TRADE: "Keep my cards",
    Phase.ATTACK: "Stop attacking",
    Phase.FORTIFY: "End turn",
}
_QUICK_COUNTS = (1, 3, 5, 10)
_REVEAL_BUTTON = text_button("Show my cards", "reveal")


class MoveInput:
    """A partly entered move. It keeps the selections of `earlier` that are still valid."""

    def __init__(self, snapshot: Snapshot, earlier: MoveInput | None = None) -> None:
        self.snapshot, self._state, self._phase = snapshot, snapshot.state, snapshot.state.phase
        self._seat = self._state.mover if snapshot.viewer is None else snapshot.viewer
        self._options = [action for action in snapshot.actions if not action.is_pass]
        self._source: int | None = None
        self._target: int | None = None
        self._count: int | None = None
        if self._phase is Phase.OCCUPY and self._options:
            self._source, self._target = self._options[0].source, self._options[0].target
        elif earlier and earlier._phase is self._phase and self._phase in _PLACING:
            self._count = earlier._count if earlier._seat == self._seat else None
        elif earlier and self._phase is Phase.ATTACK:
            self._keep_selection(earlier)

    def handle(self, session: Session, name: str, *values: Any) -> bool:
        """Handle a message from the map or the controls. Return whether the game has changed."""
        source, target, phase = self._source, self._target, self._phase
        match name:
            case "pick" if values[0] in self._clickable():
                return self._pick(session, values[0])
            case "key" if values[0] == "Escape" and phase is not Phase.OCCUPY:
                self._source = self._target = None
            case "count" if counts := self._counts():
                self._count = named("troops", whole(counts[0], counts[-1]), str(values[0]).strip())
            case "reveal" if self.snapshot.can_reveal:
                session.reveal()
                return True
            case "pass" if values[0] == phase.name and Action(phase) in self.snapshot.actions:
                session.play(Action(phase))
                return True
            case "trade" if Action(Phase.TRADE, cards=values) in self._options:
                session.play(Action(Phase.TRADE, cards=values))
                return True
            case "fight" if phase is Phase.ATTACK and source is not None and target is not None:
                session.fight(source, target)
                return True
            case "confirm" if values[0] == phase.name and target is not None:
                self._confirm(session)
                return True
        return False

    def overlay(self) -> Overlay:
        if not self.snapshot.is_persons_move:
            return Overlay((), *self.snapshot.latest)
        notes = {}
        if self._phase is Phase.ATTACK and self._source is not None:
            armies = {target: self._armies(self._source, target) for target in self._targets()}
            notes = {
                land: _short_percent(conquest_chance(*two)) for land, two in armies.items() if two
            }
        return Overlay(self._clickable(), self._source, self._target, notes)

    def markup(self) -> str:
        snapshot, mover = self.snapshot, self._state.mover
        prompt = text("bs-prompt", f"{snapshot.names[mover]}: {self._prompt()}")
        passing = ""
        if Action(self._phase) in snapshot.actions:
            passing = text_button(
                _PASS_LABELS[self._phase], "pass", self._phase.name, classes="bs-far"
            )
        heading = div(
            "bs-row", token_markup(mover), tag("span", "", prompt, role="status"), passing
        )
        return heading + div("bs-row", *self._controls())

    def _keep_selection(self, earlier: MoveInput) -> None:
        """Keep an attack selected, or move the selection to the territory that it conquered."""
        for source in (earlier._target, earlier._source):
            if source in self._sources():
                self._source = source
                self._target = earlier._target if earlier._target in self._targets() else None
                return

    def _sources(self) -> set[int]:
        return {action.source for action in self._options if action.source is not None}

    def _targets(self) -> set[int]:
        reached = (action.target for action in self._options if action.source == self._source)
        return {target for target in reached if target is not None}

    def _clickable(self) -> set[int]:
        if self._phase is Phase.OCCUPY:
            return self._targets()
        return self._targets() | self._sources()

    def _pick(self, session: Session, land: int) -> bool:
        if self._phase is Phase.CLAIM:
            session.play(Action(Phase.CLAIM, target=land))
        elif self._phase in _PLACING:
            session.place(land, self._chosen_count())
        elif land == self._target:
            self._confirm(session)
        else:
            if land in self._targets():
                self._target, self._count = land, None
            else:
                self._source, self._target = None if land == self._source else land, None
            return False
        return True

    def _confirm(self, session: Session) -> None:
        troops = self._chosen_count() if self._counts() else None
        session.play(Action(self._phase, self._source, self._target, troops))

    def _counts(self) -> list[int]:
        """Return the numbers of troops that the move allows, ascending."""
        if self._phase in _PLACING and self._options:
            return list(range(1, self._state.reserves[self._state.mover] + 1))
        route = (self._source, self._target)
        return [a.troops for a in self._options if a.troops and (a.source, a.target) == route]

    def _chosen_count(self) -> int:
        most = self._counts()[-1]
        return min(self._count or (1 if self._phase in _PLACING else most), most)

    def _armies(self, source: int, target: int) -> tuple[int, int] | None:
        """Return the attackers and defenders, or None if there are too many to compute odds."""
        armies = self._state.troops[source] - 1, self._state.troops[target]
        return armies if max(armies) <= MAX_ARMY else None

    def _prompt(self) -> str:
        state, phase = self._state, self._phase
        source, target = (
            None if land is None else state.rules.map.territories[land]
            for land in (self._source, self._target)
        )
        if not self.snapshot.is_persons_move:
            return "moving…"
        if phase is Phase.CLAIM:
            return "claim a territory"
        if phase in _PLACING:
            return f"place {troop_count(state.reserves[state.mover])}"
        if phase is Phase.TRADE:
            return f"a set of cards is worth {troop_count(state.next_set_value)}"
        verb = phase.name.lower()
        if not self._options:
            return f"there is nothing to {verb}"
        if source is None:
            return f"choose a territory to {verb} from"
        if target is None:
            return f"choose a territory to {verb} from {source}"
        return f"{verb} {target} from {source}"

    def _controls(self) -> list[str]:
        phase, source, target = self._phase, self._source, self._target
        if phase is Phase.TRADE:
            return [_REVEAL_BUTTON] if self.snapshot.can_reveal else self._trade_buttons()
        if phase is Phase.ATTACK and source is not None and target is not None:
            fight = text_button("Fight to the end", "fight", classes="bs-primary")
            return [
                fight,
                text_button("Roll once", "confirm", phase.name),
                self._odds(source, target),
            ]
        if not self._counts():
            return []
        if phase in _PLACING:
            return [text("bs-note", "Troops per click"), *self._count_controls()]
        label = f"Move {troop_count(self._chosen_count())}"
        return [
            text_button(label, "confirm", phase.name, classes="bs-primary"),
            *self._count_controls(),
        ]

    def _trade_buttons(self) -> list[str]:
        sets = {
            tuple(sorted(action.cards)): action.cards for action in self._options if action.cards
        }
        return [
            text_button(
                f"Trade {', '.join(card_name(self._state, c) for c in cards)}", "trade", *cards
            )
            for cards in sets.values()
        ]

    def _count_controls(self) -> list[str]:
        counts, chosen = self._counts(), self._chosen_count()
        usual = sorted({counts[0], *_QUICK_COUNTS} & set(counts[:-1]))
        labels = {count: str(count) for count in usual} | {counts[-1]: f"All {counts[-1]}"}
        buttons = [
            forms.button(
                "bs-button",
                forms.Action(label, ("count", count)),
                label,
                aria_pressed=str(count == chosen).lower(),
            )
            for count, label in labels.items()
        ]
        box = forms.text_box(("count",), str(chosen), "Number of troops")
        return [*buttons, tag("span", "bs-risk-count", box)]

    def _odds(self, source: int, target: int) -> str:
        if (armies := self._armies(source, target)) is None:
            return text("bs-note", f"No odds for armies of over {MAX_ARMY:,}.")
        odds = battle(*armies)
        chance = tag("b", "", f"{percent(odds.conquest_chance)} to conquer")
        rest = (
            f" with {armies[0]} against {armies[1]}. Left on average: "
            f"{odds.expected_attackers:.1f} attackers, {odds.expected_defenders:.1f} defenders."
        )
        return tag("span", "bs-risk-odds", chance, text("bs-note", rest), role="status")


def hand_markup(snapshot: Snapshot) -> str:
    """Render the viewer's cards, and below them the other hands unless those are hidden."""
    state = snapshot.state
    if snapshot.can_reveal:
        is_needed = state.hands[state.mover] and state.phase is not Phase.TRADE
        return _REVEAL_BUTTON if is_needed else ""

    def hand(seat: int) -> str:
        cards = ", ".join(card_name(state, card) for card in state.hands[seat])
        return div("", tag("b", "", escape(f"{snapshot.names[seat]}: ")), escape(cards))

    holders = [seat for seat, cards in enumerate(state.hands) if cards]
    own = [hand(seat) for seat in holders if seat == snapshot.viewer]
    others = [] if state.rules.hidden_hands else [hand(s) for s in holders if s != snapshot.viewer]
    if not own and not others:
        return ""
    title = text("bs-note", f"Cards. The next set is worth {troop_count(state.next_set_value)}.")
    return title + "".join(own) + (forms.details("Other hands", *others) if others else "")


def _short_percent(chance: float) -> str:
    return ">99%" if chance > 0.99 else "<1%" if chance < 0.01 else f"{chance:.0%}"
