"""docs/reference/rules.md against the code."""

import dataclasses
from pathlib import Path

import pytest

from buckshot import Rules

DOCS = Path(__file__).resolve().parents[2] / "docs/reference"


def read(page):
    return (DOCS / page).read_text(encoding="utf-8")


def test_every_setting_is_documented():
    page = read("rules.md")
    assert [f.name for f in dataclasses.fields(Rules) if f"`{f.name}`" not in page] == []


@pytest.mark.parametrize("mode", ["don", "story1", "story2", "story3", "mp"])
def test_the_documented_loads_are_the_real_ones(mode):
    for seats in (2, 3, 4):
        loads = Rules.game(mode).for_seats(seats).loads
        assert f"| {' '.join(f'{load.live}L{load.blank}B' for load in loads)} |" in read("rules.md")
