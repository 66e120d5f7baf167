"""Draws a position as a game table: the other seats on top, then the shotgun, then p1."""

from collections.abc import Mapping
from dataclasses import dataclass
from html import escape

from buckshot.common.usage import recorded
from buckshot.draw import icons
from buckshot.draw.controls import Controls, Part, Place
from buckshot.draw.forms import button
from buckshot.draw.markup import div, tag, text
from buckshot.draw.theme import standalone
from buckshot.model.items import HAND_SIZE, Item
from buckshot.model.names import NOTATION, SeatNames, restrained_word
from buckshot.model.position import DealerPlan, Position, SeatState, Shell
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat

FADED_CHARGES = 2

_PLANS = {
    DealerPlan.SEEN: "has seen the chamber",
    DealerPlan.BELIEVES_BLANK: "believes the chamber is blank",
    DealerPlan.AIM_SELF: "will aim at himself",
    DealerPlan.AIM_P1: "will aim at {p1}",
}
_SIGHTS = {Shell.LIVE: "live", Shell.BLANK: "blank", Shell.UNTOLD: "seen, type untold"}


@recorded
def table_html(
    position: Position, rules: Rules | None = None, *, roles: Mapping[Seat, str] | None = None
) -> str:
    """Render the table above its line of notation, with its own styles."""
    # A viewer that strips styles and SVG leaves the drawing hidden, and shows the line alone.
    markup = table_markup(position, rules, roles=roles)
    drawing = div("bs-still", markup, hidden=True, style="display:none")
    return standalone(drawing + tag("code", "bs-caption", escape(str(position))), "table")


def table_markup(
    position: Position,
    rules: Rules | None = None,
    *,
    roles: Mapping[Seat, str] | None = None,
    controls: Controls | None = None,
    names: SeatNames = NOTATION,
) -> str:
    """Render the table, for a page that already has `theme.stylesheet("table")`.

    Args:
        rules: Decide which charges are faded, and whether a restrained seat is cuffed or jammed.
        roles: A word to put beside a seat's name, such as "dealer".
        controls: Turns parts of the drawing into buttons, and adds more.
        names: What to call the seats. Beside a name stands the seat's role, or else its notation.
    """
    return _Drawing(position, rules, roles or {}, controls or Controls(), names).table()


@dataclass(frozen=True)
class _Drawing:
    position: Position
    rules: Rules | None
    roles: Mapping[Seat, str]
    controls: Controls
    names: SeatNames

    def table(self) -> str:
        nearest, *others = (self._seat(seat, state) for seat, state in self.position.by_seat())
        middle = div("bs-middle", self._shotgun(), self._tube(), self._table_marks())
        return div("bs-table", *others, middle, nearest)

    def _part(self, part: Part, classes: str, label: str, inner: str) -> str:
        if action := self.controls.action(part):
            return button(classes, action, inner)
        return tag("span", classes, inner, role="img", title=label, aria_label=label)

    def _mark(self, part: Part, on: bool, words: str, icon: Item | None = None) -> str:
        """Render a flag as a chip. One that is off is drawn only if a click could turn it on."""
        inner = (icons.item_icon(icon) if icon else "") + escape(words)
        classes = f"bs-chip bs-{part.kind} {'bs-on' if on else ''}"
        if action := self.controls.action(part):
            return button(classes, action, inner, aria_pressed=str(on).lower())
        return tag("span", classes, inner) if on else ""

    def _seat(self, seat: Seat, state: SeatState) -> str:
        moving = seat is self.position.turn and not self.position.is_over
        name = self.names.title(seat)
        role = self.roles.get(seat, "" if name == str(seat) else str(seat))
        restraint = Item.JAMMER if self.rules and self.rules.multiplayer else Item.HANDCUFFS
        heading = div(
            "bs-row",
            text("bs-name", name),
            text("bs-role", role) if role else "",
            self._mark(Part("turn", seat), moving, "▶\ufe0e to move") if state.alive else "",
            "" if state.alive else text("bs-chip bs-on", "out"),
            div(
                "bs-row bs-far",
                self._mark(
                    Part("cuffed", seat), state.cuffed, restrained_word(self.rules), restraint
                ),
                self._mark(Part("skipped", seat), state.skipped, "skipped"),
            ),
        )
        return div(
            f"bs-seat {'bs-moving' if moving else ''} {'' if state.alive else 'bs-out'}",
            heading,
            div("bs-holdings", self._charges(seat, state), self._tray(seat, state)),
            self._seat_notes(seat, state),
            role="group",
            aria_label=name,
        )

    def _charges(self, seat: Seat, state: SeatState) -> str:
        faded = faded_charges(state, self.rules)
        bolts = []
        for number in range(state.maximum):
            looks = ["full" if number < state.charges else "spent"] + ["faded"] * (number < faded)
            classes = "bs-charge " + " ".join(f"bs-{look}" for look in looks)
            label = f"{', '.join(looks)} charge"
            bolts.append(
                self._part(Part("charge", seat, number), classes, label, icons.charge_icon())
            )
        count = text("bs-count", f"{state.charges}/{state.maximum}")
        if faded and 0 < state.charges <= faded:
            count += text("bs-note", "wire cut")
        return div(
            "bs-charges",
            div("bs-bolts", *bolts),
            div("bs-row", count, self.controls.beside("charges", seat)),
        )

    def _tray(self, seat: Seat, state: SeatState) -> str:
        held = [
            self._part(Part("item", seat, slot), "bs-slot", item.label, icons.item_icon(item))
            for slot, item in enumerate(state.hand)
        ]
        empty = [tag("span", "bs-slot bs-empty")] * (HAND_SIZE - len(held))
        return div("bs-hand", div("bs-tray", *held, *empty), self.controls.beside("tray", seat))

    def _seat_notes(self, seat: Seat, state: SeatState) -> str:
        notes = []
        if state.phoned:
            notes.append(f"phoned with {', '.join(map(str, state.phoned))} shells in the tube")
        if seat is Seat.P2 and self.position.dealer_plan:
            notes.append(_PLANS[self.position.dealer_plan].format(p1=self.names.seat(Seat.P1)))
        if seat is Seat.P2 and self.position.dealer_dosed:
            notes.append("has taken medicine")
        return text("bs-note", " · ".join(notes)) if notes else ""

    def _shotgun(self) -> str:
        tube = self.position.tube
        return div(
            "bs-gun",
            icons.shotgun_icon(sawed=self.position.sawed),
            self._shell_count("live", Shell.LIVE, tube.live),
            self._shell_count("blank", Shell.BLANK, tube.blank),
        )

    def _shell_count(self, place: Place, shell: Shell, count: int) -> str:
        return div(
            "bs-row bs-load",
            text("bs-count", f"{count} {shell}"),
            self.controls.beside(place),
            div("bs-shells", icons.shell_icon(shell) * count),
        )

    def _tube(self) -> str:
        offsets = range(len(self.position.tube))
        if not offsets:
            return div("bs-tube", text("bs-note", "The tube is empty."))
        types = self.position.shell_types()
        shells = [self._shell(offset, types.get(offset, Shell.UNTOLD)) for offset in offsets]
        rows = [div("bs-tube-row", text("bs-note", "next →"), *shells)]
        for seat, state in self.position.by_seat():
            if state.known or self.controls.action(Part("sight", seat)):
                seen = dict(state.known)
                sights = [self._sight(seat, offset, seen.get(offset)) for offset in offsets]
                witness = self.names.seat(seat).removeprefix("the ")
                rows.append(div("bs-tube-row", text("bs-note", f"{witness} saw"), *sights))
        return div("bs-tube", *rows, role="group", aria_label="the tube")

    def _shell(self, offset: int, shell: Shell) -> str:
        label = f"{shell_name(offset)}: {'unknown' if shell is Shell.UNTOLD else shell}"
        flipped = offset == 0 and self.position.tube.inverted
        inner = icons.shell_icon(shell) + text("bs-offset", "⇄" if flipped else offset + 1)
        label += ", then inverted" if flipped else ""
        classes = f"bs-place {'' if offset else 'bs-chamber'}"
        return self._part(Part("shell", number=offset), classes, label, inner)

    def _sight(self, seat: Seat, offset: int, shell: Shell | None) -> str:
        label = f"{self.names.seat(seat)}, {shell_name(offset)}: {sight_name(shell)}"
        classes = f"bs-sight bs-{shell or 'unseen'}"
        return self._part(Part("sight", seat, offset), classes, label, shell.value if shell else "")

    def _table_marks(self) -> str:
        position = self.position
        direction = "↻ clockwise" if position.clockwise else "↺ anticlockwise"
        direction_matters = len(position.seats) > 2 or not position.clockwise
        marks = [
            self._mark(Part("sawed"), position.sawed, "sawed", Item.SAW),
            self._mark(Part("inverted"), position.tube.inverted, "inverted", Item.INVERTER),
            self._mark(Part("restraint_used"), position.restraint_used, "restraint used"),
            self._mark(Part("list_cigs"), position.list_cigs, "cigarettes listed"),
            self._mark(Part("clockwise"), True, direction) if direction_matters else "",
            self._load_number(),
        ]
        return div("bs-row bs-marks", *marks) if any(marks) else ""

    def _load_number(self) -> str:
        load = self.position.load
        if stepper := self.controls.beside("load"):
            return div("bs-row", text("bs-note", f"load {load}"), stepper)
        return text("bs-chip bs-on", f"load {load}") if load > 1 else ""


def faded_charges(state: SeatState, rules: Rules | None) -> int:
    """Return how many of a seat's last charges are drawn faded."""
    return FADED_CHARGES if rules and state.maximum == rules.faded_maximum else 0


def shell_name(offset: int) -> str:
    return f"shell {offset + 1}" if offset else "the chamber"


def sight_name(shell: Shell | None) -> str:
    return _SIGHTS[shell] if shell else "not seen"
