import functools
from fractions import Fraction

import pytest

from buckshot.common.errors import RulesError
from buckshot.risk import battle, chain, conquest_chance, conquest_table, roll_chances


@functools.cache
def exact(attackers, defenders):
    if not attackers or not defenders:
        return Fraction(attackers > 0)
    roll = roll_chances(min(attackers, 3), min(defenders, 2))
    return sum(p * exact(attackers - a, defenders - d) for (a, d), p in roll.items())


@pytest.mark.parametrize(
    ("attack", "defence", "throws", "ways"),
    [
        (1, 1, 36, [15, 21]),
        (2, 1, 216, [125, 91]),
        (3, 1, 1296, [855, 441]),
        (1, 2, 216, [55, 161]),
        (2, 2, 1296, [295, 420, 581]),
        (3, 2, 7776, [2890, 2611, 2275]),
    ],
)
def test_single_rolls(attack, defence, throws, ways):
    assert list(roll_chances(attack, defence).values()) == [Fraction(n, throws) for n in ways]


@pytest.mark.parametrize(
    ("attackers", "defenders", "chance"),
    [
        (1, 1, "5/12"),
        (2, 1, "1955/2592"),
        (3, 1, "342035/373248"),
        (2, 2, "235/648"),
        (3, 2, "6610505/10077696"),
        (3, 3, "511817135/1088391168"),
    ],
)
def test_small_battles(attackers, defenders, chance):
    assert exact(attackers, defenders) == Fraction(chance)


def test_large_battles():
    known = {(5, 5): 0.506202829, (10, 5): 0.916283549, (10, 10): 0.567592872}
    known[20, 20] = 0.633432242
    assert {armies: round(conquest_chance(*armies), 9) for armies in known} == known


def test_every_route_agrees_with_exact_arithmetic():
    for attackers in range(13):
        for defenders in range(1, 13):
            expected = pytest.approx(float(exact(attackers, defenders)), abs=1e-14)
            assert conquest_table(12)[attackers, defenders] == expected
            assert conquest_chance(attackers, defenders) == expected
            assert battle(attackers, defenders).conquest_chance == expected
            assert chain(attackers, [defenders]).conquest_chance == expected
    assert conquest_chance(200, 230) == pytest.approx(battle(200, 230).conquest_chance)


def test_survivors_worked_by_hand():
    first_roll = 125 / 216
    fight = battle(2, 1)
    lost = (1 - first_roll) * 21 / 36
    assert fight.attackers_left == pytest.approx((lost, (1 - first_roll) * 15 / 36, first_roll))
    assert fight.defenders_left == pytest.approx((1 - lost, lost))
    assert fight.expected_defenders == pytest.approx(lost)
    assert battle(9, 7).to_frame().chance.sum() == pytest.approx(1)


def test_a_chain_leaves_a_troop_in_each_conquest():
    assert chain(2, [1, 1]).chances == pytest.approx((1955 / 2592, 125 / 216 * 15 / 36))
    assert chain(2, [1, 1, 1]).conquest_chance == 0
    survivors = battle(9, 3).attackers_left
    onward = sum(p * conquest_chance(n - 1, 4) for n, p in enumerate(survivors) if n)
    assert chain(9, [3, 4]).conquest_chance == pytest.approx(onward)
    assert sum(chain(9, [3, 4]).attackers_left) == pytest.approx(1)


def test_the_shared_table_is_read_only():
    with pytest.raises(ValueError, match="read-only"):
        conquest_table(5)[1, 1] = 0


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        (conquest_chance, (-1, 2), "attackers"),
        (conquest_chance, (2, 10**9), "defenders"),
        (battle, (2.5, 1), "attackers"),
        (chain, (3, []), "one or more"),
        (chain, (3, 2), "list"),
        (roll_chances, (4, 2), "attack_dice"),
    ],
)
def test_bad_armies(function, arguments, cause):
    with pytest.raises(RulesError, match=cause):
        function(*arguments)
