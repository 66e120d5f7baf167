"""A tracker that is told one seat's events knows exactly what that seat knows at the table."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import buckshot as bs
from buckshot import Rules, Seat
from buckshot.model.events import Acted, Loaded

TABLES = [
    (Rules.game(), 2, "dealer"),
    (Rules.game("story2"), 2, "dealer"),
    (Rules.game("story3"), 2, "dealer"),
    (Rules.classic(), 2, "dealer"),
    (Rules.game(), 2, "solver"),
    (Rules.game("mp"), 3, "solver"),
    (Rules.game("mp"), 4, "solver"),
]


def narrate(rules, seats, opponent, seed):
    """Play at random. Yields the table, the seat and its tracker after every move."""
    table, rng = bs.Table(rules, seed=seed, seats=seats, opponent=opponent), random.Random(seed)
    seat = Seat.P1 if opponent == "dealer" else Seat(seed % seats)
    tracker = bs.Tracker(rules, seat=seat, opponent=opponent, reloads=0)
    start, heard = table.started.position, 0
    tracker.tell(f"seats {seats}", f"charges {start.seats[0].maximum}", f"turn {start.turn}")
    while True:
        events = [event for event in table.events(seat) if isinstance(event, Acted | Loaded)]
        for event in events[heard:]:
            offered = tracker.possible()
            tracker.tell(event)
            assert tracker.log[-1].line.split(" p")[0] in offered or tracker.log[-1].line in offered
        heard = len(events)
        yield table, seat, tracker
        if table.is_over:
            return
        if table.dealer_to_move:
            table.play_dealer()
        else:
            table.play(rng.choice(table.legal_moves()))


@pytest.mark.parametrize(("rules", "seats", "opponent"), TABLES)
@settings(max_examples=12)
@given(seed=st.integers(0, 10**9))
def test_the_position_is_the_seats_view_at_every_step(rules, seats, opponent, seed):
    for table, seat, tracker in narrate(rules, seats, opponent, seed):
        assert tracker.position == table.view(seat)
    assert [entry for entry in tracker.log if entry.note] == []
    assert tracker.record().events == table.events(seat)
    assert bs.Tracker.resume(tracker.record(), autosave=False).log == tracker.log


@pytest.mark.parametrize(("rules", "seats", "opponent"), TABLES)
@settings(max_examples=2)
@given(seed=st.integers(0, 10**9))
def test_so_is_the_advice(rules, seats, opponent, seed):
    limits = {"node_limit": 2000, "memory": 1}
    for table, seat, tracker in narrate(rules, seats, opponent, seed):
        asked = {"opponent": opponent, "seat": seat, "reloads": 0}
        assert tracker.advise(**limits) == bs.advise(table.view(seat), rules, **asked, **limits)
