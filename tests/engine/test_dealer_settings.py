"""Each of the dealer's settings, on a table where it decides something."""

import pytest

import buckshot as bs
from buckshot.model.dealer import COINS
from buckshot.model.rules import DEALER_FLAGS
from buckshot.play.setup import Setup
from buckshot.views.rounds.setup_form import SetupForm
from tests.oracle import solve

CHANGED = {
    "dealer_priority": "mg, beer",
    "dealer_never_uses": "saw, adr",
    "dealer_counts": False,
    "dealer_coin": "odds",
    "dealer_beer_memory": "nothing",
    "dealer_stale_list": False,
    "dealer_wastes_cigarettes": False,
    "dealer_charges": "3-5",
    "dealer_items_per_load": 1,
    "dealer_item_pool": "beer, rem, jam",
}


@pytest.mark.parametrize(
    ("line", "changes", "usual", "changed"),
    [
        ("p2=2[beer,mg] tube=2L2B", {"dealer_priority": "mg,beer"}, "Beer", "Magnifying Glass"),
        ("p2=2[beer,mg] tube=2L2B", {"dealer_never_uses": "beer"}, "Beer", "Magnifying Glass"),
        ("p2=2[beer,adr] tube=2L2B", {"dealer_priority": "cig,cuff"}, "Beer", "Handcuffs"),
        ("p2=2[adr] tube=3L1B", {"dealer_never_uses": "adr"}, "Handcuffs", "shoot p1"),
        ("p2=2[saw] tube=3L1B", {"dealer_never_uses": "saw"}, "Hand Saw", "shoot p1"),
        ("p2=2[mg] tube=3L0B", {"dealer_counts": False}, "shoot p1", "Magnifying Glass"),
        ("p2=2 tube=1L3B", {"dealer_coin": "attack"}, "shoot self", "shoot p1"),
        ("p2=2/3[med] tube=3L1B listcigs", {"dealer_stale_list": False}, "shoot p1", "Medicine"),
        ("p2=2/3[med,cig] tube=3L1B", {"dealer_never_uses": "cig"}, "Cigarettes", "Medicine"),
        ("p2=1/3[cig] tube=3L1B", {"dealer_wastes_cigarettes": "no"}, "Cigarettes", "shoot p1"),
    ],
)
def test_a_setting_changes_his_next_action(line, changes, usual, changed):
    for settings, action in (({}, usual), (changes, changed)):
        rules = bs.Rules.game(heal_floor=2, **settings)
        table = bs.Table(rules, start=f"p1=2[cuff] {line} turn=p2")
        assert action in str(table.play_dealer()[-1].move)


@pytest.mark.parametrize(
    ("coin", "attacks"),
    [
        ("fair", (1 / 2, 1 / 2)),
        ("majority", (0, 1 / 2)),
        ("bold", (0, 1)),
        ("odds", (1 / 3, 1 / 2)),
    ],
)
def test_each_coin(coin, attacks):
    assert (COINS[coin](1, 2), COINS[coin](2, 2)) == attacks


def test_what_he_keeps_after_a_beer():
    # He has seen a blank, and drinks it away. Two live shells and a blank are left.
    line = "p1=1/2 p2=1/2[beer,mg] tube=2L2B turn=p2 known=p2:0B,1L known=p1:0B,1L dealer=seen"
    values = {}
    for memory in ("nothing", "aim", "belief"):
        changes = {"dealer_beer_memory": memory, "dealer_counts": False}
        for name, never in (("glass", ()), ("none", ("mg",))):
            options = {"opponent": "dealer", "reloads": 0}
            rules = bs.Rules.classic(dealer_never_uses=never, **changes)
            values[memory, name] = bs.advise(line, rules, **options).value
            exact = solve(line, dealer_never_uses=never, **changes, **options).value
            assert values[memory, name] == exact
    assert [values[memory, "glass"] for memory in ("nothing", "aim", "belief")] == [0, 0, 1]
    assert [values[memory, "none"] for memory in ("nothing", "aim", "belief")] == [0, 1, 1]


def test_he_has_his_own_charges_and_deal_and_p1_keeps_theirs():
    own = bs.Rules.game(dealer_charges="3-5", dealer_items_per_load=1, dealer_item_pool="inv")
    for seed in range(20):
        usual, view = (bs.Table(rules, seed=seed).view("p1") for rules in (bs.Rules.game(), own))
        you, him = view.seats
        assert (you, view.tube) == (usual.seats[0], usual.tube)
        assert (him.charges, him.maximum) == (you.charges + 1,) * 2
        assert him.hand == (bs.Item.INVERTER,)


def test_only_he_may_be_dealt_items():
    rules = bs.Rules.game("story1", dealer_items_per_load=2)
    assert not bs.advise("p1=2 p2=2 tube=1L2B", rules).exact
    assert [len(seat.hand) for seat in bs.Table(rules).view("p1").seats] == [0, 2]


def test_there_is_no_dealer_at_a_larger_table_or_in_multiplayer():
    for mode, seats in (("don", 3), ("mp", 2)):
        rules = bs.Rules.game(mode)
        tables = (bs.Table(each, seats=seats) for each in (rules, rules.replace(**CHANGED)))
        assert len({table.view("p1") for table in tables}) == 1


def test_a_tracked_round_starts_him_on_his_own_charges():
    tracker = bs.Tracker(bs.Rules.game(dealer_charges="3-5"))
    assert [seat.charges for seat in tracker.position.seats] == [4, 5]
    tracker.tell("new 2")
    assert [seat.charges for seat in tracker.position.seats] == [2, 3]


def test_naming_what_his_script_does_anyway_keeps_the_fingerprint():
    for mode, coin in (("don", "majority"), ("story2", "fair")):
        assert bs.Rules.game(mode, dealer_coin=coin).fingerprint == bs.Rules.game(mode).fingerprint


@pytest.mark.parametrize("name", DEALER_FLAGS)
def test_a_setting_survives_a_file_a_link_and_its_own_text(name, tmp_path):
    rules, usual = bs.Rules.game(**{name: CHANGED[name]}), bs.Rules.game()
    assert rules.fingerprint != usual.fingerprint
    rules.save(tmp_path / "rules.json")
    assert bs.Rules.load(tmp_path / "rules.json") == rules
    assert bs.read_link(bs.link("p1=2 p2=2 tube=1L1B", rules))["rules"] == rules
    assert usual.replace(**{name: rules.written(name)}) == rules
    assert rules.replace(**{name: usual.written(name)}) == usual
    with pytest.raises(bs.RulesError, match=name):
        usual.replace(**{name: "teapot"})


def test_a_changed_dealer_is_fitted_played_saved_and_reviewed(tmp_path):
    rules = bs.Rules.game(**CHANGED)
    horizon = bs.fit(rules, quick=True, samples=100, node_limit=2000, keep=False, progress=False)
    assert horizon.most_charges == (4, 5)
    assert bs.batch(10, rules, horizon=horizon, progress=False).wins >= 8
    bs.play_round(["solver", "dealer"], rules, seed=2).record().save(tmp_path / "round.json")
    assert bs.review(tmp_path / "round.json").skill == pytest.approx(0, abs=1e-9)


def test_the_form_of_a_new_round_changes_him():
    form = SetupForm(Setup(bs.Rules.game(dealer_coin="odds")), asks_seat=True)
    form.set("dealer_charges", "7")
    assert form.setup().rules == bs.Rules.game(dealer_coin="odds", dealer_charges=7)
    form.set("dealer_priority", "teapot")
    with pytest.raises(bs.RulesError, match="dealer_priority"):
        form.setup()
