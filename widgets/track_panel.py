"""The buttons for whatever can happen next: a deal and a load, a move, or another round."""

from __future__ import annotations

from dataclasses import dataclass
from html import escape

from buckshot.draw import icons
from buckshot.draw.controls import Action, button
from buckshot.draw.markup import div, tag, text
from buckshot.model.items import HAND_SIZE, Item
from buckshot.model.moves import Move
from buckshot.model.position import Shell
from buckshot.model.presets import MODE_NAMES
from buckshot.model.seats import Seat
from buckshot.play.tracking.scene import ROUNDS_IN_A_SET, Scene
from buckshot.widgets import forms, track_keys
from buckshot.widgets.track_keys import Offer

_MODES = {
    "don": "Double or Nothing",
    "mp": "Multiplayer",
    "story1": "Story 1",
    "story2": "Story 2",
    "story3": "Story 3",
}
_CERTAIN = {0.0: Shell.BLANK, 1.0: Shell.LIVE}


def title(scene: Scene) -> str:
    mode, load = scene.setup.rules.mode, scene.ledger.load
    sets, number = divmod(scene.round - 1, ROUNDS_IN_A_SET)
    place = {"don": f"Set {sets + 1}, round {number + 1}", "mp": f"Round {scene.round}"}
    return place.get(mode, MODE_NAMES[mode].capitalize()) + (f", load {load}" if load else "")


def name_of(scene: Scene, seat: Seat) -> str:
    if seat is scene.setup.seat:
        return "you"
    return "the dealer" if scene.ledger.opponent == "dealer" else str(seat)


def key_hint(keys: str) -> str:
    shown = "".join(f"⇧{key}" if key.isupper() else key.upper() for key in keys)
    return tag("kbd", "", escape(shown)) if keys else ""


def chances_markup(scene: Scene) -> str:
    """Each shell's chance of being live, numbered as the phone numbers them."""
    cells = (
        div(
            "bs-odds-cell",
            icons.shell_icon(_CERTAIN.get(round(chance, 9), Shell.UNTOLD)),
            text("bs-count", f"{chance:.0%}"),
            role="img",
            title=f"Shell {number}: {chance:.0%} live",
            aria_label=f"Shell {number}: {chance:.0%} live",
        )
        for number, chance in enumerate(scene.chances, start=1)
    )
    return div("bs-odds", text("bs-note", "Live?"), *cells) if scene.chances else div("")


@dataclass(frozen=True)
class Panel:
    """One drawing of the buttons.

    Attributes:
        typed: The keys pressed so far toward an event.
        rival: The seat to which Shift deals.
        odds: What is known about doubling, in words.
    """

    scene: Scene
    typed: str
    rival: Seat
    odds: str

    def markup(self) -> str:
        if self.scene.ledger.is_over:
            return div("bs-panel", *self._ending())
        return div("bs-panel", *(self._deal() if self.scene.awaits_load else self._moves()))

    def _button(self, offer: Offer, inner: str, label: str, classes: str = "") -> str:
        if self.typed:
            classes += " bs-armed" if offer.keys.startswith(self.typed) else " bs-passed"
        action = Action(label, ("tell", offer.line))
        column = offer.shell_number and f"grid-column:{offer.shell_number - 1}"
        return button(f"bs-button {classes}", action, inner, key_hint(offer.keys), style=column)

    def _moves(self) -> list[str]:
        mover = self.scene.ledger.mover
        offers = track_keys.act_offers(self.scene)
        rows = [self._move(move, outcomes) for move, outcomes in offers.items()]
        return [_heading(f"What did {name_of(self.scene, mover)} do?"), *rows]

    def _move(self, move: Move, outcomes: list[Offer]) -> str:
        words, icon = self._move_words(move), icons.item_icon(move.item) if move.item else ""
        buttons = (
            self._button(
                offer,
                escape(offer.words),
                f"{words}: {offer.words}",
                f"bs-is-{offer.words.split()[-1]}",
            )
            for offer in outcomes
        )
        name = div("bs-move-name", icon, text("", words))
        layout = "bs-outcomes" if outcomes[0].shell_number is None else "bs-calls"
        return div("bs-move", name, div(layout, *buttons))

    def _move_words(self, move: Move) -> str:
        scene = self.scene
        if move.item is None:
            return f"Shot {'self' if move.target is None else name_of(scene, move.target)}"
        words = move.item.label
        if move.stolen_from is not None:
            words = f"Stole {words}" + (f" from {move.stolen_from}" * (scene.ledger.seats > 2))
        elif move.item is Item.ADRENALINE:
            words += ", wasted"
        names_victim = move.target is not None and scene.ledger.seats > 2
        return f"{words} on {move.target}" if names_victim else words

    def _deal(self) -> list[str]:
        scene = self.scene
        seats = [seat for seat, state in scene.position.by_seat() if state.alive]
        loads = (
            self._button(offer, _load_picture(offer), f"Load {offer.words}", "bs-load-button")
            for offer in track_keys.load_offers(scene)
        )
        return [
            div("bs-panel", *self._opening()),
            *(self._palette(seat) for seat in seats if scene.setup.rules.deals_items),
            _heading("Shells loaded"),
            div("bs-loads", *loads),
        ]

    def _opening(self) -> list[str]:
        scene, position = self.scene, self.scene.position
        if scene.ledger.load:
            return []
        rules, seats = scene.setup.rules.for_seats(scene.ledger.seats), scene.ledger.seats
        names = {str(seat): str(seat) for seat, _ in position.by_seat()}
        low, high = rules.charges
        charges = {str(count): str(count) for count in range(low, high + 1)}
        rows = []
        if scene.round == 1:
            rows.append(_choice("Mode", "mode", _MODES, rules.mode))
        if rules.multiplayer:
            rows.append(_choice("Seats", "seats", {n: n for n in "234"}, seats))
            rows.append(_choice("You are", "seat", names, scene.setup.seat))
            rows.append(_choice("First", "turn", names, position.turn))
        if high > low:
            rows.append(_choice("Charges", "charges", charges, position.seats[0].maximum))
        return rows

    def _palette(self, seat: Seat) -> str:
        scene = self.scene
        has_room = len(scene.position.seat(seat).hand) < HAND_SIZE
        buttons = (
            forms.push_button(
                Action(offer.words, ("tell", offer.line)),
                icons.item_icon(item) + key_hint(offer.keys),
                enabled=has_room,
            )
            for item, offer in track_keys.deal_offers(scene, seat, self.rival).items()
        )
        dealt = div("bs-dealt", *map(icons.item_icon, scene.pending[seat]))
        keyless = seat not in (scene.setup.seat, self.rival)
        hint = text("bs-note", "N moves the Shift keys on") if keyless else ""
        heading = div("bs-row", _heading(f"Dealt to {name_of(scene, seat)}"), dealt, hint)
        return div("", heading, div("bs-deal", *buttons))

    def _ending(self) -> list[str]:
        scene, winner = self.scene, self.scene.ledger.winner
        verdict = "Nobody is left" if winner is None else f"{name_of(scene, winner)} won"
        following = {
            "don": "Next round" if scene.won else "New run",
            "mp": "Next round",
            "story3": "New story" if scene.won else "Try the stage again",
        }.get(scene.setup.rules.mode, "Next stage" if scene.won else "Try the stage again")
        following = "Double" if scene.may_double else following
        buttons = [
            self._button(offer, escape(offer.words), f"{following}: {offer.words}")
            for offer in track_keys.next_offers(scene)
        ]
        rows = [_heading(f"{verdict.capitalize()}.")]
        if scene.may_double:
            rows.append(div("bs-doubling", escape(self.odds), role="status"))
        rows.append(div("bs-row", text("bs-label", following), *buttons))
        if scene.may_double:
            cash_out = Action("Cash out, and start a new run", ("tell", "new"))
            rows.append(div("bs-row", button("bs-button", cash_out, "Cash out")))
        return rows


def _heading(words: str) -> str:
    return div("bs-heading", escape(words))


def _choice(label: str, verb: str, choices: dict[str, str], chosen: object) -> str:
    buttons = (
        button(
            "bs-button",
            Action(f"{label}: {MODE_NAMES.get(value, words)}", ("tell", f"{verb} {value}")),
            escape(words),
            aria_pressed=str(value == str(chosen)).lower(),
        )
        for value, words in choices.items()
    )
    return div("bs-row", text("bs-label", label), *buttons)


def _load_picture(offer: Offer) -> str:
    live, blank = (int(word) for word in offer.words.split() if word.isdigit())
    return "".join(
        text("bs-count", count) + icons.shell_icon(shell)
        for count, shell in ((live, Shell.LIVE), (blank, Shell.BLANK))
    )
