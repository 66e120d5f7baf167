import functools
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import buckshot as bs
from buckshot.analysis.batches.lineups import line_up
from buckshot.analysis.sensitivity import adapting
from buckshot.common.jobs.options import JobOptions

STORY = bs.Rules.game("story2")
LAST_SHELL = "p1=1/2 p2=2/2 tube=1L0B"
QUICK = {"node_limit": 30_000, "progress": None, "resume": False, "refit": False}
SAMPLE = Path(__file__).parents[1] / "formats" / "sensitivity-v1.json"


@pytest.fixture
def fits(monkeypatch):
    """The rules that are fitted, each with a small fit."""
    fitted = []

    def small_fit(rules, **options):
        fitted.append(rules)
        return bs.fit(rules, **options | {"samples": 100, "node_limit": 2000})

    monkeypatch.setattr(adapting, "fit", small_fit)
    return fitted


def test_an_itemless_price_is_the_one_worked_by_hand():
    # Whoever opens 2L1B with both seats on one charge wins two times in three.
    rules = bs.Rules.game("story1", loads="2L1B")
    result = bs.sensitivity(
        {"reload_turn": ["p1", "dealer"]}, rules, positions=LAST_SHELL, opponent="solver"
    )
    assert (result.method, result.base) == ("search", pytest.approx(2 / 3))
    assert result["reload_turn=dealer"].change == pytest.approx((-1 / 3,) * 3)
    assert [effect.clear for effect in result.effects] == [False, True]


def test_a_rule_that_acts_only_at_a_reload_gets_a_price():
    position, pool = "p1=1/4 p2=2/4 tube=1L0B", "mg"
    old_horizon = bs.advise(position, STORY.replace(item_pool=pool)).value
    assert old_horizon == bs.advise(position, STORY).value

    result = bs.sensitivity({"item_pool": pool}, STORY, positions=position, rounds=150, **QUICK)
    assert result.method == "play" and "played out" in result.report()
    (effect,) = result.effects
    assert effect.change.low > 0 and not effect.own_horizon


def test_a_search_with_the_old_horizon_is_refused():
    ask = functools.partial(
        bs.sensitivity, {"item_limit": 1}, positions=LAST_SHELL, rounds=2, **QUICK
    )
    with pytest.raises(bs.RulesError, match="item_limit=1"):
        ask(STORY, method="search")
    with pytest.raises(bs.RulesError, match="reloads of 1 or more"):
        ask(bs.Rules.classic("story2"), method="search", reloads=0)
    assert ask(bs.Rules.classic("story2"), reloads=0).method == "play"


def test_a_refit_prices_a_reload_rule_and_keeps_nothing(fits, monkeypatch, tmp_path):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path))
    changes = {"items_per_load": [2, 1]}
    rules = STORY.replace(loads="1L1B, 1L2B")
    result = bs.sensitivity(changes, rules, positions=LAST_SHELL, **QUICK | {"refit": True})
    same, fewer = result.effects
    assert (result.method, result.refitted, fewer.own_horizon) == ("search", True, True)
    assert same.change.value == 0 and fewer.change.value != 0
    assert not list(tmp_path.rglob("*.json"))


def test_by_default_only_the_rules_that_need_it_are_refitted_and_then_played(fits):
    changes = {"items_per_load": [0, 1, 2], "charges": [3, 6]}
    result = bs.sensitivity(changes, STORY, positions=LAST_SHELL, rounds=2, progress=None)
    assert fits == [STORY.replace(items_per_load=1), STORY.replace(charges=6)]
    assert (result.method, result.refitted) == ("play", True)
    assert all(effect.own_horizon for effect in result.effects)


def test_every_solver_at_the_table_adapts(fits):
    lineup = line_up(bs.Rules.game("mp", saw_damage=3), seats=3, node_limit=1000)
    horizon = adapting.quick_fit(lineup, 0, JobOptions())
    assert all(each.horizon is horizon for each in adapting.with_horizon(lineup, horizon).players)


def test_taking_out_the_luck_narrows_the_interval_around_the_true_price(tmp_path):
    rules, changes = bs.Rules.game("story1"), {"dealer_coin": "attack"}
    exact = bs.sensitivity(changes, rules, positions="p1=2 p2=2 tube=1L2B").effects[0].change.value
    result = bs.sensitivity(changes, rules, rounds=100, **QUICK)
    [effect] = result.effects
    assert effect.change == pytest.approx((exact,) * 3, abs=1e-5) and abs(exact) > 0.05
    assert effect.counted_change.high - effect.counted_change.low > 0.1
    result.save(tmp_path / "prices.json")
    assert bs.Sensitivity.load(tmp_path / "prices.json") == result


def test_a_classic_search_agrees_with_advise_and_owns_up_to_a_limit():
    rules, positions = bs.Rules.classic("story2"), [LAST_SHELL, "p1=2/2 p2=2/2 tube=1L1B"]
    ask = functools.partial(bs.sensitivity, {"reload_turn": "dealer"}, rules, positions=positions)
    varied = rules.replace(reload_turn="dealer")
    expected = [bs.advise(position, varied, reloads=1).value for position in positions]
    (effect,) = ask(reloads=1).effects
    assert effect.values == pytest.approx(expected)
    assert effect.change.low < effect.change.value < min(effect.change.high, 0)
    assert "cut short" in ask(reloads=1, node_limit=20).how


@pytest.mark.parametrize("method", ["play", "search"])
def test_best_moves_are_compared_once_at_each_position(method):
    positions = [
        "p1=1/3[med] p2=2/3 tube=2L0B",
        "p1=1/3 p2=1/3 tube=2L0B",
        "p1=1/3 p2=1/3 tube=2L0B turn=p2",
    ]
    rules = bs.Rules.game("story1", med_success=0)
    result = bs.sensitivity(
        {"med_success": 1}, rules, positions=positions, method=method, rounds=3, **QUICK
    )
    (effect,) = result.effects
    assert effect.moved[:3] == (True, False, None)
    assert (effect.moves_changed, effect.moves_compared) == (1, 2)


def test_played_rounds_are_those_of_two_paired_batches_on_any_executor():
    options = {"rounds": 30, "rules": STORY, "seed": 3, "node_limit": 30_000, "progress": None}
    price = functools.partial(bs.sensitivity, {"saw_damage": [2, 4]}, refit=False, **options)
    result = price()
    usual = bs.batch(**options)
    varied = bs.batch(**options | {"rules": STORY.replace(saw_damage=4)})
    assert result["saw_damage=4"].change == varied.compare(usual).difference
    assert result.base == usual.win_rate
    assert result["saw_damage=2"].move_change.value == 0
    assert result["saw_damage=4"].moves_compared == 30
    with ThreadPoolExecutor(2) as pool:
        assert price(executor=pool) == result


def test_a_grid_draws_a_heatmap_and_a_sweep_a_tornado():
    changes = {"reload_turn": ["p1", "keep", "dealer"], "saw_damage": np.arange(2, 4)}
    ask = functools.partial(
        bs.sensitivity, changes, bs.Rules.game("story1"), positions="p1=2/2[saw] p2=3/3 tube=1L2B"
    )
    grid, sweep = ask(grid=True), ask()
    cells = grid.plot().data[0]
    corner = 100 * grid["reload_turn=dealer, saw_damage=3"].change.value
    assert cells.z[1][2] == pytest.approx(corner, abs=1e-3) and cells.text[0][0] == "unchanged"
    sizes = [abs(size) for size in sweep.plot().data[0].x]
    assert sizes == sorted(sizes, reverse=True) and sizes[0] > 0
    assert (len(grid.to_frame()), len(sweep.to_frame())) == (6, 5)


def test_any_kind_of_setting_is_labelled_and_survives_a_file(tmp_path):
    changes = {"item_pool": "saw, mg", "loads": "1L1B, 2L2B", "item_caps": {"saw": 1}}
    result = bs.sensitivity(changes, STORY, rounds=2, **QUICK)
    assert [effect.label for effect in result.effects][1:] == ["loads=1L1B 2L2B", "item_caps=saw:1"]
    result.save(tmp_path / "prices.json")
    assert bs.Sensitivity.load(tmp_path / "prices.json") == result


def test_the_first_format_opens_and_a_damaged_file_is_refused(tmp_path):
    result = bs.Sensitivity.load(SAMPLE)
    assert (result.rules, result.trials, result.effects[0].label) == (STORY, 10, "saw_damage=3")
    body = json.loads(SAMPLE.read_text(encoding="utf-8")) | {"base_values": "1"}
    (tmp_path / "cut.json").write_text(json.dumps(body), encoding="utf-8")
    with pytest.raises(bs.FileFormatError, match="damaged"):
        bs.Sensitivity.load(tmp_path / "cut.json")


@pytest.mark.parametrize(
    ("changes", "options", "cause"),
    [
        ({}, {}, "settings with values"),
        ({"saw_damge": 3}, {}, "did you mean saw_damage"),
        ({"saw_damage": []}, {}, "no values"),
        ({"med_success": [0.5, 2]}, {}, "med_success"),
        ({"multiplayer": True}, {}, "multiplayer=yes: the scripted dealer"),
        ({"saw_damage": 3}, {"positions": []}, "no positions"),
        ({"saw_damage": 3}, {"method": "search"}, "needs positions"),
        ({"saw_damage": 3}, {"method": "guess"}, "method"),
        ({"saw_damage": 3}, {"rounds": 0}, "rounds"),
    ],
)
def test_bad_input_names_its_cause(changes, options, cause):
    with pytest.raises(bs.BuckshotError, match=cause):
        bs.sensitivity(changes, **options)
