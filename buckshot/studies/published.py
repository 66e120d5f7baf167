"""The C++ solver's published experiments, run again under `Rules.classic()`."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import Any

from pandas import DataFrame

from buckshot.analysis.batches.running import batch
from buckshot.common.estimates import Estimate, paired_difference, wilson
from buckshot.common.jobs.progress import Progress, reporting
from buckshot.common.usage import recorded
from buckshot.model.opponents import MINIMISER, SCRIPTED_DEALER
from buckshot.model.position import Position
from buckshot.model.rules import Rules
from buckshot.solver.advice import Advice
from buckshot.solver.advise import advise
from buckshot.studies import printed
from buckshot.studies.printed import Printed
from buckshot.studies.stored import Part, Study

ROUNDS = 2000
NODE_LIMIT = 1_000_000
SIGNIFICANCE = 0.05


def _play(rules: Rules, *, seed: int, progress: Progress, **options: Any) -> dict[str, Any]:
    played = batch(rules=rules, seed=seed, progress=progress, reloads=0, **options)
    kept = ("mean_quoted", "searches", "limited_searches", "winners")
    return {name: getattr(played, name) for name in kept}


def _deepen(
    rules: Rules, *, seed: int, progress: Progress, position: str, reloads: int
) -> list[dict[str, Any]]:
    """The answer through no reload, through one, and so on."""
    answers = []
    with reporting(progress, reloads + 1) as advance:
        for depth in range(reloads + 1):
            advice = advise(position, rules, opponent=MINIMISER, reloads=depth)
            value, best = round(advice.value, 9), str(advice.best)
            answers.append({"value": value, "best": best, "complete": advice.complete})
            advance(resumed=False)
    return answers


def _batch(rules: Rules, opponent: str, **more: Any) -> Part:
    options = {"rounds": ROUNDS, "opponent": opponent, "node_limit": NODE_LIMIT, **more}
    return Part(
        _play, rules, options, opponent=SCRIPTED_DEALER if opponent == "dealer" else MINIMISER
    )


def _chair(turn: str) -> Part:
    return Part(_deepen, Rules.classic(reload_turn=turn), {"position": printed.CHAIR, "reloads": 2})


_TWO_CHARGES = Rules.classic(charges=2)

STUDY = Study(
    "published",
    {
        "chair p1": _chair("p1"),
        "chair keep": _chair("keep"),
        "self-play": _batch(_TWO_CHARGES, "solver"),
        "baseline": _batch(_TWO_CHARGES, "baseline"),
        "keep": _batch(_TWO_CHARGES.replace(reload_turn="keep"), "solver"),
        "dealer first": _batch(_TWO_CHARGES.replace(reload_turn="dealer"), "solver"),
        "dealer, two charges": _batch(_TWO_CHARGES, "dealer"),
        "dealer, story stage 2": _batch(Rules.classic("story2"), "dealer"),
        "headline played": _batch(Rules.game(), "dealer", start=printed.HEADLINE),
    },
)


def answer(asked: Printed) -> Advice:
    return advise(asked.position, Rules.classic(), opponent=asked.opponent, reloads=asked.reloads)


def beside(cases: Iterable[tuple[str, Printed, Advice]]) -> DataFrame:
    """Each printed value beside ours, from (name, what they printed, our answer)."""
    rows = []
    for name, theirs, advice in cases:
        ours = {str(row.move): row.value for row in advice.moves} or {printed.VALUE: advice.value}
        rows += [
            (name, move, value, round(ours[move], 6), agrees(value, ours[move]))
            for move, value in theirs.values.items()
        ]
    columns = ["position", "move", "theirs", "ours", "agrees"]
    return DataFrame(rows, columns=columns).set_index(["position", "move"])


def agrees(theirs: float, ours: float) -> bool:
    """Whether `theirs` is `ours` to the decimals that they print."""
    return abs(theirs - ours) <= 0.5 * 10.0**-printed.DECIMALS + 1e-12


@recorded
def ranked_positions() -> DataFrame:
    return beside((name, asked, answer(asked)) for name, asked in printed.RANKED.items())


@recorded
def watched_round() -> DataFrame:
    """One row a decision: whether all its printed values, and its count of ties, are ours."""
    rows = []
    for theirs in printed.WATCHED:
        advice, tube = answer(theirs), Position.parse(theirs.position).tube
        ties = sum(row.is_best for row in advice.moves)
        same = beside([("", theirs, advice)])["agrees"].all() and ties == (theirs.ties or 1)
        best = max(theirs.values.values())
        shells = f"{tube.live}L{tube.blank}B"
        rows.append((shells, best, round(advice.value, 6), theirs.ties or 1, ties, bool(same)))
    columns = ["tube", "theirs", "ours", "their ties", "our ties", "agrees"]
    return DataFrame(rows, columns=columns, index=range(1, len(rows) + 1))


def chair(results: Mapping[str, Any]) -> DataFrame:
    """The two-reload values beside ours, with the shallower searches that lead up to them."""
    rows = {}
    for turn, theirs in printed.CHAIR_VALUES.items():
        answers = results[f"chair {turn}"]
        deepest = answers[-1]
        rows[turn] = {
            **{f"reloads={depth}": round(each["value"], 6) for depth, each in enumerate(answers)},
            "theirs": theirs,
            "best move": deepest["best"],
            "agrees": deepest["complete"] and agrees(theirs, deepest["value"]),
        }
    return DataFrame.from_dict(rows, orient="index").rename_axis("reload_turn")


def by_items_dealt(counts: Iterable[int], opponent: str) -> dict[int, Advice]:
    """The headline position through one reload, when the fixed hand has each of these sizes."""
    return {
        count: advise(
            printed.HEADLINE, Rules.classic(items_per_load=count), opponent=opponent, reloads=1
        )
        for count in counts
    }


@recorded
def search_cost(answers: Mapping[int, Advice]) -> DataFrame:
    rows = {
        count: (theirs, answers[count].states, round(theirs / answers[count].states, 1))
        for count, theirs in printed.STATES.items()
    }
    columns = ["their states", "our states", "ratio"]
    return DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis("items dealt")


def share(wins: int, rounds: int) -> Estimate:
    return Estimate(wins / rounds, *wilson(wins, rounds))


def rate(played: Mapping[str, Any]) -> Estimate:
    """The share of a stored batch that p1 won."""
    return share(played["winners"].count("1"), len(played["winners"]))


def lead(first: Mapping[str, Any], second: Mapping[str, Any]) -> Estimate:
    """One stored batch's rate less another's, paired by round."""
    pairs = list(zip(first["winners"], second["winners"], strict=True))
    only_first = sum(one == "1" != other for one, other in pairs)
    only_second = sum(one != "1" == other for one, other in pairs)
    return paired_difference(only_first, only_second, len(pairs))


def fisher(wins: int, rounds: int, other_wins: int, other_rounds: int) -> float:
    """Fisher's exact two-sided p-value, for two counts that come from one win rate."""
    total = wins + other_wins
    ways = {
        count: math.comb(rounds, count) * math.comb(other_rounds, total - count)
        for count in range(max(0, total - other_rounds), min(rounds, total) + 1)
    }
    return sum(each for each in ways.values() if each <= ways[wins]) / sum(ways.values())


def counts(results: Mapping[str, Any]) -> DataFrame:
    """Their four counts against ours. The verdict allows for four tests, by Bonferroni's rule."""
    rows = {}
    for name, theirs in printed.BATCH_WINS.items():
        winners = results[name]["winners"]
        wins, rounds = winners.count("1"), len(winners)
        p_value = fisher(theirs, printed.BATCH_ROUNDS, wins, rounds)
        rows[name] = {
            "theirs": f"{theirs} of {printed.BATCH_ROUNDS}",
            "ours": f"{wins:,} of {rounds:,}",
            "our rate": percent(rate(results[name])),
            "p-value": round(p_value, 3),
            "consistent": p_value > SIGNIFICANCE / len(printed.BATCH_WINS),
        }
    return DataFrame.from_dict(rows, orient="index")


def count_estimates(results: Mapping[str, Any]) -> dict[str, dict[str, Estimate]]:
    """The four batches' rates, theirs and ours, for drawing."""
    wins = printed.BATCH_WINS
    return {
        "theirs": {name: share(count, printed.BATCH_ROUNDS) for name, count in wins.items()},
        "ours": {name: rate(results[name]) for name in wins},
    }


@recorded
def dealer_batches(results: Mapping[str, Any]) -> DataFrame:
    rows = {
        name: {
            "rounds": len(results[name]["winners"]),
            "won": percent(rate(results[name])),
            "quoted at the first move": f"{results[name]['mean_quoted']:.1%}",
        }
        for name in ("dealer, two charges", "dealer, story stage 2")
    }
    return DataFrame.from_dict(rows, orient="index")


@recorded
def limited_searches(results: Mapping[str, Any]) -> tuple[int, int]:
    """How many of p1's searches met the node limit in all the batches, and of how many."""
    played = [results[name] for name, part in STUDY.parts.items() if part.function is _play]
    return sum(one["limited_searches"] for one in played), sum(one["searches"] for one in played)


def percent(estimate: Estimate) -> str:
    return f"{estimate.value:.1%} ({100 * estimate.low:.1f} to {100 * estimate.high:.1f})"


def points(estimate: Estimate) -> str:
    value, low, high = (100 * end for end in estimate)
    return f"{value:z.1f} points ({low:z.1f} to {high:z.1f})"
