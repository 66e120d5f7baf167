import pytest

import buckshot as bs
from buckshot.play.runs import NextRound, next_round, round_name


@pytest.mark.parametrize(
    ("mode", "number", "won", "expected"),
    [
        ("don", 2, True, NextRound("Next round", 3)),
        ("don", 6, True, NextRound("Double", 7, doubles=True)),
        ("don", 3, False, NextRound("New run", 1)),
        ("mp", 3, True, NextRound("Next round", 4)),
        ("mp", 3, False, NextRound("Next round", 4)),
        ("story1", 1, True, NextRound("Next stage", stage="story2")),
        ("story2", 1, False, NextRound("Try the stage again", stage="story2")),
        ("story3", 1, True, NextRound("New story", stage="story1")),
    ],
)
def test_what_follows_a_round(mode, number, won, expected):
    assert next_round(bs.Rules.game(mode), number, won=won) == expected


@pytest.mark.parametrize(("mode", "items"), [("don", True), ("mp", False)])
def test_a_tracked_round_passes_on_what_a_played_one_does(mode, items):
    rules, start = bs.Rules.game(mode), "p1=2/2[saw] p2=1/2[beer] tube=1L0B"
    table, tracker = bs.Table(rules, start=start), bs.Tracker(rules, start=start)
    table.play("shoot p2")
    tracker.tell("round 3", "shot p2 live", "next")
    carry = tracker.record().carry
    assert carry == table.carry(items=items)
    assert (bool(carry.hands), carry.first) == ((True, None) if items else (False, bs.Seat.P2))


def test_rounds_are_named_by_their_place():
    assert [round_name(mode, 4) for mode in ("don", "mp")] == ["Set 2, round 1", "Round 4"]
