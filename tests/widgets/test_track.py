import random
import threading

import pytest

import buckshot as bs
from buckshot.play.tracking.tracker import scene_of
from buckshot.widgets import Track, track_keys


@pytest.fixture
def track(tmp_path, monkeypatch):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path))
    reviewed = []
    widget = Track(on_review=reviewed.append)
    widget.reviewed = reviewed
    yield widget
    widget.close()


def send(track, *message):
    track.children[0]._receive(None, list(message), None)


def press(track, keys):
    for key in keys:
        send(track, "key", key)


def test_a_key_an_item_and_a_key_for_the_load(track):
    press(track, "gsBA5" + "gl" + "s" + "2l" + "uy")
    assert str(track.tracker.position) == "p1=4/4 p2=2/4[beer,adr] tube=1L3B turn=p2"
    assert track.advice.value == track.tracker.advise().value
    send(track, "review")
    assert track.reviewed == [track.tracker.record()]
    assert str(track.tracker.position) in track._repr_mimebundle_()["text/html"]


def test_an_earlier_event_is_fixed_with_the_same_keys(track):
    press(track, "b5bl2l")
    send(track, "fix", 3)
    assert "What did you do?" in track.children[0].markup
    press(track, "bb")
    assert str(track.tracker.position) == "p1=4/4 p2=3/4 tube=1L2B turn=p2"


def test_typed_text_stays_text(track):
    send(track, "line", "<img src=x>")
    markup = track.children[-1].markup
    assert "unknown command" in markup
    assert "<img" not in markup


def test_the_cash_out_prompt_shows_the_odds(track, monkeypatch):
    monkeypatch.setattr("buckshot.widgets.track.doubling_advice", lambda table, _: f"odds {table}")
    shown = threading.Event()
    track.children[0].observe(lambda change: "odds p1=" in change.new and shown.set(), "markup")
    send(track, "line", "round 3; give p1 saw; hp p2 1; load 1L1B; shot p2 live")
    assert shown.wait(30)
    press(track, "2")
    assert str(track.tracker.position).startswith("p1=2/2[saw] p2=2/2")


@pytest.mark.parametrize(("mode", "seats"), [("don", 2), ("mp", 4)])
def test_every_event_has_keys_of_its_own(mode, seats):
    rng, tracker = random.Random(1), bs.Tracker(bs.Rules.game(mode))
    tracker.tell(f"seats {seats}")
    for _ in range(150):
        scene = scene_of(tracker)
        lines = track_keys.lines_by_keys(scene, bs.Seat.P2)
        assert not [(a, b) for a in lines for b in lines if a != b and b.startswith(a)]
        assert {line for line in tracker.possible() if "#" not in line} <= set(lines.values())
        room = all(len(seat.hand) < 8 for seat in tracker.position.seats)
        tracker.tell(rng.choice([line for line in lines.values() if room or "give" not in line]))
