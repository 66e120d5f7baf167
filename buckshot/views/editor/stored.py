"""An editor's request as JSON values, as the app's screens and a notebook's cells store it."""

import json
from typing import Any

from buckshot.common import shapes
from buckshot.knowledge.request import Request
from buckshot.model.opponents import read_opponent
from buckshot.model.position import Position
from buckshot.model.rules import Rules, read_reloads
from buckshot.model.seats import Seat

_REQUEST = shapes.fields_of(
    Request,
    {
        "position": Position.parse,
        "rules": Rules.from_dict,
        "opponent": read_opponent,
        "seat": Seat.parse,
        "reloads": read_reloads,
    },
)


def request_to_dict(request: Request) -> dict[str, Any]:
    return {
        "position": str(request.position),
        "rules": json.loads(json.dumps(request.rules.to_dict())),  # Lists, as they are read back.
        "opponent": request.opponent,
        "seat": str(request.seat),
        "reloads": request.reloads,
    }


def request_from_dict(fields: object) -> Request:
    """Parse each part. They need not fit together, since the editor also shows such requests."""
    request: Request = shapes.parse(fields, _REQUEST)
    return request
