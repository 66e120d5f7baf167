"""A round that is played in the kernel is the round that a player with only its view would play."""

import pickle

import pytest

from buckshot import Rules, Table, play_round
from buckshot.model.limits import Limits
from buckshot.play.players import make_player
from buckshot.play.round import play_to_end


def play(rules, seed, fast, start=None, **options):
    """Return a round's steps, its decisions, and how many of those were made from a position."""
    table, asked = Table(rules, seed=seed, opponent="dealer", start=start), []
    solver = make_player("solver", rules, "dealer", **options)

    def take_turn(turn):
        asked.append(turn.position)
        return solver.take_turn(turn)

    decisions = list(play_to_end(table, [take_turn], ["solver"], solver if fast else None))
    return table, decisions, len(asked)


def assert_same_round(rules, seed, **options):
    """Return how many of the round's decisions the kernel made, and how many there were."""
    table, decisions, asked = play(rules, seed, True, **options)
    usual_table, usual, _ = play(rules, seed, False, **options)
    assert table.steps == usual_table.steps
    assert table.carry(items=True) == usual_table.carry(items=True)
    assert [table.view(seat) for seat in ("p1", "p2")] == list(map(usual_table.view, ("p1", "p2")))
    for ours, theirs in zip(decisions, usual, strict=True):
        quote = pytest.approx(theirs.choice.value, abs=1e-12)
        assert ours == theirs._replace(choice=theirs.choice._replace(value=quote))
    return len(decisions) - asked, len(decisions)


@pytest.mark.parametrize(
    ("rules", "options"),
    [
        (Rules.game(), {}),
        (Rules.game("story2"), {}),
        (Rules.game("story3", items_per_load=2), {}),
        (Rules.game(items_per_load=2, tie_break="listed"), {}),
        (Rules.game(items_per_load=2, reload_turn="dealer", dealer_coin="fair"), {}),
        (Rules.game(items_per_load=3, item_pool="med,adr,saw,inv", charges=2), {}),
        (Rules.classic(items_per_load=1, charges=2), {"reloads": 1}),
        (Rules.game(items_per_load=2), {"start": "p1=4/4[mg] p2=4/4 tube=2L2B phoned=p2@5"}),
    ],
    ids=repr,
)
def test_it_makes_many_of_the_moves_and_changes_none(rules, options):
    made, total = zip(*(assert_same_round(rules, n, **options) for n in range(40)), strict=True)
    assert sum(made) > sum(total) / 4


def test_a_search_that_meets_the_node_limit_gives_the_usual_answer():
    rules, options = Rules.game("story2"), {"limits": Limits(300)}
    for seed in range(10):
        assert_same_round(rules, seed, **options)
    decisions = (each for n in range(10) for each in play(rules, n, True, **options)[1])
    assert not all(decision.choice.complete for decision in decisions)


def test_a_finished_round_can_be_sent_to_another_process():
    played = play_round(["solver", "dealer"], Rules.game("story2"), seed=1)
    assert pickle.loads(pickle.dumps(played)).record() == played.record()
