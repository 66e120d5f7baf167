"""Each rule, in a position made for it."""

import random
from collections import Counter

import pytest

from buckshot.common.errors import IllegalMoveError, PositionError
from buckshot.risk import AGENTS, HIDDEN, Action, Card, Continent, Game, Map, Phase, Rules, State

# A - B - C - D, where B lists C first.
LINE = Map(
    tuple("ABCD"),
    ((1,), (2, 0), (1, 3), (2,)),
    (Continent("West", 2, (0, 1)), Continent("East", 1, (2, 3))),
)
PICTURES = ("Horse", "Horse", "Horse", "Cannon", "Soldier", "Wildcard")
CARDS = [Card(*card) for card in zip((0, 1, 2, 3, None, None), PICTURES, strict=True)]


def position(phase, rules=None, **changes):
    values = {"owners": (0, 0, 1, 2), "troops": (3, 6, 2, 1), "reserves": (0, 0, 0), **changes}
    return State(Rules(LINE, **rules or {}), mover=0, phase=phase, cards=CARDS, **values)


def after(state, *fields, **named):
    return state.outcomes(Action(state.phase, *fields, **named), random.Random(0))[0][1]


@pytest.mark.parametrize("players", range(2, 9))
def test_setting_up(players):
    game, movers = Game(players=players, seed=0), []
    while game.state.phase in (Phase.CLAIM, Phase.SET_UP):
        movers.append(game.state.mover)
        game.play(game.state.actions()[0])
    assert movers == [*range(players)] * (50 - 5 * players)
    assert [action.phase for action in game.history].count(Phase.CLAIM) == 42
    assert (game.state.phase, game.state.mover) == (Phase.PLACE, 0)
    assert game.state.reserves[0] == game.state.income(0) == max(3, -(-42 // players) // 3)


def test_moves_come_in_the_toolkits_order():
    state = position(Phase.FORTIFY, owners=(0, 0, 0, 1), troops=(2, 3, 2, 1))
    moves = [(0, 1, 1), (1, 2, 1), (1, 2, 2), (1, 0, 1), (1, 0, 2), (2, 1, 1), ()]
    assert state.actions() == [Action(Phase.FORTIFY, *move) for move in moves]
    assert state.actions(Phase.ATTACK) == [Action(Phase.ATTACK, 2, 3), Action(Phase.ATTACK)]
    assert len(position(Phase.FORTIFY, troops=(1, 2000, 1, 1)).actions()) == 2000


def test_a_roll_has_exact_chances_with_the_best_first():
    outcomes = position(Phase.ATTACK).outcomes(Action(Phase.ATTACK, 1, 2))
    assert [(chance, state.troops[1:3]) for chance, state in outcomes] == [
        (2890 / 7776, (6, 0)),
        (2611 / 7776, (5, 1)),
        (2275 / 7776, (4, 2)),
    ]
    conquest = outcomes[0][1]
    assert (conquest.owners[2], conquest.conquered, conquest.last_attack) == (0, True, (1, 2))
    assert [action.troops for action in conquest.actions()] == [3, 4, 5]


@pytest.mark.parametrize(("taken", "phase"), [((3, 4), Phase.ATTACK), ((3, 4, 5), Phase.TRADE)])
def test_an_elimination_forces_a_trade_from_six_cards(taken, phase):
    conquest = after(position(Phase.ATTACK, hands=[(0, 1, 2), taken, ()]), 1, 2)
    assert conquest.hands == ((0, 1, 2, *taken), (), ())
    assert after(conquest, 1, 2, 3).phase == phase


@pytest.mark.parametrize(
    ("held", "conquered", "extra_trade", "phase"),
    [
        (8, True, False, Phase.TRADE),
        (7, True, False, Phase.PLACE),
        (7, True, True, Phase.TRADE),
        (7, False, False, Phase.TRADE),
        (6, False, False, Phase.PLACE),
    ],
)
def test_trading_ends_below_five_cards_after_a_conquest(held, conquered, extra_trade, phase):
    rules, hands = {"extra_trade": extra_trade}, [(0,) * held, (), ()]
    state = position(Phase.TRADE, rules, hands=hands, conquered=conquered)
    assert after(state, cards=(0, 0, 0)).phase == phase


def test_the_turn_skips_eliminated_seats_and_pays_income():
    state = after(position(Phase.FORTIFY, owners=(0, 0, 2, 2)))
    assert (state.mover, state.phase, state.reserves) == (2, Phase.TRADE, (0, 0, 4))


def test_victory_needs_no_occupation():
    state = after(position(Phase.ATTACK, owners=(0, 0, 1, 0)), 1, 2)
    assert (state.winner, state.troops[2], state.actions()) == (0, 0, [])


def test_sets_and_when_they_are_compulsory():
    def trades(*hand):
        return [action.cards for action in position(Phase.TRADE, hands=[hand, (), ()]).actions()]

    assert trades(0, 1, 3) == [None]
    assert trades(3, 0, 1, 5) == [(3, 0, 5), (3, 1, 5), (0, 1, 5), None]
    assert trades(0, 1, 2, 3, 4) == [(0, 1, 2), (0, 3, 4), (1, 3, 4), (2, 3, 4)]


def test_set_values_rise():
    states = [position(Phase.TRADE, hands=[(0, 1, 2), (), ()], sets_traded=n) for n in range(8)]
    paid = [after(state, cards=(0, 1, 2)).reserves[0] for state in states]
    assert paid == [state.next_set_value for state in states] == [4, 6, 8, 10, 12, 15, 20, 25]


@pytest.mark.parametrize(("cap", "troops"), [(None, (9, 8, 2, 1)), (2, (5, 6, 2, 1))])
def test_the_territory_bonus_over_two_trades(cap, troops):
    hands = [(0, 1, 2, 0, 0, 5, 4), (), ()]
    state = after(position(Phase.TRADE, {"territory_bonus_cap": cap}, hands=hands), cards=(0, 1, 2))
    state = after(state, cards=(0, 0, 5))
    assert (state.troops, state.hands[0], state.phase) == (troops, (4,), Phase.PLACE)
    assert after(state.replace(phase=Phase.FORTIFY)).bonus_taken == 0


def test_only_a_real_deck_shrinks_and_is_refilled():
    assert len(after(position(Phase.ATTACK, conquered=True)).deck) == 6
    assert after(position(Phase.ATTACK)).hands == ((), (), ())
    hands = [(), (0, 1), (2, 3)]
    state = after(position(Phase.ATTACK, {"real_deck": True}, conquered=True, hands=hands, deck=()))
    assert sorted(state.hands[0] + state.deck) == [4, 5]


def test_the_two_decks():
    printed = Game(Rules.board_game(), seed=0).state.cards
    assert sorted(Counter(card.picture for card in printed).values()) == [2, 14, 14, 14]
    cards = Game(seed=0).state.cards
    assert sorted(card.territory for card in cards) == list(range(42))
    assert {card.territory for card in cards if card.picture == "Wildcard"} == {0, 1}
    assert cards != Game(seed=1).state.cards


def test_a_view_is_the_same_whatever_the_others_hold():
    secret = {"real_deck": True, "hidden_hands": True}
    one = position(Phase.ATTACK, secret, hands=[(0,), (1, 2), ()])
    other = position(Phase.ATTACK, secret, hands=[(0,), (5, 3), ()])
    assert one != other
    assert one.view(0)._array.tolist() == other.view(0)._array.tolist()
    assert one.view(0).hands == ((0,), (HIDDEN, HIDDEN), ())
    assert position(Phase.ATTACK, hands=one.hands).view(0).hands == one.hands


@pytest.mark.parametrize(
    ("agent", "phase", "shares"),
    [
        ("random", Phase.PLACE, {1: 1 / 2, 3: 1 / 2}),
        ("attacker", Phase.PLACE, {1: 2 / 3, 3: 1 / 3}),
        ("random", Phase.ATTACK, {2: 2 / 4, 0: 1 / 4, None: 1 / 4}),
        ("attacker", Phase.ATTACK, {2: 1}),
        ("attacker", Phase.FORTIFY, {None: 1}),
    ],
)
def test_what_the_stock_agents_aim_at(agent, phase, shares):
    state, rng = position(phase, owners=(1, 0, 1, 0), troops=(2, 2, 2, 2)), random.Random(1)
    counts = Counter(AGENTS[agent](state, rng).target for _ in range(3000))
    assert {target: n / 3000 for target, n in counts.items()} == pytest.approx(shares, abs=0.03)


def test_attacker_fortifies_the_front_by_any_amount():
    state, rng = position(Phase.FORTIFY), random.Random(1)
    assert {AGENTS["attacker"](state, rng)[1:4] for _ in range(50)} == {(0, 1, 1), (0, 1, 2)}


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (Action(Phase.ATTACK, 1, 2), "cannot attack C from B: the phase is FORTIFY"),
        (Action(Phase.FORTIFY, 1, 0, 6), "it may move 1 to 5"),
        (Action(Phase.FORTIFY, 1, 2, 1), "not among the legal actions"),
        (Action(Phase.FORTIFY, 1, 99, 1), "territory 99"),
        (Action(Phase.FORTIFY, 1, 0, 1.5), "well-formed"),
        (Action(Phase.FORTIFY, "B", "A", 1), "well-formed"),
        (Action(Phase.FORTIFY, -1, -1, -1), "well-formed"),
        (None, "expected an Action"),
    ],
)
def test_illegal_actions(action, cause):
    with pytest.raises(IllegalMoveError, match=cause):
        position(Phase.FORTIFY).outcomes(action)


@pytest.mark.parametrize(
    "change",
    [
        {"owners": (0, 0, 1, 3)},
        {"owners": None},
        {"troops": (1, 1, 1)},
        {"troops": (1, 1, 1, -1)},
        {"mover": 3},
        {"hands": [(6,), (), ()]},
        {"hands": [(0,) * 17, (), ()]},
        {"hands": [1, 2, 3]},
        {"cards": [Card(4, "Horse")]},
        {"last_attack": (0, 4)},
        {"armies": ()},
    ],
)
def test_bad_states(change):
    with pytest.raises(PositionError, match=next(iter(change))):
        position(Phase.ATTACK).replace(**change)
