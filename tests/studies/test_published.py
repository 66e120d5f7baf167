import json
from pathlib import Path

import pytest

from buckshot.studies import printed, published
from buckshot.studies.published import STUDY

CASES = Path(__file__).parents[1] / "cases" / "classic-published.jsonl"
BATCHES = [name for name, part in STUDY.parts.items() if "rounds" in part.parameters]


@pytest.fixture(scope="module")
def results():
    return STUDY.load()


def test_the_printed_figures_are_those_of_the_reference_cases():
    rows = [json.loads(line) for line in CASES.read_text(encoding="utf-8").splitlines()]
    cases = {(row["position"], row["opponent"]): row for row in rows if not row["flags"]}
    for asked in (*printed.RANKED.values(), *printed.NARRATED, *printed.WATCHED):
        theirs = cases[asked.position, asked.opponent]["published"]
        assert asked.values == theirs.get("moves", {printed.VALUE: theirs.get("value")})
        assert asked.ties == theirs.get("ties")


@pytest.mark.parametrize("name", BATCHES)
def test_the_first_rounds_still_end_as_stored(results, name):
    assert len(results[name]["winners"]) >= 2000
    assert STUDY.compute(name, rounds=12)["winners"] == results[name]["winners"][:12]


@pytest.mark.parametrize("name", ["chair p1", "chair keep"])
def test_the_shallower_searches_still_answer_as_stored(results, name):
    assert STUDY.compute(name, reloads=1) == results[name][:2]


def test_the_published_values_and_counts_are_reproduced(results):
    assert published.chair(results)["agrees"].all()
    assert published.counts(results)["consistent"].all()
    assert published.watched_round()["agrees"].all()


def test_the_verdicts_can_be_no(results):
    swapped = results | {"keep": results["dealer first"], "chair p1": results["chair keep"]}
    assert list(published.counts(swapped)["consistent"]) == [True, True, False, True]
    assert list(published.chair(swapped)["agrees"]) == [False, True]
    assert published.agrees(0.5893, 0.58934) and not published.agrees(0.5893, 0.58936)


def test_fishers_test_on_the_lady_tasting_tea():
    assert published.fisher(4, 4, 0, 4) == pytest.approx(2 / 70)
    assert published.fisher(3, 4, 1, 4) == pytest.approx(34 / 70)


def test_a_lead_is_paired_by_round():
    assert published.lead({"winners": "11121"}, {"winners": "12212"}).value == pytest.approx(2 / 5)
