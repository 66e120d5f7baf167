import json
from pathlib import Path

import pytest

from buckshot.studies.cpp_solver import published_values, replication
from buckshot.studies.cpp_solver.replication import STUDY
from tests.studies.as_stored import with_listed_ties

CASES = Path(__file__).parents[1] / "cases" / "classic-published.jsonl"
BATCHES = [name for name, part in STUDY.parts.items() if "rounds" in part.parameters]


@pytest.fixture(scope="module")
def results():
    return STUDY.load()


def test_the_printed_figures_are_those_of_the_reference_cases():
    rows = [json.loads(line) for line in CASES.read_text(encoding="utf-8").splitlines()]
    cases = {(row["position"], row["opponent"]): row for row in rows if not row["flags"]}
    for asked in (
        *published_values.RANKED.values(),
        *published_values.NARRATED,
        *published_values.WATCHED,
    ):
        theirs = cases[asked.position, asked.opponent]["published"]
        assert asked.values == theirs.get("moves", {published_values.VALUE: theirs.get("value")})
        assert asked.ties == theirs.get("ties")


@pytest.mark.parametrize("name", BATCHES)
def test_the_first_rounds_still_end_as_stored(results, name):
    assert len(results[name]["winners"]) >= 2000
    fresh = with_listed_ties(STUDY).compute(name, rounds=12)
    assert fresh["winners"] == results[name]["winners"][:12]


@pytest.mark.parametrize("name", ["chair p1", "chair keep"])
def test_the_shallower_searches_still_answer_as_stored(results, name):
    assert STUDY.compute(name, reloads=1) == results[name][:2]


def test_the_published_values_and_counts_are_reproduced(results):
    assert replication.reload_turn_values(results)["agrees"].all()
    assert replication.counts(results)["consistent"].all()
    assert replication.watched_round()["agrees"].all()


def test_the_verdicts_can_be_no(results):
    swapped = results | {"keep": results["dealer first"], "chair p1": results["chair keep"]}
    assert list(replication.counts(swapped)["consistent"]) == [True, True, False, True]
    assert list(replication.reload_turn_values(swapped)["agrees"]) == [False, True]
    assert replication.agrees(0.5893, 0.58934) and not replication.agrees(0.5893, 0.58936)


def test_fishers_test_on_the_lady_tasting_tea():
    assert replication.fisher(4, 4, 0, 4) == pytest.approx(2 / 70)
    assert replication.fisher(3, 4, 1, 4) == pytest.approx(34 / 70)


def test_a_lead_is_paired_by_round():
    assert replication.lead({"winners": "11121"}, {"winners": "12212"}).value == pytest.approx(
        2 / 5
    )
