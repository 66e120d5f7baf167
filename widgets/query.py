"""What the widgets do with a request as it was typed."""

from __future__ import annotations

import threading
from typing import Any

import buckshot as bs
from buckshot.knowledge.request import Request, choose_opponent
from buckshot.model.opponents import SCRIPTED_DEALER


def advise_on(request: Request, node_limit: int, cancel: threading.Event) -> bs.Advice:
    options = _keywords(request)
    return bs.advise(
        request.position, request.rules, node_limit=node_limit, cancel=cancel, **options
    )


def explain_move(request: Request, move: bs.Move | str, cancel: threading.Event) -> bs.Explanation:
    return bs.explain(request.position, move, request.rules, cancel=cancel, **_keywords(request))


def code_of(request: Request) -> str:
    """Return Python that makes the same request."""
    options = [f"{name}={value!r}".replace("'", '"') for name, value in _keywords(request).items()]
    return (
        "import buckshot as bs\n\n"
        f"position = bs.{request.position!r}\n"
        f"rules = bs.{request.rules!r}\n"
        f"bs.advise({', '.join(['position', 'rules', *options])})"
    )


def usual_opponent(request: Request) -> str:
    """Return the opponent model that `advise` uses when none is named."""
    return choose_opponent(request.rules, len(request.position.seats), request.seat, None)


def roles_of(request: Request) -> dict[bs.Seat, str]:
    """Return the word drawn beside each seat that is not an ordinary opponent."""
    has_dealer = (request.opponent or usual_opponent(request)) == SCRIPTED_DEALER
    return ({bs.Seat.P2: "dealer"} if has_dealer else {}) | {request.seat: "advised"}


def _keywords(request: Request) -> dict[str, Any]:
    seat = None if request.seat is bs.Seat.P1 else str(request.seat)
    options = {"opponent": request.opponent, "seat": seat, "reloads": request.reloads}
    return {name: value for name, value in options.items() if value is not None}
