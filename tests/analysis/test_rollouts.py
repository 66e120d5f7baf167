import numpy as np
import pytest

import buckshot as bs
from buckshot.analysis.rollouts.race import Race
from buckshot.common.estimates import wilson

STORY1 = bs.Rules.game("story1")

pytestmark = pytest.mark.usefixtures("job_folder")


def test_a_rollout_agrees_with_the_exact_values_and_stops_early(job_folder):
    position = "p1=1/2[mg] p2=1/2 tube=3L2B"
    advice, rolled = bs.advise(position, STORY1), bs.rollout(position, STORY1, rounds=5000)
    exact = {row.move: row.value for row in advice.moves}
    assert rolled.clear
    assert rolled.best == advice.best
    for row in rolled.moves:
        assert row.rounds < 5000
        assert wilson(row.wins, row.rounds, 0.999).covers(exact[row.move])
    assert list(rolled.to_frame().move) == list(rolled.plot().data[0].text)
    assert not list(job_folder.iterdir())


def test_moves_that_come_to_the_same_meet_the_same_luck():
    rolled = bs.rollout("p1=1/1[cig] p2=1/1 tube=3L1B", STORY1, tolerance=0.05)
    best, same, _ = rolled.moves
    assert {str(best.move), str(same.move)} == {"shoot p2", "use Cigarettes"}
    assert (same.wins, same.loss.value) == (best.wins, 0)
    assert rolled.clear


def test_too_few_rounds_settle_nothing():
    rolled = bs.rollout("p1=2/2 p2=2/2 tube=2L2B", STORY1, rounds=3)
    assert not rolled.clear
    assert "No move is clearly best after 3 rounds" in str(rolled)


def test_repeated_looks_seldom_find_a_winner_among_equals():
    rng, false_winners = np.random.default_rng(0), 0
    for _ in range(400):
        race, played = Race(moves=2, rounds=4096, tolerance=0), 0
        for look in race.looks:
            wins = (rng.random((2, look - played)) < 0.5).tolist()
            for so_far, more in zip(race.won, wins, strict=True):
                so_far.extend(more)
            played = look
            if race.look():
                false_winners += 1
                break
    assert false_winners <= 0.08 * 400  # Plain 95% intervals would find about 22%.


@pytest.mark.parametrize("position", ["p1=2/2 p2=2/2 tube=1L1B turn=p2", "p1=2/2 p2=2/2 tube=0L0B"])
def test_a_rollout_needs_a_choice(position):
    with pytest.raises(bs.PositionError, match="p1 has no move"):
        bs.rollout(position)
