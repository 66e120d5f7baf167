import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from buckshot import Item, Position, PositionError, Seat, Shell
from buckshot.model import edits

P1, P2, P3 = Seat.P1, Seat.P2, Seat.P3
LIVE, BLANK = Shell.LIVE, Shell.BLANK
DEALER = "tube=2L1B turn=p2 known=p2:0L dealer=seen,med"


def table(tokens):
    """A position in which p1 and p2 are 2/4 unless the tokens say otherwise."""
    seats = [f"{seat}=2/4" for seat in (P1, P2) if f"{seat}=" not in tokens]
    return Position.parse(" ".join([*seats, tokens]))


@pytest.mark.parametrize(
    ("before", "edit", "arguments", "after"),
    [
        ("p1=2/4[saw,mg,saw]", edits.remove_item, (P1, 0), "p1=2/4[mg,saw]"),
        ("p2=2/4[saw]", edits.add_item, (P2, Item.GLASS), "p2=2/4[saw,mg]"),
        ("p1=4/4", edits.set_maximum, (P1, 5), "p1=5/5"),
        ("p1=2/4", edits.set_maximum, (P1, 5), "p1=2/5"),
        ("p3=1 dir=ccw skipped=p3", edits.set_charges, (P1, 0), "p1=0/4 p3=1 dir=ccw turn=p3"),
        ("tube=1L1B", edits.add_shell, (BLANK,), "tube=1L2B"),
        ("tube=2L1B known=p1:0L,2B", edits.remove_shell, (LIVE,), "tube=1L1B known=p1:0L"),
        ("tube=2L2B known=p1:0L,1L", edits.remove_shell, (LIVE,), "tube=1L2B known=p1:0L"),
        ("tube=1L inverted known=p2:0?", edits.remove_shell, (LIVE,), ""),
        ("tube=0L2B", edits.cycle_sight, (P1, 1), "tube=0L2B known=p1:1B"),
        ("tube=1L1B known=p2:0B", edits.cycle_sight, (P2, 0), "tube=1L1B known=p2:0?"),
        ("tube=1L1B known=p2:0?", edits.cycle_sight, (P2, 0), "tube=1L1B"),
        ("skipped=p2", edits.give_turn, (P2,), "turn=p2"),
        ("skipped=p2", edits.toggle_cuffed, (P2,), "cuffed=p2"),
        ("cuffed=p2", edits.toggle_skipped, (P2,), "skipped=p2"),
        (DEALER, edits.give_turn, (P1,), "tube=2L1B known=p2:0L"),
        (DEALER, edits.set_sight, (P2, 0, None), "tube=2L1B turn=p2 dealer=med"),
        ("tube=2L turn=p2 sawed dealer=aim:p1", edits.toggle_flag, ("sawed",), "tube=2L turn=p2"),
        ("listcigs", edits.set_seat_count, (3,), "p3=4/4"),
        ("p3=1 turn=p3", edits.set_seat_count, (2,), ""),
    ],
)
def test_an_edit_changes_one_thing_and_repairs_what_it_must(before, edit, arguments, after):
    assert edit(table(before), *arguments) == table(after)


@pytest.mark.parametrize(
    ("before", "edit", "arguments", "cause"),
    [
        ("tube=4L4B", edits.add_shell, (LIVE,), "at most 8"),
        ("tube=2L1B phoned=p2@3", edits.add_shell, (LIVE,), "phoned=p2@3"),
        ("tube=2B", edits.remove_shell, (LIVE,), "no live shell"),
        ("", edits.remove_item, (P1, 0), "no item"),
        ("", edits.set_charges, (P3, 1), "no p3"),
        ("p3=0/1", edits.give_turn, (P3,), "no charges"),
        ("", edits.toggle_flag, ("load",), "not a flag"),
        ("", edits.set_seat_count, (5,), "2 to 4 seats"),
    ],
)
def test_an_impossible_edit_names_its_cause(before, edit, arguments, cause):
    with pytest.raises(PositionError, match=cause):
        edit(table(before), *arguments)


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from([P1, P2]), st.integers(0, 5), st.sampled_from(Shell))),
    st.permutations([LIVE, BLANK] * 3),
)
def test_any_shell_can_be_removed_whatever_was_seen(sights, removals):
    position = table("tube=3L3B inverted turn=p2 dealer=med")
    for sight in sights:
        with contextlib.suppress(PositionError):
            position = edits.set_sight(position, *sight)
    for shell in removals:
        position = edits.remove_shell(position, shell)
    assert position == table("turn=p2")
