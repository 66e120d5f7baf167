import pytest

from buckshot.studies import risk as study


@pytest.fixture(scope="module")
def results():
    return study.RISK.load()


def test_the_planner_wins_95_percent_of_1000_seat_balanced_games(results):
    duel = results["planner v attacker"]
    assert len(duel["winners"]) == 1000
    assert duel["forfeits"] == 0
    assert study.share(duel, "planner").value >= 0.95


@pytest.mark.parametrize("part", study.RISK.parts)
def test_a_slice_plays_as_stored(results, part):
    fresh = study.RISK.compute(part, cycles=10 if part == "planner v attacker" else 1)
    stored = results[part]
    assert stored["winners"].startswith(fresh["winners"])
    assert fresh["sample"] == stored["sample"][: len(fresh["sample"])]


def test_summaries_by_hand():
    usual = {"winners": "001-", "wins": {"a": [1, 1]}, "actions": [4, 40, 400]}
    changed = {"winners": "0001", "actions": [4, 48, 576]}
    assert study.share(usual, "a").value == 0.5
    assert study.first_seat_share(usual).value == pytest.approx(2 / 3)
    assert study.first_seat_change(changed, usual).value == 25
    assert study.length_change(changed, usual) == (2, 2, 2)
    assert study.exchange(1, 1) == pytest.approx(15 / 36 - 21 / 36)
