import dataclasses

import pytest

from buckshot import Item, Move, Position, PositionError, Seat, SeatState, Shell, Tube

POSITION = Position.parse("p1=2/4[saw] p2=4 tube=2L3B known=p1:0L known=p2:1?,2B")


def test_a_position_is_an_immutable_value():
    assert len({POSITION, Position.parse(str(POSITION))}) == 1
    with pytest.raises(dataclasses.FrozenInstanceError):
        POSITION.sawed = True


def test_replace_makes_a_changed_copy():
    changed = POSITION.replace(turn="p2").replace_seat("p2", charges=1, hand=["Hand Saw"])
    assert changed.turn is Seat.P2
    assert (changed.seat("p2").charges, changed.seat("p2").hand) == (1, (Item.SAW,))
    assert POSITION.seat("p2").charges == 4


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda: POSITION.replace(tube=Tube(0, 3)), "1 seen live"),
        (lambda: POSITION.replace(tube=Tube(-1, 3)), "whole numbers"),
        (lambda: POSITION.replace(seats=[SeatState(1, 1)]), "2 to 4 seats"),
        (lambda: POSITION.replace(load="2"), "loads count from 1"),
        (lambda: POSITION.replace_seat("p1", charges=1.5), "whole numbers"),
        (lambda: POSITION.replace_seat("p3", charges=1), "no p3"),
    ],
)
def test_a_position_built_in_python_is_validated(change, cause):
    with pytest.raises(PositionError, match=cause):
        change()


def test_shell_types_leave_out_what_the_writer_has_not_seen():
    assert POSITION.shell_types() == {0: Shell.LIVE, 2: Shell.BLANK}


def test_a_round_is_over_with_one_seat_alive():
    assert Position.parse("p1=0/2 p2=1 p3=0/2").is_over
    assert not Position.parse("p1=1 p2=0/2 p3=1").is_over


@pytest.mark.parametrize(
    ("move", "label"),
    [
        (Move(), "shoot self"),
        (Move(target=Seat.P1), "shoot p1"),
        (Move(Item.SAW, copy=3), "use Hand Saw #3"),
        (Move(Item.HANDCUFFS, Seat.P2), "use Handcuffs on p2"),
        (Move(Item.BEER, stolen_from=Seat.P1), "steal Beer from p1 and use it"),
        (Move(Item.JAMMER, Seat.P3, Seat.P2), "steal Jammer from p2 and use it on p3"),
    ],
)
def test_a_move_prints_as_its_label(move, label):
    assert str(move) == label
