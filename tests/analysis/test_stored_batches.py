"""The win rates in docs/reference/solver.md, and that the current solver reproduces their files."""

from importlib import resources

import pytest

import buckshot as bs
from buckshot.solver.horizon_store import horizon_for

ROUNDS = {"don": 20_000, "story2": 10_000, "story3": 10_000}


def stored(name):
    return bs.Batch.load(resources.files("buckshot.data") / "batches" / f"{name}.json")


@pytest.mark.parametrize("mode", ROUNDS)
def test_quoted_chances_are_true(mode):
    batch = stored(mode)
    assert (batch.rules, batch.rounds) == (bs.Rules.game(mode), ROUNDS[mode])
    assert batch.horizon == horizon_for(batch.rules, "dealer", 2).identity
    assert abs(batch.mean_quoted - batch.win_rate) < 0.01
    for tenth in batch.calibration:
        assert abs(tenth.quoted - tenth.won) < 0.02 + 3 * tenth.error


@pytest.mark.parametrize("mode", ROUNDS)
def test_the_solver_beats_the_classic_player_on_the_same_rounds(mode):
    assert stored(mode).compare(stored(f"{mode}-classic")).difference.low > 0


def test_double_or_nothing_is_won_94_times_in_100():
    assert stored("don").win_rate >= 0.94


@pytest.mark.parametrize("name", [*ROUNDS, *(f"{mode}-classic" for mode in ROUNDS)])
def test_the_first_rounds_still_end_as_stored(name):
    batch = stored(name)
    options = {"seed": batch.seed, "player": batch.players[0], "reloads": batch.reloads}
    assert bs.batch(30, batch.rules, **options).winners == batch.winners[:30]
