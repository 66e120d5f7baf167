"""The controls with which a person enters a move. They offer only the legal actions."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from typing import Any

from buckshot.common.errors import BuckshotError
from buckshot.common.formatting import percent
from buckshot.common.settings import named, whole
from buckshot.draw import forms
from buckshot.draw.forms import Message, text_button
from buckshot.draw.markup import div, tag, text
from buckshot.risk.actions import Action, Phase, troop_count
from buckshot.risk.draw.board import Overlay, token_markup
from buckshot.risk.journal import card_name
from buckshot.risk.odds import MAX_ARMY, battle, conquest_chance
from buckshot.risk.session import Session, Snapshot
from buckshot.risk.state import State

_PLACING = (Phase.SET_UP, Phase.PLACE)
_PASS_LABELS = {
    Phase.TRADE: "Keep my cards",
    Phase.ATTACK: "Stop attacking",
    Phase.FORTIFY: "End turn",
}
_QUICK_COUNTS = (1, 3, 5, 10)


class MoveInput:
    """A partly entered move. It keeps the selections of `earlier` that are still valid.

    Each message names its phase and territories, so that `Display` drops one that comes too late.
    No button that makes a move takes the place of one from the phase before.
    """

    def __init__(self, snapshot: Snapshot, earlier: MoveInput | None = None) -> None:
        self.snapshot, self._state, self._phase = snapshot, snapshot.state, snapshot.state.phase
        self._seat = self._state.mover if snapshot.viewer is None else snapshot.viewer
        self._options = [action for action in snapshot.actions if not action.is_pass]
        self._source: int | None = None
        self._target: int | None = None
        self._count: int | None = None
        self._refused_count: str | None = None
        if self._phase is Phase.OCCUPY and self._options:
            self._source, self._target = self._options[0].source, self._options[0].target
        elif earlier and earlier._phase is self._phase and self._phase in _PLACING:
            self._count = earlier._count if earlier._seat == self._seat else None
        elif earlier and self._phase is Phase.ATTACK:
            self._keep_selection(earlier)

    def handle(self, session: Session, *message: Any) -> bool:
        """Handle a message from the map or the controls. Return whether the game has changed."""
        match message:
            case ("key", "Escape") if self._phase is not Phase.OCCUPY:
                self._select(None, None)
            case ("clear", *_):
                self._select(None, None)
            case ("from", _, source):
                self._select(source, None)
            case ("to", _, source, target):
                self._select(source, target)
            case ("count", _, typed):
                self._refused_count = str(typed)
                self._count, self._refused_count = self._read_count(typed), None
            case _:
                return self._play(session, message)
        return False

    def overlay(self) -> Overlay:
        if not self.snapshot.is_persons_move:
            return Overlay({}, *self.snapshot.latest)
        notes = {}
        if self._phase is Phase.ATTACK and self._source is not None:
            armies = {target: self._armies(self._source, target) for target in self._targets()}
            notes = {
                land: _short_percent(conquest_chance(*two)) for land, two in armies.items() if two
            }
        clicks = self._clicks()
        repeating = frozenset(land for land in clicks if clicks[land][0] in ("place", "roll"))
        return Overlay(clicks, self._source, self._target, notes, repeating)

    def markup(self, errors: Sequence[str]) -> str:
        """Render the prompt and the controls, and then `errors` or else a refused number's."""
        snapshot, mover = self.snapshot, self._state.mover
        prompt = text("bs-prompt", f"{snapshot.names[mover]}: {self._prompt()}")
        heading = [token_markup(mover), tag("span", "", prompt, role="status")]
        controls = self._controls()
        if Action(self._phase) in snapshot.actions:
            label = _PASS_LABELS[self._phase]
            row = controls if self._phase is Phase.FORTIFY else heading
            row.append(text_button(label, "pass", self._phase.name, mover, classes="bs-far"))
        faults = forms.error_list(errors or self._count_faults())
        return div("bs-row bs-risk-heading", *heading) + div("bs-row", *controls) + faults

    def _select(self, source: int | None, target: int | None) -> None:
        if (source, target) != (self._source, self._target):
            self._source, self._target = source, target
            self._count = self._refused_count = None

    def _play(self, session: Session, message: tuple[Any, ...]) -> bool:
        match message:
            case ("claim", land):
                session.play(Action(Phase.CLAIM, target=land))
            case ("place", _, _, land):
                session.place(land, self._accepted_count())
            case ("reveal", _):
                session.reveal()
            case ("trade", *cards):
                session.play(Action(Phase.TRADE, cards=tuple(cards)))
            case ("roll", source, target):
                session.play(Action(Phase.ATTACK, source, target))
            case ("fight", source, target):
                session.fight(source, target)
            case ("move", phase, source, target):
                session.play(Action(Phase[phase], source, target, self._accepted_count()))
            case ("pass", phase, _):
                session.play(Action(Phase[phase]))
            case _:
                return False
        return True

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

    def _clicks(self) -> dict[int, Message]:
        """Return what a click on each territory means now."""
        phase, source, target = self._phase, self._source, self._target
        if phase is Phase.OCCUPY:
            return {}
        if phase is Phase.CLAIM:
            return {land: ("claim", land) for land in self._targets()}
        if phase in _PLACING:
            return {land: ("place", phase.name, self._seat, land) for land in self._targets()}
        clicks: dict[int, Message] = {land: ("from", phase.name, land) for land in self._sources()}
        if source is not None:
            clicks |= {land: ("to", phase.name, source, land) for land in self._targets()}
            clicks[source] = ("clear", phase.name, source)
            if phase is Phase.ATTACK and target is not None:
                clicks[target] = ("roll", source, target)
        return clicks

    def _counts(self) -> list[int]:
        """Return the numbers of troops that the move allows, ascending."""
        if self._phase in _PLACING and self._options:
            return list(range(1, self._state.reserves[self._state.mover] + 1))
        route = (self._source, self._target)
        return [a.troops for a in self._options if a.troops and (a.source, a.target) == route]

    def _chosen_count(self) -> int:
        most = self._counts()[-1]
        return min(self._count or (1 if self._phase in _PLACING else most), most)

    def _read_count(self, typed: object) -> int:
        counts = self._counts()
        return named("troops", whole(counts[0], counts[-1]), str(typed).strip())

    def _accepted_count(self) -> int:
        """Return the number of troops to move, or refuse again the number that is in the box."""
        refused = self._refused_count
        return self._chosen_count() if refused is None else self._read_count(refused)

    def _count_faults(self) -> tuple[str, ...]:
        try:
            if self._refused_count is not None:
                self._read_count(self._refused_count)
        except BuckshotError as error:
            return error.faults
        return ()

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
        if not self.snapshot.is_persons_move:
            return [text("bs-note", "To pause, or to replace an agent that hangs, press Players.")]
        if phase is Phase.TRADE:
            return (
                [_reveal_button(self._state)] if self.snapshot.can_reveal else self._trade_buttons()
            )
        if phase in _PLACING and self._options:
            return [_caption("Troops per click"), *self._count_controls()]
        if source is None or target is None:
            return []
        if phase is Phase.ATTACK:
            return [
                text_button("Fight to the end", "fight", source, target, classes="bs-primary"),
                text_button("Roll once", "roll", source, target, repeats=True),
                self._odds(source, target),
            ]
        counts = self._counts()
        label = "Move" if self._count_faults() else f"Move {troop_count(self._chosen_count())}"
        return [
            _caption(f"Troops to move, from {counts[0]} to {counts[-1]}"),
            *self._count_controls(),
            text_button(label, "move", phase.name, source, target, classes="bs-primary"),
        ]

    def _trade_buttons(self) -> list[str]:
        sets = {
            tuple(sorted(action.cards)): action.cards for action in self._options if action.cards
        }
        buttons = [
            text_button(
                f"Trade {', '.join(card_name(self._state, c) for c in cards)}", "trade", *cards
            )
            for cards in sets.values()
        ]
        return [_caption("Sets in your hand"), *buttons] if buttons else []

    def _count_controls(self) -> list[str]:
        counts, chosen, refused = self._counts(), self._chosen_count(), self._refused_count
        message = ("count", self._phase.name)
        usual = sorted({counts[0], *_QUICK_COUNTS} & set(counts[:-1]))
        labels = {count: str(count) for count in usual} | {counts[-1]: f"All {counts[-1]}"}
        buttons = [
            forms.button(
                "bs-button",
                forms.Action(label, (*message, count)),
                label,
                aria_pressed=str(count == chosen and refused is None).lower(),
            )
            for count, label in labels.items()
        ]
        shown = str(chosen) if refused is None else refused
        box = forms.text_box(message, shown, "Number of troops", invalid=refused is not None)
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
        return _reveal_button(state) if is_needed else ""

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


def _reveal_button(state: State) -> str:
    return text_button("Show my cards", "reveal", state.mover)


def _caption(words: str) -> str:
    return text("bs-note bs-risk-caption", words)


def _short_percent(chance: float) -> str:
    return ">99%" if chance > 0.99 else "<1%" if chance < 0.01 else f"{chance:.0%}"
