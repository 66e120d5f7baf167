import csv
import io

from hypothesis import example, given, settings
from hypothesis import strategies as st

from buckshot.common import spreadsheets, storage

CELLS = st.text("=+-@\uff1d'\" \t\n,;#aé1", max_size=6)


@settings(max_examples=100)
@given(CELLS, CELLS)
@example("=1+1", "a;=1+1")
@example("'=1", ' "@a')
@example(" a ", "\t=1")
def test_no_cell_can_become_a_formula_and_each_reads_back(tmp_path_factory, first, second):
    path = tmp_path_factory.getbasetemp() / "cells.csv"
    spreadsheets.write_csv(path, ["name", first], [["row", second], ["number", 0.5]])
    text = storage.read_text(path)
    for separator in spreadsheets.SEPARATORS:
        for row in csv.reader(io.StringIO(text), delimiter=separator):
            assert not any(cell.lstrip(" ").startswith(tuple("=+-@\uff1d")) for cell in row)
    found = [list(row.values()) for row in spreadsheets.rows(text, ",")]
    assert found == [["name", first], ["row", second], ["number", "0.5"]]
    assert list(csv.reader(io.StringIO(text)))[1] == ["row", spreadsheets.escape_formulas(second)]


def test_text_that_is_harmless_is_left_alone():
    for text in ("p1=2/4[saw] p2=2", "a, -5", "it's"):
        assert spreadsheets.escape_formulas(text) == text
    assert spreadsheets.unescape_formulas("'tis") == "'tis"


def test_excel_is_told_when_a_file_is_not_ascii(tmp_path):
    for name, start in (("e", b"e"), ("é", b"\xef\xbb\xbf\xc3\xa9")):
        spreadsheets.write_csv(tmp_path / "out.csv", [name], [])
        assert (tmp_path / "out.csv").read_bytes() == start + b"\n"
