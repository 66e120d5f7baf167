"""The shapes and positions of territories: the drawn world map, or an automatic layout."""

from __future__ import annotations

import functools
import itertools
import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import resources

import numpy as np
from numpy.typing import NDArray

from buckshot.risk.maps import Map

Point = tuple[float, float]
Line = tuple[Point, ...]
Border = tuple[int, int]
Groups = Sequence[tuple[int, ...]]

_ISLAND_RADIUS = 34
_ISLAND_GAP = 96
_SMALLEST_SIZE = (1000.0, 300.0)
# A border between continents is drawn this much longer, which clusters each continent.
_CONTINENT_GAP = 1.7
_ITERATIONS = 200
_BENDS = (0, 20, -20, 36, -36, 52, -52)
_ROUTE_POINTS = 13


@dataclass(frozen=True)
class Geometry:
    """A map's shapes. `routes` has the lines that join neighbours whose shapes do not touch."""

    size: Point
    centres: tuple[Point, ...]
    outlines: tuple[tuple[Line, ...], ...]
    routes: Mapping[Border, tuple[Line, ...]]
    continent_labels: tuple[Point, ...] = ()

    @functools.cached_property
    def shared_edges(self) -> Mapping[Border, tuple[Line, ...]]:
        """The edges along which two territories touch."""
        first_seen: dict[Line, int] = {}
        shared: dict[Border, tuple[Line, ...]] = {}
        for territory, outlines in enumerate(self.outlines):
            for outline in outlines:
                for ends in itertools.pairwise((*outline, outline[0])):
                    edge = tuple(sorted(ends))
                    other = first_seen.setdefault(edge, territory)
                    if other != territory:
                        shared[other, territory] = (*shared.get((other, territory), ()), edge)
        return shared


@functools.lru_cache(maxsize=8)
def map_geometry(game_map: Map) -> Geometry:
    """Return the drawn world if the map has its borders, and otherwise a layout of islands."""
    neighbours, continents = game_map.neighbours, [each.territories for each in game_map.continents]
    borders = {(a, b) for a, others in enumerate(neighbours) for b in others if a < b}
    world, world_continents = _world()
    land = set(world.shared_edges)
    if len(neighbours) != len(world.centres) or not land <= borders <= land | set(world.routes):
        return _islands(len(neighbours), sorted(borders), continents)
    routes = {border: lines for border, lines in world.routes.items() if border in borders}
    labels = tuple(world_continents.get(frozenset(members)) for members in continents)
    placed = tuple(label for label in labels if label) if all(labels) else ()
    return Geometry(world.size, world.centres, world.outlines, routes, placed)


@functools.cache
def _world() -> tuple[Geometry, dict[frozenset[int], Point]]:
    """Load the drawn world, and the position of each continent's label."""
    file = resources.files("buckshot.risk.draw") / "world.json"
    data = json.loads(file.read_text(encoding="utf-8"))
    geometry = Geometry(
        tuple(data["size"]),
        tuple(tuple(shape["centre"]) for shape in data["territories"]),
        tuple(_lines(shape["outlines"]) for shape in data["territories"]),
        {tuple(route["between"]): _lines(route["lines"]) for route in data["routes"]},
    )
    labels = {
        frozenset(range(continent["first"], continent["last"] + 1)): tuple(continent["label"])
        for continent in data["continents"]
    }
    return geometry, labels


def _lines(written: Sequence[str]) -> tuple[Line, ...]:
    pairs = ((point.split(",") for point in line.split()) for line in written)
    return tuple(tuple((float(x), float(y)) for x, y in line) for line in pairs)


def _islands(count: int, borders: Sequence[Border], continents: Groups) -> Geometry:
    points = _stress_layout(_distances(count, borders, continents)) * _ISLAND_GAP * 1.4
    # Compress towards a screen's aspect ratio, since empty space only shrinks the numbers.
    room = np.array([2.1, 1.0]) * math.sqrt(count) * _ISLAND_GAP * 0.85
    points = _spread(points * room / np.maximum(np.ptp(points, axis=0), room))
    low, high = points.min(axis=0), points.max(axis=0)
    size = np.maximum(high - low + _ISLAND_GAP * 1.2, _SMALLEST_SIZE).round()
    centres = tuple((x, y) for x, y in (points + (size - low - high) / 2).round().tolist())
    return Geometry(
        (float(size[0]), float(size[1])),
        centres,
        tuple((_island(centre),) for centre in centres),
        {border: (_route(np.array(centres), border),) for border in borders},
    )


def _route(centres: NDArray[np.float64], border: Border) -> Line:
    """Return a line between two islands, curved if a straight one would cross a third."""
    start, end = centres[list(border)]
    others = np.delete(centres, border, axis=0)
    along = np.linspace(0, 1, _ROUTE_POINTS)[:, None]
    sideways = (end - start)[::-1] * (1, -1) / max(math.dist(start, end), 1)
    best, best_clearance = np.array([start, end]), -1.0
    for bend in _BENDS:
        points = start + along * (end - start) + 4 * along * (1 - along) * bend * sideways
        clearance = np.linalg.norm(points[:, None] - others, axis=2).min(initial=math.inf)
        if clearance > best_clearance:
            best, best_clearance = points if bend else best, clearance
        if clearance > _ISLAND_RADIUS + 5:
            break
    return tuple((x, y) for x, y in best.round().tolist())


def _distances(count: int, borders: Sequence[Border], continents: Groups) -> NDArray[np.float64]:
    """Return the length of the shortest path between every two territories (Floyd-Warshall)."""
    home = {territory: index for index, members in enumerate(continents) for territory in members}
    distances: NDArray[np.float64] = np.full((count, count), np.inf)
    np.fill_diagonal(distances, 0)
    for a, b in borders:
        distances[a, b] = distances[b, a] = 1 if home.get(a) == home.get(b) else _CONTINENT_GAP
    for via in range(count):
        distances = np.minimum(distances, distances[:, via, None] + distances[via])
    return distances


def _stress_layout(distances: NDArray[np.float64]) -> NDArray[np.float64]:
    """Place points at about these distances by stress majorisation, long axis horizontal."""
    west = distances[0].argmax()
    east = distances[west].argmax()
    north = np.minimum(distances[west], distances[east]).argmax()
    # The nudge separates territories that are equally far from all three.
    angles = np.arange(len(distances)) * math.pi * (3 - math.sqrt(5))
    nudge = 0.2 * np.column_stack([np.cos(angles), np.sin(angles)])
    points = np.column_stack([(distances[west] - distances[east]) / 2, distances[north]]) + nudge
    weights = np.divide(1, distances**2, out=np.zeros_like(distances), where=distances > 0)
    for _ in range(_ITERATIONS):
        wanted = points + distances[..., None] * _directions(points)[0]
        pulled = (weights[..., None] * wanted).sum(axis=1) / weights.sum(axis=1, keepdims=True)
        points = (points + pulled) / 2
    x, y = (points - points.mean(axis=0)).T
    tilt = math.atan2(2 * x @ y, x @ x - y @ y) / 2
    cos, sin = math.cos(tilt), math.sin(tilt)
    return np.column_stack([x * cos + y * sin, y * cos - x * sin])


def _spread(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """Push apart islands that are too close together."""
    for _ in range(_ITERATIONS):
        directions, lengths = _directions(points)
        crowding = np.maximum(_ISLAND_GAP - lengths, 0)
        points = points + (directions * crowding[..., None]).sum(axis=1) / 3
    return points


def _directions(points: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return the unit vector and the distance between every two points."""
    offsets = points[:, None] - points
    lengths = np.hypot(offsets[..., 0], offsets[..., 1])
    return offsets / np.maximum(lengths, 1e-9)[..., None], lengths


def _island(centre: Point) -> Line:
    angles = (math.tau * corner / 6 for corner in range(6))
    x, y = centre
    return tuple(
        (round(x + _ISLAND_RADIUS * math.cos(angle)), round(y + _ISLAND_RADIUS * math.sin(angle)))
        for angle in angles
    )
