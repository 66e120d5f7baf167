"""The buttons for whatever can happen next: a deal and a load, a move, or another round."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import escape

from buckshot.draw.forms import Action, button, push_button
from buckshot.draw.icons import item_icon, shell_icon
from buckshot.draw.markup import div, tag, text
from buckshot.model.items import HAND_SIZE, Item
from buckshot.model.moves import Move
from buckshot.model.position import Shell
from buckshot.model.presets import MODE_NAMES
from buckshot.model.seats import Seat
from buckshot.play.tracking.state import RunState
from buckshot.views.track import keys
from buckshot.views.track.keys import Option

_MODES = {
    "don": "Double or Nothing",
    "mp": "Multiplayer",
    "story1": "Story 1",
    "story2": "Story 2",
    "story3": "Story 3",
}


def key_hint(sequence: str) -> str:
    shown = "".join(map(keys.key_name, sequence))
    return tag("kbd", "", escape(shown)) if sequence else ""


def toggle_button(action: Action, words: str, *, pressed: bool) -> str:
    return button("bs-button", action, escape(words), aria_pressed=str(pressed).lower())


@dataclass(frozen=True)
class EventButtons:
    """Renders the buttons for one state of a run.

    Attributes:
        typed: The keys pressed so far toward an event.
        rival: The seat to which Shift deals.
        odds: What is known about doubling, in words.
    """

    run: RunState
    typed: str
    rival: Seat
    odds: str

    def markup(self) -> str:
        if self.run.ledger.is_over:
            return div("bs-panel", *self._ending())
        return div("bs-panel", *(self._deal() if self.run.awaits_load else self._moves()))

    def _button(self, option: Option, label: str, classes: str = "", picture: str = "") -> str:
        if self.typed:
            is_theft = self.typed == keys.ADRENALINE and option.keys[:1].isupper()
            is_armed = is_theft or option.keys.startswith(self.typed)
            classes += " bs-armed" if is_armed else " bs-passed"
        action = Action(f"{label} {option.words}", ("tell", option.line))
        inner = (picture or escape(option.words)) + key_hint(option.keys)
        column = None if option.offset is None else f"grid-column:{option.offset}"
        return button(f"bs-button {classes}", action, inner, style=column)

    def _moves(self) -> Iterator[str]:
        mover = self.run.names.seat(self.run.ledger.mover)
        verb = "steal" if self.typed == keys.ADRENALINE else "do"
        yield _heading(f"What did {mover} {verb}?")
        for move, outcomes in keys.move_options(self.run).items():
            words, icon = self._describe(move), item_icon(move.item) if move.item else ""
            buttons = (
                self._button(outcome, f"{words}:", f"bs-is-{outcome.words.split()[-1]}")
                for outcome in outcomes
            )
            layout = "bs-outcomes" if outcomes[0].offset is None else "bs-calls"
            yield div(
                "bs-event", div("bs-event-name", icon, text("", words)), div(layout, *buttons)
            )

    def _describe(self, move: Move) -> str:
        names, target = self.run.names, move.target
        if move.item is None:
            shot = names.oneself(self.run.ledger.mover) if target is None else names.seat(target)
            return f"Shot {shot}"
        words, names_seats = move.item.label, self.run.ledger.seats > 2
        if move.stolen_from is not None:
            words = f"Stole {words}" + (
                f" from {names.seat(move.stolen_from)}" if names_seats else ""
            )
        elif move.item is Item.ADRENALINE:
            words += ", wasted"
        return f"{words} on {names.seat(target)}" if names_seats and target is not None else words

    def _deal(self) -> Iterator[str]:
        run = self.run
        yield div("bs-panel", *(() if run.ledger.load else self._round_settings()))
        if run.settings.rules.deals_items:
            yield from (
                self._palette(seat) for seat, state in run.position.by_seat() if state.alive
            )
        loads = (
            self._button(option, "Load", "bs-load-button", _load_picture(*load))
            for load, option in keys.load_options(run).items()
        )
        yield _heading("Shells loaded") + div("bs-loads", *loads)

    def _round_settings(self) -> Iterator[str]:
        run, rules, position = self.run, self.run.seated_rules, self.run.position
        seats, (low, high) = list(Seat)[: run.ledger.seats], rules.charges
        if run.round == 1:
            yield _choice("Mode", "mode", _MODES, rules.mode)
        if rules.multiplayer:
            yield _choice("Seats", "seats", range(2, len(Seat) + 1), len(seats))
            yield _choice("You are", "seat", seats, run.settings.seat)
            yield _choice("First", "turn", seats, position.turn)
        if high > low:
            yield _choice("Charges", "charges", range(low, high + 1), position.seats[0].maximum)

    def _palette(self, seat: Seat) -> str:
        run = self.run
        has_room = len(run.position.seat(seat).hand) < HAND_SIZE
        buttons = (
            push_button(
                Action(words, ("tell", line), repeats=True),
                item_icon(item) + key_hint(key),
                enabled=has_room,
            )
            for item, (words, line, key, _) in keys.deal_options(run, seat, self.rival).items()
        )
        dealt = div("bs-dealt", *map(item_icon, run.pending[seat]))
        has_keys = seat in (run.settings.seat, self.rival)
        hint = "" if has_keys else text("bs-note bs-key-hint", "Press N to deal here with Shift")
        heading = div("bs-row", _heading(f"Dealt to {run.names.seat(seat)}"), dealt, hint)
        return div("", heading, div("bs-deal", *buttons))

    def _ending(self) -> Iterator[str]:
        run, winner, label = self.run, self.run.ledger.winner, self.run.next_round.label
        verdict = "Nobody is left" if winner is None else f"{run.names.title(winner)} won"
        yield _heading(f"{verdict}.")
        if run.may_double:
            yield div("bs-doubling", escape(self.odds), role="status")
        buttons = (self._button(option, f"{label}:") for option in keys.next_round_options(run))
        yield div("bs-row", text("bs-label", label), *buttons)
        if run.may_double:
            cash_out = Action("Cash out, and start a new run", ("tell", "new"))
            yield div("bs-row", button("bs-button", cash_out, "Cash out"))


def _heading(words: str) -> str:
    return div("bs-heading", escape(words))


def _choice(label: str, verb: str, choices: Iterable[object], chosen: object) -> str:
    """Return a row of buttons, each of which enters the line `verb choice`."""
    buttons = []
    for value in map(str, choices):
        action = Action(f"{label}: {MODE_NAMES.get(value, value)}", ("tell", f"{verb} {value}"))
        words = _MODES.get(value, value)
        buttons.append(toggle_button(action, words, pressed=value == str(chosen)))
    return div("bs-row", text("bs-label", label), *buttons)


def _load_picture(live: int, blank: int) -> str:
    counts = {Shell.LIVE: live, Shell.BLANK: blank}
    return "".join(text("bs-count", count) + shell_icon(shell) for shell, count in counts.items())
