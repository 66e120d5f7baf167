import json

import pandas as pd
import pytest

import buckshot as bs
from buckshot.common.storage import shipped_folder
from buckshot.studies import cached
from buckshot.studies.caching import read_result

STORY = bs.Rules.game("story1")
SCALE = 1
RESULTS = sorted((shipped_folder() / "results").glob("batch-*.json"))


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path))
    return lambda: sorted(tmp_path.glob("results/*.json"))


def scaled(number):
    return number * SCALE


def multiples(count):
    print("computing")
    return pd.DataFrame({"multiple": [scaled(number) / 3 for number in range(count)]})


def test_a_call_is_computed_once_and_gives_the_same_result_each_time(capsys):
    first, second = cached(multiples)(3), cached(multiples)(count=3)
    assert first.equals(second) and list(first["multiple"]) == [0, 0.333333, 0.666667]
    assert capsys.readouterr().out == "computing\n"


def test_it_is_computed_again_if_an_argument_or_a_variable_that_it_reads_changes(monkeypatch):
    assert len(cached(multiples)(3)) == 3 and len(cached(multiples)(4)) == 4
    monkeypatch.setitem(globals(), "SCALE", 3)
    assert list(cached(multiples)(3)["multiple"]) == [0, 1, 2]


def test_functions_that_share_a_name_do_not_share_a_result():
    one = cached(lambda: 1)
    two = cached(lambda: 2)
    assert (one(), two()) == (1, 2)
    assert [cached(lambda number=number: number)() for number in range(2)] == [0, 1]


def test_a_batch_is_stored_with_its_call_whatever_the_job_options(stored):
    played = cached(bs.batch)(5, STORY, seed=2, progress=False)
    assert played == cached(bs.batch)(5, STORY, seed=2, threads=1) == bs.batch(5, STORY, seed=2)
    [path] = stored()
    assert json.loads(path.read_text())["call"] == f"batch(rounds=5, rules={STORY!r}, seed=2)"


def test_a_new_fit_of_its_rules_makes_a_new_result(stored):
    rules = bs.Rules.game("story2", saw_damage=3)
    cached(bs.batch)(1, rules)
    bs.fit(rules, quick=True, samples=100, node_limit=100, progress=False)
    cached(bs.batch)(1, rules)
    assert len(stored()) == 2


def test_what_cannot_be_described_or_stored_is_refused():
    with pytest.raises(bs.BuckshotError, match="of type object"):
        cached(scaled)(object())
    with pytest.raises(bs.BuckshotError, match="only plain JSON"):
        cached(lambda: {1, 2})()
    with pytest.raises(bs.BuckshotError, match="takes a function"):
        cached("batch")


def test_a_damaged_result_says_how_to_recover(stored):
    cached(multiples)(2)
    [path] = stored()
    path.write_text(json.dumps(json.loads(path.read_text()) | {"result": [1]}))
    with pytest.raises(bs.FileFormatError, match="Delete that file"):
        cached(multiples)(2)


@pytest.mark.parametrize("path", RESULTS, ids=lambda path: path.stem)
def test_the_first_rounds_of_a_shipped_batch_still_end_as_stored(path):
    batch = read_result(path)
    others = list(batch.players)
    player = others.pop(batch.seat)
    options = {"seed": batch.seed, "seat": batch.seat, "node_limit": batch.node_limit}
    options |= {"start": batch.start, "reloads": batch.reloads}
    again = bs.batch(2, batch.rules, player=player, opponent=others, **options)
    assert again.winners == batch.winners[:2]


def test_the_shipped_quotes_among_rivals_are_true_within_a_point():
    batches = map(read_result, RESULTS)
    self_play = [
        each for each in batches if each.rules.multiplayer and {*each.players} == {"solver"}
    ]
    assert sorted((len(each.players), each.rounds) for each in self_play) == [
        (n, 5000) for n in (2, 3, 4)
    ]
    assert max(each.mean_gap for each in self_play) <= 0.01
