"""The package against the oracle, move by move, on generated positions.

Each position is searched with the shortcuts and without. A failure only with them means that an
item's traits, or a shortcut's argument, is wrong.

Set BUCKSHOT_ORACLE_EXAMPLES to try more positions in each test than the default.
"""

import os
from unittest import mock

import pytest
from hypothesis import HealthCheck, given, reject, settings
from hypothesis import strategies as st

import buckshot as bs
from buckshot.solver.kernels import shortcuts
from tests.oracle import TooManyStates, solve
from tests.oracle.positions import cases
from tests.oracle.table import ITEMS

EXAMPLES = int(os.environ.get("BUCKSHOT_ORACLE_EXAMPLES", "60"))
MOST_STATES = 6000
OPPONENTS = ["solver", "dealer"]


def seeded(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=[HealthCheck.too_slow, HealthCheck.filter_too_much],
    )


def ask_package(case):
    if case.rules == "classic":
        rules = bs.Rules.classic(case.mode, **case.settings)
    else:
        rules = bs.Rules.game(case.mode, horizon="charge_share", **case.settings)
    return bs.advise(case.line, rules, opponent=case.opponent, reloads=case.reloads, seat=case.seat)


def ask_oracle(case):
    try:
        return solve(
            case.line,
            rules=case.rules,
            mode=case.mode,
            opponent=case.opponent,
            reloads=case.reloads,
            seat=case.seat,
            max_states=MOST_STATES,
            **case.settings,
        )
    except TooManyStates:
        reject()


def assert_gives(advice, value, values, spends_only):
    assert sorted(str(row.move) for row in advice.moves) == sorted(values)
    assert {str(row.move): row.value for row in advice.moves} == pytest.approx(values, abs=1e-9)
    assert advice.value == pytest.approx(value, abs=1e-9)
    assert {str(row.move) for row in advice.moves if row.spends_only} == spends_only


def assert_matches(answer, advise):
    values = {label: float(value) for label, value in answer.moves.items()}
    expected = float(answer.value), values, answer.spends_only
    with mock.patch.object(shortcuts, "ENABLED", False):
        without_shortcuts = advise()
    assert_gives(without_shortcuts, *expected)
    with_shortcuts = advise()
    assert_gives(with_shortcuts, *expected)


def assert_agrees(case):
    assert_matches(ask_oracle(case), lambda: ask_package(case))


@pytest.mark.parametrize("opponent", OPPONENTS)
@pytest.mark.parametrize("rules", ["classic", "game"])
@seeded(EXAMPLES)
@given(data=st.data())
def test_within_a_load(rules, opponent, data):
    assert_agrees(data.draw(cases(rules, opponent)))


@pytest.mark.parametrize("opponent", OPPONENTS)
@seeded(EXAMPLES // 3)
@given(data=st.data())
def test_with_big_hands(opponent, data):
    rules = data.draw(st.sampled_from(["classic", "game"]))
    assert_agrees(data.draw(cases(rules, opponent, crowded=True)))


@seeded(EXAMPLES * 2)
@given(data=st.data())
def test_against_a_changed_dealer(data):
    rules, reloads = data.draw(
        st.sampled_from([("game", 0)] * 5 + [("classic", 0), ("classic", 1)])
    )
    assert_agrees(data.draw(cases(rules, "dealer", reloads=reloads, changed_dealer=True)))


@seeded(EXAMPLES)
@given(cases("game", "dealer", modes=["don"], palettes=[("phone", "adr"), ("phone", "inv", "saw")]))
def test_against_a_dealer_who_deduces_from_phones(case):
    assert_agrees(case)


@pytest.mark.parametrize("opponent", OPPONENTS)
@seeded(EXAMPLES)
@given(data=st.data())
def test_where_a_tube_of_one_type_lets_states_merge(opponent, data):
    palettes = [("inv", "saw", "cuff"), ("adr", "cig", "med"), ("adr", "inv", "beer", "mg")]
    assert_agrees(data.draw(cases("classic", opponent, one_type=True, palettes=palettes)))


@pytest.mark.parametrize("opponent", OPPONENTS)
@pytest.mark.parametrize(
    "line",
    [
        "p1=1/2[inv,inv,cuff] p2=2/2 tube=0L2B",
        "p1=1/2[beer,adr] p2=2/2[saw] tube=2L0B",
        "p1=2/4[beer,med] p2=4/4 tube=2L0B",
    ],
)
def test_where_an_item_still_counts_at_the_end_of_a_load(line, opponent):
    answer = solve(line, rules="classic", opponent=opponent, reloads=0)
    rules = bs.Rules.classic()
    assert_matches(answer, lambda: bs.advise(line, rules, opponent=opponent, reloads=0))


@pytest.mark.parametrize("item", [item.token for item in bs.Item])
@seeded(EXAMPLES // 3)
@given(data=st.data())
def test_each_item_beside_a_few_others(item, data):
    """A new item is tested here as soon as it has a name, and fails until the oracle knows it."""
    others = data.draw(st.lists(st.sampled_from(ITEMS), min_size=1, max_size=2))
    opponent = data.draw(st.sampled_from(OPPONENTS))
    assert item in ITEMS
    assert_agrees(data.draw(cases("classic", opponent, palettes=[(item, *others)])))


@seeded(EXAMPLES)
@given(cases("game", "solver", modes=["mp"]))
def test_under_the_games_multiplayer_rules(case):
    assert_agrees(case)


@pytest.mark.parametrize("opponent", OPPONENTS)
@seeded(EXAMPLES // 5)
@given(data=st.data())
def test_through_a_classic_reload(opponent, data):
    assert_agrees(data.draw(cases("classic", opponent, reloads=1)))


@pytest.mark.parametrize("opponent", OPPONENTS)
@seeded(EXAMPLES // 2)
@given(data=st.data())
def test_through_the_fixed_loads_of_stage_one(opponent, data):
    reloads = data.draw(st.integers(1, 2))
    assert_agrees(data.draw(cases("game", opponent, modes=["story1"], reloads=reloads)))


@pytest.mark.parametrize("opponent", OPPONENTS)
@pytest.mark.parametrize("rules", ["classic", "game"])
@seeded(EXAMPLES // 2)
@given(data=st.data())
def test_types_of_shells_the_advised_seat_has_not_seen_change_nothing(rules, opponent, data):
    case = data.draw(cases(rules, opponent, secrets=True))
    types = data.draw(st.permutations([case.shells[offset] for offset in case.hidden]))
    retyped = case.with_hidden_shells(types)
    if retyped.line == case.line:
        reject()

    advice, other = ask_package(case), ask_package(retyped)
    values = {str(row.move): row.value for row in advice.moves}
    spends_only = {str(row.move) for row in advice.moves if row.spends_only}
    assert_gives(other, advice.value, values, spends_only)
    assert str(other.best) == str(advice.best)
