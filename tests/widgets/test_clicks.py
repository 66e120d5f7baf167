import json

import pytest

import buckshot as bs
from buckshot.widgets import Editor, clicks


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
