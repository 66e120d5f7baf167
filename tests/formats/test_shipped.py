"""Every file in data/ opens with the reader that its own header names."""

import json
from pathlib import Path

import pytest

import buckshot as bs
from buckshot import risk
from buckshot.analysis.odds.results import SetOdds
from buckshot.studies.caching import read_result
from buckshot.studies.stored import read_parts

DATA = Path(__file__).parents[2] / "data"
SHIPPED = sorted(path for path in DATA.glob("*/*") if path.parent.name != "__pycache__")
READERS = {
    "buckshot-batch": lambda path: bs.Batch.load(path).rounds,
    "buckshot-horizon": lambda path: bs.Horizon.load(path).passes,
    "buckshot-map": lambda path: risk.Map.load(path).to_dict()["territories"],
    "buckshot-result": lambda path: read_result(path) is not None,
    "buckshot-set-odds": lambda path: SetOdds.load(path).rounds,
    "buckshot-study": read_parts,
}


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_shipped_file_opens_and_is_not_empty(path):
    assert READERS[json.loads(path.read_bytes())["format"]](path)
