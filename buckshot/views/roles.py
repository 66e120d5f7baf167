"""Who sits in each seat of a request's table."""

from buckshot.knowledge.request import Request, choose_opponent
from buckshot.model.opponents import SCRIPTED_DEALER
from buckshot.model.seats import Seat


def default_opponent(request: Request) -> str:
    """Return the opponent model that `advise` uses when none is named."""
    return choose_opponent(request.rules, len(request.position.seats), request.seat, None)


def seat_roles(request: Request) -> dict[Seat, str]:
    """Return the word drawn beside each seat that is not an ordinary opponent.

    The request need not be valid, since a table is also drawn beside the reason that it is not.
    """
    has_dealer = (request.opponent or default_opponent(request)) == SCRIPTED_DEALER
    return ({Seat.P2: "dealer"} if has_dealer else {}) | {request.seat: "advised"}
