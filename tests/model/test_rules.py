import dataclasses
import json
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from buckshot import Item, Rules, RulesError
from buckshot.model.presets import MODES

NAMES = [field.name for field in dataclasses.fields(Rules)]

CHANGES = st.fixed_dictionaries(
    {},
    optional={
        "reload_turn": st.sampled_from(["keep", "p1", "p2"]),
        "saw_survives": st.booleans(),
        "items_per_load": st.sampled_from([0, 2, "2-4", (3, 5)]),
        "med_success": st.floats(0, 1),
        "charges": st.sampled_from([4, "3-4", "4-5"]),
        "loads": st.sampled_from(["1L1B", [(2, 3, 5), (1, 0)]]),
        "larger_tables": st.sampled_from([(), [(3, 2, 1, "2L2B")]]),
        "item_pool": st.lists(st.sampled_from(Item), max_size=4),
        "item_caps": st.dictionaries(st.sampled_from(Item), st.integers(0, 8), max_size=3),
        "drift_exempt_item": st.none() | st.sampled_from(Item),
    },
)
RULES = st.builds(
    lambda preset, mode, changes: preset(mode, **changes),
    st.sampled_from([Rules.game, Rules.classic]),
    st.sampled_from(MODES),
    CHANGES,
)
JSON_VALUES = st.recursive(
    st.sampled_from([None, True, -1, 0, 3, 0.5, 10**400, float("nan"), "", "saw", "2-5", "1L1B"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.just("saw"), inner),
    max_leaves=6,
)


@settings(max_examples=200)
@given(RULES)
def test_rules_survive_json_and_their_repr(rules):
    assert Rules.from_dict(json.loads(json.dumps(rules.to_dict()))) == rules
    assert eval(repr(rules)) == rules


@settings(max_examples=500)
@given(st.sampled_from([*NAMES, "self", "cls", ""]), JSON_VALUES)
def test_any_json_setting_is_taken_or_refused_by_name(name, value):
    try:
        rules = Rules.from_dict({name: value})
    except RulesError as error:
        assert name in str(error)
    else:
        assert Rules.from_dict(rules.to_dict()) == rules


@pytest.mark.parametrize(
    ("mode", "charges", "heal_floor", "items", "pool", "reload_turn", "saw_survives"),
    [
        ("don", 4, 1, (2, 5), "mg beer cig cuff saw phone adr inv med", "p1", True),
        ("story1", 2, 1, (0, 0), "", "p1", True),
        ("story2", 4, 1, (2, 2), "mg beer cig cuff saw", "p1", True),
        ("story3", 5, 2, (4, 4), "mg beer cig cuff saw", "p1", True),
        ("mp", 4, 1, (2, 2), "mg beer cig saw phone adr inv med jam rem", "keep", False),
    ],
)
def test_the_classic_modes(mode, charges, heal_floor, items, pool, reload_turn, saw_survives):
    rules = Rules.classic(mode)
    assert rules.charges == (charges, charges)
    assert (rules.heal_floor, rules.items_per_load) == (heal_floor, items)
    assert " ".join(map(str, rules.item_pool)) == pool
    assert (rules.reload_turn, rules.saw_survives) == (reload_turn, saw_survives)
    assert (rules.default_opponent, rules.default_reloads) == ("solver", 2)
    assert rules.deals_items == (mode != "story1")


def test_classic_story_loads_are_even_in_size_and_then_in_mix():
    loads = Rules.classic("story2").loads
    total = sum(load.weight for load in loads)
    assert len(loads) == 28
    for load in loads:
        assert Fraction(load.weight, total) == Fraction(1, 7 * (load.live + load.blank - 1))


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("reload_turn", "P2", "dealer"),
        ("saw_survives", "OFF", False),
        ("clear_cuffs", "y", True),
        ("items_per_load", "3", (3, 3)),
        ("items_per_load", "0-8", (0, 8)),
        ("med_success", "0.25", 0.25),
        ("heal_floor", "2", 2),
        ("item_pool", "Hand Saw, beer", (Item.SAW, Item.BEER)),
        ("loads", "1L2B, 3l1b", ((1, 2, 1), (3, 1, 1))),
    ],
)
def test_a_setting_is_taken_as_typed(name, typed, value):
    assert getattr(Rules.game(**{name: typed}), name) == value


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("mode", "story4", "story3 or mp"),
        ("reload_turn", "p3", "keep, p1 or dealer"),
        ("saw_survives", "maybe", "yes or no"),
        ("items_per_load", "5-2", "rising range"),
        ("items_per_load", 9, "0 to 8"),
        ("item_limit", 0, "1 to 8"),
        ("med_success", "nan", "0 to 1"),
        ("med_success", 1.5, "0 to 1"),
        ("med_heal", 2.5, "whole number"),
        ("heal_floor", True, "whole number"),
        ("loads", "0L3B", "needs a live shell"),
        ("loads", [], "1 to 64 loads"),
        ("item_pool", "bear", "did you mean beer"),
        ("med_sucess", 0.4, "did you mean med_success"),
    ],
)
def test_a_refusal_names_the_setting_and_the_cause(name, value, cause):
    with pytest.raises(RulesError, match=f"{name}.*{cause}"):
        Rules.game(**{name: value})


def test_every_bad_setting_is_named_at_once():
    with pytest.raises(RulesError) as refusal:
        Rules.game(item_limit=0, med_heal=9)
    assert len(refusal.value.faults) == 2


def test_a_change_applies_at_every_size_of_table():
    assert Rules.game("mp").for_seats(3).charges == (4, 5)
    changed = Rules.game("mp", charges=2).for_seats(3)
    assert (changed.charges, changed.items_per_load) == ((2, 2), (3, 5))


def test_the_fingerprint_follows_only_what_happens_at_the_table():
    fingerprint = Rules.game().fingerprint
    assert Rules.game(default_opponent="solver").fingerprint == fingerprint
    assert Rules.game(med_success=0.4).fingerprint != fingerprint


def test_saved_rules_load(tmp_path):
    rules = Rules.classic("mp", items_per_load="1-3", item_caps={"saw": 1})
    rules.save(tmp_path / "rules.json")
    assert Rules.load(tmp_path / "rules.json") == rules


def test_a_rules_file_needs_no_header_and_can_be_overridden(tmp_path):
    path = tmp_path / "rules.json"
    path.write_text('{"med-success": 0.4, "reload_turn": "p1"}', encoding="utf-16")
    assert Rules.load(path) == Rules.game(med_success=0.4)
    overridden = Rules.load(path, preset="classic", mode="mp", med_success=0.9)
    assert overridden == Rules.classic("mp", med_success=0.9, reload_turn="p1")


def test_a_bad_setting_in_a_file_names_the_file(tmp_path):
    path = tmp_path / "mine.json"
    path.write_text('{"med_heal": 99}', encoding="utf-8")
    with pytest.raises(RulesError, match=r"mine\.json: med_heal: expected"):
        Rules.load(path)
