"""Writing and reading links."""

from dataclasses import fields
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import buckshot as bs
from buckshot.model.presets import MODES

LINE = "p1=2/4[saw,mg] p2=4/4 tube=2L3B turn=p2 known=p2:1? phoned=p2@5"
ENCODED = "p1=2/4%5Bsaw,mg%5D+p2=4/4+tube=2L3B+turn=p2+known=p2:1%3F+phoned=p2%405"
SAMPLE = Path(__file__).parents[1] / "formats" / "link-v1.txt"

ITEMS = st.sampled_from(bs.Item)
CAPS = st.dictionaries(ITEMS, st.integers(0, 32), max_size=3)
SPANS = st.lists(st.integers(1, 8), min_size=2, max_size=2).map(sorted)
LOADS = st.lists(
    st.tuples(st.integers(1, 4), st.integers(0, 4), st.integers(1, 10**9)), min_size=1, max_size=3
)
VALUES = {
    **{field.name: st.booleans() for field in fields(bs.Rules) if field.type == "bool"},
    **{field.name: st.integers(2, 4) for field in fields(bs.Rules) if field.type == "int"},
    **dict.fromkeys(
        ("faded_maximum", "repeat_from_load", "sawless_opening_charges"),
        st.none() | st.integers(3, 64),
    ),
    "reload_turn": st.sampled_from(["keep", "p1", "dealer"]),
    "items_per_load": st.just(0) | SPANS,
    "med_success": st.floats(0, 1),
    "charges": SPANS,
    "loads": LOADS,
    "load_order": st.sampled_from(["random", "sequence", "deck"]),
    "larger_tables": st.lists(
        st.tuples(st.integers(3, 4), SPANS, SPANS, LOADS), unique_by=lambda row: row[0], max_size=2
    ),
    "item_pool": st.lists(ITEMS, max_size=4),
    "item_caps": CAPS,
    "table_caps": CAPS,
    "drift_exempt_item": st.none() | ITEMS,
    "deal_order": st.sampled_from(["seat", "random"]),
    "dealer_brain": st.sampled_from(["endless", "story"]),
    **dict.fromkeys(
        ("dealer_priority", "dealer_never_uses", "dealer_item_pool"), st.lists(ITEMS, max_size=3)
    ),
    **dict.fromkeys(("dealer_stale_list", "dealer_wastes_cigarettes"), st.booleans()),
    **dict.fromkeys(("dealer_charges", "dealer_items_per_load"), st.none() | SPANS),
    "dealer_counts": st.none() | st.booleans(),
    "dealer_coin": st.sampled_from([None, "fair", "odds"]),
    "dealer_beer_memory": st.sampled_from([None, "nothing", "belief"]),
    "search_deal": st.sampled_from(["random", "fixed"]),
    "horizon": st.sampled_from(["fitted", "charge_share"]),
    "tie_break": st.sampled_from(["survival", "listed"]),
    "default_opponent": st.sampled_from(["dealer", "solver"]),
}
BASE = {"preset": st.sampled_from(["game", "classic"]), "mode": st.sampled_from(MODES)}
ARGUMENTS = st.fixed_dictionaries(
    {
        "position": st.just(bs.Position.parse(LINE)),
        "rules": st.fixed_dictionaries(BASE, optional=VALUES).map(bs.Rules.from_dict),
        "opponent": st.sampled_from([None, "dealer", "solver"]),
        "seat": st.sampled_from(bs.Seat),
        "reloads": st.none() | st.integers(0, 6),
    }
)


def test_the_round_trip_covers_every_rule():
    assert {*BASE, *VALUES} == {field.name for field in fields(bs.Rules)}


@settings(max_examples=150, deadline=None)
@given(ARGUMENTS)
def test_a_link_reads_back_as_it_was_written(arguments):
    assert bs.read_link(bs.link(**arguments)) == arguments


def test_only_what_differs_from_the_defaults_is_written(monkeypatch):
    monkeypatch.delenv("BUCKSHOT_SITE_URL", raising=False)
    assert bs.link(LINE) == f"#position={ENCODED}"
    assert bs.link(LINE, bs.Rules.game("mp"), seat="p2") == f"#position={ENCODED}&mode=mp&seat=p2"


def test_the_site_is_the_given_one_or_else_the_environments(monkeypatch):
    monkeypatch.setenv("BUCKSHOT_SITE_URL", "https://example.org/a/#old")
    assert bs.link(LINE) == f"https://example.org/a/#position={ENCODED}"
    assert bs.link(LINE, site="../") == f"../#position={ENCODED}"
    assert bs.link(LINE, site="") == f"#position={ENCODED}"


@pytest.mark.parametrize(
    "text",
    [
        f"https://example.org/a/?b=c#position={ENCODED}&med_success=0.25",
        f"#med-success=.25&position={ENCODED.replace('+', '%20')}&",
        f" Position={LINE} & med_success=0.25\n",
    ],
)
def test_a_link_is_read_as_people_paste_it(text):
    assert bs.read_link(text) == bs.read_link(bs.link(LINE, bs.Rules.game(med_success=0.25)))


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        ("&sead=p2", r"unknown key 'sead' \(did you mean seat"),
        ("&med_heal=1&med-heal=1", "gives med_heal twice"),
        *(
            (f"&{key}={value}", f"^{key}: ")
            for key in ("seat", "opponent", "reloads", "mode", "loads", "item_caps")
            for value in ("x", "none", "1:2:3")
        ),
        ("&larger_tables=3:4", "^larger_tables: "),
        ("&saw_survives", "^saw_survives: "),
    ],
)
def test_a_bad_key_is_named(ending, message):
    with pytest.raises(bs.RulesError, match=message):
        bs.read_link(f"#position={ENCODED}{ending}")


@pytest.mark.parametrize("text", ["", "#mode=mp", "http://127.0.0.1:1/?token=secret"])
def test_a_link_needs_a_position(text):
    with pytest.raises(bs.NotationError, match="has no position"):
        bs.read_link(text)


def test_a_bad_position_gets_the_parsers_message():
    with pytest.raises(bs.NotationError) as direct:
        bs.Position.parse("p1=2[axe] p2=2")
    with pytest.raises(bs.NotationError) as linked:
        bs.read_link("#position=p1=2%5Baxe%5D+p2=2")
    assert linked.value.faults == direct.value.faults


def test_the_first_format_is_still_read():
    rules = bs.Rules.classic(
        "mp",
        saw_survives=True,
        items_per_load="1-3",
        med_success=0.4,
        loads=[(1, 1), (2, 3, 4)],
        larger_tables=[(3, "4-5", 2, "1L1B, 2L2B"), (4, 3, "2-4", "2L3B")],
        item_pool=(),
        item_caps={"mg": 3, "saw": 1},
        drift_exempt_item=None,
    )
    assert bs.read_link(SAMPLE.read_text(encoding="utf-8")) == {
        "position": bs.Position.parse(LINE),
        "rules": rules,
        "opponent": "solver",
        "seat": bs.Seat.P2,
        "reloads": 1,
    }
