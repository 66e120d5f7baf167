"""The commands batch, rollout and odds."""

import json
import shlex

import pytest

import buckshot as bs
from buckshot.solver.search import Search

QUICK = ("batch", "--mode", "story1", "--rounds", 30, "--seed", 2)


@pytest.fixture(autouse=True)
def own_cache(compiled_kernels, tmp_path, monkeypatch):
    monkeypatch.setenv("BUCKSHOT_CACHE_DIR", str(tmp_path / "cache"))


def test_batch_json_is_the_python_result(buckshot):
    printed = json.loads(buckshot(*QUICK, "--charges", 3, "--json").out)
    result = bs.batch(30, bs.Rules.game("story1", charges=3), seed=2)
    assert [printed[key] for key in ("rounds", "wins", "interval", "mean_quoted")] == [
        30,
        result.wins,
        list(result.interval),
        result.mean_quoted,
    ]


@pytest.mark.parametrize(
    ("words", "players", "rounds"),
    [
        ("--selfplay 4", ["solver", "solver"], 4),
        ("--baseline", ["solver", "baseline"], 30),
        ("--player classic --reloads 0", ["classic", "dealer"], 30),
        ("--seats 3 --opponent random --seat p3 --rounds 2", ["random", "random", "solver"], 2),
    ],
)
def test_who_plays(buckshot, words, players, rounds):
    printed = json.loads(buckshot(*QUICK, *words.split(), "--json").out)
    assert (printed["players"], printed["rounds"]) == (players, rounds)


def test_a_saved_batch_can_be_remade_shown_and_compared(buckshot, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    both = buckshot(*QUICK, "--out", "a.json", "--versus", "--player", "random", "--out", "b.json")
    first, second = bs.Batch.load("a.json"), bs.Batch.load("b.json")
    assert (first.players[0], second.players[0]) == ("solver", "random")
    assert both.out == f"{first.compare(second)}\n"
    assert buckshot(*shlex.split(first.command)[1:]).out == both.out
    assert buckshot("batch", "--load", "a.json").out == f"{first}\n"
    assert buckshot("batch", "--load", "a.json", "--versus", "--load", "b.json").out == both.out
    replayed = ("--versus", "--mode", "story1", "--player", "random", "--json")
    printed = json.loads(buckshot("batch", "--load", "a.json", *replayed).out)
    assert printed["difference"] == (first.wins - second.wins) / 30


def test_rollout(buckshot):
    result = buckshot("rollout", "p1=1/2 p2=1/2 tube=2L0B", "--mode", "story1", "--json")
    moves = [(row["move"], row["value"]) for row in json.loads(result.out)["moves"]]
    assert moves == [("shoot p2", 1), ("shoot self", 0)]


def test_odds(buckshot):
    assert "Stage 1: 82.92%" in buckshot("odds", "--mode", "story", "--rounds", 2).out
    words = ("--items-per-load", 1, "--rounds", 5, "--sets", 2, "--pot", 50, "--json")
    assert [row["pot"] for row in json.loads(buckshot("odds", *words).out)["cash_out"]] == [50, 100]


@pytest.mark.parametrize(
    "words",
    [
        "batch --rounds 1 --luck",
        "rollout p1=2/2 p2=2/2 tube=1L2B --rounds 1",
        "odds --rounds 2",
        "odds --mode story --rounds 1",
        "fit --quick --samples 100 --node-limit 100 --out fit.json",
    ],
)
def test_memory_reaches_every_search(buckshot, monkeypatch, tmp_path, words):
    sizes, start = set(), Search.__init__

    def noting(self, question, limits, *more):
        sizes.add(limits.memory)
        start(self, question, limits, *more)

    monkeypatch.setattr(Search, "__init__", noting)
    monkeypatch.chdir(tmp_path)
    assert buckshot(*words.split(), "--items-per-load", 1, "--memory", 3).code == 0
    assert sizes == {3}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("batch --rounds 0", "--rounds"),
        ("batch --reloads 1", "--classic"),
        ("batch --versus", "options that differ"),
        ("batch --versus --seats 3 --opponent dealer", "table of two"),
        ("batch --versus --nonsense", "--nonsense"),
        ("batch --load missing.json", "missing.json"),
        ("rollout", "one position"),
        ("odds --mode mp", "multiplayer"),
    ],
)
def test_bad_input_is_one_message(buckshot, words, cause):
    result = buckshot(*words.split())
    assert (result.code, result.out) == (2, "")
    assert cause in result.err
