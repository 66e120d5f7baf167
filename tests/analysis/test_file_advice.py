import csv
from pathlib import Path

import pytest

import buckshot as bs

A = "p1=2/4[saw,mg] p2=4/4[beer,cuff] tube=2L3B turn=p1"
SURE = "p1=1/1 p2=1/1 tube=1L0B turn=p1"
SHEET = f"""My openings

Note;Position;value
=HYPERLINK(1);{A};0,5
typo;<b>p1=1 p2=1;
three seats;{SURE} p3=1;
formula;=p1=1 p2=1;
Zoë;{SURE};1
"""
RULES = bs.Rules.classic()
OPTIONS = {"opponent": "dealer", "reloads": 0}


@pytest.fixture
def path(tmp_path):
    (tmp_path / "mine.csv").write_text(SHEET, encoding="utf-16", newline="\r\n")
    return tmp_path / "mine.csv"


@pytest.fixture
def result(path):
    return bs.advise_file(path, RULES, **OPTIONS)


def test_good_rows_are_answered_and_bad_ones_kept(result):
    assert [(row.line, row.advice) for row in result.answered] == [
        (4, bs.advise(A, RULES, **OPTIONS)),
        (8, bs.advise(SURE, RULES, **OPTIONS)),
    ]
    assert [row.line for row in result.bad] == [5, 6, 7]
    assert result.bad[0].text == "<b>p1=1 p2=1"
    assert "plays only at a table of two" in result.bad[1].error
    assert f"line 8: 1.0000, shoot p2  # {SURE}" in repr(result)


def test_the_frame_keeps_the_files_own_columns(result):
    frame = result.to_frame().set_index("line")
    assert list(frame.columns[:5]) == ["position", "Note", "value_2", "value", "best"]
    assert list(frame.loc[8][:5]) == [SURE, "Zoë", "1", 1.0, "shoot p2"]
    assert list(frame.error.notna()) == list(frame.value.isna()) == [0, 1, 1, 1, 0]


def test_a_notebook_shows_text_as_text(result):
    html = result._repr_html_()
    assert "100.00%" in html
    assert "&lt;b&gt;p1=1" in html
    assert "<b>" not in html


def test_saved_answers_hold_no_formula_and_can_be_asked_again(result, tmp_path):
    result.save(tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert (rows[0]["Note"], rows[3]["position"]) == ("'=HYPERLINK(1)", "'=p1=1 p2=1")
    assert float(rows[0]["value"]) == result.answered[0].advice.value
    again = bs.advise_file(tmp_path / "out.csv", RULES, **OPTIONS)
    assert [row.advice for row in again.answered] == [row.advice for row in result.answered]
    assert [row.text for row in again.bad] == [row.text for row in result.bad]
    assert [row.cells[1:3] for row in again.rows] == [row.cells for row in result.rows]


def test_csv_is_not_saved_under_another_kind_of_name(result, tmp_path):
    with pytest.raises(bs.FileFormatError, match=r"must end in \.csv"):
        result.save(tmp_path / "out.json")


def test_advice_version_1():
    result = bs.advise_file(Path(__file__).parents[1] / "formats/advice-v1.csv", RULES, **OPTIONS)
    assert [str(row.advice.position) for row in result.answered] == [A, SURE]
    assert result.rows[0].cells[result.columns.index("Note")] == "=HYPERLINK(1)"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"node_limit": 0}, "node_limit"),
        ({"reloads": 1}, "needs a deal that can be enumerated"),
        ({"seat": "p3", "opponent": "dealer"}, "the scripted dealer"),
    ],
)
def test_bad_options_are_not_blamed_on_the_rows(path, options, cause):
    with pytest.raises(bs.RulesError, match=cause):
        bs.advise_file(path, **options)


def test_a_seat_that_only_some_tables_have(path):
    counts = []
    result = bs.advise_file(
        path, RULES, seat="p3", reloads=0, progress=lambda *count: counts.append(count)
    )
    assert [row.line for row in result.answered] == [6]
    assert counts == [(done, 5) for done in range(1, 6)]


def test_a_note_saved_in_windows_1251_is_kept(tmp_path):
    note = "\u0441\u043d\u0430\u0447\u0430\u043b\u0430 \u043f\u0438\u043b\u0430"
    path = tmp_path / "rows.csv"
    path.write_bytes(f"position,note\r\np1=1/1 p2=1/1 tube=1L1B,{note}\r\n".encode("cp1251"))
    assert bs.advise_file(path, progress=False).answered[0].cells == (note,)
