import os
from pathlib import Path

import pytest

import buckshot as bs
from buckshot.common.autosave import LISTED
from buckshot.play import saves
from buckshot.views.base.tasks import SerialRunner
from buckshot.views.review import ReviewView
from tests.views.page import Page, click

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


def played(*, finished=False, second=0):
    table, save = bs.Table(start="p1=1/2 p2=1/2 tube=1L0B"), saves.autosave("played")
    if finished:
        table.play("shoot p2")
    save.save(table.record())
    os.utime(save.path, (10**9 + second,) * 2)
    return save.path


def test_a_saved_round_opens_at_its_worst_decision(record):
    saves.autosave("played").save(record)
    view = ReviewView(SerialRunner())
    assert view.wait() is None
    assert "&lt;b&gt;me" in view.markup()

    press(view, "Review ")
    assert "Reviewing…" in Page(view).text
    assert view.wait().record == record
    assert "chose: shoot self" in Page(view).text
    assert "blunder" in view.still()
    click(view, "Previous moment")
    assert "chose: use Hand Saw" in Page(view).text
    click(view, "Reviewed seat", "p2")
    assert view.wait().outcome == "won"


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
    old = [played(finished=True, second=second) for second in range(3)]
    kept = {played(second=3), *(played(finished=True, second=9 + n) for n in range(LISTED))}
    old[0].write_text("{", encoding="utf-8")
    view = ReviewView(SerialRunner())
    press(view, "Delete the finished ones")
    press(view, "Delete 2 older, finished rounds")
    assert set(saves.FOLDER.path.iterdir()) == {old[0], *kept}
    press(view, "Delete the finished ones")
    assert "no such round" in Page(view).text


def test_a_file_that_cannot_be_deleted_is_named(monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(13, "Permission denied")

    file, view = played(), ReviewView(SerialRunner())
    monkeypatch.setattr(Path, "unlink", refuse)
    press(view, "Delete ")
    press(view, "Delete this")
    assert f"cannot delete {file.name}: Permission denied" in Page(view).text
