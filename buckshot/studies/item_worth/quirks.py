"""The cost to the dealer of each quirk in his script.

Each is measured where it occurs in a played round. Its cost is
p1's win chance under the script, minus p1's win chance with that one occurrence corrected.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from buckshot.common.estimates import Estimate
from buckshot.common.jobs.chunks import stop_if_cancelled
from buckshot.engine import calls, hands
from buckshot.engine.bits import get, put
from buckshot.engine.constants import Constants
from buckshot.engine.dealer import Reason, is_scripted, learn
from buckshot.engine.moves import ITEM, REASON, shot_at, use_of
from buckshot.engine.state import (
    AIM,
    AIM_SELF,
    BELIEF,
    BELIEVES_BLANK,
    BLANK,
    DEALER,
    HAND,
    LIST_CIGS,
    LIVE,
    NO_AIM,
    NO_BELIEF,
    PLAYER,
    State,
    of_seat,
    shared,
    with_shared,
)
from buckshot.knowledge.request import make_request
from buckshot.knowledge.steps import Step
from buckshot.model.limits import NO_NODE_LIMIT
from buckshot.model.opponents import MINIMISER, SCRIPTED_DEALER
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat
from buckshot.play.round import play_round
from buckshot.play.table import Table
from buckshot.solver.exhaustive import ExhaustiveSearch
from buckshot.solver.search import Depth
from buckshot.studies.item_worth.sampling import (
    DIGITS,
    NODE_LIMIT,
    Row,
    batch_winners,
    by_round,
    win_chance,
)
from buckshot.studies.stored import Part, Study
from buckshot.studies.summaries import mean_of

Distribution = list[tuple[float, State]]


class Fork(NamedTuple):
    """The possible next states and their probabilities, as scripted and as corrected."""

    scripted: Distribution
    corrected: Distribution


class QuirkPrice(NamedTuple):
    """A quirk, how often it occurred, and the win chance that it gives p1 per round."""

    name: str
    cases: int
    cost: Estimate


def _compare_states(state: State, corrected: State) -> Fork:
    return Fork([(1.0, state)], [(1.0, corrected)])


def _compare_moves(step: Step, move: int, rules: Constants) -> Fork:
    """Compare the dealer's scripted move, including any coin toss, with `move`."""

    def distribution(moves: list[tuple[int, float]]) -> Distribution:
        return [
            (chance * outcome.chance, outcome.state)
            for each, chance in moves
            for outcome in calls.outcomes(step.before, each, rules)
        ]

    scripted = calls.dealer_moves(step.before, rules)
    return Fork(distribution(scripted), distribution([(put(move, REASON, Reason.WANTS_ITEM), 1.0)]))


def stale_memory(step: Step, rules: Constants) -> Fork | None:
    """After ejecting a known blank he still aims at himself, and in story mode expects a blank."""
    knew_blank = shared(step.before, BELIEF) == BELIEVES_BLANK
    if get(step.move, ITEM) != hands.BEER or not knew_blank or shared(step.after, AIM) != AIM_SELF:
        return None
    corrected = with_shared(with_shared(step.after, AIM, NO_AIM), BELIEF, NO_BELIEF)
    return _compare_states(step.after, corrected)


def beer_first(step: Step, rules: Constants) -> Fork | None:
    """He uses beer because it is his older item, though his glass or inverter also applies."""
    better = hands.INVERTER if shared(step.before, BELIEF) == BELIEVES_BLANK else hands.GLASS
    hand = of_seat(step.before, DEALER, HAND)
    stale = rules.dealer_keeps_belief and better == hands.INVERTER
    if get(step.move, ITEM) != hands.BEER or not hands.holds(hand, better) or stale:
        return None
    slot = hands.first_slot(hands.copies_of(hand, better))
    return _compare_moves(step, use_of(better, DEALER, slot), rules)


def _is_coin_toss(step: Step) -> bool:
    return get(step.move, REASON) == Reason.COIN


def coin_on_equal_counts(step: Step, rules: Constants) -> Fork | None:
    """With equal counts he picks his target by a coin toss. Corrected, he shoots p1."""
    if not _is_coin_toss(step) or shared(step.before, LIVE) != shared(step.before, BLANK):
        return None
    return _compare_moves(step, shot_at(PLAYER), rules)


def no_counting(step: Step, rules: Constants) -> Fork | None:
    """In story mode he tosses the coin on unequal counts too. Corrected, he follows the odds."""
    live, blank = shared(step.before, LIVE), shared(step.before, BLANK)
    if rules.dealer_counts or not _is_coin_toss(step) or live == blank:
        return None
    if not (live and blank):
        return _compare_states(step.before, learn(step.before, int(live > 0)))
    return _compare_moves(step, shot_at(PLAYER if live > blank else DEALER), rules)


def stale_cigarettes(step: Step, rules: Constants) -> Fork | None:
    """An outdated list of p1's cigarettes changes whether he takes his medicine."""
    state = step.before
    has_adrenaline = hands.holds(of_seat(state, DEALER, HAND), hands.ADRENALINE)
    in_reach = has_adrenaline and hands.holds(of_seat(state, PLAYER, HAND), hands.CIGARETTES)
    corrected = with_shared(state, LIST_CIGS, int(in_reach))
    if calls.dealer_moves(state, rules) == calls.dealer_moves(corrected, rules):
        return None
    return _compare_states(state, corrected)


_QUIRKS_BY_NAME: dict[str, Callable[[Step, Constants], Fork | None]] = {
    "Stale memory after beer": stale_memory,
    "Beer before a better item": beer_first,
    "Coin on level counts": coin_on_equal_counts,
    "No counting": no_counting,
    "Stale cigarette list": stale_cigarettes,
}


def quirks_in_round(rules: Rules, seed: tuple[int, int]) -> Row:
    """Play a round with the solver, and record p1's gain from each occurrence of a quirk."""
    stop_if_cancelled()
    table = play_round(["solver", "dealer"], rules, seed=seed, node_limit=NODE_LIMIT).table
    request = make_request(Table(rules, seed=seed).view(Seat.P1), rules, "dealer")
    gains: dict[str, list[float]] = {}
    with ExhaustiveSearch(request) as search:

        def mean_value(distribution: Distribution) -> float:
            search.begin(Depth(request.search_reloads), NO_NODE_LIMIT)
            return sum(chance * search.value_of(state) for chance, state in distribution)

        for step in table.steps:
            if not is_scripted(step.move):
                continue
            for name, quirk in _QUIRKS_BY_NAME.items():
                if fork := quirk(step, request.constants):
                    gain = mean_value(fork.scripted) - mean_value(fork.corrected)
                    gains.setdefault(name, []).append(round(gain, DIGITS))
    return gains


def quirk_prices(rows: Sequence[Row]) -> list[QuirkPrice]:
    """Summarise rows of `quirks_in_round`, with the most costly quirk first."""
    found = [
        QuirkPrice(name, cases, mean_of([sum(row.get(name, ())) for row in rows]))
        for name in _QUIRKS_BY_NAME
        if (cases := sum(len(row.get(name, ())) for row in rows))
    ]
    return sorted(found, key=lambda price: -price.cost.value)


def against_minimiser(rules: Rules, seed: tuple[int, int]) -> Row:
    """Measure an opening's value against the scripted dealer and against the minimiser."""
    opening = Table(rules, seed=seed).view(Seat.P1)
    kinds = SCRIPTED_DEALER, MINIMISER
    return {kind: round(win_chance(opening, rules, kind), DIGITS) for kind in kinds}


QUIRKS = Study(
    "quirks",
    {
        "don": by_round(quirks_in_round, Rules.game(), 2000),
        "story2": by_round(quirks_in_round, Rules.game("story2"), 600),
        "story brain": Part(batch_winners, Rules.game(dealer_brain="story"), {"rounds": 2000}),
        "minimiser": by_round(against_minimiser, Rules.game(), 120, MINIMISER),
    },
)
