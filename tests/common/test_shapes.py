import re
from dataclasses import dataclass

import pytest

from buckshot.common import settings, shapes, storage
from buckshot.common.errors import BuckshotError, FileFormatError


@dataclass
class Entry:
    size: int
    tags: tuple = ()
    note: str | None = None


ENTRY = shapes.fields_of(Entry, {"size": settings.whole(1, 9), "tags": [str], "note": str})
SHAPE = {"entries": [ENTRY], "weights": {str: float}}


def test_values_are_converted_and_other_keys_are_kept():
    body = {"entries": [{"size": "3", "tags": ["a"], "note": None}], "weights": {"x": 1}, "y": []}
    assert shapes.parse(body, SHAPE) == body | {"entries": (Entry(3, ("a",)),)}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"entries": [{"size": 0}]}, "entries[0].size: expected a whole number from 1 to 9"),
        ({"entries": [{"x": 1}]}, "entries[0] has no 'size'; entries[0] has an unknown key 'x'"),
        ({"entries": [{"size": 1, "tags": None}]}, "entries[0].tags must be a list, not None"),
        ({"entries": [{"size": 1, "note": 2}]}, "entries[0].note must be null or text, not 2"),
        ({"weights": {"x": True}}, "weights.x must be a number, not True"),
    ],
)
def test_an_error_names_its_place(change, message):
    with pytest.raises(BuckshotError, match=re.escape(message)):
        shapes.parse({"entries": [], "weights": {}} | change, SHAPE)


def test_loading_adds_the_path_to_errors_of_the_shape_and_of_the_block(tmp_path):
    path = tmp_path / "entry.json"
    storage.write_document(path, "entry", 1, {"size": 2})
    with (
        pytest.raises(FileFormatError, match=r"entry\.json is damaged: it has no 'entries'"),
        storage.loading(path, "entry", 1, SHAPE),
    ):
        pass
    with (
        pytest.raises(FileFormatError, match=r"entry\.json: 2 is even"),
        storage.loading(path, "entry", 1, ENTRY, problem="") as entry,
    ):
        raise ValueError(f"{entry.size} is even")
