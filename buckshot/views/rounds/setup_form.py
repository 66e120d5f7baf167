"""The form that sets up a round, for Play and Watch."""

from __future__ import annotations

from collections.abc import Mapping

from buckshot.common import settings, shapes
from buckshot.common.errors import BuckshotError, quoted
from buckshot.common.streams import Seed
from buckshot.draw import forms
from buckshot.draw.markup import div
from buckshot.model.presets import MODE_NAMES, PRESETS
from buckshot.model.rules import DEALER_FLAGS, Rules
from buckshot.model.seats import Seat
from buckshot.play.setup import Setup
from buckshot.views.base.view import State
from buckshot.views.dealer_fields import dealer_fields, dealer_texts

_MENUS: dict[str, tuple[str, Mapping[str, str]]] = {
    "mode": ("Mode", MODE_NAMES),
    "preset": ("Rule set", {name: name for name in PRESETS}),
    "opponent": ("Opponent", {"": "default", "dealer": "dealer", "solver": "solver"}),
    "seats": ("Seats", {str(seats): str(seats) for seats in range(2, len(Seat) + 1)}),
    "seat": ("Your seat", {str(seat): str(seat) for seat in Seat}),
}
_BOXES = {"charges": ("Charges", "empty: by mode"), "seed": ("Seed", "empty: random")}
_read_seed = settings.whole(0, 10**18 - 1)


class SetupForm:
    """The fields' text, which is not validated until `setup` is called."""

    def __init__(self, setup: Setup, *, asks_seat: bool) -> None:
        rules = setup.rules
        self._menus = {name: menu for name, menu in _MENUS.items() if asks_seat or name != "seat"}
        self._given, self._rule_changes = setup, rules.changes()
        has_charges = self._rule_changes.pop("charges", None) is not None
        self._initial_fields = {
            "mode": rules.mode,
            "preset": rules.preset,
            "opponent": setup.opponent or "",
            "seats": str(setup.seats),
            "seat": str(setup.seat),
            "charges": rules.written("charges") if has_charges else "",
            "seed": "" if setup.seed is None else str(setup.seed),
            **dealer_texts(rules),
        }
        self._fields = dict(self._initial_fields)

    def set(self, name: str, value: str) -> None:
        if name in _MENUS and value not in _MENUS[name][1]:
            raise BuckshotError(f"{name}: {quoted(value)} is not one of the choices")
        self._fields[name] = value.strip()

    def saved_state(self) -> State:
        return dict(self._fields)

    def restore(self, state: State) -> None:
        fields = shapes.Object(dict.fromkeys(self._fields, str))
        # A form that an earlier release saved lacks the dealer's fields.
        state = dealer_texts(self._given.rules) | state
        for name, value in shapes.parse(state, fields, "form").items():
            self.set(name, value)

    def setup(self) -> Setup:
        fields = self._fields
        chosen = {name: fields[name] for name in ("preset", "mode", "charges") if fields[name]}
        chosen |= {name: fields[name] for name in DEALER_FLAGS}
        rules, seats = Rules.from_dict(self._rule_changes | chosen), int(fields["seats"])
        seat = Seat.parse(fields["seat"])
        return Setup(rules, fields["opponent"] or None, seats, seat, self._seed())

    def markup(self) -> str:
        fields = self._fields
        menus = (
            forms.menu(label, ("set", name), choices, fields[name])
            for name, (label, choices) in self._menus.items()
        )
        boxes = (
            forms.field(f"{label} ({hint})", forms.text_box(("set", name), fields[name], label))
            for name, (label, hint) in _BOXES.items()
        )
        is_changed = not dealer_texts(Rules.game()).items() <= fields.items()
        summary = "The dealer (changed)" if is_changed else "The dealer"
        return div("bs-fields", *menus, *boxes) + forms.details(
            summary, dealer_fields(fields, ("set",))
        )

    def _seed(self) -> Seed | None:
        typed = self._fields["seed"]
        if typed == self._initial_fields["seed"]:
            return self._given.seed  # It may be a tuple, which the text box cannot parse.
        return settings.named("seed", _read_seed, typed) if typed else None
