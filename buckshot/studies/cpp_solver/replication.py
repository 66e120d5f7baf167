"""Repeats the C++ solver's experiments under `Rules.classic()`, and compares the results."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import Any

from pandas import DataFrame

from buckshot.analysis.batches.running import batch
from buckshot.common.estimates import Estimate, proportion
from buckshot.common.jobs.progress import Progress, reporting
from buckshot.common.usage import recorded
from buckshot.model.opponents import MINIMISER, SCRIPTED_DEALER
from buckshot.model.position import Position
from buckshot.model.rules import Rules
from buckshot.solver.advice import Advice
from buckshot.solver.advise import advise
from buckshot.studies import summaries
from buckshot.studies.cpp_solver import published_values as printed
from buckshot.studies.cpp_solver.published_values import Printed
from buckshot.studies.stored import Part, Study
from buckshot.studies.wording import short_percent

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
    """Search the position through 0, 1, ... `reloads` reloads, and return each answer."""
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
    return Part(_play, rules, options, SCRIPTED_DEALER if opponent == "dealer" else MINIMISER)


def _reload_turn(turn: str) -> Part:
    options = {"position": printed.RELOAD_TURN_POSITION, "reloads": 2}
    return Part(_deepen, Rules.classic(reload_turn=turn), options)


_TWO_CHARGES = Rules.classic(charges=2)

STUDY = Study(
    "published",
    {
        "chair p1": _reload_turn("p1"),
        "chair keep": _reload_turn("keep"),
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


def compare_values(cases: Iterable[tuple[str, Printed, Advice]]) -> DataFrame:
    """Tabulate each published value beside ours. A case is (name, their ranking, our advice)."""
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
    """Return whether `ours` rounds to `theirs`, at the published number of decimals."""
    return abs(theirs - ours) <= 0.5 * 10.0**-printed.DECIMALS + 1e-12


@recorded
def ranked_positions() -> DataFrame:
    return compare_values((name, asked, answer(asked)) for name, asked in printed.RANKED.items())


@recorded
def watched_round() -> DataFrame:
    """Tabulate the watched decisions. One agrees if all its values and its ties match ours."""
    rows = []
    for theirs in printed.WATCHED:
        advice, tube = answer(theirs), Position.parse(theirs.position).tube
        ties = sum(row.is_best for row in advice.moves)
        same = compare_values([("", theirs, advice)])["agrees"].all() and ties == (theirs.ties or 1)
        best = max(theirs.values.values())
        shells = f"{tube.live}L{tube.blank}B"
        rows.append((shells, best, round(advice.value, 6), theirs.ties or 1, ties, bool(same)))
    columns = ["tube", "theirs", "ours", "their ties", "our ties", "agrees"]
    return DataFrame(rows, columns=columns, index=range(1, len(rows) + 1))


def reload_turn_values(results: Mapping[str, Any]) -> DataFrame:
    """Tabulate their two-reload values beside ours, with our shallower searches."""
    rows = {}
    for turn, theirs in printed.RELOAD_TURN_VALUES.items():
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
    """Search the headline position through one reload, for each size of the fixed hand."""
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


def rate(played: Mapping[str, Any]) -> Estimate:
    """Return p1's win rate in a stored batch."""
    return summaries.win_rate(played["winners"])


def lead(first: Mapping[str, Any], second: Mapping[str, Any]) -> Estimate:
    """Return p1's win rate in one stored batch minus that in another, paired by round."""
    return summaries.lead(first["winners"], second["winners"])


def fisher(wins: int, rounds: int, other_wins: int, other_rounds: int) -> float:
    """Return Fisher's exact two-sided p-value for the hypothesis of equal win rates."""
    total = wins + other_wins
    ways = {
        count: math.comb(rounds, count) * math.comb(other_rounds, total - count)
        for count in range(max(0, total - other_rounds), min(rounds, total) + 1)
    }
    return sum(each for each in ways.values() if each <= ways[wins]) / sum(ways.values())


def counts(results: Mapping[str, Any]) -> DataFrame:
    """Test their four win counts against ours, with Bonferroni correction."""
    rows = {}
    for name, theirs in printed.BATCH_WINS.items():
        winners = results[name]["winners"]
        wins, rounds = winners.count("1"), len(winners)
        p_value = fisher(theirs, printed.BATCH_ROUNDS, wins, rounds)
        rows[name] = {
            "theirs": f"{theirs} of {printed.BATCH_ROUNDS}",
            "ours": f"{wins:,} of {rounds:,}",
            "our rate": short_percent(rate(results[name])),
            "p-value": round(p_value, 3),
            "consistent": p_value > SIGNIFICANCE / len(printed.BATCH_WINS),
        }
    return DataFrame.from_dict(rows, orient="index")


def count_estimates(results: Mapping[str, Any]) -> dict[str, dict[str, Estimate]]:
    """Return the four batches' win rates, theirs and ours, for `rates_figure`."""
    wins, rounds = printed.BATCH_WINS, printed.BATCH_ROUNDS
    return {
        "theirs": {name: proportion(count, rounds) for name, count in wins.items()},
        "ours": {name: rate(results[name]) for name in wins},
    }


@recorded
def dealer_batches(results: Mapping[str, Any]) -> DataFrame:
    rows = {
        name: {
            "rounds": len(results[name]["winners"]),
            "won": short_percent(rate(results[name])),
            "quoted at the first move": f"{results[name]['mean_quoted']:.1%}",
        }
        for name in ("dealer, two charges", "dealer, story stage 2")
    }
    return DataFrame.from_dict(rows, orient="index")


@recorded
def limited_searches(results: Mapping[str, Any]) -> tuple[int, int]:
    """Return the number of p1's searches that met the node limit, and the number in all."""
    played = [results[name] for name, part in STUDY.parts.items() if part.function is _play]
    return sum(one["limited_searches"] for one in played), sum(one["searches"] for one in played)
