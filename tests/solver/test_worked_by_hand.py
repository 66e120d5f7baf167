import pytest

import buckshot as bs


def worths(line, mode="don", opponent="solver", **settings):
    advice = bs.advise(line, bs.Rules.classic(mode, **settings), opponent=opponent, reloads=0)
    return {str(row.move): row.value for row in advice.moves}


def test_one_live_shell_in_three():
    # At the rival: 1/3 wins at once; else p2 faces 1L1B, worth 1/2 either way.
    # At oneself: 1/3 loses at once; else p1 faces the same 1L1B.
    assert worths("p1=1 p2=1 tube=1L2B") == pytest.approx(
        {"shoot p2": 1 / 3 + 2 / 3 * 1 / 2, "shoot self": 2 / 3 * 1 / 2}
    )


def test_an_emptied_tube_is_scored_by_share_of_charges():
    # The one shell is live: 3 against 1 after hitting p2, and 2 against 2 after hitting oneself.
    assert worths("p1=3 p2=2 tube=1L0B") == pytest.approx({"shoot p2": 3 / 4, "shoot self": 2 / 4})


def test_medicine_is_a_gamble_on_the_last_charge():
    # It heals 1 to 3 four times in ten, and the blank leaves 3 against 2. Otherwise it kills.
    values = worths("p1=1/4[med] p2=2/4 tube=0L1B", med_success=0.4)
    assert values["use Expired Medicine"] == pytest.approx(0.4 * 3 / 5)


def test_an_inverted_chamber_fires_when_it_was_blank():
    # 2/3 it was blank and now kills. Else the live one is gone, and two blanks leave 1 against 1.
    assert worths("p1=1 p2=1 tube=1L2B inverted")["shoot p2"] == pytest.approx(2 / 3 + 1 / 3 / 2)


@pytest.mark.parametrize(("mode", "chance"), [("story1", 1 / 2), ("don", 0)])
def test_only_the_endless_dealer_counts(mode, chance):
    # Both shells are live. The story dealer tosses a coin, and shoots himself half the time.
    line = "p1=1 p2=1 tube=2L0B turn=p2"
    assert bs.advise(line, bs.Rules.classic(mode), opponent="dealer", reloads=0).value == chance


def test_a_shell_only_the_rival_saw_is_averaged_over():
    # p2 knows the chamber. Live: it fires at p1. Blank: it fires at itself, then at p1.
    line = "p1=1 p2=1 tube=1L1B turn=p2 known=p2:0?"
    assert bs.advise(line, bs.Rules.classic(), reloads=0).value == 0
