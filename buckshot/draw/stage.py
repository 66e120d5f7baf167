"""Draws the latest events of a round as a scene: the seats around the shotgun, and a caption.

The drawing is the scene's end. `views/static/stage.css` animates each part into its place.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from buckshot.draw import icons
from buckshot.draw.markup import div, tag, text
from buckshot.draw.table import faded_charges
from buckshot.model.events import Acted, Ended, Event, Loaded
from buckshot.model.items import Item
from buckshot.model.names import SeatNames
from buckshot.model.position import Position, SeatState, Shell
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat
from buckshot.model.wording import public_words

Point = tuple[float, float]

# Places are measured from the middle of the gun. The seats go clockwise, as the turn does.
_VIEW_BOX = "-200 -100 400 200"
_CORNERS = ((-150, 40), (-150, -60), (150, -60), (150, 40))
_SEAT_PLACES: dict[int, Sequence[Point]] = {
    2: ((-146, -8), (146, -8)),
    3: (*_CORNERS[:2], (150, -8)),
    4: _CORNERS,
}
_HELD_UP, _EJECTED = (0, -60), (0, 68)
_ROW_WIDTH, _MOST_BOLTS, _CONFETTI = 76, 8, 18

# In beats: the wait for a shot's or a theft's result, and for an item's; how long a result stays
# before a reload or the ending; and how long those take.
_SHOT_BEATS, _ITEM_BEATS, _RESULT_BEATS, _LOAD_BEATS = 1.0, 0.6, 1.1, 1.6


@dataclass(frozen=True)
class Scene:
    """A round's last move, and the reload or the ending that follows it.

    Attributes:
        events: The round so far. The scene shows no more of them than `viewer` saw.
        position: The table after them.
        before: The table before the last move, if it is known.
    """

    events: Sequence[Event]
    viewer: Seat
    position: Position
    before: Position | None = None

    @property
    def act(self) -> Acted | None:
        acts = (e.seen_by(self.viewer) for e in reversed(self.events) if isinstance(e, Acted))
        return next(acts, None)

    @property
    def sequel(self) -> Loaded | Ended | None:
        last = self.events[-1] if self.events else None
        return last if isinstance(last, Loaded | Ended) else None

    @property
    def result_beat(self) -> float:
        """When the move's result is revealed."""
        if self.act is None:
            return 0
        move = self.act.move
        return _ITEM_BEATS if move.item and move.stolen_from is None else _SHOT_BEATS

    @property
    def sequel_beat(self) -> float:
        """When the reload or the ending begins."""
        return self.result_beat + (_RESULT_BEATS if self.act and self.sequel else 0)

    @property
    def beats(self) -> float:
        """When everything has been revealed."""
        return self.sequel_beat + (_LOAD_BEATS if self.sequel else 0)


def stage_markup(scene: Scene, rules: Rules, names: SeatNames) -> str:
    """Render a scene. Screen readers skip it, since the log and the table say the same."""
    act, sequel, position = scene.act, scene.sequel, scene.position
    places = dict(zip(Seat, _SEAT_PLACES[len(position.seats)], strict=False))
    size = 1.3 if len(places) == 2 else 1
    seats = (_at(at, _seat(scene, seat, at, rules, names), size) for seat, at in places.items())
    parts = [tag("ellipse", "bs-felt", rx=132, ry=92), *seats, _shotgun(scene, places)]
    if act and act.move.item:
        parts.append(_group("bs-gives-way" if sequel else "", _item(act, act.move.item, places)))
    if act and act.shell and act.move.item in (None, Item.BEER):
        parts.append(_at(_EJECTED, _group("bs-ejected", _shell(act.shell, 44))))
    if act and act.shell is Shell.BLANK and act.move.item is None:
        parts.append(_at((0, -28), tag("text", "bs-click", "click")))
    if isinstance(sequel, Loaded):
        shells = [Shell.LIVE] * sequel.live + [Shell.BLANK] * sequel.blank
        row = [_group("bs-loaded-shell", _shell(s, 38), n=n) for n, s in enumerate(shells)]
        parts.append(_at((0, -70), _row(row, 22, 176)))
    if isinstance(sequel, Ended):
        parts.append(_ending(sequel.winner, names))
    is_live = act is not None and act.move.item is None and act.shell is Shell.LIVE
    drawing = tag("svg", "", *parts, viewBox=_VIEW_BOX)
    classes = f"bs-stage {'bs-fired' * is_live}"
    return div(classes, drawing, _caption(scene, names), aria_hidden="true")


def _caption(scene: Scene, names: SeatNames) -> str:
    """Render the move on one line, and what came of it on the next."""
    action = outcome = sequel = ""
    if act := scene.act:
        sentences = public_words(act, names).replace(": live.", ": live!")
        action, result = re.split(r"[:.] ?", sentences, maxsplit=1)
        result += f"{act.private_text}." if act.private_text else ""
        action += "."
        outcome = text(f"bs-outcome bs-is-{act.shell}", result[:1].upper() + result[1:])
    match scene.sequel:
        case Loaded(number, live, blank, _):
            sequel = f" Load {number}: {live} live, {blank} blank."
        case Ended() as ended:
            sequel = f" {public_words(ended, names)}"
    results = div("", outcome, text("bs-sequel", sequel))
    return div("bs-stage-caption", div("", escape(f"{action} ")), results)


def _seat(scene: Scene, seat: Seat, place: Point, rules: Rules, names: SeatNames) -> str:
    state, act, sequel = scene.position.seat(seat), scene.act, scene.sequel
    is_affected = act is not None and seat is _affected_seat(act)
    change = act.change if act and is_affected else 0
    face = icons.face_icon(seat, is_dealer=seat is names.dealer, is_out=not state.alive)
    head = _icon(face, 46, 46)
    if change and not state.alive:
        living = icons.face_icon(seat, is_dealer=seat is names.dealer, is_out=False)
        head = _group("bs-revealed", head) + _group("bs-until-result", _icon(living, 46, 46))
    parts = [
        tag("circle", "bs-spotlight", r=27) if act and act.seat is seat else "",
        _group("bs-hit" if change < 0 else "", head),
        tag("text", "", escape(names.title(seat)), y=34),
        _at((0, 47), _bolts(state, change, faded_charges(state, rules))),
    ]
    if act and is_affected and act.move.item is None:
        parts.append(_group("bs-crosshair", _icon(icons.crosshair_icon(), 60, 60)))
    if change:
        amount = tag("text", "bs-gain" if change > 0 else "bs-loss", f"{change:+}")
        parts.append(_at((20, -22), _group("bs-pops", amount)))
    was_cuffed = (scene.before or scene.position).seat(seat).cuffed
    if state.cuffed or was_cuffed:
        restraint = Item.JAMMER if rules.multiplayer else Item.HANDCUFFS
        look = "bs-until-result" if not state.cuffed else "" if was_cuffed else "bs-pops"
        parts.append(_at((-27, 12), _group(look, _icon(icons.item_icon(restraint), 22, 22))))
    if isinstance(sequel, Loaded) and seat < len(sequel.dealt):
        x, y = place
        dealt = [
            _group(
                "bs-dealt-item", _icon(icons.item_icon(item), 18, 18), n=n, x=f"{-x}px", y=f"{-y}px"
            )
            for n, item in enumerate(sequel.dealt[seat])
        ]
        parts.append(_at((0, -30), _row(dealt, 18, _ROW_WIDTH)))
    if isinstance(sequel, Ended) and sequel.winner is seat:
        parts.append(_at((0, -27), _group("bs-crown", _icon(icons.crown_icon(), 30, 20))))
    return "".join(parts)


def _affected_seat(act: Acted) -> Seat:
    return act.seat if act.move.target is None else act.move.target


def _bolts(state: SeatState, change: int, faded: int) -> str:
    bolt = _icon(icons.charge_icon(), 12, 18)
    if state.maximum > _MOST_BOLTS:
        count = _group("bs-revealed", tag("text", "", str(state.charges), x=8, y=4))
        return _at((-10, 0), _group("bs-full", bolt)) + count
    bolts = []
    for number in range(state.maximum):
        is_full, was_full = number < state.charges, number < state.charges - change
        looks = ["full" if is_full else "spent"] + ["faded"] * (number < faded)
        looks += ["flickers"] * (is_full != was_full)
        bolts.append(_group(" ".join(f"bs-{look}" for look in looks), bolt))
    return _row(bolts, 13, _ROW_WIDTH)


def _shotgun(scene: Scene, places: dict[Seat, Point]) -> str:
    is_sawed, was_sawed = scene.position.sawed, (scene.before or scene.position).sawed
    whole, sawed = (_icon(icons.shotgun_icon(sawed=cut), 180, 36) for cut in (False, True))
    gun = sawed if is_sawed else whole
    if is_sawed and not was_sawed:
        offcut = _at((68, -8), tag("rect", "bs-offcut", x=-22, y=-3, width=44, height=6))
        gun += _group("bs-until-result", whole) + offcut
    if was_sawed and not is_sawed:
        gun = _group("bs-short-barrel", sawed) + _group("bs-new-barrel", whole)
    act, acts = scene.act, [event for event in scene.events if isinstance(event, Acted)]
    if act and act.move.item is None:
        blast = _group("bs-blast", _icon(icons.blast_icon(), 120, 60))
        muzzle = _at((44 if was_sawed else 88, -8), blast) if act.shell is Shell.LIVE else ""
        gun = _group("bs-trembles", _group("bs-recoils", gun, muzzle))
    start, end = (_aim(acts[at] if len(acts) >= -at else None, places) for at in (-2, -1))
    return _group("bs-aims", gun, start=start, end=end)


def _aim(act: Acted | None, places: dict[Seat, Point]) -> str:
    """Return the CSS transform that points the gun at a shot's target, or else lays it down."""
    if act is None or act.move.item:
        return "translateY(14px) rotate(-8deg) scale(0.9, 0.9)"
    x, y = places[_affected_seat(act)]
    degrees = math.degrees(math.atan2(y + 8, x))
    return f"translateY(0) rotate({degrees:.0f}deg) scale(1, {-1 if x < 0 else 1})"


def _item(act: Acted, item: Item, places: dict[Seat, Point]) -> str:
    """Render the item held up, having come from its owner by way of its user."""
    owner = act.seat if act.move.stolen_from is None else act.move.stolen_from
    owner_at, user_at = (
        f"translate({places[seat][0]}px, {places[seat][1] - _HELD_UP[1]}px)"
        for seat in (owner, act.seat)
    )
    icon = _group(f"bs-wields bs-{item.name.lower()}", _icon(icons.item_icon(item), 56, 56))
    held = _group("bs-held" if owner is act.seat else "bs-stolen", icon, a=owner_at, b=user_at)
    if item in (Item.GLASS, Item.PHONE):
        number = "" if act.offset is None else tag("text", "", f"#{act.offset + 1}", x=24, y=4)
        held += _at((50, 0), _group("bs-pops", _shell(act.shell or Shell.UNTOLD, 44), number))
    return _at(_HELD_UP, held)


def _ending(winner: Seat, names: SeatNames) -> str:
    is_defeat = names.you not in (None, winner)
    words = "You lose" if is_defeat else names.does(winner, "win")
    confetti = (
        _group("bs-confetti", tag("rect", width=7, height=4), n=n, turn=f"{n * 137}deg")
        for n in range(0 if is_defeat else _CONFETTI)
    )
    banner = tag("text", f"bs-banner {'bs-loss' * is_defeat}", escape(words))
    return _at((0, -62), _group("", *confetti) + banner)


def _shell(shell: Shell, height: int) -> str:
    return _icon(icons.shell_icon(shell), height / 2, height)


def _icon(icon: str, width: float, height: float) -> str:
    """Give an icon a size, and centre it on the origin."""
    box = f'x="{-width / 2:g}" y="{-height / 2:g}" width="{width:g}" height="{height:g}"'
    return f"<svg {box}>{icon}</svg>"


def _row(parts: Sequence[str], gap: float, width: float) -> str:
    """Centre parts in a row, closer than `gap` if they would not fit in `width`."""
    gap = min(gap, width / max(len(parts), 1))
    return "".join(_at(((n - (len(parts) - 1) / 2) * gap, 0), p) for n, p in enumerate(parts))


def _at(point: Point, markup: str, scale: float = 1) -> str:
    return tag("g", "", markup, transform=f"translate({point[0]:g} {point[1]:g}) scale({scale})")


def _group(classes: str, *children: str, **variables: object) -> str:
    """Return an SVG group, with CSS variables for its animation."""
    style = ";".join(f"--{name}:{value}" for name, value in variables.items())
    return tag("g", classes, *children, style=style or None)
