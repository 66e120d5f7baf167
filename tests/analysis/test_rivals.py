"""The network's training, and every analysis among rivals."""

import json
import pickle

import numpy as np
import pytest

import buckshot as bs
from buckshot.analysis.batches.lineups import line_up
from buckshot.analysis.fitting.gradient_descent import Learner
from buckshot.analysis.fitting.self_play import ESTIMATED, SelfPlay
from buckshot.common.slices import run_slices
from buckshot.solver.horizon_store import nearest_shipped
from buckshot.solver.rivals.maxn import Reach

MP = bs.Rules.game("mp")
HOUSE = MP.replace(saw_damage=3)
SHIPPED = nearest_shipped(MP, "rivals", 2)
SEATS = ["p1=2/3[saw,mg]", "p2=2/3[beer]", "p3=1/3[jam]", "p4=2/3[inv]"]
QUIET = {"progress": False}


def table_of(seats):
    return " ".join([*SEATS[:seats], "tube=2L2B"])


@pytest.fixture(scope="module")
def experience():
    return run_slices(SelfPlay(MP, SHIPPED, Reach(0, 1), 0.7, seed=5).experience(range(30)))


@pytest.mark.parametrize("living", [2, 3, 4])
def test_training_and_the_kernels_compute_the_same_network(experience, living):
    steps = experience.steps[experience.steps["living"] == living]
    in_kernel = np.take_along_axis(steps["chances"][:, ESTIMATED], steps["order"][:, :living], 1)
    assert len(steps) > 50
    assert Learner(living, SHIPPED.layers(living)).predict(steps) == pytest.approx(
        in_kernel, abs=1e-4
    )


def test_the_gradients_are_those_of_the_cross_entropy(experience):
    steps = experience.steps[experience.steps["living"] == 3][:40]
    learner = Learner(3, [layer.astype(np.float64) for layer in SHIPPED.layers(3)])
    inputs, targets = learner._inputs(steps), np.tile([0.5, 0.2, 0.3], (len(steps), 1))
    for layer, gradient in zip(learner.layers, learner._gradients(inputs, targets), strict=True):
        at, losses = np.unravel_index(np.abs(gradient).argmax(), layer.shape), []
        for shift in (1e-6, -2e-6):
            layer[at] += shift
            losses.append(-(targets * np.log(learner._forward(inputs)[1])).sum())
        assert (losses[0] - losses[1]) / 2e-6 == pytest.approx(gradient[at], rel=1e-2)


def test_a_fit_is_seeded_resumes_and_is_then_used(job_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path / "data"))
    options = {"quick": True, "samples": 500, "seed": 3}
    whole = bs.fit(HOUSE, keep=False, threads=1, **options, **QUIET)

    def interrupt(done, total):
        if done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        bs.fit(HOUSE, progress=interrupt, **options)
    assert list(job_folder.glob("*/*.json"))
    resumed = bs.fit(HOUSE, threads=2, **options, **QUIET)
    assert resumed.identity == whole.identity != SHIPPED.identity
    assert bs.fit(HOUSE, keep=False, **options | {"seed": 4}, **QUIET).identity != whole.identity
    assert len(resumed.to_frame()) == 5 and resumed.to_frame()["samples"].sum() == 500
    for seats in (2, 4):
        advice = bs.advise(table_of(seats), HOUSE)
        assert "learnt these rules" in advice.assumptions
        assert advice.value == bs.advise(table_of(seats), HOUSE, horizon=whole).value


def test_a_fit_learns_what_its_rules_change(job_folder):
    # Here the rival opens every load, which the shipped network has never seen.
    rules, line = MP.replace(reload_turn="dealer"), "p1=3/3 p2=3/3 tube=0L0B"
    fitted = bs.fit(rules, quick=True, samples=900, keep=False, **QUIET)
    assert bs.advise(line, rules, horizon=fitted).value < bs.advise(line, rules).value - 0.02


@pytest.mark.parametrize("weights", ["", "not base 64", "eJwDAAAAAAE=", 7])
def test_damaged_weights_are_refused(tmp_path, weights):
    SHIPPED.save(path := tmp_path / "network.json")
    assert bs.Horizon.load(path).identity == SHIPPED.identity
    path.write_text(json.dumps(json.loads(path.read_text()) | {"weights": weights}))
    with pytest.raises(bs.FileFormatError, match="weights"):
        bs.Horizon.load(path)


@pytest.mark.parametrize("seats", [2, 3, 4])
class TestEachSizeOfTable:
    def test_an_explanation_adds_up_to_the_advice(self, seats):
        for row in bs.advise(table_of(seats), MP).moves:
            why = bs.explain(table_of(seats), row.move, MP)
            assert why.value == pytest.approx(row.value)
            assert sum(each.chance * each.value for each in why.outcomes) == pytest.approx(
                row.value
            )
            assert 0 <= why.risk <= 1

    def test_a_review_finds_no_fault_with_the_solver_and_some_with_random_play(self, seats):
        def loss(player):
            rounds = (bs.play_round([player] * seats, MP, seed=seed) for seed in range(2))
            return sum(each.loss for r in rounds for each in bs.review(r.record()).decisions)

        assert loss("solver") < 1e-6 < 0.1 < loss("random")

    def test_a_rollout_agrees_with_the_quote(self, seats):
        line = " ".join(f"p{seat + 1}=1/3" for seat in range(seats)) + " tube=3L2B"
        played = bs.batch(200, MP, start=line, seed=2, **QUIET)
        assert played.interval.covers(bs.advise(line, MP).value)
        assert bs.rollout(line, MP, rounds=20, **QUIET).to_frame().shape[0] == seats

    def test_a_rule_is_priced(self, seats):
        line = table_of(seats)
        found = bs.sensitivity(
            {"saw_damage": 1}, MP, positions=line, rounds=6, refit=False, **QUIET
        )
        assert found.trials == 6 and "rivals" in found.report()

    def test_self_play_is_calibrated_on_every_seats_quotes(self, seats):
        played = bs.batch(2, MP, seats=seats, seed=9, **QUIET)
        rounds = [bs.play_round(["solver"] * seats, MP, seed=(9, n)) for n in range(2)]
        assert played.searches == sum(len(each.quotes) for each in rounds)
        assert played.winners == "".join(str(each.winner + 1) for each in rounds)


def test_a_lineup_plays_the_same_after_it_is_sent_to_another_process():
    lineup = line_up(MP, seats=3, node_limit=10**5)
    first = lineup.finish(lineup.table(4))
    copy = pickle.loads(pickle.dumps(lineup))
    assert copy.finish(copy.table(4)) == first
