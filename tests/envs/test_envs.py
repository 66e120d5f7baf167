"""The environments pass their libraries' checks, and play the same game as a `Table`."""

import random
import warnings

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import buckshot as bs
from buckshot.engine.packing import constants_of, pack
from buckshot.envs import ACTIONS, FEATURES, aec_env, as_player, gym_env, train_policy
from buckshot.envs.actions import action_of
from buckshot.envs.observations import observe
from buckshot.studies import proportion

DON, MP, STORY = bs.Rules.game(), bs.Rules.game("mp"), bs.Rules.game("story3")
MODDED = DON.replace(reload_turn="dealer", dealer_charges="1-2", dealer_priority="mg")


def evenly(observation, mask):
    return mask / mask.sum()


def seen_in(position, seat, rules):
    words = np.array([pack(position, rules)], np.int64)
    return observe(words, int(seat), np.asarray(constants_of(position, rules)))


def named(observation):
    return {name: value for name, value in zip(FEATURES, observation, strict=True) if value}


@pytest.mark.parametrize(("rules", "seats"), [(MP, 2), (MP, 3), (MP, 4), (DON, 2)])
def test_pettingzoos_checks(rules, seats):
    with warnings.catch_warnings():
        # It advises against dicts, which its own board games use, and against the seats' names.
        warnings.simplefilter("ignore", UserWarning)
        api_test(aec_env(rules, seats=seats), num_cycles=300)
        seed_test(lambda: aec_env(rules, seats=seats), num_cycles=100)


@pytest.mark.parametrize("rules", [None, STORY, MODDED])
def test_gymnasiums_check(rules):
    check_env(gym_env(rules))


def test_the_actions_and_features_keep_their_places():
    assert len(set(ACTIONS)) == 61 and len(set(FEATURES)) == 90
    assert ACTIONS[:5] == ("shoot self", "shoot +1", "shoot +2", "shoot +3", "use mg")
    assert ACTIONS[-1] == "steal rem from +3"


def test_an_observation_worked_by_hand():
    line = "p1=2/4[saw,saw] p2=1/3[adr] p3=3/3[jam] tube=1L3B turn=p2 known=p2:1B sawed cuffed=p1"
    observation, mask = seen_in(bs.Position.parse(line), bs.Seat.P2, MP)
    assert named(observation) == pytest.approx(
        {"live": 1, "blank": 3, "fire_chance": 1 / 3, "sawed": 1, "shell1_blank": 1}
        | {"seat0_charges": 1, "seat0_maximum": 3, "seat0_to_move": 1, "seat0_adr": 1}
        | {"seat1_charges": 3, "seat1_maximum": 3, "seat1_jam": 1}
        | {"seat2_charges": 2, "seat2_maximum": 4, "seat2_cuffed": 1, "seat2_saw": 2}
    )
    legal = ["shoot self", "shoot +1", "shoot +2", "steal jam from +1 on +1"]
    assert [ACTIONS[action] for action in mask.nonzero()[0]] == legal


@pytest.mark.parametrize(("rules", "seats"), [(DON, 2), (STORY, 2), (MP, 4)])
def test_the_whole_state_shows_a_seat_only_its_view_and_its_moves(rules, seats):
    secrets = 0
    for seed in range(12):
        table, rng = bs.Table(rules, seats=seats, seed=seed), random.Random(seed)
        while not table.is_over:
            if table.dealer_to_move:
                table.advance_dealer()
                continue
            words, constants = np.array([table.state]), np.asarray(table.constants)
            for seat in [bs.Seat.P1] if table.opponent == "dealer" else list(bs.Seat)[:seats]:
                view = table.view(seat)
                observation, mask = observe(words, int(seat), constants)
                assert named(observation) == named(seen_in(view, seat, rules)[0])
                moves = table.legal_moves() if seat is table.mover else ()
                assert set(mask.nonzero()[0]) == {action_of(move, seat, seats) for move in moves}
                secrets += any(each.phoned for each in view.seats)
            table.play(rng.choice(table.legal_moves()))
    assert secrets or rules is STORY


def play_gym(env, rounds, policy):
    rng, wins, steps = np.random.default_rng(1), 0, 0
    for number in range(rounds):
        (observation, info), is_over = env.reset(seed=None if number else 7), False
        while not is_over:
            action = rng.choice(len(ACTIONS), p=policy(observation, info["action_mask"]))
            observation, reward, is_over, _, info = env.step(action)
            assert env.observation_space.contains(observation)
            steps += 1
        wins += reward
    return wins, steps


@pytest.mark.parametrize("rules", [DON, bs.Rules.game("story2", dealer_items_per_load=4)])
def test_a_policy_does_as_well_and_lasts_as_long_as_at_a_table(rules):
    wins, steps = play_gym(gym_env(rules), 800, evenly)
    played = bs.batch(800, rules, player=as_player(evenly, rules), keep=True, progress=False)
    in_env, at_table = (proportion(int(count), 800) for count in (wins, played.wins))
    assert in_env.low < at_table.high and at_table.low < in_env.high
    assert steps == pytest.approx(sum(moves.count(";") + 1 for moves in played.moves), rel=0.08)


def test_a_seed_fixes_the_rounds_and_another_changes_them():
    def openings(env, seed):
        env.reset(seed=seed)
        return [env.reset() and env.render() for _ in range(5)]

    env = gym_env(render_mode="ansi")
    assert openings(env, 3) == openings(env, 3) != openings(env, 4)


def test_only_the_winner_is_rewarded():
    env, rng, totals = aec_env(MP, seats=3, render_mode="ansi"), random.Random(0), {}
    env.reset(seed=1)
    for agent in env.agent_iter():
        seen, totals[agent], is_over, _, _ = env.last()
        env.step(None if is_over else rng.choice(seen["action_mask"].nonzero()[0]))
    final = bs.Position.parse(env.render())
    assert totals == {agent: float(final.seat(agent).alive) for agent in ("p1", "p2", "p3")}


def test_a_masked_action_forfeits_and_anything_else_is_refused():
    env, table = gym_env(), aec_env()
    for each in (env, table):
        with pytest.raises(bs.IllegalMoveError, match="call reset"):
            each.step(0)
        each.reset(seed=0)
        for action in (61, -1, 0.5, "shoot p2", None):
            with pytest.raises(bs.IllegalMoveError, match="from 0 to 60"):
                each.step(action)
    assert env.step(ACTIONS.index("shoot +3"))[1:3] == (-1, True)
    table.step(ACTIONS.index("shoot +3"))
    assert table.rewards == {"p1": -1, "p2": 0} and all(table.terminations.values())
    with pytest.raises(bs.IllegalMoveError, match="call reset"):
        env.step(0)
    with pytest.raises(bs.RulesError, match="does not play multiplayer"):
        gym_env(MP)
    with pytest.raises(bs.RulesError, match="seats"):
        aec_env(seats=5)


def test_a_round_that_cannot_end_is_truncated():
    env = gym_env(DON.replace(loads="1L0B", item_pool="beer", item_caps={}))
    env.reset(seed=0)
    while not any(ended := env.step(ACTIONS.index("use beer"))[2:4]):
        pass
    assert ended == (False, True)


@pytest.mark.parametrize("choice", [3, np.zeros(61), "shoot p2"])
def test_a_seated_policy_that_breaks_the_mask_is_named(choice):
    with pytest.raises(bs.PlayerError, match="the player policy"):
        bs.play_round([as_player(lambda *_: choice), "dealer"])


def test_a_policy_can_take_any_seat_of_a_large_table():
    played = bs.play_round([as_player(evenly, MP)] * 4, MP, seed=2)
    assert played.winner is not None and played.players == ("policy",) * 4


def test_training_beats_random_play_and_loses_less_at_each_decision():
    rules = bs.Rules.game("story2")
    policies = evenly, train_policy(gym_env(rules), 3000, seed=1)
    players = (as_player(policy, rules) for policy in policies)
    before, after = (
        bs.batch(80, rules, player=each, keep=True, progress=False) for each in players
    )
    assert after.compare(before).difference.low > 0.1
    reviews = (bs.review(each, node_limit=5000, progress=False) for each in (before, after))
    random_loss, trained_loss = (review.loss_per_decision for review in reviews)
    assert trained_loss < 0.6 * random_loss
