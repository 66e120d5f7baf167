"""`explain`: a move's outcomes, its risk and the likely replies."""

from __future__ import annotations

import threading
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from buckshot.analysis.explaining.lines import Forecast
from buckshot.analysis.explaining.tree import Node, NodeBuilder, Tree
from buckshot.common.errors import IllegalMoveError
from buckshot.common.formatting import counted
from buckshot.common.slices import Slices
from buckshot.common.usage import recorded
from buckshot.engine.packing import unpack_move
from buckshot.knowledge.request import Request, make_request
from buckshot.knowledge.sights import Sights
from buckshot.knowledge.starts import Starts, starts_in_slices
from buckshot.model.events import Started
from buckshot.model.limits import ADVICE_LIMITS, Limits
from buckshot.model.moves import Move
from buckshot.model.position import Position
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat
from buckshot.play.ledger import Ledger
from buckshot.solver.choices import choices, most_starts
from buckshot.solver.horizon import Horizon
from buckshot.solver.horizon_store import choose_horizon, opponent_for
from buckshot.solver.search import run_search

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go


class Reply(NamedTuple):
    """The first thing that another seat does after the move, and how likely that is."""

    seat: Seat
    move: Move
    chance: float


@dataclass(frozen=True, repr=False)
class Explanation:
    """What `explain` returns. It prints as a report, and draws itself in a notebook.

    Attributes:
        value: The advised seat's chance of winning after the move.
        outcomes: The outcomes that this seat can tell apart. Their values average to `value`, and
            `children()` continues from each.
        risk: The chance that the seat is out before its next turn or the next reload, if it plays
            the rest of this turn well.
        replies: The next move of another seat, likeliest first. Their chances sum to less than 1
            if it is possible that no other seat moves before then.
        limit: A sentence on the limit that was reached and the fallback used, or None.
    """

    position: Position
    rules: Rules
    opponent: str
    seat: Seat
    move: Move
    value: float
    outcomes: tuple[Node, ...]
    risk: float
    replies: tuple[Reply, ...]
    limit: str | None

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each outcome, likeliest first."""
        import pandas as pd

        rows = [(node.label, node.chance, node.value, str(node.position)) for node in self.outcomes]
        return pd.DataFrame(rows, columns=["outcome", "chance", "value", "position"])

    def plot(self) -> go.Figure:
        """Plot each outcome as a block, as wide as its chance and as high as its value."""
        from buckshot.draw.explain import explanation_figure

        return explanation_figure(self)

    def report(self) -> str:
        """Return the explanation as plain text."""
        lines = [f"{self.move}: {self.seat}'s chance of winning is {self.value:.4f}", ""]
        lines += ["  chance   value  outcome"]
        lines += [f"  {node.chance:.4f}  {node.value:.4f}  {node.label}" for node in self.outcomes]
        lines += ["", f"Risk that {self.seat} is out before its next turn: {self.risk:.4f}"]
        if self.replies:
            lines += ["The likely reply:"]
            lines += [f"  {chance:.4f}  {seat}: {move}" for seat, move, chance in self.replies]
        return "\n".join([*lines, self.limit] if self.limit else lines)

    def __str__(self) -> str:
        return self.report()

    def __repr__(self) -> str:
        outcomes = counted(len(self.outcomes), "outcome")
        return f"<Explanation of {self.move}: {self.value:.4f}, {outcomes}>"

    def _repr_html_(self) -> str:
        from buckshot.draw.explain import explanation_html

        return explanation_html(self)


@recorded
def explain(
    position: Position | str,
    move: Move | str,
    rules: Rules | None = None,
    *,
    opponent: str | None = None,
    seat: Seat | str = "p1",
    reloads: int | None = None,
    node_limit: int = ADVICE_LIMITS.node_limit,
    memory: int = ADVICE_LIMITS.memory,
    horizon: Horizon | None = None,
    cancel: threading.Event | None = None,
) -> Explanation:
    """Show the outcomes of a move that `advise` ranks, given as a `Move` or its label.

    The other arguments are as for `advise`.
    """
    request = make_request(position, rules, opponent_for(horizon, rules, opponent), seat, reloads)
    return run_search(explain_in_slices(request, move, Limits(node_limit, memory), horizon), cancel)


def explain_in_slices(
    request: Request,
    move: Move | str,
    limits: Limits = ADVICE_LIMITS,
    horizon: Horizon | None = None,
) -> Slices[Explanation]:
    """Compute `explain`, yielding between slices. An invalid request raises in the first."""
    request.validate()
    tree = Tree(request, limits, choose_horizon(request, horizon))
    starts = yield from starts_in_slices(request, most_starts(request, limits.node_limit))
    code = _ranked_move(request, starts, move)

    def build(builder: NodeBuilder) -> Slices[tuple[tuple[Node, ...], Forecast]]:
        lines = yield from builder.lines.of_move(starts, code)
        outcomes = yield from builder.outcomes(lines, Sights(request.position))
        return outcomes, (yield from builder.lines.forecast(lines))

    deepest = yield from tree.search(build)
    outcomes, forecast = deepest.result
    replies = (Reply(*act, chance) for act, chance in forecast.replies.items())
    limits_met = [deepest.limit] if deepest.limit else []
    if starts.calls_ignored:
        limits_met.append(f"It ignored {counted(starts.calls_ignored, 'unheard phone call')}.")
    return Explanation(
        position=request.position,
        rules=request.rules,
        opponent=request.opponent_model,
        seat=request.seat,
        move=unpack_move(code, starts.states[0]),
        value=min(sum((node.chance or 0.0) * node.value for node in outcomes), 1.0),
        outcomes=outcomes,
        risk=forecast.risk,
        replies=tuple(sorted(replies, key=lambda reply: -round(reply.chance, 12))),
        limit=" ".join(limits_met) or None,
    )


def _ranked_move(request: Request, starts: Starts, move: Move | str) -> int:
    ranked = choices(request, starts)
    if not ranked:
        raise IllegalMoveError(f"no seat has a move to choose in {request.position}")
    ledger = Ledger(request.rules, request.opponent_model, Started(request.position, request.seat))
    code = ledger.find_move(move)
    if code not in ranked:
        raise IllegalMoveError(f"the minimiser never chooses to {move}, so it is not ranked")
    return code
