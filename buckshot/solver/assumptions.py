"""Describes the assumptions behind an answer: rules, opponent, depth and horizon."""

from __future__ import annotations

import functools

from buckshot.common.formatting import counted
from buckshot.engine.packing import engine_charges
from buckshot.knowledge.request import TO_THE_END, Request
from buckshot.model.opponents import MINIMISER, OPPONENT_NAMES, RIVALS, SCRIPTED_DEALER
from buckshot.model.presets import MODE_NAMES
from buckshot.model.rules import DEALER_FLAGS, RULE_FLAGS, Rules
from buckshot.solver.horizon import Horizon
from buckshot.solver.horizon_store import uses_fit, was_fitted_to
from buckshot.solver.rivals.features import MOST_CHARGES


def brief_assumptions(
    request: Request, horizon: Horizon, exact: bool, met_horizon: bool, limit: str | None
) -> str:
    """Return a line each for the rules and opponent, the depth searched, and any limit reached."""
    model = _describe_model(request.rules, request.opponent_model)
    lines = [model, _describe_depth(request, horizon, exact, met_horizon, limit is None)]
    return "\n".join([*lines, limit] if limit else lines)


def full_assumptions(request: Request, brief: str) -> str:
    """Return the `brief` assumptions, followed by the model of the other seats and the rules."""
    rules = request.rules.for_seats(len(request.position.seats))
    lines = [
        brief,
        f"A value is {request.seat}'s chance of being the last seat alive in this round.",
        _HOW_THEY_PLAY[request.opponent_model],
        f"The answer uses only what {request.seat} has seen. A shell that only another seat has "
        "seen is averaged over its possible types, with that seat knowing it.",
        "A seat that has not seen such a shell ranks its moves as if nobody had, and picks evenly "
        "among those that tie. No seat infers a shell from what another chose to do.",
    ]
    if rules.deals_items and request.search_reloads:
        sizes = dict.fromkeys(request.constants.fixed_deal_size[: len(request.position.seats)])
        size = " or ".join(counted(int(each), "item") for each in sizes)
        lines.append(
            f"A searched reload deals each seat one fixed hand of {size}, not a random one."
        )
    return "\n".join([*lines, _describe_settings(rules)])


_HOW_THEY_PLAY = {
    SCRIPTED_DEALER: "The dealer follows the game's script: he uses the first item in his hand "
    "whose test passes, and tosses his coin when he has no aim.",
    RIVALS: "Every seat plays for its own win, with every item, as this solver does. The chances "
    "hold among such players, and are no forecast against people, who hold grudges and make deals.",
    MINIMISER: "Every other seat plays to lower that chance, as a coalition that shares no "
    "knowledge, and never uses a glass or a phone. The values are this model's, not a forecast of "
    "any real player.",
}


@functools.lru_cache(maxsize=64)
def _describe_settings(rules: Rules) -> str:
    names = *RULE_FLAGS, *filter(rules.changes().__contains__, DEALER_FLAGS)
    rows = (f"  {name} = {rules.written(name)}: {Rules.about(name)}" for name in names)
    return "\n".join(["Settings:", *rows])


@functools.lru_cache(maxsize=64)
def _describe_model(rules: Rules, model: str) -> str:
    changes = ", ".join(f"{name}={rules.written(name)}" for name in rules.changes())
    setting = MODE_NAMES[rules.mode] + (f"; {changes}" if changes else "")
    opponent = {
        SCRIPTED_DEALER: f"the scripted dealer ({rules.dealer_brain} script)",
        RIVALS: "rivals who each play well for their own win",
        MINIMISER: "the minimiser, so these are that model's values",
    }[model]
    return f"{rules.preset.capitalize()} rules ({setting}), against {opponent}."


def _describe_depth(
    request: Request, horizon: Horizon, exact: bool, met_horizon: bool, complete: bool
) -> str:
    if exact:
        fixed = request.search_reloads and request.rules.deals_items
        deal = ", with one fixed deal at each reload" if fixed else ""
        return f"Exact: every line that matters was followed to the end of the round{deal}."
    if met_horizon and request.has_rivals:
        network = _describe_network(horizon, request)
        return f"Estimated: the next few moves are searched, and valued by {network}."
    if complete and not met_horizon:
        return "Estimated: searched to the end, as if each load were drawn afresh."
    if not complete or request.search_reloads == TO_THE_END:
        searched = "searched in part"
    elif request.search_reloads:
        searched = f"searched through {counted(request.search_reloads, 'reload')}"
        searched += " with one fixed deal" if request.rules.deals_items else ""
    else:
        searched = "this load is searched in full"
    valued_by = _describe_horizon(horizon, request)
    return f"Estimated: {searched}, and the next reload is valued by {valued_by}."


def _describe_horizon(horizon: Horizon, request: Request) -> str:
    """Name the horizon. If it is only a fallback, add the command that fits a better one."""
    position, rules, opponent = request.position, request.rules, request.opponent_model
    seats = len(position.seats)
    if horizon.rules is None:
        used = "each seat's share of the charges"
        if not uses_fit(rules, opponent, seats):
            return used
    elif not was_fitted_to(horizon, rules, opponent, seats):
        kind = "changed" if horizon.rules.changes() else "standard"
        used = f"the horizon of {kind} {MODE_NAMES[horizon.rules.mode]}"
    else:
        top = max(seat.maximum for seat in position.seats)
        if engine_charges(top, top, rules) <= horizon.most_charges[0]:
            return "a horizon fitted to these rules"
        command = _fit_command(rules.replace(charges=top), opponent, seats)
        return f"a horizon fitted to fewer charges and scaled, so roughly. To fit one: `{command}`"
    return f"{used}, since no fit matches. To fit one: `{_fit_command(rules, opponent, seats)}`"


def _describe_network(network: Horizon, request: Request) -> str:
    """Name the rivals' network. If it is only a fallback, add the command that fits another."""
    rules, seats = request.rules, request.position.seats
    assert network.rules is not None
    is_scaled = max(seat.charges for seat in seats) > MOST_CHARGES
    scaled = f", with the charges scaled down to {MOST_CHARGES}, so roughly" if is_scaled else ""
    if was_fitted_to(network, rules, RIVALS, len(seats)):
        return f"a network that learnt these rules by self-play{scaled}"
    kind = "changed" if network.rules.changes() else "standard"
    used = f"the network of {kind} {MODE_NAMES[network.rules.mode]}{scaled}"
    return f"{used}, since no fit matches. To fit one: `{_fit_command(rules, RIVALS, len(seats))}`"


def _fit_command(rules: Rules, opponent: str, seats: int) -> str:
    """Return the command that fits a horizon, or a Python call if no flags give these rules."""
    changes, opponent = rules.changes(), OPPONENT_NAMES[opponent]
    if rules.preset != "game" or changes.keys() - {*RULE_FLAGS, *DEALER_FLAGS, "charges"}:
        return f'buckshot.fit(rules, opponent="{opponent}", seats={seats}, quick=True)'
    options = {"mode": rules.mode, "opponent": opponent, "seats": seats}
    options |= {name.replace("_", "-"): rules.written(name) for name in changes}
    return "buckshot fit --quick " + " ".join(f"--{name} {text}" for name, text in options.items())
