"""Two runs of the real game. tests/cases/README.md says where they come from."""

from pathlib import Path

import pytest

from buckshot import Tracker

GAMES = Path(__file__).parents[1] / "cases" / "real-games"


def lines_of(name):
    return (GAMES / f"{name}.txt").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("name", ["run1", "run2"])
def test_a_real_run_replays_with_no_refusal_and_no_note(name):
    tracker, lines = Tracker(), lines_of(name)
    for line in lines:
        tracker.tell(line)
        assert all(0 <= chance <= 1 for chance in tracker.chances)
        assert not tracker.record().earlier
    assert len(tracker.log) == len(lines)
    assert [entry for entry in tracker.log if entry.note] == []


def test_another_order_of_the_dealers_hand_earns_a_note():
    tracker = Tracker()
    tracker.tell(*(line.replace("p2=cig,beer", "p2=beer,cig") for line in lines_of("run1")[:6]))
    assert "expected him to use Beer" in tracker.log[-1].note
