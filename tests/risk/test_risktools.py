import random
from random import Random

import pytest

from buckshot import PositionError
from buckshot.risk import AGENTS, Game, Rules
from buckshot.risk.toolkit import functions as tools
from buckshot.risk.toolkit.bridge import Bridge
from buckshot.risk.toolkit.classes import RiskAction, RiskBoard, RiskPlayer


@pytest.fixture
def state():
    """Seat 0 is to attack, with 5 troops in Alaska and 3 in Greenland. Seat 1 is out."""
    board = tools.loadBoard("world.zip")
    for seat, name in enumerate("abc"):
        board.add_player(RiskPlayer(name, seat, 0, False))
    state = tools.getInitialState(board)
    assert [player.free_armies for player in state.players] == [35] * 3
    state.owners = [0, 0, 0] + [2] * 39
    state.armies = [5, 1, 3] + [2] * 39
    state.turn_type = "Attack"
    return state


def fields(actions):
    return [(each.to_territory, each.from_territory, each.troops) for each in actions]


def test_actions_come_in_the_toolkits_order(state):
    targets = ["British Columbia", "Kamchatka", "Ontario", "Iceland", "Quebec", None]
    assert [action.to_territory for action in tools.getAllowedActions(state)] == targets
    moves = [("Alaska", n) for n in (1, 2, 3, 4)] + [("Greenland", 1), ("Greenland", 2)]
    assert fields(tools.getFortifyActions(state)) == [
        *(("Northwest Territories", *move) for move in moves),
        (None, None, 0),
    ]


def test_a_roll_has_exact_chances_and_leaves_its_input_alone(state):
    before = state.to_string()
    attack = RiskAction("Attack", "Kamchatka", "Alaska", None)
    states, chances = tools.simulateAction(state, attack)
    assert chances == pytest.approx([2890 / 7776, 2611 / 7776, 2275 / 7776])
    assert [(each.armies[0], each.armies[37]) for each in states] == [(5, 0), (4, 1), (3, 2)]
    assert fields(tools.getAllowedActions(states[0])) == [
        ("Kamchatka", "Alaska", n) for n in (3, 4)
    ]
    assert state.to_string() == before
    state.turn_type = "Place"
    assert tools.simulateAttack(state, attack)[1] == chances


def test_a_legal_action_has_the_same_outcomes_unchecked():
    game, rng = Game(players=3, seed=1), Random(1)
    while not game.is_over:
        action = AGENTS["attacker"](game.state, rng)
        checked = game.state.outcomes(action, Random(2))
        assert game.state._outcomes(action, Random(2), game.state._after_unchecked) == checked
        game.play(action)


def test_an_attack_that_is_not_allowed_can_still_be_imagined(state):
    states, chances = tools.simulateAction(state, RiskAction("Attack", "Peru", "Alaska", None))
    peru = state.board.territory_to_id["Peru"]
    assert chances == pytest.approx([2890 / 7776, 2611 / 7776, 2275 / 7776])
    assert [(each.owners[peru], each.turn_type) for each in states] == [
        (0, "Occupy"),
        *[(2, "Attack")] * 2,
    ]
    unarmed = RiskAction("Attack", "Ontario", "Northwest Territories", None)
    [after], chances = tools.simulateAction(state, unarmed)
    assert (after.to_string(), chances) == (state.to_string(), [1.0])


@pytest.mark.parametrize(
    ("action", "armies", "phase"),
    [
        (("Fortify", "Greenland", "Alaska", 2), [5, 1, 3, 2], "TurnInCards"),
        (("Fortify", "Northwest Territories", "Alaska", 7), [5, 1, 3, 2], "TurnInCards"),
        (("Fortify", "Northwest Territories", "Alaska", 2.5), [2.5, 3.5, 3, 2], "TurnInCards"),
        (("Fortify", None, "Alaska", 1), [5, 1, 3, 2], "TurnInCards"),
        (("Occupy", "Northwest Territories", "Alaska", 1), [4, 2, 3, 2], "Attack"),
        (("Place", "British Columbia", None, None), [5, 1, 3, 2], "Attack"),
        (("PrePlace", "British Columbia", None, None), [5, 1, 3, 2], "PrePlace"),
    ],
)
def test_illegal_moves_of_troops_end_as_in_the_toolkit(state, action, armies, phase):
    state.players[1].free_armies = 0
    [after], _ = tools.simulateAction(state, RiskAction(*action))
    assert (after.armies[:4], after.owners, after.turn_type) == (armies, state.owners, phase)
    assert tools.getAllowedActions(after)


def test_held_cards_are_traded_in_any_order_and_others_are_refused(state):
    state.players[0].cards = [7, 8, 9]
    [after], _ = tools.simulateAction(state, RiskAction("TurnInCards", 9, 7, 8))
    assert (after.players[0].cards, after.players[0].free_armies) == ([], 35 + 4)
    for senseless in (("TurnInCards", 7, 7, 8), ("Place", None, None, None)):
        with pytest.raises(ValueError, match="seat 0 cannot"):
            tools.simulateAction(state, RiskAction(*senseless))


def test_edits_advance_neither_phase_nor_seat(state):
    tools.simulatePlaceAction(state, RiskAction("Place", "Alaska", None, None))
    tools.simulateFortifyAction(state, RiskAction("Fortify", "NorthwestTerritories", "Alaska", 2))
    assert (state.armies[:2], state.players[0].free_armies) == ([4, 3], 34)
    assert (state.turn_type, state.current_player) == ("Attack", 0)
    tools.nextPlayer(state)
    assert state.current_player == 2


def test_income_cards_and_legacy_names(state):
    assert tools.getReinforcementNum(state, 2) == 13 + 19
    assert state.board.continents["N. America"].reward == 5
    wild = state.board.card_to_id["Alaska"]
    others = [card.id for card in state.board.cards if card.id != wild][:2]
    assert tools.isCardSet(state, wild, *others)
    state.players[0].cards = [wild, *others]
    assert fields(tools.getTurnInCardsActions(state)) == [(wild, *others), (None, None, None)]


def test_income_is_that_of_whatever_is_given_as_the_owner(state):
    for nobody in (state.players[2], "c", 7, -1, None):
        assert tools.getReinforcementNum(state, nobody) == 3
    state.owners[3:], state.turn_type = [None] * 39, "imagined"
    assert tools.getReinforcementNum(state, None) == 13 + 19


def test_a_placement_or_fortification_that_cannot_be_made_is_ignored(state):
    state.players[0].free_armies, state.turn_type = 0, "Place"
    before, place = state.to_string(), RiskAction("Place", "Alaska", None, None)
    [after], _ = tools.simulateAction(state, place)
    assert (after.armies, after.turn_type) == (state.armies, "Attack")
    tools.simulatePlaceAction(state, place)
    tools.simulateFortifyAction(state, RiskAction("Fortify", "Kamchatka", "Alaska", 1))
    assert state.to_string() == before


def test_simulate_attack_draws_the_card_of_a_pass_and_keeps_the_phase(state):
    state.players[0].conquered_territory = True
    [after], _ = tools.simulateAttack(state, RiskAction("Attack", None, None, None))
    assert (len(after.players[0].cards), after.turn_type) == (1, "Attack")


def test_text_forms_read_back(state):
    board, copy = RiskBoard(), state.copy_state()
    board.from_string(state.board.to_string())
    copy.from_string(state.to_string(), board)
    assert (board.to_string(), copy.to_string()) == (state.board.to_string(), state.to_string())
    assert fields(tools.getAllowedActions(copy)) == fields(tools.getAllowedActions(state))


def test_a_whole_game_translates_both_ways():
    game, rng = Game(players=3, seed=1), Random(1)
    there, back = (Bridge(game.rules, game.state.cards, "abc") for _ in range(2))
    while not game.is_over:
        assert back.engine_state(there.toolkit_state(game.state)) == game.state
        action = AGENTS["attacker"](game.state, rng)
        assert back.engine_action(*there.toolkit_actions([action])) == action
        game.play(action)
    assert game.state.sets_traded


@pytest.mark.parametrize("rules", [Rules.toolkit(), Rules.board_game()], ids=["toolkit", "board"])
def test_looking_two_actions_ahead_gives_the_engines_outcomes(rules):
    game, rng = Game(rules, players=3, seed=2), Random(2)
    bridge, phases = Bridge(rules, game.state.cards, "abc"), set()
    plain = Bridge(rules, game.state.cards, "abc")

    def look(engine, state, depth):
        actions = tools.getAllowedActions(state)
        assert fields(actions) == fields(plain.toolkit_actions(engine.actions()))
        for action in actions[-1:] + rng.sample(actions, min(2, len(actions))) if depth else ():
            random.seed(depth)
            states, chances = tools.simulateAction(state, action)
            outcomes = engine.outcomes(plain.engine_action(action), Random(depth))
            assert chances == [chance for chance, _ in outcomes]
            phases.add(action.type)
            for after, (_, expected) in zip(states, outcomes, strict=True):
                assert after.to_string() == plain.toolkit_state(expected).to_string()
                assert bridge.engine_state(after) == expected
                look(expected, after, depth - 1)

    while not game.is_over and len(game.history) < 700:
        view = game.state.view(game.state.mover)
        look(view, bridge.toolkit_state(view), 2)
        game.play(AGENTS["attacker"](game.state, rng))
    assert len(phases) == 7


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("owners", [3] * 42),
        ("owners", [0] * 41),
        ("armies", [2] * 43),
        ("current_player", 3),
        ("cards", [42]),
        ("last_defender", 42),
        ("turn_in_number", -1),
    ],
)
def test_a_state_that_an_agent_has_broken_is_refused(state, name, value):
    state.last_attacker, state.last_defender = 0, 1
    tools.getAllowedActions(state)
    setattr(state, name, value)
    with pytest.raises(PositionError):
        tools.getAllowedActions(state)
