"""The minimiser can be typed either way, and is always reported and stored as "solver"."""

import pytest

import buckshot as bs

LINE = "p1=1/2 p2=1/2 tube=1L1B"
STORY1 = bs.Rules.game("story1")


@pytest.mark.parametrize("typed", ["minimiser", "solver"])
def test_both_spellings_are_one_model(typed):
    reported = {
        bs.advise(LINE, opponent=typed).to_dict()["opponent"],
        bs.explain(LINE, "shoot self", opponent=typed).opponent,
        bs.Table(opponent=typed).record().opponent,
        bs.Tracker(opponent=typed, start=LINE).advise().opponent,
        bs.Rules.game(default_opponent=typed).default_opponent,
        bs.batch(1, STORY1, opponent=typed, progress=None, resume=False).players[1],
    }
    assert reported == {"solver"}
