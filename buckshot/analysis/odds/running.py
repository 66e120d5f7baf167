"""`story_odds` and `set_odds`, and the advice on doubling after a tracked set."""

from __future__ import annotations

import dataclasses
from concurrent.futures import Executor

from buckshot.analysis.batches.lineups import Lineup, read_job
from buckshot.analysis.odds.openings import dealer_lineup, round_chance, set_chances
from buckshot.analysis.odds.results import SetOdds, StoryOdds, next_set_chance, read_pot, read_sets
from buckshot.common import settings, storage
from buckshot.common.formatting import format_rate
from buckshot.common.jobs.options import JobOptions, Resume
from buckshot.common.jobs.progress import Progress
from buckshot.common.slices import Slices, run_slices
from buckshot.common.usage import recorded
from buckshot.model.limits import CASH_OUT_SETS, FULL_POT, ODDS_ROUNDS, PLAYER_LIMITS
from buckshot.model.opponents import SCRIPTED_DEALER
from buckshot.model.position import Position
from buckshot.model.rules import Rules, read_rules
from buckshot.play.runs import STAGES
from buckshot.play.table import Table

# Few, because the user is waiting at the game's own prompt.
_DOUBLING_OPENINGS = 16


@recorded
def story_odds(
    rules: Rules | None = None,
    *,
    rounds: int = ODDS_ROUNDS,
    seed: int = 0,
    memory: int = PLAYER_LIMITS.memory,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: Progress = "Valuing openings",
    resume: Resume = True,
) -> StoryOdds:
    """Estimate the chance of clearing story mode. Changes in `rules` apply to all three stages."""
    rules = Rules.game(STAGES[0]) if rules is None else read_rules(rules)
    rounds, seed = read_job(rounds, seed)
    by_stage = (Rules.from_dict(rules.to_dict() | {"mode": stage}) for stage in STAGES)
    lineups = [dealer_lineup(each, memory) for each in by_stage]
    job = JobOptions(threads, executor, progress, resume)
    stages = tuple(run_slices(round_chance(lineup, rounds, seed, job)) for lineup in lineups)
    fitted = all(map(_is_fitted, lineups))
    return StoryOdds(rules=rules, seed=seed, rounds=rounds, fitted=fitted, stages=stages)


@recorded
def set_odds(
    rules: Rules | None = None,
    *,
    pot: int = FULL_POT,
    sets: int = CASH_OUT_SETS,
    rounds: int = ODDS_ROUNDS,
    seed: int = 0,
    memory: int = PLAYER_LIMITS.memory,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: Progress = "Valuing openings",
    resume: Resume = True,
) -> SetOdds:
    """Estimate the chances of Double or Nothing's sets, and the cash-out table for `pot`."""
    lineup, (rounds, seed) = dealer_lineup(read_rules(rules), memory), read_job(rounds, seed)
    pot = settings.named("pot", read_pot, pot)
    sets = settings.named("sets", read_sets, sets)
    asked = (lineup.rules, lineup.horizon.identity, rounds, seed)
    shipped = _shipped_odds() if resume else None
    if shipped and (shipped.rules, shipped.horizon, shipped.rounds, shipped.seed) == asked:
        return dataclasses.replace(shipped, pot=pot, sets=sets)
    job = JobOptions(threads, executor, progress, resume)
    fresh, carried = set_chances(lineup, rounds, seed, job)
    return SetOdds(
        rules=lineup.rules,
        seed=seed,
        rounds=rounds,
        fitted=_is_fitted(lineup),
        fresh=fresh,
        carried=carried,
        horizon=lineup.horizon.identity,
        pot=pot,
        sets=sets,
    )


def doubling_advice(finished: Position, rules: Rules) -> Slices[str]:
    """Describe the odds of another set with the items left on a won round's table."""
    # The shipped odds of a cleared table are close enough under any fit of the same rules.
    odds = _shipped_odds()
    if odds is not None and odds.rules == rules:
        fresh, seed = odds.fresh, odds.seed
    else:
        seed, job = 0, JobOptions(resume=True)
        fresh = yield from round_chance(dealer_lineup(rules), _DOUBLING_OPENINGS, seed, job)
    table = Table(rules, start=finished, opponent=SCRIPTED_DEALER)
    chance = yield from next_set_chance(table, rules, fresh, _DOUBLING_OPENINGS, seed)
    return (
        f"Your chance of surviving another set with these items: {format_rate(chance)}. "
        f"On average, doubling multiplies the pot by {2 * chance.value:.2f}."
    )


def _shipped_odds() -> SetOdds | None:
    path = storage.shipped_folder() / "odds" / "don.json"
    return SetOdds.load(path) if path.exists() else None


def _is_fitted(lineup: Lineup) -> bool:
    return lineup.has_own_fit if lineup.rules.deals_items else lineup.rules.horizon == "fitted"
