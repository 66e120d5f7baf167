"""What the dealer's quirks cost him.

No rule switches a quirk off. So each is priced where it fires in a played round: p1's chance as the
script goes on, less p1's chance had he been put right that once.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from buckshot.analysis.batches.running import batch
from buckshot.common.estimates import Estimate
from buckshot.common.jobs.chunks import stop_if_cancelled
from buckshot.common.jobs.progress import Progress
from buckshot.engine import calls
from buckshot.engine.bits import get, put
from buckshot.engine.constants import Constants
from buckshot.engine.dealer import Reason, is_scripted, learn
from buckshot.engine.hands import (
    ADRENALINE,
    BEER,
    CIGARETTES,
    GLASS,
    INVERTER,
    copies_of,
    first_slot,
    holds,
)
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
from buckshot.model.opponents import MINIMISER, OPPONENTS
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat
from buckshot.play.round import play_round
from buckshot.play.table import Table
from buckshot.solver.search import Depth, Search
from buckshot.studies.items import DIGITS, NODE_LIMIT, Row, by_round, mean_of, win_chance
from buckshot.studies.stored import Part, Study

Lottery = list[tuple[float, State]]


class Fork(NamedTuple):
    """The states that can follow, with their chances: as scripted, and with the quirk mended."""

    scripted: Lottery
    mended: Lottery


class QuirkPrice(NamedTuple):
    """`cost` is p1's gain a round, which is the dealer's loss. It fired `cases` times."""

    name: str
    cases: int
    cost: Estimate


def _edited(state: State, mended: State) -> Fork:
    return Fork([(1.0, state)], [(1.0, mended)])


def _instead(step: Step, move: int, rules: Constants) -> Fork:
    """His next act, over both sides of his coin, against `move`."""

    def lottery(moves: list[tuple[int, float]]) -> Lottery:
        return [
            (chance * outcome.chance, outcome.state)
            for each, chance in moves
            for outcome in calls.outcomes(step.before, each, rules)
        ]

    scripted = calls.dealer_moves(step.before, rules)
    return Fork(lottery(scripted), lottery([(put(move, REASON, Reason.WANTS_ITEM), 1.0)]))


def _drank_a_known_blank(step: Step) -> bool:
    return get(step.move, ITEM) == BEER and shared(step.before, BELIEF) == BELIEVES_BLANK


def stale_memory(step: Step, rules: Constants) -> Fork | None:
    """His aim at himself, and in story mode his belief, outlast the blank that he drank away."""
    if not _drank_a_known_blank(step) or shared(step.after, AIM) != AIM_SELF:
        return None
    return _edited(step.after, with_shared(with_shared(step.after, AIM, NO_AIM), BELIEF, NO_BELIEF))


def beer_first(step: Step, rules: Constants) -> Fork | None:
    """He drinks because the beer is older, while his glass or his inverter also applies."""
    better = INVERTER if shared(step.before, BELIEF) == BELIEVES_BLANK else GLASS
    hand = of_seat(step.before, DEALER, HAND)
    stale = not rules.endless_dealer and better == INVERTER
    if get(step.move, ITEM) != BEER or not holds(hand, better) or stale:
        return None
    return _instead(step, use_of(better, DEALER, first_slot(copies_of(hand, better))), rules)


def _tosses(step: Step) -> bool:
    return get(step.move, REASON) == Reason.COIN


def level_coin(step: Step, rules: Constants) -> Fork | None:
    """On level counts he tosses for whom to shoot. Mended, he shoots p1."""
    if not _tosses(step) or shared(step.before, LIVE) != shared(step.before, BLANK):
        return None
    return _instead(step, shot_at(PLAYER), rules)


def no_counting(step: Step, rules: Constants) -> Fork | None:
    """In story mode he tosses on uneven counts too. Mended, he goes with the majority."""
    live, blank = shared(step.before, LIVE), shared(step.before, BLANK)
    if rules.endless_dealer or not _tosses(step) or live == blank:
        return None
    if not (live and blank):
        return _edited(step.before, learn(step.before, int(live > 0)))
    return _instead(step, shot_at(PLAYER if live > blank else DEALER), rules)


def stale_cigarettes(step: Step, rules: Constants) -> Fork | None:
    """An outdated list of p1's cigarettes changes whether he takes his medicine."""
    state = step.before
    in_reach = holds(of_seat(state, DEALER, HAND), ADRENALINE) and holds(
        of_seat(state, PLAYER, HAND), CIGARETTES
    )
    mended = with_shared(state, LIST_CIGS, int(in_reach))
    if calls.dealer_moves(state, rules) == calls.dealer_moves(mended, rules):
        return None
    return _edited(state, mended)


_FORKS: dict[str, Callable[[Step, Constants], Fork | None]] = {
    "Stale memory after beer": stale_memory,
    "Beer before a better item": beer_first,
    "Coin on level counts": level_coin,
    "No counting": no_counting,
    "Stale cigarette list": stale_cigarettes,
}


def quirks_in_round(rules: Rules, seed: tuple[int, int]) -> Row:
    """What p1 gained each time that a quirk fired, in a round that the solver played."""
    stop_if_cancelled()
    table = play_round(["solver", "dealer"], rules, seed=seed, node_limit=NODE_LIMIT).table
    request = make_request(Table(rules, seed=seed).view(Seat.P1), rules, "dealer")
    gains: dict[str, list[float]] = {}
    with Search(request) as search:

        def mean_value(lottery: Lottery) -> float:
            search.begin(Depth(request.search_reloads), NO_NODE_LIMIT)
            return sum(chance * search.value_of(state) for chance, state in lottery)

        for step in table.steps:
            if not is_scripted(step.move):
                continue
            for name, quirk in _FORKS.items():
                if fork := quirk(step, request.constants):
                    gain = mean_value(fork.scripted) - mean_value(fork.mended)
                    gains.setdefault(name, []).append(round(gain, DIGITS))
    return gains


def quirk_prices(rows: Sequence[Row]) -> list[QuirkPrice]:
    """From rows of `quirks_in_round`: each quirk that fired, the dearest first."""
    found = [
        QuirkPrice(name, cases, mean_of([sum(row.get(name, ())) for row in rows]))
        for name in _FORKS
        if (cases := sum(len(row.get(name, ())) for row in rows))
    ]
    return sorted(found, key=lambda price: -price.cost.value)


def against_minimiser(rules: Rules, seed: tuple[int, int]) -> Row:
    """An opening's value against the script and against the minimiser."""
    opening = Table(rules, seed=seed).view(Seat.P1)
    return {kind: round(win_chance(opening, rules, kind), DIGITS) for kind in OPPONENTS}


def _solver_winners(rules: Rules, *, seed: int, progress: Progress, rounds: int) -> str:
    return batch(rounds, rules, seed=seed, progress=progress, resume=False).winners


QUIRKS = Study(
    "quirks",
    {
        "don": by_round(quirks_in_round, Rules.game(), 2000),
        "story2": by_round(quirks_in_round, Rules.game("story2"), 600),
        "story brain": Part(_solver_winners, Rules.game(dealer_brain="story"), {"rounds": 2000}),
        "minimiser": by_round(against_minimiser, Rules.game(), 120, MINIMISER),
    },
)
