import re
from pathlib import Path

import pytest

from buckshot.model.rules import RULE_FLAGS
from buckshot.studies.rules import ASSUMED, PRICES, prices
from tests.studies.as_stored import with_listed_ties

SLICE = 6


@pytest.mark.parametrize("part", PRICES.parts)
def test_a_slice_of_each_stored_part_is_played_the_same_today(part):
    stored, fresh = PRICES.load()[part], with_listed_ties(PRICES).compute(part, rounds=SLICE)
    assert fresh["base_values"] == stored["base_values"][:SLICE]
    for new, old in zip(fresh["effects"], stored["effects"], strict=True):
        del new["luck"]
        assert new == old | {"values": old["values"][:SLICE], "moved": old["moved"][:SLICE]}


def test_the_eight_settings_are_priced():
    priced = {name for effect in prices()["settings"].effects for name in effect.changes}
    assert priced >= set(RULE_FLAGS)


def test_every_rule_that_the_docs_mark_as_assumed_is_covered():
    manual = (Path(__file__).parents[2] / "docs/reference/rules.md").read_text(encoding="utf-8")
    rows = [line.split("|")[1:-1] for line in manual.splitlines() if line.startswith("|")]
    marked = [row[-1] for row in rows if "assumed" in "".join(row[1:])]
    assert [re.sub("[` ]", "", cell) or None for cell in marked] == [a.setting for a in ASSUMED]
    results = prices()
    for assumption in ASSUMED:
        assert bool(assumption.parts) == bool(assumption.setting)
        for part in assumption.parts:
            assert any(assumption.setting in effect.changes for effect in results[part].effects)
