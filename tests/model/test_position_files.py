import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from buckshot import FileFormatError, NotationError, Position
from buckshot.model import position_files
from buckshot.model.position_files import read_positions
from tests.model.test_notation import positions

A = "p1=2/4[saw,mg] p2=4/4[beer,cuff] tube=2L3B turn=p1"
B = "p1=3/4 p2=2/4 tube=2L2B turn=p1 known=p1:0L,2B"
PLAIN = "p1=1/1 p2=1/1 tube=1L1B turn=p1"


def read(text):
    """Each row's position or error, by its line."""
    found = {}
    for row in read_positions(text, "file").rows:
        try:
            found[row.line] = str(row.position())
        except NotationError as error:
            found[row.line] = f"bad: {error}"
    return found


FORMS = {
    "text": (f"# mine\n\n{A}  # first, of two\n \t\n#\t{PLAIN}\n{B}", 3, 6),
    "text saved by a spreadsheet": (f'"# mine, all",,\n"{A}",,\n,,\n"{B}";\n', 2, 4),
    "code fence": (f"```text\n{A}\n{B}\n```\n", 2, 3),
    "one column": (f'Position\n"{A}"\n"{B}"\n', 2, 3),
    "one column, unquoted": (f"position\n{A}\n{B}\n", 2, 3),
    "one column, padded": (f"position,,\n{A}\n{B},\n", 2, 3),
    "commas": (f'id,POSITION ,note\n1,"{A}",x\n2, "{B}" ,"say ""hi"", then"\n', 2, 3),
    "commas, unquoted": (f"id,position,note\n1,{A},good, really\n2,{B},2B\n", 2, 3),
    "semicolons": (f"id;position;weight\n1;{A};0,5\n;;\n2;{B};1,5\n", 2, 4),
    "tabs": (f"note, long\tposition\na, b\t{A}\n\t{B} # last\n", 2, 3),
    "all quoted": (f'"id";"position"\n"1";"{A}"\n"";""\n"2";"{B}" # last\n', 2, 4),
    "titles": (f"sep=;\nPositions\nmine, with p1=2\n\nid;position\n1;{A}\n2;{B}\n", 6, 7),
    "a column named #": (f"#,position\n1,{A}\n# two, then\n#3,{B}\n", 2, 4),
    "an index": (f',position\n0,"{A}"\n1,"{B}"\n', 2, 3),
    "a note of three lines": (f'position,note\n"{A}","a\n\n# b"\n"{B}",c\n', 2, 5),
    "a stray quote": (f'position,note\n"{A}","a\n"{B}",c\n', 2, 3),
    "a quote in a comment": (f'position;note\n# a;"b\n{A};x\n{B};5"\n', 3, 4),
    "two files joined": (f"id;position\n1;{A}\nid;position\n1;{B}\n", 2, 4),
    "a position above the header": (f"{A}\nposition\n{B}\n", 1, 3),
    "a note that says position": (f"position;note\n{A};position\n{B};\n", 2, 3),
}


@pytest.mark.parametrize(("text", "first", "second"), FORMS.values(), ids=FORMS)
def test_positions_are_found_as_people_save_them(text, first, second):
    assert read(text) == {first: A, second: B}


@settings(max_examples=40)
@given(positions(), st.sampled_from([" ", ", "]))
def test_an_unquoted_position_keeps_its_own_commas(position, space):
    written = str(position).replace(" ", space)
    [row] = read_positions(f"id,position,after,n\n7,{written},{PLAIN},3\n", "file").rows
    assert (row.position(), row.cells) == (position, ("7", PLAIN, "3"))


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,,no position", "its position column is empty"),
        ("Total", "its position column is empty"),
        ("1,#REF!,x", "'#REF!' is not a position"),
        ("#N/A,#N/A,x", "'#N/A' is not a position"),
        ("1,garbage,position", "'garbage' is not a position"),
        (f"1,{B} sawd,x", "sawd: unknown token"),
        (f"1,{B}", "'2B' may be part of the position or the next column"),
        (f'1,"{PLAIN},x', "unknown token"),
        (f"1,{PLAIN}{' sawed' * 700},x", "at most 4000 characters"),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_row_spoils_no_other(row, cause):
    found = read(f'id,position,note\n0,"{A}",x\n{row}\n2,"{B}",x\n')
    assert cause in found.pop(3)
    assert found == {2: A, 4: B}


def test_quotes_settle_where_a_position_ends():
    [row] = read_positions(f'position,calls\n"{PLAIN} phoned=p2@5",4\n', "file").rows
    assert (row.position(), row.cells) == (Position.parse(f"{PLAIN} phoned=p2@5"), ("4",))


def test_with_no_header_nothing_is_taken_for_a_title():
    assert read(f"id,pos\n{A}") == {
        1: "bad: 'id,pos' is not a position, a # comment or a header with a position column",
        2: A,
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "file holds no positions"),
        ("Mine\nid,position\n,\n", "file holds no positions"),
        (f"\nposition;Position\n{A};{B}", "file, line 2: two columns are named position"),
        (f"{A}\n" * 4, "more rows than the limit of 3"),
        ("position,a,b\n" + f"{A}\n" * 3, "more cells than the limit of 8"),
    ],
    ids=range(5),
)
def test_a_whole_file_is_refused(monkeypatch, text, cause):
    monkeypatch.setattr(position_files, "MAX_ROWS", 3)
    monkeypatch.setattr(position_files, "MAX_CELLS", 8)
    with pytest.raises(FileFormatError, match=cause):
        read_positions(text, "file")


@pytest.mark.parametrize(
    ("text", "columns", "cells"),
    [
        (f'id,position\n1,"{A}"\n#2,"{A}"\n"#3 live",{A}\n', ["id"], [["1"], ["#2"], ["#3 live"]]),
        (f'Mine\n1,"{A}"\n#2,{A}\nid,position\n3,"{A}"\n', ["id"], [["1"], ["#2"], ["3"]]),
        (f'position,note\n"{A}",a, b\n{A},c\n', ["note", "column 3"], [["a", "b"], ["c", ""]]),
        (f',position,,note\nalpha,"{A}",,x\n', ["column 1", "note"], [["alpha", "x"]]),
        (f"position;\n{A};x\n", ["column 2"], [["x"]]),
        (f'id,position,note\n"a" #1,"{A}" # why,x\n', ["id", "note"], [["a #1", "x"]]),
        (f"position;a\n{A}{';' * 1005}y;z;;\n", ["a", "column 1001"], [["", ";;;;;y;z"]]),
    ],
    ids=range(7),
)
def test_every_row_and_cell_is_kept(text, columns, cells):
    file = read_positions(text, "file")
    assert list(file.columns) == columns
    assert [(str(row.position()), list(row.cells)) for row in file.rows] == [
        (A, each) for each in cells
    ]


@pytest.mark.parametrize(
    "text",
    [
        f'id,position\n#1,garbage\n2,"{A}"\n',
        f'position,note\n#{PLAIN},x\n"{A}",y\n',
        f'Mine\n1,2,{PLAIN}\nid,position\n2,"{A}"\n',
        f'Mine\n1,p1=2/4 tube=1L1B\nid,position\n2,"{A}"\n',
        f'Mine\n1,{PLAIN}\nposition\n"{A}"\n',
    ],
    ids=range(5),
)
def test_a_row_that_cannot_be_answered_is_reported(text):
    found = read(text)
    assert found.pop(2).startswith("bad: ")
    assert list(found.values()) == [A]
