import json
import random

import pytest

from buckshot import FileFormatError, RulesError
from buckshot import tournament as t
from buckshot.cli import main
from buckshot.common.estimates import wilson
from buckshot.tournament import Duel, Move, Stratagem, StrategyError
from buckshot.widgets.tournament import Tournament as Sliders

FILE = """
def outnumbered(state):
    return state.live_shells > state.blank_shells

class Contrary(Stratagem):
    def get_move(self, game_state: GameState) -> Move:
        print("thinking")
        return Move.SHOOT_SELF if outnumbered(game_state) else Move.SHOOT_OPP

def timid(state):
    return 0.1
"""


class Coin(Stratagem):
    def get_move(self, game_state):
        return random.choice([Move.SHOOT_SELF, Move.SHOOT_OPPO])


def test_a_random_stratagem_is_simulated_and_seeded():
    before = random.getstate()
    result = t.run([Coin, "safe"], Duel(), trials=2000)
    assert random.getstate() == before
    random.random()
    assert result == t.run([Coin, "safe"], Duel(), trials=2000, threads=1)
    exact = t.run(["random", "safe"], Duel(), trials=0)
    for cell, twin in zip(result.cells[:3], exact.cells, strict=False):
        assert cell.exact is None
        assert wilson(cell.first_wins, cell.trials, 0.9999).covers(twin.exact)
    assert result.score("coin").low < result.score("coin").high
    with pytest.raises(StrategyError, match="only be simulated"):
        t.exploitability(Coin)


def test_each_seat_of_each_match_has_its_own_state():
    class SelfOnce(Stratagem):
        moves = 0

        def get_move(self, game_state):
            self.moves += 1
            return Move.SHOOT_SELF if self.moves == 1 else Move.SHOOT_OPPO

    for strategy in (SelfOnce, SelfOnce()):
        assert t.run(strategy, Duel(live=1, blank=0, health=1), trials=9).cells[0].first_wins == 0
        shots = t.play_match(strategy, strategy, Duel(live=1, blank=0, health=2)).shots
        assert [shot.move for shot in shots] == [Move.SHOOT_SELF] * 2 + [Move.SHOOT_OPPO]


@pytest.mark.parametrize("answer", [lambda: 1 / 0, lambda: None, lambda: 2, lambda: float("nan")])
def test_a_faulty_strategy_is_named_with_the_position(answer):
    class Broken(Stratagem):
        def get_move(self, game_state):
            return answer()

    for strategy in (Broken, lambda state: answer()):
        with pytest.raises(StrategyError, match=r"'broken' .* at \d live, \d blank, health"):
            t.run({"broken": strategy}, Duel(), trials=5)


def test_a_function_that_draws_its_move_is_not_tabulated():
    rng = random.Random(0)
    with pytest.raises(StrategyError, match="two different answers"):
        t.run(lambda state: rng.random() < 0.5)


def test_a_play_by_play():
    match = t.play_match("suicidal", "safe", Duel(live=1, blank=0, health=2))
    assert str(match).splitlines()[1:] == [
        "p1 suicidal  1 live, 0 blank, health 2 against 2: shoots itself, live",
        "The gun is reloaded.",
        "p2 safe      1 live, 0 blank, health 2 against 1: shoots the opponent, live",
        "p2 safe wins.",
    ]


@pytest.mark.parametrize(
    "imports",
    ["", "from stratagem import *", "from src.stratagem import Stratagem, Move, GameState"],
)
def test_the_command_enters_a_files_strategies(tmp_path, capsys, imports):
    (tmp_path / "mine.py").write_text(imports + FILE, encoding="utf-8")
    options = ["--blank", "2", "--trials", "5", "--json", "--out", str(tmp_path / "out.csv")]
    assert main(["tournament", "--strategy", str(tmp_path / "mine.py"), *options]) == 0
    rows = json.loads(capsys.readouterr().out)
    is_exact = {row["first"]: row["exact"] is not None for row in rows if row["second"] == "safe"}
    assert is_exact == dict.fromkeys(t.STRATEGIES, True) | {"contrary": False, "timid": True}
    assert [cell.to_dict() for cell in t.Tournament.load(tmp_path / "out.csv").cells] == rows


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--live 0", "needs a live shell"),
        ("--health 0", "health"),
        ("--trials -1", "--trials"),
        ("--only safe,saef", "'saef'"),
        ("--strategy missing.py", "cannot read"),
    ],
)
def test_the_command_refuses_bad_input(capsys, options, cause):
    assert main(["tournament", *options.split()]) == 2
    assert cause in capsys.readouterr().err


def test_negative_trials_and_repeated_names_are_refused():
    with pytest.raises(RulesError, match="trials"):
        t.run(trials=-1)
    with pytest.raises(StrategyError, match="two strategies"):
        t.run(["safe", "Safe"])


@pytest.mark.parametrize("name", ["out.csv", "out.json"])
def test_names_stay_text_in_files(tmp_path, name):
    result = t.run({"=1+1": "safe", "'é,": "greedy"}, Duel(), trials=10, seed=4)
    result.save(tmp_path / name)
    assert t.Tournament.load(tmp_path / name) == result
    text = (tmp_path / name).read_text(encoding="utf-8")
    assert ",=" not in text
    (tmp_path / name).write_text("".join(text.splitlines(True)[:-1]), encoding="utf-8")
    with pytest.raises(FileFormatError):
        t.Tournament.load(tmp_path / name)


def test_names_stay_text_in_figures():
    field = {"<b>": "safe", "other": "greedy"}
    result = t.run(field, Duel(), trials=0)
    figures = [result.plot(), result.plot_ranking(), result.plot_strategy("<b>")]
    figures += [result.plot_comparison(*field), result.plot_sweep(), t.plot_policies(field)]
    for figure in figures:
        assert "<b>" not in str(figure.to_dict())
        assert "&lt;b&gt;" in str(figure.to_dict())
    assert figures[0].data[0].z[0][1] == 0.700816


def test_the_sliders_play_again_and_show_a_fault():
    def fragile(state):
        return [0, 0, 0, 0, 0][state.blank_shells]

    sliders = Sliders({"<b>": fragile, "best": "optimal"}, trials=10)
    sliders.health.value = 2
    assert sliders.result.duels == (Duel(health=2),)
    assert "&lt;b&gt;" in sliders._repr_mimebundle_()["text/html"]
    sliders.blank.value = 5
    assert "IndexError" in sliders.children[-1].markup
