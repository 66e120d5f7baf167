import re

import pytest

import buckshot as bs
from buckshot.model.events import Acted, Ended
from buckshot.model.moves import Move
from buckshot.model.names import SeatNames
from buckshot.model.position import Shell
from buckshot.model.wording import event_line

P1, P2, P3, _ = bs.Seat
AGAINST_THE_DEALER = SeatNames(P1, P2)


@pytest.mark.parametrize(
    ("event", "line"),
    [
        (
            Acted(P1, Move(target=P2), Shell.LIVE, change=-1, skipped=(P2,)),
            "You shoot the dealer: live. The dealer loses 1. The dealer loses a turn.",
        ),
        (Acted(P2, Move(), Shell.BLANK), "The dealer shoots himself: blank."),
        (
            Acted(P2, Move(bs.Item.HANDCUFFS, P1, P1)),
            "The dealer steals Handcuffs from you and uses it on you.",
        ),
        (
            Acted(P1, Move(bs.Item.GLASS), Shell.LIVE),
            "You use Magnifying Glass. [private to you: the chamber is live]",
        ),
        (Ended(P1), "You win."),
    ],
)
def test_an_event_is_told_to_the_player(event, line):
    assert event_line(event, AGAINST_THE_DEALER) == line


def test_a_seat_that_is_neither_you_nor_the_dealer_keeps_its_label():
    shot = Acted(P2, Move(target=P3), Shell.LIVE, change=-2)
    assert event_line(shot, SeatNames(P3)) == "p2 shoots you: live. You lose 2."


def test_no_label_of_a_seat_is_left_in_a_round_against_the_dealer():
    for seed in range(10):
        table = bs.play_round(["random", "dealer"], seed=seed).table
        lines = (event_line(event, AGAINST_THE_DEALER) for event in table.events("p1"))
        assert not re.search(r"p\d", " ".join(lines))
