import random

import pytest

import buckshot as bs
from buckshot.play.tracking.tracker import state_of
from buckshot.views.base.tasks import SerialRunner
from buckshot.views.track import keys
from buckshot.views.track.view import TrackView
from tests.views.page import Page, click


@pytest.fixture
def track():
    view = TrackView(SerialRunner(), bs.Tracker())
    yield view
    view.ranking.wait()


def press(track, sequence):
    for key in sequence:
        track.receive("key", key)


def test_a_key_an_item_and_a_key_for_the_load(track):
    reviewed = []
    track.on_review = reviewed.append
    press(track, "gsBA5" + "gl" + "s" + "2l" + "uy")
    assert str(track.tracker.position) == "p1=4/4 p2=2/4[beer,adr] tube=1L3B turn=p2"
    assert track.ranking.wait().value == track.tracker.advise().value
    click(track, "Review")
    assert reviewed == [track.tracker.record()]
    assert str(track.tracker.position) in track.still()


def test_no_item_has_the_key_of_a_command():
    assert not {item.traits.key for item in bs.Item} & {keys.UNDO, keys.REDO, keys.NEXT_RIVAL}


def test_an_earlier_event_is_fixed_with_the_same_keys(track):
    press(track, "b5bl2l")
    click(track, "Fix line 3: p1 use beer live")
    assert "What did you do?" in Page(track).text
    press(track, "bb")
    assert str(track.tracker.position) == "p1=4/4 p2=3/4 tube=1L2B turn=p2"


def test_a_line_is_inserted_or_deleted_while_fixing(track):
    press(track, "b5")
    click(track, "Fix line 1: give p1 beer")
    click(track, "Insert before it")
    press(track, "s")
    click(track, "Fix line 2: give p1 beer")
    assert "Choose what replaces" in Page(track).text
    click(track, "Delete it")
    assert [entry.line for entry in track.tracker.log] == ["give p1 saw", "load 2L3B"]


def test_keys_that_match_nothing_are_refused_and_forgotten(track):
    press(track, "52x")
    assert "Nothing that can happen now has the keys 2 x" in Page(track).text
    press(track, "2b")
    assert track.tracker.log[-1].line == "p1 shot p2 blank" and not track.errors


def test_typed_text_stays_text(track):
    click(track, "A line of narration", "<img src=x>")
    assert "unknown command" in track.markup() and "<img" not in track.markup()


def test_a_change_made_in_python_is_drawn_only_after_a_refresh(track):
    press(track, "b5")
    click(track, "Fix line 2: load 2L3B")
    before = track.markup()
    track.tracker.fix(2)
    assert "Choose what replaces" in track.markup() and track.markup() == before
    track.refresh()
    assert "Choose what replaces" not in track.markup()


def test_the_cash_out_prompt_shows_the_odds(track, monkeypatch):
    monkeypatch.setattr("buckshot.views.track.view.doubling_advice", lambda at, _: f"odds {at}")
    lines = "round 3; give p1 saw; hp p2 1; load 1L1B; shot p2 live"
    click(track, "A line of narration", lines)
    assert "Working out the odds" in track.markup()
    track.runner.wait()
    assert "odds p1=" in track.markup()
    press(track, "2")
    assert str(track.tracker.position).startswith("p1=2/2[saw] p2=2/2")


def test_an_item_without_a_key_has_only_its_buttons(track, monkeypatch):
    traits = {item: item.traits for item in bs.Item}
    traits[bs.Item.BEER] = traits[bs.Item.BEER]._replace(key="")
    monkeypatch.setattr(bs.Item, "traits", property(traits.get))
    click(track, "Deal p1 Beer")
    press(track, "5l")
    assert track.errors
    click(track, "Beer: live")
    assert track.tracker.log[-1].line == "p1 use beer live"


@pytest.mark.parametrize(("mode", "seats"), [("don", 2), ("mp", 4)])
def test_every_event_has_keys_of_its_own(mode, seats):
    rng, tracker = random.Random(1), bs.Tracker(bs.Rules.game(mode))
    tracker.tell(f"seats {seats}")
    for _ in range(150):
        lines = keys.lines_by_keys(state_of(tracker), bs.Seat.P2)
        assert not [(a, b) for a in lines for b in lines if a != b and b.startswith(a)]
        assert {line for line in tracker.possible() if "#" not in line} <= set(lines.values())
        room = all(len(seat.hand) < 8 for seat in tracker.position.seats)
        tracker.tell(rng.choice([line for line in lines.values() if room or "give" not in line]))
