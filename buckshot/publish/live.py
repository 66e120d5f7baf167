"""Marks an editor's still with what `static/live.js` needs to make it work in the browser."""

from __future__ import annotations

from buckshot.common.errors import BuckshotError
from buckshot.draw.markup import div
from buckshot.knowledge.links import write_fragment
from buckshot.knowledge.request import Request
from buckshot.solver.horizon_store import fit_path, uses_fit

LIVE_MARK = '<div class="live-editor"'


def live_editor(still: str, request: Request) -> str:
    """Wrap a still with its link, and with the author's own horizon if its answer used one."""
    link, seats = write_fragment(request), len(request.position.seats)
    try:
        path = fit_path(request.rules, request.opponent_model, seats)
    except BuckshotError:  # The still shows this error in place of an answer.
        return div("live-editor", still, data_link=link)
    is_used = uses_fit(request.rules, request.opponent_model, seats) and path.is_file()
    return div(
        "live-editor",
        still,
        data_link=link,
        data_fit_name=f"{path.parent.name}/{path.name}",
        data_fit=path.read_text("utf-8", errors="replace") if is_used else None,
    )
