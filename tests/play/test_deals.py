"""Loads and deals, rule by rule."""

from collections import Counter

import pytest

from buckshot import Item, Rules, Seat, Table, play_round
from buckshot.model.events import Loaded

P1, P2 = Seat.P1, Seat.P2


def loads_of(table):
    return [event for event in table.events() if isinstance(event, Loaded)]


def long_round(rules, seed, seats=2):
    return play_round(["random"] * seats, rules.replace(charges=14), seed=seed).table


def dealt_items(tables):
    return {item for table in tables for hand in table.hands for item in hand}


def test_story_loads_follow_in_order_and_the_fifth_repeats():
    shells = [(load.live, load.blank) for load in loads_of(long_round(Rules.game("story1"), 0))]
    assert shells[:6] == [(1, 2), (3, 2), (3, 2), (3, 3), (5, 2), (5, 2)]


def test_the_fifth_random_load_repeats_unless_that_is_turned_off():
    def later_kinds(rules):
        rounds = (loads_of(long_round(rules, seed))[4:] for seed in range(5))
        return max(len({(load.live, load.blank) for load in loads}) for loads in rounds)

    assert later_kinds(Rules.game()) == 1 < later_kinds(Rules.game(repeat_from_load=None))


def test_the_fifth_item_count_repeats():
    rules = Rules.game(items_per_load="1-8", item_caps={})
    for seed in range(10):
        fifth, ninth = (Table(rules, seed=seed, start=f"p1=2 p2=2 load={n}") for n in (4, 8))
        assert len(fifth.hands[0]) == len(ninth.hands[0]) == len(ninth.hands[1])


def test_a_deck_runs_out_before_it_refills_and_lasts_between_rounds():
    rules, carry, drawn = Rules.game("mp"), None, []
    for seed in range(12):
        table = play_round(["random"] * 3, rules, seed=seed, carry=carry).table
        assert carry is None or table.started.position.turn is carry.first
        drawn += [(load.live, load.blank) for load in loads_of(table)]
        carry = table.carry()
        assert table.view(P1).seat(carry.first).charges == 0
    deck = sorted((load.live, load.blank) for load in rules.for_seats(3).loads)
    assert sorted(drawn[:10]) == sorted(drawn[10:20]) == deck


def test_no_saw_is_dealt_at_a_two_charge_opening_only():
    def deals_saws(rules, **options):
        return Item.SAW in dealt_items(Table(rules, seed=seed, **options) for seed in range(20))

    assert not deals_saws(Rules.game(charges=2))
    assert deals_saws(Rules.game(charges=3))
    assert deals_saws(Rules.game(), start="p1=2 p2=2")
    assert deals_saws(Rules.game(charges=2, sawless_opening_charges=None))


def test_caps_and_the_item_limit_stop_a_deal():
    rules = Rules.game(charges=3, item_pool="cig, beer, mg", items_per_load=8)
    assert Counter(Table(rules).hands[0]) == {Item.CIGARETTES: 1, Item.BEER: 2, Item.GLASS: 3}
    assert len(Table(rules.replace(item_limit=4)).hands[0]) == 4


def test_table_caps_count_the_eliminated_who_draw_nothing():
    rules = Rules.game("mp", item_pool="jam, rem")
    hands = Table(rules, start="p1=2 p2=0/2[jam] p3=2 p4=2").hands
    assert hands[1] == (Item.JAMMER,)
    assert Counter(sum(hands, ())) == {Item.JAMMER: 1, Item.REMOTE: 2}


@pytest.mark.parametrize(("order", "holders"), [("random", {0, 1, 2}), ("seat", {0})])
def test_the_deal_order_decides_who_gets_a_scarce_item(order, holders):
    rules = Rules.game("mp", item_pool="jam", deal_order=order)
    tables = (Table(rules, seed=seed, seats=3) for seed in range(20))
    assert {table.hands.index((Item.JAMMER,)) for table in tables} == holders


@pytest.mark.parametrize("dealt", [False, True])
def test_the_remote_at_a_table_of_two(dealt):
    rules = Rules.game("mp", item_pool="rem", remote_dealt_to_two=dealt)
    assert bool(dealt_items([Table(rules)])) is dealt


def test_only_multiplayer_draws_who_opens():
    assert {Table(Rules.game("mp"), seed=seed, seats=4).mover for seed in range(30)} == set(Seat)
    assert {Table(Rules.game(reload_turn="keep"), seed=seed).mover for seed in range(9)} == {P1}


@pytest.mark.parametrize(("drifts", "held"), [(True, 2), (False, 1)])
def test_a_thief_may_hold_one_more_than_the_cap(drifts, held):
    rules = Rules.game(item_pool="cig", counter_drift=drifts)
    table = Table(rules, start="p1=2[adr] p2=2[cig] tube=0L1B")
    table.play("steal Cigarettes from p2 and use it")
    table.play("shoot self")
    assert list(map(len, table.hands)) == [held, 1]


@pytest.mark.parametrize(("exempt", "saws"), [("saw", 3), (None, 2)])
def test_the_dealers_theft_shifts_three_counters_which_doubling_keeps(exempt, saws):
    rules = Rules.game(item_pool="saw, adr", items_per_load=8, drift_exempt_item=exempt, charges=3)
    table = Table(rules, start="p1=2[saw] p2=2[adr] tube=1L0B turn=p2")
    table.play_dealer()
    table.play_dealer()
    assert table.is_over
    kept = Table(rules, carry=table.carry(items=True)).hands
    assert Counter(kept[P1]) == {Item.SAW: saws, Item.ADRENALINE: 2}
    assert Counter(kept[P2]) == {Item.SAW: 4, Item.ADRENALINE: 1}
    assert Counter(Table(rules, carry=table.carry()).hands[P2]) == {Item.SAW: 3, Item.ADRENALINE: 2}


def test_carried_saws_stay_at_two_charges():
    table = Table(start="p1=2[saw] p2=1 tube=1L0B")
    table.play("shoot p2")
    following = Table(Rules.game(charges=2), carry=table.carry(items=True))
    assert (following.load, following.hands[P1][0]) == (1, Item.SAW)


def test_the_seat_that_follows_a_reload_also_opens_the_round():
    openers = [Table(Rules.classic(reload_turn=turn)).mover for turn in ("keep", "dealer")]
    assert openers == [P1, P2]
