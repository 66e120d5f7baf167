import json
import shutil
from pathlib import Path

import pytest

from buckshot import BuckshotError
from buckshot.common.sites import RECORD_NAME, read_record, write_folder

SAMPLES = Path(__file__).parents[1] / "formats"


def contents(folder):
    files = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8") for path in files}


def test_a_new_site_replaces_only_the_old_one(tmp_path):
    shutil.copy(SAMPLES / "site-v1.json", tmp_path / RECORD_NAME)
    for name in ("index.html", "old.html", "CNAME", "mine.html"):
        (tmp_path / name).write_text("before", encoding="utf-8")
    write_folder(tmp_path, "publish", {"new.html": "after", "index.html": "after"})
    expected = {"index.html": "after", "new.html": "after", "CNAME": "before"}
    assert contents(tmp_path) == expected | {"mine.html": "before"}

    with pytest.raises(BuckshotError, match=r"mine\.html was not written by publishing"):
        write_folder(tmp_path, "publish", {"index.html": "again", "mine.html": "again"})
    assert contents(tmp_path) == expected | {"mine.html": "before"}


def test_the_sample_of_version_2_is_read(tmp_path):
    shutil.copy(SAMPLES / "site-v2.json", tmp_path / RECORD_NAME)
    files = {"index.html", "files/3f9c2a7be410/wins é.csv"}
    assert read_record(tmp_path) == ("publish", files, {"runtime-0123456789ab"})


def test_what_is_not_ours_is_refused(tmp_path):
    (tmp_path / "index.html").write_text("mine", encoding="utf-8")
    with pytest.raises(BuckshotError, match="not a published site"):
        write_folder(tmp_path, "publish", {"index.html": ""})
    for path in (tmp_path / "index.html", tmp_path / "index.html" / "site"):
        with pytest.raises(BuckshotError, match="is a file"):
            write_folder(path, "publish", {"index.html": ""})
    assert contents(tmp_path) == {"index.html": "mine"}


@pytest.mark.parametrize(("first", "second"), [("site", "publish"), ("publish", "site")])
def test_one_command_refuses_the_folder_of_the_other(tmp_path, first, second):
    write_folder(tmp_path, first, {"index.html": first})
    with pytest.raises(BuckshotError, match=f"holds the pages of `buckshot {first}`"):
        write_folder(tmp_path, second, {"index.html": second})
    assert contents(tmp_path) == {"index.html": first}


def test_an_old_runtime_goes_with_its_folder_once_no_report_loads_it(tmp_path):
    def build(runtime):
        write_folder(tmp_path, "site", {f"{runtime}/NOTICE.txt": "", "index.html": ""})
        return sorted(path.name for path in tmp_path.glob("runtime-*"))

    assert build("runtime-a") == ["runtime-a"]
    write_folder(tmp_path / "a/b", "publish", {"index.html": ""}, shared=["runtime-a"])
    assert build("runtime-b") == ["runtime-a", "runtime-b"]
    assert build("runtime-c") == ["runtime-a", "runtime-c"]
    write_folder(tmp_path / "a/b", "publish", {"index.html": ""}, shared=["runtime-c"])
    assert build("runtime-c") == ["runtime-c"]


@pytest.mark.parametrize("name", ["../a", "a/../../b", "/a", "C:a", "a\\b", ".git/config", "", 1])
def test_a_record_names_only_visible_files_inside_its_site(tmp_path, name):
    record = {"format": "buckshot-site", "version": 1, "files": [name]}
    (tmp_path / RECORD_NAME).write_text(json.dumps(record), encoding="utf-8")
    with pytest.raises(BuckshotError, match="damaged"):
        write_folder(tmp_path, "publish", {})


def test_nothing_is_written_or_deleted_through_a_link(tmp_path):
    site, elsewhere = tmp_path / "site", tmp_path / "elsewhere"
    write_folder(site, "publish", {"files/a.csv": "mine"})
    (site / "files").rename(elsewhere)
    (site / "files").symlink_to(elsewhere)
    with pytest.raises(BuckshotError, match="move it away"):
        write_folder(site, "publish", {"files/b.csv": ""})
    write_folder(site, "publish", {})
    assert contents(elsewhere) == {"a.csv": "mine"}
