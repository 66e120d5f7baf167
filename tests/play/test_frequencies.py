"""The table's luck against the chances that the search assumes, on fixed seeds."""

import math
from collections import Counter
from fractions import Fraction

import pytest

from buckshot import Item, Rules, Seat, Table, advise, play_round
from buckshot.engine.calls import dealer_moves, outcomes
from buckshot.engine.turns import load_chance


def assert_matches(counts, chances):
    """Every count is within four standard errors, and nothing impossible happened."""
    trials = sum(counts.values())
    assert set(counts) <= set(chances) and sum(chances.values()) == pytest.approx(1)
    for key, chance in chances.items():
        error = math.sqrt(trials * chance * max(1 - chance, 0))
        assert abs(counts[key] - trials * chance) <= 4 * error + 1e-6, key


def evenly(values):
    return dict.fromkeys(values, 1 / len(values))


@pytest.mark.parametrize("rules", [Rules.game(), Rules.classic("story1")])
def test_loads(rules):
    tables = [Table(rules, seed=seed) for seed in range(1500)]
    chances = {
        f"{load.live}L{load.blank}B": load_chance(tables[0].state, index, tables[0].constants)
        for index, load in enumerate(rules.loads)
    }
    assert_matches(Counter(str(table.view("p1").tube) for table in tables), chances)


def test_charges_item_counts_and_capped_draws():
    tables = [Table(seed=seed) for seed in range(2500)]
    assert_matches(Counter(table.maxima[0] for table in tables), evenly([2, 3, 4]))
    assert_matches(Counter(len(table.hands[1]) for table in tables), evenly([2, 3, 4, 5]))
    hands = [hand for table in tables if table.maxima[0] > 2 for hand in table.hands]
    pool, single = (
        Rules.game().item_pool,
        [Item.CIGARETTES, Item.HANDCUFFS, Item.PHONE, Item.MEDICINE],
    )
    pairs = {
        (first, second): 1 / 9 / (8 if first in single else 9)
        for first in pool
        for second in pool
        if first is not second or first not in single
    }
    assert_matches(Counter(hand[:2] for hand in hands), pairs)


def paths(state, rules):
    """Each way that the dealer's next two steps can go, with the engine's chance of it."""
    for move, chosen in dealer_moves(state, rules):
        for outcome in outcomes(state, move, rules):
            yield (move, outcome.branch), chosen * outcome.chance, outcome.state


@pytest.mark.parametrize(
    ("mode", "start"),
    [
        ("don", "p1=4 p2=4[saw] tube=3L3B turn=p2"),
        ("don", "p1=4 p2=2/4[med,phone] tube=4L4B turn=p2"),
        ("story2", "p1=4 p2=4[beer] tube=4L1B turn=p2 known=p1:1L"),
    ],
)
def test_the_dealers_choices_and_their_outcomes(mode, start):
    counts = Counter()
    for seed in range(800):
        table = Table(Rules.game(mode), seed=seed, start=start)
        while len(table.steps) < 2 and table.dealer_to_move:
            table.advance_dealer()
        counts[tuple((step.move, step.branch) for step in table.steps[:2])] += 1
    chances, rules = {}, table.constants
    for first, chance, state in paths(table.steps[0].before, rules):
        if (first,) in counts:
            chances[first,] = chance
        else:
            chances |= {(first, second): chance * then for second, then, _ in paths(state, rules)}
    assert_matches(counts, chances)


def test_the_players_phone_never_names_the_eighth_shell():
    counts = Counter()
    for seed in range(700):
        table = Table(seed=seed, start="p1=2[phone] p2=2 tube=4L4B")
        table.play("use Burner Phone")
        counts[table.events()[-1].offset] += 1
    assert_matches(counts, dict.fromkeys(range(1, 6), 1 / 7) | {6: 2 / 7})


def test_story_stage_one_is_199_in_240_and_is_won_that_often():
    rules, exact = Rules.game("story1"), float(Fraction(199, 240))
    advice = advise(Table(rules).view("p1"), rules)
    assert advice.exact and advice.value == pytest.approx(exact, abs=1e-12)
    rounds = [play_round(["solver", "dealer"], rules, seed=seed) for seed in range(1000)]
    assert rounds[0].quotes[0] == (Seat.P1, 0, pytest.approx(exact, abs=1e-12))
    assert_matches(Counter(played.winner for played in rounds), {0: exact, 1: 1 - exact})


def test_a_start_with_hidden_shells_is_won_as_often_as_quoted():
    rules, start = Rules.game(items_per_load=0), "p1=1 p2=1[inv] tube=2L2B known=p2:1? phoned=p2@5"
    rounds = (play_round(["solver", "dealer"], rules, seed=s, start=start) for s in range(500))
    value = advise(start, rules).value
    assert_matches(Counter(played.winner for played in rounds), {0: value, 1: 1 - value})
