"""What an answer rests on, in words."""

from __future__ import annotations

import functools

from buckshot.knowledge.request import TO_THE_END, Request
from buckshot.model.presets import MODE_NAMES
from buckshot.model.rules import RULE_FLAGS, Rules
from buckshot.solver.horizon import Horizon
from buckshot.solver.horizon_store import horizon_clause
from buckshot.solver.passes import counted


def brief_assumptions(
    request: Request, horizon: Horizon, exact: bool, met_horizon: bool, limit: str | None
) -> str:
    """The rule set and the opponent; how far the search looked; and any limit that it met."""
    model = _model(request.rules, request.scripted)
    lines = [model, _reach(request, horizon, exact, met_horizon, limit is None)]
    return "\n".join([*lines, limit] if limit else lines)


def full_assumptions(request: Request, brief: str) -> str:
    rules = request.rules.for_seats(len(request.position.seats))
    lines = [
        brief,
        f"A value is {request.seat}'s chance of being the last seat alive in this round.",
        _DEALER if request.scripted else _MINIMISER,
        f"The answer uses only what {request.seat} has seen. A shell that only another seat has "
        "seen is averaged over its possible types, with that seat knowing it.",
        "A seat that has not seen such a shell ranks its moves as if nobody had, and picks evenly "
        "among those that tie. No seat infers a shell from what another chose to do.",
    ]
    if rules.deals_items and request.search_reloads:
        size = counted(int(request.constants.fixed_deal_size), "item")
        lines.append(
            f"A searched reload deals each seat one fixed hand of {size}, not a random one."
        )
    return "\n".join([*lines, _settings(rules)])


_DEALER = (
    "The dealer follows the game's script: he uses the first item in his hand whose test passes, "
    "and tosses his coin when he has no aim."
)
_MINIMISER = (
    "Every other seat plays to lower that chance, as a coalition that shares no knowledge, and "
    "never uses a glass or a phone. The values are this model's, not a forecast of any real player."
)


@functools.lru_cache(maxsize=64)
def _settings(rules: Rules) -> str:
    rows = (f"  {name} = {rules.written(name)}: {Rules.about(name)}" for name in RULE_FLAGS)
    return "\n".join(["Settings:", *rows])


@functools.lru_cache(maxsize=64)
def _model(rules: Rules, scripted: bool) -> str:
    changes = ", ".join(f"{name}={rules.written(name)}" for name in rules.changes())
    setting = MODE_NAMES[rules.mode] + (f"; {changes}" if changes else "")
    if scripted:
        opponent = f"the scripted dealer ({rules.dealer_brain} script)"
    else:
        opponent = "the minimiser (opponent solver), so these are that model's values"
    return f"{rules.preset.capitalize()} rules ({setting}), against {opponent}."


def _reach(
    request: Request, horizon: Horizon, exact: bool, met_horizon: bool, complete: bool
) -> str:
    if exact:
        fixed = request.search_reloads and request.rules.deals_items
        deal = ", with one fixed deal at each reload" if fixed else ""
        return f"Exact: every line that matters was followed to the end of the round{deal}."
    if complete and not met_horizon:
        return "Estimated: searched to the end, as if each load were drawn afresh."
    if not complete or request.search_reloads == TO_THE_END:
        searched = "searched in part"
    elif request.search_reloads:
        searched = f"searched through {counted(request.search_reloads, 'reload')}"
        searched += " with one fixed deal" if request.rules.deals_items else ""
    else:
        searched = "this load is searched in full"
    valued_by = horizon_clause(horizon, request)
    return f"Estimated: {searched}, and the next reload is valued by {valued_by}."
