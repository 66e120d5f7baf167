from pathlib import Path

import pytest

from buckshot import Batch, Rules
from buckshot.analysis.odds.results import SetOdds

SAMPLES = Path(__file__).parent


def test_batch_version_1():
    result = Batch.load(SAMPLES / "batch-v1.json")
    assert (result.rules, result.seed) == (Rules.game("story1"), 1)
    assert (result.players, result.wins, result.rounds) == (("solver", "dealer"), 11, 12)
    assert [tenth.decisions for tenth in result.calibration] == [5, 15, 15]
    assert result.mean_quoted == pytest.approx(199 / 240)
    assert result.luck_adjusted.value == pytest.approx(199 / 240)
    assert result.command.startswith("buckshot batch --rounds 12")


def test_set_odds_version_1():
    odds = SetOdds.load(SAMPLES / "set-odds-v1.json")
    assert (odds.rules, odds.rounds) == (Rules.game(items_per_load=1), 10)
    assert [row.pot for row in odds.cash_out] == [500, 1000]
    assert odds.fresh.low < odds.fresh.value < odds.fresh.high
