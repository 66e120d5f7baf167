import io
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from buckshot import FileFormatError
from buckshot.common import storage


@pytest.fixture
def path(tmp_path):
    return tmp_path / "file.json"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_text_is_read_as_people_save_it(path, encoding, line_end):
    text = "# très bien\np1=2 p2=2\n"
    path.write_bytes(text.replace("\n", line_end).encode(encoding))
    assert storage.read_text(path) == text


@pytest.mark.parametrize(
    ("encoding", "note"),
    [
        *(("cp1252", note) for note in ("café", "Zoë", "Müller", "señor", "it\u2019s", "€5", "±2")),
        ("cp1251", "сначала пиво, потом пила"),
        ("cp932", "のこぎりを使う"),
        ("gb18030", "先用锯子再开枪"),
        pytest.param("cp1252", "à toi", marks=pytest.mark.xfail(reason="read as Windows-1251")),
    ],
)
def test_a_short_note_is_read_in_a_windows_code_page_and_in_utf_8(path, encoding, note):
    text = f"position,note\np1=3/4[beer] p2=2/4 tube=1L2B,{note}\n"
    for data in (text.encode("utf-8"), text.encode(encoding)):
        path.write_bytes(data)
        assert storage.read_text(path) == text
        assert list(storage.stream_lines(io.BytesIO(data), "it")) == text.splitlines()


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_whole_of_a_long_file_decides_its_encoding(path, encoding):
    text = "p1=2 p2=2\n" * 30_000 + "# Zoë\n"
    path.write_bytes(text.encode(encoding))
    assert storage.read_text(path) == text


@settings(deadline=None, derandomize=True)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\x1a\ufeff")))
@example("")
@example("GIF89a")
@example("# coding: cp1251\né")
def test_any_utf_8_is_read_back(text):
    for encoding in ("utf-8", "utf-8-sig"):
        assert storage.read_stream(io.BytesIO(text.encode(encoding)), "it") == text


def test_shipped_data_is_read_without_chardet():
    script = (
        "import sys, buckshot.risk; buckshot.risk.Map.world(); assert 'chardet' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    "data", [b"PK\x03\x04\x00\x00", b"\x89PNG\r\n\x1a\n\0\0\x81", "abc".encode("utf-16")[:-1]]
)
def test_what_is_not_text_is_refused(path, data):
    path.write_bytes(data)
    with pytest.raises(FileFormatError, match=r"file\.json.* not (a )?text"):
        storage.read_text(path)


def test_files_joined_end_to_end_lose_their_marks(path):
    path.write_bytes("a\r\n".encode("utf-8-sig") * 2 + b"\x1a")
    assert storage.read_text(path) == "a\na\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_lines_from_a_pipe(encoding, line_end):
    stream = io.BytesIO(line_end.join(["save é", "", "quit", ""]).encode(encoding))
    assert list(storage.stream_lines(stream, "it")) == ["save é", "", "quit"]


def test_a_pipe_is_read_no_further_than_the_line_wanted():
    stream = io.BytesIO(b"a\n" + b"b" * 2 * storage.MEGABYTE)
    lines = storage.stream_lines(stream, "it")
    assert (next(lines), stream.tell()) == ("a", 2)
    with pytest.raises(FileFormatError, match="a line of it is larger than the limit of 1 MB"):
        next(lines)


def test_the_size_limit(path):
    path.write_bytes(b"x" * 10)
    assert storage.read_text(path, limit=10) == "x" * 10
    with pytest.raises(FileFormatError, match="larger than the limit"):
        storage.read_text(path, limit=9)


@pytest.mark.parametrize("use", [storage.read_text, lambda path: storage.write_text(path, "")])
def test_what_is_not_a_file_is_refused(tmp_path, use):
    with pytest.raises(FileFormatError, match="it is a folder"):
        use(tmp_path)
    for name in ("", "a\0b", None):
        with pytest.raises(FileFormatError, match="not a file name"):
            use(name)


def test_a_missing_file_is_named(path):
    with pytest.raises(FileFormatError, match=r"cannot read .*file\.json: no such file"):
        storage.read_text(path)


def test_writing_makes_folders_and_leaves_only_the_file(tmp_path):
    path = tmp_path / "new" / "notes.txt"
    storage.write_text(path, "old")
    storage.write_text(path, "café\n")
    assert path.read_bytes() == "café\n".encode()
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(OSError(28, "No space left"), FileFormatError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_failed_write_keeps_the_old_file(path, monkeypatch, failure, raised):
    def fail(_):
        raise failure

    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        storage.write_text(path, "new")
    assert path.read_bytes() == b"old"
    assert list(path.parent.iterdir()) == [path]


def test_a_write_waits_for_a_file_that_is_briefly_locked(path, monkeypatch):
    replace = Path.replace

    def locked_once(*_):
        monkeypatch.setattr(Path, "replace", replace)
        raise PermissionError

    monkeypatch.setattr(Path, "replace", locked_once)
    storage.write_text(path, "new")
    assert path.read_bytes() == b"new"


def test_a_document_keeps_its_version_and_body(path):
    storage.write_document(path, "game", 2, {"name": "Zoë", "moves": [1, 2]})
    assert storage.read_document(path, "game", 3) == (2, {"name": "Zoë", "moves": [1, 2]})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "is empty"),
        ('{"format": "buckshot-game",\n "version": 1,, }', "not valid JSON at line 2"),
        ("[1]", "JSON object"),
        ("[" * 100_000, "nested too deeply"),
        ('{"version": 1}', 'no "format"'),
        ('{"format": "buckshot-rules", "version": 1}', "buckshot-rules file, not a buckshot-game"),
        ('{"format": "buckshot-game"}', 'needs a "version"'),
        ('{"format": "buckshot-game", "version": true}', 'needs a "version"'),
        ('{"format": "buckshot-game", "version": 3}', "version 3.*up to version 2: upgrade"),
        ('{"a":' * 33 + "1" + "}" * 33, "the limit is 32 levels"),
        ('{"a": NaN}', "NaN is not a number"),
        ('{"a": 1e999}', "1e999 is not a number"),
        ('{"a": ' + "9" * 5000 + "}", "more than 4,300 digits"),
        ('{"a": [1,\n ]}', "remove the comma after the last entry"),
        ('// mine\n{"a": 1}', "line 1, column 1: JSON has no comments"),
        ("{\u201ca\u201d: 1}", "straight double quotes"),
        ('{"a": 1, "a": 2}', "'a' is given twice"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_document_is_refused_with_its_cause(path, text, cause):
    path.write_text(text, encoding="utf-8")
    with pytest.raises(FileFormatError, match=rf"file\.json.*{cause}"):
        storage.read_document(path, "game", 2)


def test_a_document_cut_off_anywhere_says_so(path):
    storage.write_document(path, "game", 1, {"caps": {"saw": 1}, "moves": [0.5, None]})
    whole = path.read_bytes().rstrip()
    for length in range(1, len(whole)):
        path.write_bytes(whole[:length])
        with pytest.raises(FileFormatError, match="cut off"):
            storage.read_document(path, "game", 1)


@pytest.mark.parametrize("version", ["2.0", '"2"'])
def test_a_version_as_people_and_other_programs_write_it(path, version):
    path.write_text(f'{{"format": "buckshot-game", "version": {version}}}', encoding="utf-8")
    assert storage.read_document(path, "game", 2) == (2, {})
