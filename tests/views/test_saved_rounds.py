import pytest

import buckshot as bs
from buckshot.model.limits import Limits
from buckshot.play.saves import autosave
from buckshot.play.setup import Setup
from buckshot.views.base.tasks import SerialRunner
from buckshot.views.rounds.base import RoundOptions
from buckshot.views.rounds.play import PlayView
from buckshot.views.track.view import TrackView
from tests.views.page import Page, click


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path))
    return tmp_path


def play_with_a_save():
    autosave("played").save(bs.Table(start="p1=1/2 p2=1/2 tube=1L0B").record(["<b>", "dealer"]))
    return PlayView(SerialRunner(), Setup(bs.Rules.game()), RoundOptions(Limits()))


def track_with_a_save():
    bs.Tracker(autosave=True).tell("load 1L1B")
    return TrackView(SerialRunner(), bs.Tracker())


def press(view, start):
    click(view, next(label for label in Page(view).controls if label.startswith(start)))
    view.runner.wait()


@pytest.mark.parametrize("opened", [play_with_a_save, track_with_a_save])
def test_a_save_is_deleted_only_once_that_is_agreed(opened, data_folder):
    view = opened()
    view.runner.wait()
    [file] = data_folder.glob("*/*.json")
    view.receive("delete saved", "agree", file.name)
    for start in ("Delete ", "Keep this", "Delete "):
        press(view, start)
    assert file.exists() and "for good?" in view.markup() and "<b>" not in view.markup()
    press(view, "Delete this")
    assert not file.exists()
    assert "Deleted 1 " in view.markup() and file.name not in view.markup()


def test_track_resumes_its_newest_round():
    track = track_with_a_save()
    press(track, "Resume")
    assert [entry.line for entry in track.tracker.log] == ["load 1L1B"]
