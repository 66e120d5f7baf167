"""Reads and validates a saved batch."""

from __future__ import annotations

import re
from typing import Any

from buckshot.analysis.batches.calibration import Tenth
from buckshot.common import settings, shapes, storage
from buckshot.common.estimates import Estimate
from buckshot.model.position import Position
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat

FILE_VERSION = 1
CHANCE_SHAPE = shapes.Object(dict.fromkeys(Estimate._fields, settings.chance), build=Estimate)

_TENTH_SHAPE = {
    **dict.fromkeys(("low", "high", "quoted", "won"), float),
    **dict.fromkeys(("decisions", "rounds"), int),
    "error": (float, None),
}
_FIELDS = {
    **dict.fromkeys(("seed", "node_limit", "searches", "limited_searches"), int),
    **dict.fromkeys(("horizon", "command"), (str, None)),
    "rules": Rules.from_dict,
    "players": [str],
    "seat": Seat.parse,
    "reloads": (int, None),
    "start": (None, Position.parse),
    "winners": str,
    "mean_quoted": (float, None),
    "calibration": [shapes.Object(_TENTH_SHAPE, build=Tenth)],
    "luck_adjusted": (CHANCE_SHAPE, None),
}


def read_batch(path: storage.PathLike) -> dict[str, Any]:
    """Return the fields of the `Batch` in a file."""
    shape = {"rounds": int, "wins": int, **_FIELDS}
    with storage.loading(path, "batch", FILE_VERSION, shape) as body:
        winners, seat = body["winners"], body["seat"]
        counts = len(winners), winners.count(str(seat + 1))
        if not re.fullmatch("[1-4]+", winners) or counts != (body["rounds"], body["wins"]):
            raise ValueError("its winners do not agree with its rounds and wins")
        if seat >= len(body["players"]):
            raise ValueError(f"its players do not include {seat}")
    return {name: body[name] for name in _FIELDS}
