import base64
import html
import re
import sys

import pytest

import buckshot as bs
from buckshot.model.limits import Limits
from buckshot.play import saves
from buckshot.play.setup import Setup
from buckshot.views.base.tasks import SerialRunner
from buckshot.views.base.transfers import UPLOAD_LIMIT
from buckshot.views.review import ReviewView
from buckshot.views.rounds.base import RoundOptions
from buckshot.views.rounds.play import PlayView
from buckshot.views.track.view import TrackView
from tests.views.page import Page, click


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path / "data"))


def played(players=("you", "dealer")):
    return bs.Table(start="p1=1/1 p2=1/1 tube=1L1B", seed=7).record(players)


def tracked():
    tracker = bs.Tracker(start="p1=1/1 p2=1/1 tube=1L2B")
    tracker.tell("shot self blank")
    return tracker.record()


def play():
    return PlayView(SerialRunner(), Setup(bs.Rules.game()), RoundOptions(Limits()))


def track():
    return TrackView(SerialRunner(), bs.Tracker())


@pytest.fixture
def file_of(tmp_path):
    def written(record):
        record.save(tmp_path / "round.json")
        return (tmp_path / "round.json").read_bytes()

    return written


def labels(view, start):
    return [label for label in Page(view).controls if label.startswith(start)]


def upload(view, data, name="<b>../mine.json"):
    click(view, "Upload a round", {"name": name, "base64": base64.b64encode(data).decode()})


def download(view, label):
    """Press a Download button, and take the file as the page's script does."""
    assert "data-file" not in view.markup()
    name = Page(view).controls[label]["data-downloads"]
    click(view, label)
    data = base64.b64decode(Page(view).controls[name]["data-file"])
    click(view, name)
    assert "data-file" not in view.markup()
    return data


@pytest.mark.parametrize(
    ("record", "resumer", "tab"), [(played, play, "Play"), (tracked, track, "Track")]
)
def test_an_uploaded_round_is_saved_once_and_can_be_resumed_and_downloaded(
    record, resumer, tab, file_of
):
    view, other, data = ReviewView(SerialRunner()), resumer(), file_of(record())
    upload(view, data)
    assert view.wait().record == record()
    assert f"<b>../mine.json is now among the saved rounds. You can resume it in {tab}" in (
        Page(view).text
    )
    upload(view, re.sub(rb"\n *", b"\r\n", data), "copy.json")
    assert "copy.json is already" in Page(view).text and len(saves.round_files()) == 1

    assert download(view, "Download this round") == data
    assert download(view, labels(view, "Download ")[0]) == data
    assert download(other, labels(other, "Download ")[0]) == data
    click(other, labels(other, "Resume")[0])
    other.runner.wait()
    assert other.errors == () and other.saved_state()["round"] == saves.round_files()[0].name


def test_a_round_between_programs_is_not_offered_for_play(file_of):
    upload(view := ReviewView(SerialRunner()), file_of(played(["solver", "dealer"])))
    assert "resume" not in Page(view).text and labels(play(), "Resume") == []


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"", "is empty"),
        (lambda data: data[:200], "is cut off"),
        (lambda data: b"\x89PNG\r\n\x1a\n\0\0", "text"),
        (lambda data: data.replace(b"buckshot-round", b"buckshot-batch"), "not a buckshot-round"),
        (lambda data: data.replace(b'"seats": 2', b'"seats": 3'), "is damaged"),
        (lambda data: data.ljust(UPLOAD_LIMIT + 1), "limit of 4 MB"),
    ],
)
def test_a_bad_upload_is_refused_by_name_and_changes_nothing(spoil, cause, file_of):
    view = ReviewView(SerialRunner(), review := bs.review(played()))
    upload(view, spoil(file_of(played())))
    [error] = view.errors
    assert error.startswith("<b>../mine.json ") and cause in error
    assert html.escape(error) in view.markup() and "<b>.." not in view.markup()
    assert view.wait() is review and saves.round_files() == []


def test_a_web_page_offers_no_box_for_a_path(monkeypatch):
    view = ReviewView(SerialRunner())
    assert labels(view, "Path")
    monkeypatch.setattr(sys, "platform", "emscripten")
    assert labels(view, "Upload") and not labels(view, "Path")
