import html
import json
import os
import re
from pathlib import Path

import pytest

import buckshot as bs
from buckshot.play import saves
from buckshot.widgets import Review


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path))
    return tmp_path


def page(widget):
    return "".join(getattr(child, "markup", "") for child in widget.children)


def press(widget, label):
    pattern = f'aria-label="{re.escape(label)}[^>]*data-message="([^"]*)"'
    message = json.loads(html.unescape(re.search(pattern, page(widget))[1]))
    widget.children[0]._handle_custom_msg(message, [])


def played(*, finished=False, second=0):
    table, save = bs.Table(start="p1=1/2 p2=1/2 tube=1L0B"), saves.Autosave("played")
    if finished:
        table.play("shoot p2")
    save.save(table.record())
    os.utime(save.path, (10**9 + second,) * 2)
    return save.path


def test_a_save_is_deleted_only_once_that_is_agreed():
    file, widget = played(), Review()
    widget.children[0]._handle_custom_msg(["delete saved", "agree", file.name], [])
    press(widget, "Delete ")
    press(widget, "Keep this")
    press(widget, "Delete ")
    assert file.exists() and "for good?" in page(widget) and "<b>" not in page(widget)
    press(widget, "Delete this")
    assert not file.exists()
    assert "Deleted 1 " in page(widget) and file.name not in page(widget)
    widget.close()


def test_pruning_keeps_what_is_listed_unfinished_or_unreadable():
    old = [played(finished=True, second=second) for second in range(3)]
    kept = {played(second=3), *(played(finished=True, second=9 + n) for n in range(saves.LISTED))}
    old[0].write_text("{", encoding="utf-8")
    widget = Review()
    press(widget, "Delete the finished ones")
    press(widget, "Delete 2 older, finished rounds")
    assert set(saves.folder().iterdir()) == {old[0], *kept}
    press(widget, "Delete the finished ones")
    assert "no such round" in page(widget)


def test_a_file_that_cannot_be_deleted_is_named(monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(13, "Permission denied")

    file, widget = played(), Review()
    monkeypatch.setattr(Path, "unlink", refuse)
    press(widget, "Delete ")
    press(widget, "Delete this")
    assert f"cannot delete {file.name}: Permission denied" in page(widget)
