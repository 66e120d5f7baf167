from random import Random

import pytest

from buckshot import risk
from buckshot.risk import Action, Continent, Game, Map, Phase, Rules, State
from buckshot.risk.planner import routes as planner_routes
from buckshot.risk.planner.agent import planner
from buckshot.risk.planner.routes import Situation, routes


def ring(size, *continents):
    """Territories in a circle. Those in no given continent form one that pays nothing."""
    rest = tuple(each for each in range(size) if not any(each in c[2] for c in continents))
    return Map(
        tuple(f"Land {each}" for each in range(size)),
        tuple(((each - 1) % size, (each + 1) % size) for each in range(size)),
        (*continents, Continent("Rest", 0, rest)),
    )


def choice(world, owners, troops, phase=Phase.ATTACK, reserve=0, **more):
    rules, players = Rules(world), max(owners) + 1
    state = State(
        rules,
        owners=owners,
        troops=troops,
        mover=0,
        phase=phase,
        reserves=[reserve] + [0] * (players - 1),
        cards=Game(rules, players, seed=0).state.cards,
        **more,
    )
    action = planner(state, Random(0))
    assert action in state.actions()
    return action


def test_a_route_is_valued_as_the_exact_chain():
    line = ((1,), (0, 2), (1,))
    reward = 1e6
    (route,) = routes(Situation(line, (0, 2, 3), (), land=reward, kill=0, card=0), 0)
    assert route.steps == (1, 2)
    for stack in (2, 5, 12):
        conquests = sum(risk.chain(stack - 1, [2, 3]).chances)
        assert route.value[stack] / reward == pytest.approx(conquests, abs=1e-4)


def test_it_attacks_with_the_odds_and_not_against_them():
    owners = [0, 1, 1, 1, 1]
    assert choice(ring(5), owners, [6, 20, 9, 9, 1]) == Action(Phase.ATTACK, 0, 4)
    assert choice(ring(5), owners, [3, 20, 9, 9, 20]).is_pass


@pytest.mark.parametrize(("inside", "target"), [((0, 1), 1), ((0, 5), 5), ((1, 2), 1), ((4, 5), 5)])
def test_it_completes_its_own_continent_and_breaks_a_rivals(inside, target):
    world = ring(6, Continent("Rich", 5, inside))
    assert choice(world, [0, 1, 1, 1, 1, 1], [5, 2, 9, 9, 9, 2]).target == target


@pytest.mark.parametrize(
    ("hands", "target"), [([(), (2, 3, 4), (), ()], 1), ([(), (), (), (2, 3, 4)], 5)]
)
def test_it_eliminates_the_rival_who_has_cards(hands, target):
    assert choice(ring(6), [0, 1, 2, 2, 2, 3], [5, 2, 30, 9, 30, 2], hands=hands).target == target


def test_it_places_on_a_border_and_marches_idle_troops_towards_one():
    owners, troops = [0, 0, 0, 0, 1, 1], [1, 7, 1, 1, 30, 1]
    assert choice(ring(6), owners, troops, Phase.PLACE, reserve=3).target == 0
    assert choice(ring(6), owners, troops, Phase.FORTIFY) == Action(Phase.FORTIFY, 1, 0, 6)


@pytest.mark.parametrize("phase", [Phase.PLACE, Phase.ATTACK, Phase.FORTIFY])
def test_armies_beyond_its_tables(phase):
    reserve = 500 if phase is Phase.PLACE else 0
    action = choice(ring(4), [0, 0, 1, 1], [6000, 1, 7000, 900], phase, reserve)
    assert phase is Phase.FORTIFY or not action.is_pass


@pytest.mark.parametrize(
    ("rules", "players"),
    [
        (Rules.toolkit(), 3),
        (Rules.board_game(), 2),
        (Rules.board_game(), 8),
        (Rules(ring(9, Continent("Rich", 3, (0, 1, 2)))), 4),
        (Rules(ring(3), starting_troops=200), 3),
    ],
)
def test_planners_finish_legal_games(rules, players):
    (game,) = risk.match(["planner"] * players, cycles=1, rules=rules, seed=3, game=0).games
    assert game.ending == "conquest"


def test_a_choice_does_not_depend_on_what_was_planned_before():
    game, seen = Game(Rules.board_game(), 3, seed=5), []
    for number in range(400):
        view = game.state.view(game.state.mover)
        seen.append((view, number, planner(view, Random(number))))
        game.play(seen[-1][2])
    for view, number, action in reversed(seen):
        planner_routes.border_values.cache_clear()
        assert planner(view, Random(number)) == action


def test_threads_change_nothing():
    one, three = (risk.match(["planner"] * 2, cycles=3, seed=2, threads=n) for n in (1, 3))
    assert one.games == three.games
