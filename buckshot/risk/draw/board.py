"""A RISK state as an SVG map, with a table of its players."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import NamedTuple

from buckshot.draw.forms import Message
from buckshot.draw.markup import Attribute, div, tag, text
from buckshot.draw.theme import standalone
from buckshot.risk.actions import troop_count
from buckshot.risk.draw.badges import NAME_BASELINE, place_badges
from buckshot.risk.draw.geometry import Geometry, Line, Point, map_geometry
from buckshot.risk.state import State


class Token(NamedTuple):
    """A seat's colour and shape. `shape` is the name of a plotly symbol, and `path` is SVG."""

    colour: str
    shape: str
    path: str


# The colours are light enough for black numbers. The shapes are for colour-blind players.
TOKENS = (
    Token("#f4736a", "circle", "M-13 0a13 13 0 1 0 26 0a13 13 0 1 0-26 0z"),
    Token("#5aa9f0", "square", "M-12-12h24v24h-24z"),
    Token("#f2c53d", "diamond", "M0-16 17 0 0 16-17 0z"),
    Token("#4cc38a", "hexagon2", "M-8-12H8L16 0 8 12H-8L-16 0z"),
    Token("#b78cf2", "triangle-down", "M-18-11H18L0 17z"),
    Token("#f79a3e", "triangle-up", "M-18 10H18L0-18z"),
    Token("#5fd6dc", "cross", "M-7-14H7v7h8V7H7v7H-7V7h-8V-7h8z"),
    Token("#f59ad0", "hourglass", "M-15-12H15L10 0 15 12H-15L-10 0z"),
)
_CONTINENT_COLOURS = ("#d9a83e", "#d6453d", "#b0703c", "#4a86d8", "#2a9d78", "#a262c9")
_MARKER_RADIUS = 19
MAP_SHEET = "risk/draw/map"


@dataclass(frozen=True)
class Overlay:
    """The selection and annotations that a view draws over the map.

    Attributes:
        clicks: The message of each territory that can be clicked, or None for a read-only map.
        repeating: The territories on which a double click counts twice.
        source, target: Outlined, with an arrow if both are given.
        notes: A few characters beside a territory, such as the chance of taking it.
    """

    clicks: Mapping[int, Message] | None = None
    source: int | None = None
    target: int | None = None
    notes: Mapping[int, str] = field(default_factory=dict)
    repeating: frozenset[int] = frozenset()


def board_html(state: State, names: Sequence[str]) -> str:
    """Render the map and the players as self-contained HTML, styles included."""
    return standalone(map_markup(state, names) + players_markup(state, names), MAP_SHEET)


def map_markup(state: State, names: Sequence[str], overlay: Overlay | None = None) -> str:
    drawing = _Drawing(state, names, overlay or Overlay())
    width, height = drawing.geometry.size
    svg = tag(
        "svg",
        "bs-risk-map",
        *(tag("g", "", *layer) for layer in drawing.layers()),
        viewBox=f"0 0 {width:g} {height:g}",
        role="group",
        aria_label="Map",
    )
    return div("bs-risk-figure", div("bs-risk-scroller", svg), div("bs-row", *drawing.legend()))


def token_markup(seat: int) -> str:
    token = TOKENS[seat]
    badge = tag("path", "bs-badge", d=token.path, style=f"--bs-owner:{token.colour}")
    return tag("svg", "bs-token", badge, viewBox="-19 -19 38 38", aria_hidden="true")


def players_markup(state: State, names: Sequence[str]) -> str:
    owners, troops, hands = state.owners, state.troops, state.hands
    headings = ("Player", "Lands", "Troops", "Income", "Cards")
    rows = []
    for seat, name in enumerate(names):
        held = [count for owner, count in zip(owners, troops, strict=True) if owner == seat]
        is_out = not held and None not in owners
        figures = (len(held), sum(held), 0 if is_out else state.income(seat), len(hands[seat]))
        rows.append(
            tag(
                "tr",
                "bs-out" if is_out else "",
                tag("th", "", token_markup(seat), " ", escape(name), scope="row", title=name),
                *(tag("td", "", str(figure)) for figure in figures),
                aria_current=seat == state.mover and "true",
            )
        )
    head = tag("tr", "", *(tag("th", "", heading, scope="col") for heading in headings))
    return tag("table", "bs-risk-players", tag("thead", "", head), tag("tbody", "", *rows))


class _Drawing:
    def __init__(self, state: State, names: Sequence[str], overlay: Overlay) -> None:
        self._map, self._names, self._overlay = state.rules.map, names, overlay
        self._owners, self._troops = state.owners, state.troops
        self.geometry = map_geometry(self._map)

    def layers(self) -> Iterator[Iterable[str]]:
        """Yield the layers, bottom first. Markers keep their position, to keep keyboard focus."""
        geometry, lands = self.geometry, range(len(self._owners))
        yield self._coasts()
        yield (tag("path", "bs-route", d=_path(lines)) for lines in geometry.routes.values())
        yield map(self._land, lands)
        yield self._continent_borders()
        yield self._highlights()
        yield self._labels()
        yield map(self._marker, lands)
        yield self._notes()

    def legend(self) -> Iterator[str]:
        if not self.geometry.continent_labels:
            for number, (name, bonus, _) in enumerate(self._map.continents):
                yield tag(
                    "span", "bs-chip", text("", f"{name} +{bonus}"), style=_continent_style(number)
                )

    def _coasts(self) -> Iterator[str]:
        for number, continent in enumerate(self._map.continents):
            lines = [
                line for land in continent.territories for line in self.geometry.outlines[land]
            ]
            yield tag("path", "bs-coast", d=_path(lines, "z"), style=_continent_style(number))

    def _continent_borders(self) -> Iterator[str]:
        for (a, b), edges in self.geometry.shared_edges.items():
            if self._map._continent_of[a] != self._map._continent_of[b]:
                yield tag("path", "bs-divide", d=_path(edges))

    def _land(self, land: int) -> str:
        return tag(
            "path",
            f"bs-land {self._unclaimed_class(land)} {self._clickable_class(land)}",
            tag("title", "", escape(self._description(land))),
            d=_path(self.geometry.outlines[land], "z"),
            style=f"{_continent_style(self._map._continent_of[land])};{self._owner_style(land)}",
            data_territory=land,
            **self._click_attributes(land),
            aria_hidden="true",
        )

    def _click_attributes(self, land: int) -> dict[str, Attribute]:
        if not (message := (self._overlay.clicks or {}).get(land)):
            return {}
        repeats = land in self._overlay.repeating
        return {"data_message": json.dumps(message), "data_repeats": repeats}

    def _highlights(self) -> Iterator[str]:
        source, target = self._overlay.source, self._overlay.target
        for land in (source, target):
            if land is not None:
                yield tag("path", "bs-lit", d=_path(self.geometry.outlines[land], "z"))
        if source is not None and target is not None:
            arrow = _path(_arrow(self.geometry, source, target))
            yield tag("path", "bs-arrow bs-halo", d=arrow) + tag("path", "bs-arrow", d=arrow)

    def _labels(self) -> Iterator[str]:
        labelled = zip(self.geometry.continent_labels, self._map.continents, strict=False)
        for number, (point, (name, bonus, _)) in enumerate(labelled):
            yield _svg_text(
                "bs-continent-name", point, f"{name} +{bonus}", style=_continent_style(number)
            )
        for (x, y), name in zip(self.geometry.centres, self._map.territories, strict=True):
            yield _svg_text(
                "bs-land-name", (x, y + NAME_BASELINE), _shortened(name), aria_hidden="true"
            )

    def _marker(self, land: int) -> str:
        owner, troops, clickable = self._owners[land], self._troops[land], self._overlay.clicks
        x, y = self.geometry.centres[land]
        shape = "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0z" if owner is None else TOKENS[owner].path
        count = "" if owner is None else str(troops)
        # Only one marker is a tab stop. The arrow keys reach the others.
        tab_stop = min(clickable or (0,))
        marker = tag(
            "g",
            f"bs-marker {self._clickable_class(land)}",
            tag("title", "", escape(self._description(land))),
            tag("circle", "bs-ring", r=_MARKER_RADIUS - 7 * (owner is None)),
            tag("path", f"bs-badge {self._unclaimed_class(land)}", d=shape),
            _svg_text(f"bs-troops {'bs-many' * (len(count) > 2)}", (0, 5), count),
            transform=f"translate({x:g} {y:g})",
            style=self._owner_style(land),
            data_territory=land,
            role="img" if clickable is None else "button",
            tabindex=None if clickable is None else -(land != tab_stop),
            aria_disabled=clickable is not None and land not in clickable and "true",
            aria_label=self._description(land),
        )
        # The message goes on a parent, because an element whose message changes loses the focus.
        return tag("g", "", marker, **self._click_attributes(land))

    def _notes(self) -> Iterator[str]:
        notes, names = self._overlay.notes, map(_shortened, self._map.territories)
        for land, box in place_badges(self.geometry.centres, names, notes).items():
            x, y, width, height = (f"{length:g}" for length in box)
            background = tag("rect", x=x, y=y, width=width, height=height, rx=7)
            words = _svg_text("", (box.left + box.width / 2, box.top + 11), notes[land])
            yield tag("g", "bs-odds", background, words, aria_hidden="true")

    def _description(self, land: int) -> str:
        name, owner, troops = self._map.territories[land], self._owners[land], self._troops[land]
        if owner is None:
            return f"{name}: unclaimed"
        note = f", {self._overlay.notes[land]}" if land in self._overlay.notes else ""
        return f"{name}: {self._names[owner]}, {troop_count(troops)}{note}"

    def _owner_style(self, land: int) -> str:
        owner = self._owners[land]
        return "" if owner is None else f"--bs-owner:{TOKENS[owner].colour}"

    def _unclaimed_class(self, land: int) -> str:
        return "bs-unclaimed" if self._owners[land] is None else ""

    def _clickable_class(self, land: int) -> str:
        return "bs-open" if land in (self._overlay.clicks or ()) else ""


def _continent_style(continent: int) -> str:
    if continent < len(_CONTINENT_COLOURS):
        return f"--bs-continent:{_CONTINENT_COLOURS[continent]}"
    # Steps of the golden angle keep any number of hues apart.
    return f"--bs-continent:hsl({continent * 137.5 % 360:g} 55% 52%)"


def _shortened(name: str) -> str:
    """Abbreviate a long name, as in "W. Europe". The tooltip has the full name."""
    first, _, rest = name.partition(" ")
    if len(name) > 12 and first in ("Northern", "Southern", "Eastern", "Western", "Central"):
        return f"{first[0]}. {rest}"[:18]
    return name if len(name) <= 21 else f"{name[:19]}…"


def _path(lines: Iterable[Line], ending: str = "") -> str:
    return "".join(f"M{' '.join(f'{x:.0f},{y:.0f}' for x, y in line)}{ending}" for line in lines)


def _svg_text(classes: str, point: Point, label: str, **attributes: str) -> str:
    return tag("text", classes, escape(label), x=f"{point[0]:g}", y=f"{point[1]:g}", **attributes)


def _arrow(geometry: Geometry, source: int, target: int) -> tuple[Line, ...]:
    """Return the lines of an arrow between two markers, which may wrap around the map's edge."""
    start, end = geometry.centres[source], geometry.centres[target]
    shafts: tuple[Line, ...] = ()
    if len(geometry.routes.get((min(source, target), max(source, target)), ())) > 1:
        leaves, enters = (0, geometry.size[0]) if start[0] < end[0] else (geometry.size[0], 0)
        shafts, start = ((start, (leaves, start[1])),), (enters, end[1])
    heading = math.atan2(start[1] - end[1], start[0] - end[0])
    tip = _step(end, heading, _MARKER_RADIUS - 2)
    head = (_step(tip, heading - 0.55, 11), tip, _step(tip, heading + 0.55, 11))
    return (*shafts, (start, tip), head)


def _step(point: Point, heading: float, length: float) -> Point:
    return point[0] + length * math.cos(heading), point[1] + length * math.sin(heading)
