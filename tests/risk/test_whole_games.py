"""What holds throughout any game."""

import os
import pickle
import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from buckshot.common.errors import IllegalMoveError, RulesError
from buckshot.risk import Action, Game, Phase, Rules, play_compiled, roll_chances

PRESETS = (Rules.toolkit(), Rules.board_game())
seats = st.lists(st.sampled_from(["attacker", "attacker", "random"]), min_size=2, max_size=8)


def troops_gained(before, action, after):
    if action.phase == Phase.ATTACK and not action.is_pass:
        return -min(before.troops[action.source] - 1, before.troops[action.target], 2)
    if action.cards:
        lands = [before.cards[card].territory for card in action.cards]
        bonus = 2 * sum(n is not None and before.owners[n] == before.mover for n in lands)
        if before.rules.territory_bonus_cap is not None:
            bonus = min(bonus, before.rules.territory_bonus_cap - before.bonus_taken)
        return before.next_set_value + bonus
    if action.phase == Phase.FORTIFY or (action.phase, after.phase) == (Phase.SET_UP, Phase.PLACE):
        held = {land for land, owner in enumerate(after.owners) if owner == after.mover}
        whole = [each for each in after.rules.map.continents if held >= set(each.territories)]
        return max(3, len(held) // 3) + sum(each.bonus for each in whole)
    return 0


def check_cards(before, action, after):
    old, new = (Counter(card for hand in s.hands for card in hand) for s in (before, after))
    assert old - new == Counter(action.cards or ())
    earned = action == Action(Phase.ATTACK) and before.conquered
    assert (new - old).total() == earned
    if after.rules.real_deck:
        assert max((new + Counter(after.deck)).values(), default=1) == 1
        if before.deck:
            assert Counter(before.deck) - Counter(after.deck) == new - old
    else:
        assert len(after.deck) == 42


@settings(max_examples=15)
@given(st.sampled_from(PRESETS), seats, st.integers(0, 2**70))
def test_troops_and_cards_are_accounted_for(rules, names, seed):
    played = play_compiled(rules, names, seed, 1500, record=True)
    game = Game(rules, len(names), seed=seed)
    for action in played.actions:
        before = game.state
        assert action in before.view(before.mover).actions()
        after = game.play(action)
        old, new = (sum(state.troops + state.reserves) for state in (before, after))
        assert new - old == troops_gained(before, action, after)
        if after.phase not in (Phase.CLAIM, Phase.OCCUPY, Phase.OVER):
            assert min(after.troops) >= 1
            assert after.mover in after.owners
        check_cards(before, action, after)
    assert (game.state.winner, len(game.history)) == played[:2]
    assert game.state.replace() == game.state == pickle.loads(pickle.dumps(game.state))


@settings(max_examples=20)
@given(st.sampled_from(PRESETS), seats, st.tuples(st.integers(0), st.integers(0)))
def test_a_seed_replays(rules, names, seed):
    played = play_compiled(rules, names, seed, 800, record=True)
    assert played == play_compiled(rules, names, seed, 800, record=True)
    assert played.actions != play_compiled(rules, names, (*seed, 1), 800, record=True).actions
    plain, interrupted = (Game(rules, len(names), seed=seed) for _ in range(2))
    for action in played.actions:
        plain.play(action)
        with pytest.raises(IllegalMoveError):
            interrupted.play(Action(Phase.OVER))
        interrupted.play(action)
    assert (plain.state, plain.history) == (interrupted.state, played.actions)


def test_the_dice_in_play_are_fair():
    losses = Counter()
    for seed in range(20):
        game = Game(seed=seed)
        for action in play_compiled(None, ["random"] * 2, seed, 2500, record=True).actions:
            before, after = game.state.troops, game.play(action).troops
            source, target = action.source, action.target
            rolled = action.phase == Phase.ATTACK and not action.is_pass
            if rolled and before[source] > 3 and before[target] > 1:
                losses[before[source] - after[source], before[target] - after[target]] += 1
    expected = {end: float(chance) * losses.total() for end, chance in roll_chances(3, 2).items()}
    assert losses.total() > 2000
    # Fair dice exceed this chi-squared once in 1,000 samples.
    assert sum((losses[end] - count) ** 2 / count for end, count in expected.items()) < 13.8


def test_plain_python_plays_the_same_game():
    call = "play_compiled(Rules.board_game(), ['attacker', 'random'], 5, 500, record=True)"
    script = f"from buckshot.risk import *; print({call})"
    printed = subprocess.check_output(
        [sys.executable, "-W", "error::RuntimeWarning", "-c", script],
        env={**os.environ, "NUMBA_DISABLE_JIT": "1"},
        encoding="utf-8",
    )
    played = play_compiled(Rules.board_game(), ["attacker", "random"], 5, 500, record=True)
    assert printed.strip() == str(played)


def test_only_stock_agents_are_compiled():
    with pytest.raises(RulesError, match="random and attacker"):
        play_compiled(None, ["attacker", "planner"], 0)
