import dataclasses
import math

import pytest

import buckshot as bs
from buckshot.common.estimates import Estimate
from buckshot.play.round import play_round
from buckshot.play.table import Table

SMALL = bs.Rules.game(items_per_load=1)

pytestmark = pytest.mark.usefixtures("job_folder")


def test_story_mode_is_its_three_stages():
    odds = bs.story_odds(rounds=6)
    assert odds.stages[0] == pytest.approx([199 / 240] * 3, abs=1e-6)
    assert len({stage.value for stage in odds.stages}) == 3
    assert odds.clear.value == pytest.approx(math.prod(stage.value for stage in odds.stages))
    assert list(odds.plot().data[0].text) == list(odds.to_frame().index)


def test_without_items_nothing_carries_and_the_odds_are_exact():
    rules = bs.Rules.game(items_per_load=0, charges=2, loads="2L2B")
    chance = bs.advise("p1=2/2 p2=2/2 tube=2L2B", rules).value
    odds = bs.set_odds(rules, rounds=10, pot=1000, sets=3)
    table = odds.to_frame()
    assert list(table.pot) == [1000, 2000, 4000]
    assert list(table.survival) == pytest.approx([chance**3, chance**6, chance**9])
    assert list(table.expected_pot) == pytest.approx(list(table.pot * table.survival))
    assert odds.fitted
    assert odds.plot().data[0].x == (1, 2, 3)


def test_carried_items_change_the_next_set():
    def finished(ours, theirs):
        start = f"p1=1/2{ours} p2=1/2{theirs} tube=1L0B"
        return play_round([lambda *_: "shoot p2", "dealer"], SMALL, start=start).table

    odds, arsenal = bs.set_odds(SMALL, rounds=20), "[mg,mg,cuff,saw]"
    armed, outgunned = odds.next_set(finished(arsenal, "")), odds.next_set(finished("", arsenal))
    assert armed.value > outgunned.value + 0.05
    assert "No horizon is fitted" in str(odds)
    with pytest.raises(ValueError, match="finished round"):
        odds.next_set(Table(SMALL))


def test_asking_again_plays_nothing(monkeypatch):
    odds = bs.set_odds(SMALL, rounds=5)
    monkeypatch.delattr("buckshot.analysis.odds.openings._value")
    assert bs.set_odds(SMALL, rounds=5) == odds


def test_multiplayer_has_no_sets():
    with pytest.raises(ValueError, match="multiplayer"):
        bs.set_odds(bs.Rules.game("mp"))


def test_the_shipped_odds_answer_only_their_own_question(tmp_path, monkeypatch):
    monkeypatch.setattr("buckshot.common.storage.shipped_folder", lambda: tmp_path)
    odds = bs.set_odds(SMALL, rounds=5)
    marked = dataclasses.replace(odds, fresh=Estimate(0.5, 0.4, 0.6))
    marked.save(tmp_path / "odds/don.json")
    assert bs.set_odds(SMALL, rounds=5, pot=9) == dataclasses.replace(marked, pot=9)
    assert bs.set_odds(SMALL, rounds=4).fresh != marked.fresh
    dataclasses.replace(marked, horizon="another").save(tmp_path / "odds/don.json")
    assert bs.set_odds(SMALL, rounds=5) == odds
