import itertools
import json
from pathlib import Path

import pytest

import buckshot as bs
from buckshot.widgets import Editor, clicks
from tests.widgets.front_end import click

SAMPLE = json.loads((Path(__file__).parents[1] / "formats/clicks-v1.json").read_text("utf-8"))
CODE = "p1=1/2 p2=1/2 tube=1L1B turn=p1"
CLICKED = "p1=1/2[mg] p2=1/2 tube=1L1B turn=p1"


@pytest.mark.parametrize(
    ("editors", "cause"),
    [
        ([], "editors must be an object"),
        ({"0": {"position": {"code": ""}}}, "editors.0.position has no 'clicked'"),
        ({"0": {"colour": {"code": "", "clicked": ""}}}, "it has no 'colour'"),
    ],
)
def test_damaged_clicks_are_refused_by_their_cause(editors, cause, monkeypatch):
    def restore():
        clicks.expect(json.dumps({"version": 1, "editors": editors}))
        Editor()

    monkeypatch.setattr(clicks, "_run", clicks._CellRun())
    with pytest.raises(bs.FileFormatError, match=cause):
        restore()


@pytest.fixture
def run_cell(monkeypatch):
    """Make an editor for each line, as JupyterLab would in a cell with this metadata."""
    runs = itertools.count()
    monkeypatch.setattr(clicks, "_run", clicks._CellRun())

    def run(saved, *lines):
        message = {"msg_id": next(runs), "metadata": {"cellId": "a", "buckshot": saved}}
        monkeypatch.setattr(clicks, "_kernel_message", lambda: message)
        return [Editor(line) for line in lines]

    return run


def test_a_rerun_cell_gives_each_editor_its_own_clicks_until_reset(run_cell):
    first, second = run_cell(SAMPLE, CODE, CODE)
    assert (str(first.position), str(second.position)) == (CODE, CLICKED)
    assert second._cell_edits["changes"] == SAMPLE["editors"]["1"]
    click(second, "Reset")
    second._repr_mimebundle_()
    assert second.view.request == first.view.request and second._cell_edits["changes"] == {}


def test_an_argument_that_was_changed_in_the_code_replaces_its_clicks_alone(run_cell):
    _, editor = run_cell(SAMPLE, CODE, "p1=2/2 p2=1/2 tube=1L1B")
    assert str(editor.position).startswith("p1=2/2 ") and not editor.rules.saw_survives
    assert set(editor._cell_edits["changes"]) == {"rules", "opponent"}


def test_unreadable_clicks_are_reported_and_left_in_the_cell(run_cell):
    [editor] = run_cell(SAMPLE | {"version": 99}, CODE)
    assert "The saved clicks were not restored" in editor.markup and editor._cell_edits == {}
