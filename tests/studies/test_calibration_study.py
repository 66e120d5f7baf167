import dataclasses

import pytest

from buckshot.analysis.batches.calibration import Tenth
from buckshot.studies import calibration
from buckshot.studies.calibration import BATCHES, StoredBatch
from buckshot.studies.stored import StaleResultError


# tests/analysis/test_stored_batches.py replays the other modes.
@pytest.mark.parametrize("stored", [*BATCHES["story1"], *BATCHES["mp"]], ids=lambda one: one.name)
def test_the_first_rounds_still_end_as_stored(stored):
    assert stored.play(12).winners == stored.load().winners[:12]


def test_against_the_dealer_only_the_fitted_quotes_come_true():
    for pair in calibration.load().values():
        if pair.first.players[1] == "dealer":
            assert calibration.opening_holds(pair.first) and not calibration.tenths_off(pair.first)
            assert not calibration.opening_holds(pair.second)
            assert calibration.tenths_off(pair.second)


def test_a_stale_batch_is_refused_until_the_switch_recomputes_it(tmp_path, monkeypatch):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path))
    shorter = StoredBatch("story1", "solver", rounds=30)
    with pytest.raises(StaleResultError, match=r"(?s)rounds was 10000 and is now 30.*RECOMPUTE"):
        shorter.load()
    assert shorter.load(recompute=True) == shorter.load()
    assert shorter.load().winners == BATCHES["story1"][0].load().winners[:30]


@pytest.mark.parametrize(("rounds", "off"), [(40, False), (4000, True)])
def test_a_tenth_whose_rounds_all_ended_alike_is_judged_by_its_size(rounds, off):
    all_lost = Tenth(0, 0.1, rounds, rounds, quoted=0.03, won=0, error=0.001)
    played = dataclasses.replace(BATCHES["story1"][0].load(), calibration=(all_lost,))
    assert bool(calibration.tenths_off(played)) == off
