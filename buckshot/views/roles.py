"""Draws a request's table, with the dealer and the advised seat labelled."""

from buckshot.draw.controls import Controls
from buckshot.draw.table import table_html, table_markup
from buckshot.knowledge.request import Request, choose_opponent
from buckshot.model.opponents import SCRIPTED_DEALER
from buckshot.model.seats import Seat


def request_markup(request: Request, controls: Controls | None) -> str:
    roles = seat_roles(request)
    return table_markup(request.position, request.rules, roles=roles, controls=controls)


def request_html(request: Request) -> str:
    return table_html(request.position, request.rules, roles=seat_roles(request))


def default_opponent(request: Request) -> str:
    """Return the opponent model that `advise` uses when none is named."""
    return choose_opponent(request.rules, len(request.position.seats), request.seat, None)


def seat_roles(request: Request) -> dict[Seat, str]:
    """Return the word drawn beside each seat that is not an ordinary opponent.

    It does not validate the request, because the editor also draws invalid ones.
    """
    has_dealer = (request.opponent or default_opponent(request)) == SCRIPTED_DEALER
    return ({Seat.P2: "dealer"} if has_dealer else {}) | {request.seat: "advised"}
