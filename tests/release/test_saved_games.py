"""Seeded games that the release saved unfinished go on exactly as they did in the release.

The files in `saved/` were written by the release. Never regenerate them with later code.
"""

import json
import shutil
from pathlib import Path

import pytest

import buckshot as bs
from buckshot.widgets import RiskPlay

SAVED = Path(__file__).parent / "saved"


@pytest.mark.parametrize("name", ["double-or-nothing", "story", "multiplayer", "carry"])
def test_a_saved_round_resumes_with_the_same_shells_and_events(name):
    expected = json.loads((SAVED / f"{name}.continued.json").read_text(encoding="utf-8"))
    table = bs.Record.load(SAVED / f"{name}.json").resume()
    moves = iter(expected["moves"])
    assert not table.is_over
    while not table.is_over:
        if table.dealer_to_move:
            table.play_dealer()
        else:
            table.play(next(moves))
    assert [str(event) for event in table.events()] == expected["log"]


def test_a_saved_risk_game_resumes_with_the_same_dice_and_actions(tmp_path):
    expected = json.loads((SAVED / "risk.continued.json").read_text(encoding="utf-8"))
    play = RiskPlay.resume(shutil.copy(SAVED / "risk.json", tmp_path), pace=0)
    play.wait()
    actions = [
        [each.phase.name, each.source, each.target, each.troops, *(each.cards or ())]
        for each in play.log.actions
    ]
    assert actions == expected["actions"]
    assert list(play.state.troops) == expected["troops"]
    play.close()
