import shutil
from pathlib import Path

import pytest

from buckshot import BuckshotError
from buckshot.publish.destination import RECORD_NAME, write_file, write_folder

SAMPLE = Path(__file__).parents[1] / "formats" / "site-v1.json"


def contents(folder):
    return {path.name: path.read_text(encoding="utf-8") for path in folder.glob("[!.]*")}


def test_a_new_site_replaces_only_the_old_one(tmp_path):
    shutil.copy(SAMPLE, tmp_path / RECORD_NAME)
    for name in ("index.html", "old.html", "CNAME", "mine.html"):
        (tmp_path / name).write_text("before", encoding="utf-8")
    write_folder(tmp_path, {"new.html": "after", "index.html": "after"})
    expected = {"index.html": "after", "new.html": "after", "CNAME": "before"}
    assert contents(tmp_path) == expected | {"mine.html": "before"}

    with pytest.raises(BuckshotError, match=r"mine\.html was not written by publishing"):
        write_folder(tmp_path, {"index.html": "again", "mine.html": "again"})
    assert contents(tmp_path) == expected | {"mine.html": "before"}


def test_what_is_not_ours_is_refused(tmp_path):
    (tmp_path / "index.html").write_text("mine", encoding="utf-8")
    with pytest.raises(BuckshotError, match="not a published site"):
        write_folder(tmp_path, {"index.html": ""})
    with pytest.raises(BuckshotError, match="not written by publishing"):
        write_file(tmp_path / "index.html", "")
    for path in (tmp_path / "index.html", tmp_path / "index.html" / "site"):
        with pytest.raises(BuckshotError, match="is a file"):
            write_folder(path, {"index.html": ""})
    assert contents(tmp_path) == {"index.html": "mine"}


def test_a_record_cannot_name_a_file_outside_its_site(tmp_path):
    record = SAMPLE.read_text(encoding="utf-8").replace("old.html", "../old.html")
    (tmp_path / RECORD_NAME).write_text(record, encoding="utf-8")
    with pytest.raises(BuckshotError, match="damaged"):
        write_folder(tmp_path, {})
