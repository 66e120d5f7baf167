import json

import numpy as np
import pytest

import buckshot as bs
from buckshot.analysis.fitting.regression import Sample, predictions, regress
from buckshot.cli import main
from buckshot.common.slices import run_slices
from buckshot.solver.horizon_store import fit_path, horizon_for
from buckshot.solver.kernels import horizon as layout

STORY = bs.Rules.game("story2")
LINE = "p1=2/4[saw] p2=4/4 tube=1L1B"


@pytest.fixture(autouse=True)
def own_data_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path))


def test_regression_recovers_the_weights_behind_its_samples():
    rng = np.random.default_rng(0)
    features = layout.RIVALS.start + np.arange(6)
    truth = np.zeros(layout.FEATURE_COUNT)
    truth[features] = rng.normal(size=6)
    blanks = [Sample(rng.choice(features, 3).tolist(), 0) for _ in range(2000)]
    samples = [s._replace(value=v) for s, v in zip(blanks, predictions(truth, blanks), strict=True)]
    fitted = run_slices(regress(samples, np.zeros_like(truth), 1.0, "dealer"))
    assert fitted == pytest.approx(truth, abs=0.005)


def test_a_fit_converges_on_values_that_an_exact_search_knows():
    # A remote can never be used here, so the deal changes nothing and the truth is stage 1's.
    itemless = bs.Rules.game("story1")
    rules = itemless.replace(items_per_load=1, item_pool="rem", remote_dealt_to_two=True)
    horizon = bs.fit(rules, samples=1500, keep=False, progress=None)
    for line in ("p1=1/2 p2=2/2", "p1=2/2 p2=1/2", "p1=1/2 p2=1/2 load=3"):
        truth = bs.advise(line, itemless).value
        assert bs.advise(line, rules, horizon=horizon).value == pytest.approx(truth, abs=0.02)


@pytest.mark.parametrize(
    ("mode", "opponent"),
    [
        ("don", "dealer"),
        ("story2", "dealer"),
        ("story3", "dealer"),
        ("don", "solver"),
        ("mp", "solver"),
    ],
)
def test_shipped_fits_match_their_rules_and_have_converged(mode, opponent):
    rules = bs.Rules.game(mode)
    assert horizon_for(rules, opponent, 2).converged
    advice = bs.advise("p1=2/3 p2=2/3 tube=1L1B", rules, opponent=opponent)
    assert "a horizon fitted to these rules" in advice.assumptions


def test_a_fallback_names_the_command_that_ends_it(capsys):
    rules = STORY.replace(items_per_load=1, saw_survives=False)
    before = bs.advise(LINE, rules)
    assert "the horizon of standard story stage 2, since no fit matches" in before.assumptions

    command = before.assumptions.split("`")[1].removeprefix("buckshot ").split()
    assert main([*command, "--samples", "200", "--json"]) == 0
    assert len(json.loads(capsys.readouterr().out)["passes"]) == 4
    after = bs.advise(LINE, rules)
    assert "a horizon fitted to these rules" in after.assumptions
    kept = bs.Horizon.load(fit_path(rules, "dealer", 2))
    assert after.value == bs.advise(LINE, rules, horizon=kept).value != before.value


def test_larger_tables_fall_back_on_the_share_of_charges_until_fitted():
    line, rules = "p1=2/4 p2=2/4 p3=2/4", bs.Rules.game("story2", items_per_load=1)
    assert bs.advise(line, rules).value == 1 / 3
    assert "--seats 3" in bs.advise(line, rules).assumptions
    bs.fit(rules, seats=3, samples=100, node_limit=2000, progress=None)
    assert "fitted to these rules" in bs.advise(line, rules).assumptions


def test_more_charges_than_a_fit_has_seen_are_scaled_and_said_to_be():
    advice = bs.advise("p1=20/40 p2=40/40", STORY)
    assert "fitted to fewer charges" in advice.assumptions
    assert advice.value < bs.advise("p1=40/40 p2=20/40", STORY).value


def test_a_seed_gives_one_fit_on_any_number_of_threads(tmp_path):
    one, two = (bs.fit(STORY, quick=True, samples=150, threads=n, keep=False) for n in (1, 2))
    one.save(tmp_path / "fit.json")
    assert bs.Horizon.load(tmp_path / "fit.json").identity == one.identity == two.identity


@pytest.mark.parametrize("damage", ['"seats": 2', '"weights"', '"0,1,1"'])
def test_a_damaged_fit_is_named(damage):
    path = fit_path(STORY, "dealer", 2)
    horizon_for(STORY, "dealer", 2).save(path)
    path.write_text(
        path.read_text("utf-8").replace(damage, '"x": 0' if ":" in damage else '"x"'), "utf-8"
    )
    with pytest.raises(bs.FileFormatError, match=r"not a whole horizon.*Delete that file"):
        bs.advise(LINE, STORY)


def test_rules_without_items_need_no_fit():
    with pytest.raises(bs.RulesError, match="solved to the end"):
        bs.fit(bs.Rules.game("story1"))
