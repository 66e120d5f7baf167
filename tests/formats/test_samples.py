"""A sample of every version of every stored format. Samples are added, and never changed."""

import shutil
from pathlib import Path

import pytest

from buckshot import Batch, Horizon, Rules, Sensitivity, advise
from buckshot.cli import lab
from buckshot.studies.caching import read_result

SAMPLES = Path(__file__).parent


def test_rules_version_1():
    assert Rules.load(SAMPLES / "rules-v1.json") == Rules.classic(
        "story2",
        saw_survives=False,
        items_per_load="1-3",
        med_success=0.4,
        loads=["1L2B", (3, 3, 2)],
        item_pool="mg, saw",
        item_caps={"saw": 1},
    )


def test_copies_version_1(tmp_path):
    for folder, content in (("shipped", b"newer"), ("copy", b"as copied")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "01-first.ipynb").write_bytes(content)
    shutil.copy(SAMPLES / "copies-v1.json", tmp_path / "copy" / lab.RECORD_NAME)
    lab.copy_notebooks(tmp_path / "shipped", tmp_path / "copy")
    assert (tmp_path / "copy/01-first.ipynb").read_bytes() == b"newer"


def test_horizon_version_1():
    horizon = Horizon.load(SAMPLES / "horizon-v1.json")
    assert horizon.rules == Rules.game("story1", items_per_load=1, item_pool="saw")
    advice = advise("p1=2[saw] p2=1/2", horizon.rules, horizon=horizon)
    assert round(advice.value, 9) == 0.8221672


def test_horizon_version_2():
    network = Horizon.load(SAMPLES / "horizon-v2.json")
    assert network.rules == Rules.game("mp", item_limit=4)
    line = "p1=2/3[saw,saw] p2=1/3[jam] p3=3/3[mg] tube=0L0B cuffed=p2"
    chances = advise(line, network.rules, horizon=network).chances
    assert chances == pytest.approx((0.295863, 0.402873, 0.301264), abs=1e-5)


def test_result_version_1():
    played = read_result(SAMPLES / "result-v1.json")
    assert (played.rules, played.winners) == (Rules.game("story1"), "11111")


def test_batch_version_2():
    played = Batch.load(SAMPLES / "batch-v2.json")
    winners = [str(played.record(number).winner) for number in range(3)]
    assert winners == ["p1", "p1", "p1"]


def test_sensitivity_version_2():
    effect = Sensitivity.load(SAMPLES / "sensitivity-v2.json")["dealer_coin=attack"]
    assert (round(effect.change.value, 5), effect.counted_change.value) == (-0.07652, -0.1)
