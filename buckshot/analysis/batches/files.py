"""Validates a saved batch."""

from __future__ import annotations

import re
from typing import Any

from buckshot.analysis.batches.calibration import Tenth
from buckshot.common import settings, shapes
from buckshot.common.estimates import Estimate
from buckshot.model.position import Position
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat

FILE_VERSION = 2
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
    "moves": ([str], None),
}


def parse_batch(body: object) -> dict[str, Any]:
    """Return the fields of a `Batch`, or raise a `ValueError` that names the fault."""
    body = {"moves": None} | shapes.parse(body, dict)  # Version 1 kept none.
    fields = shapes.parse(body, {"rounds": int, "wins": int, **_FIELDS})
    winners, seat = fields["winners"], fields["seat"]
    counts = len(winners), winners.count(str(seat + 1))
    if not re.fullmatch("[1-4]+", winners) or counts != (fields["rounds"], fields["wins"]):
        raise ValueError("its winners do not agree with its rounds and wins")
    if fields["moves"] is not None and len(fields["moves"]) != len(winners):
        raise ValueError("its moves do not agree with its rounds")
    if seat >= len(fields["players"]):
        raise ValueError(f"its players do not include {seat}")
    return {name: fields[name] for name in _FIELDS}
