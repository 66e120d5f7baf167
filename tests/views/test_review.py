import json
import os
import re
from pathlib import Path

import pytest

import buckshot as bs
from buckshot.play import saves
from buckshot.views.base.paging import PAGE_SIZE
from buckshot.views.base.tasks import SerialRunner
from buckshot.views.review import ReviewView
from tests.views.page import Page, click
from tests.views.random_input import use_at_random

PATH_BOX = "Path of a round's file"


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path))


@pytest.fixture
def record():
    table = bs.Table(start="p1=2/2[saw] p2=2/2 tube=1L0B", opponent="solver")
    table.play("use Hand Saw")
    table.play("shoot self")
    return table.record(["you", "<b>me</b>"])


def press(view, start):
    click(view, next(label for label in Page(view).controls if label.startswith(start)))


def played(*, finished=False, minute=0):
    table, save = bs.Table(start="p1=1/2 p2=1/2 tube=1L0B"), saves.autosave("played")
    if finished:
        table.play("shoot p2")
    save.save(table.record())
    os.utime(save.path, (10**9 + 60 * minute,) * 2)
    return save.path


def test_a_saved_round_opens_at_its_worst_decision(record):
    saves.autosave("played").save(record)
    view = ReviewView(SerialRunner())
    assert view.wait() is None
    assert "&lt;b&gt;me" in view.markup()

    press(view, "Review ")
    assert "Reviewing: 0%" in Page(view).text
    assert view.wait().record == record
    assert "you chose to shoot yourself" in Page(view).text
    assert "blunder" in view.still()
    click(view, "Previous moment")
    assert "you chose to use Hand Saw" in Page(view).text
    click(view, "Reviewed seat", "p2")
    assert view.wait().outcome == "won"


def test_the_chart_marks_each_chance_and_the_selected_moment_without_plotly(record):
    view = ReviewView(SerialRunner(), review := bs.review(record))
    view.receive("moment", 1)
    points = re.findall(r'<svg x="[^"]*" y="([\d.]+)%">(.*?)</svg>', view.markup())
    heights = [1 - float(top) / 100 for top, _ in points]
    assert heights == pytest.approx([moment.value for moment in review.moments], abs=1e-4)
    assert [at for at, (_, inner) in enumerate(points) if "bs-ring" in inner] == [1]
    assert Page(view).figures == []


def test_a_bad_file_is_refused_and_the_open_review_stays(record, tmp_path):
    (tmp_path / "cut.json").write_text("{", encoding="utf-8")
    view, typed = ReviewView(SerialRunner(), bs.review(record)), f'"{tmp_path / "cut.json"}"'
    click(view, PATH_BOX, typed)
    assert "bs-faults" in view.markup()
    assert Page(view).controls[PATH_BOX]["value"] == typed
    assert view.wait().record == record


def test_a_save_is_deleted_only_once_that_is_agreed():
    file, view = played(), ReviewView(SerialRunner())
    view.receive("delete saved", "agree", file.name)
    press(view, "Delete ")
    press(view, "Keep this")
    press(view, "Delete ")
    assert file.exists() and "for good?" in Page(view).text
    press(view, "Delete this")
    assert not file.exists()
    assert "Deleted 1 " in Page(view).text and file.name not in view.markup()


def test_pruning_keeps_what_is_listed_unfinished_or_unreadable():
    old = [played(finished=True, minute=minute) for minute in range(3)]
    kept = {played(minute=3), *(played(finished=True, minute=9 + n) for n in range(PAGE_SIZE))}
    old[0].write_text("{", encoding="utf-8")
    os.utime(old[0], (10**9,) * 2)
    view = ReviewView(SerialRunner())
    press(view, "Delete the finished rounds")
    press(view, "Delete 2 older, finished rounds")
    assert set(saves.FOLDER.path.iterdir()) == {old[0], *kept}
    press(view, "Delete the finished rounds")
    assert "no such round" in Page(view).text


def test_a_file_that_cannot_be_deleted_is_named(monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(13, "Permission denied")

    file, view = played(), ReviewView(SerialRunner())
    monkeypatch.setattr(Path, "unlink", refuse)
    press(view, "Delete ")
    press(view, "Delete this")
    assert f"cannot delete {file.name}: Permission denied" in Page(view).text


def listed(view):
    view.markup()
    view.runner.wait()
    controls = Page(view).controls.values()
    messages = (json.loads(control["data-message"]) for control in controls)
    return [message[1] for message in messages if message[0] == "open saved"]


def test_every_round_is_listed_and_only_a_page_is_read(monkeypatch):
    newest_first = [played(minute=minute).name for minute in range(35)][::-1]
    read, reader = [], saves.summarise
    monkeypatch.setattr(saves, "summarise", lambda saved: read.append(saved) or reader(saved))
    view = ReviewView(SerialRunner())
    assert "Reading the saved rounds" in Page(view).text and not read
    view.runner.step()
    assert len(read) == 1
    found = listed(view)
    assert listed(view) == found and len(read) == PAGE_SIZE
    while "aria-disabled" not in Page(view).controls["Older"]:
        click(view, "Older")
        found += listed(view)
    assert found == newest_first and "31 to 35 of 35" in Page(view).text
    press(view, "Review ")
    assert view.wait() is not None


def test_tracked_rounds_are_told_apart_by_set_round_and_result():
    view, tracker = ReviewView(SerialRunner()), bs.Tracker(autosave=True)
    for start in ("charges 2", "next 2", "next 2", "double 2"):
        tracker.tell(start, "set p1=2/2 p2=1/2 tube=1L0B")
        tracker.tell("shot self live" if start == "double 2" else "shot p2 live")
    assert len(listed(view)) == 4
    for words in ("set 1, round 1: you won", "set 1, round 3: you won", "2, round 1: unfinished"):
        assert words in Page(view).text


def test_a_damaged_file_is_named_and_can_be_deleted():
    file, view = played(), ReviewView(SerialRunner())
    file.write_text("{", encoding="utf-8")
    assert file.name in Page(view).text and listed(view) == []
    press(view, "Delete ")
    press(view, "Delete this")
    assert not file.exists()


def test_a_tracked_round_opens_at_its_own_seat_with_a_choice_of_others():
    tracker = bs.Tracker(bs.Rules.game("mp"), start="p1=1/2 p2=1/2 p3=1/2 tube=2L0B", autosave=True)
    tracker.tell("seat p2", "shot p3 live", "shot p1 live")
    view = ReviewView(SerialRunner())
    press(view, "Review ")
    assert view.wait().seat is bs.Seat.P2 and "You won" in Page(view).text
    click(view, "Reviewed seat", "p1")
    assert view.wait().seat is bs.Seat.P1 and "p1 lost" in Page(view).text


def test_no_other_seat_is_offered_or_shown_until_the_round_ends():
    table = bs.Table(start="p1=2/2 p2=2/2 p3=2/2[phone] tube=2L1B turn=p3", opponent="solver")
    table.play("use Burner Phone")
    saves.autosave("played").save(table.record(["you", "solver", "solver"]))
    view = ReviewView(SerialRunner())
    press(view, "Review ")
    view.wait()
    assert "Review p3" not in Page(view).text and "once the round ends" in Page(view).text
    click(view, "Reviewed seat", "p3")
    assert view.wait().seat is bs.Seat.P1 and "secret" in view.errors[0]


@pytest.mark.parametrize("by_path", [False, True])
def test_the_round_the_seat_and_the_moment_are_restored(record, by_path):
    (save := saves.autosave("played")).save(record)
    view = ReviewView(SerialRunner())
    click(view, PATH_BOX, str(save.path)) if by_path else press(view, "Review ")
    view.wait()
    click(view, "Reviewed seat", "p2")
    view.wait()
    click(view, "Next moment")
    copy = ReviewView(SerialRunner())
    copy.restore(state := view.saved_state())
    assert copy.saved_state() == state
    copy.wait()
    assert copy.markup() == view.markup()

    save.path.unlink()
    copy = ReviewView(SerialRunner())
    copy.try_restore(state)
    assert "was not restored" in Page(copy).text


@pytest.mark.parametrize("seed", range(2))
def test_random_input_shows_no_secret_and_only_a_saved_round(record, seed):
    table = bs.Table(start="p1=1/1 p2=1/1[mg] tube=1L1B turn=p2", opponent="solver")
    table.play("use Magnifying Glass")
    for saved in [record, table.record(["you", "solver"])] * 6:
        saves.autosave("played").save(saved)
    view, checked = ReviewView(SerialRunner()), []

    def check():
        assert "The chamber is" not in view.markup()
        state = view.saved_state()
        if view.result and "Reviewing:" not in view.markup() and state not in checked:
            checked.append(state)
            copy = ReviewView(SerialRunner())
            if (saves.FOLDER.path / state["file"]).exists():
                copy.restore(state)
                assert copy.wait().to_dict() == view.result.to_dict()
                assert copy.saved_state() == state

    use_at_random(view, seed, 60, check)
    assert len(checked) > 1
