"""Places the small badges beside territories' markers, where they cover no name and no number."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from buckshot.risk.draw.geometry import Point

NAME_BASELINE = 23  # Below the centre of the marker.

_NAME_HEIGHT, _NAME_LETTER_WIDTH = 11, 5.4
_BADGE_HEIGHT, _BADGE_LETTER_WIDTH = 14, 8
_MARKER_SIZE = 26


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def overlap(self, other: Box) -> float:
        """Return the area that two boxes share."""
        right = min(self.left + self.width, other.left + other.width)
        bottom = min(self.top + self.height, other.top + other.height)
        across, down = right - max(self.left, other.left), bottom - max(self.top, other.top)
        return max(across, 0) * max(down, 0)


def place_badges(
    centres: Sequence[Point], names: Iterable[str], badges: Mapping[int, str]
) -> dict[int, Box]:
    """Give each territory's badge the first place around its marker that covers the least."""
    taken = []
    for (x, y), name in zip(centres, names, strict=True):
        width, half = _NAME_LETTER_WIDTH * len(name), _MARKER_SIZE / 2
        taken.append(Box(x - width / 2, y + NAME_BASELINE + 2 - _NAME_HEIGHT, width, _NAME_HEIGHT))
        taken.append(Box(x - half, y - half, _MARKER_SIZE, _MARKER_SIZE))
    placed = {}
    for land, words in badges.items():
        places = _places(centres[land], 6 + _BADGE_LETTER_WIDTH * len(words))
        placed[land] = min(places, key=lambda box: sum(map(box.overlap, taken)))
        taken.append(placed[land])
    return placed


def _places(centre: Point, width: float) -> Iterator[Box]:
    """Yield the places above a marker, beside it, at its upper corners, and below its name."""
    (x, y), half = centre, _MARKER_SIZE / 2
    middle, right, left = x - width / 2, x + half, x - half - width
    above, level, below = y - half - _BADGE_HEIGHT, y - _BADGE_HEIGHT / 2, y + NAME_BASELINE + 3
    corners = [(middle, above), (right, level), (left, level), (right, above), (left, above)]
    for corner in (*corners, (middle, below)):
        yield Box(*corner, width, _BADGE_HEIGHT)
