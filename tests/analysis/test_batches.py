import dataclasses
import json
import os
import pickle

import pytest
from distributed import Client, LocalCluster

import buckshot as bs
from buckshot.analysis.batches import lineups
from buckshot.knowledge.request import make_request
from buckshot.play.players import SolverPlayer
from buckshot.play.round import play_round
from buckshot.solver.horizon import CHARGE_SHARE
from buckshot.solver.horizon_store import choose_horizon

STORY1 = bs.Rules.game("story1")
SMALL = bs.Rules.game(items_per_load=2)

pytestmark = pytest.mark.usefixtures("job_folder")


@pytest.fixture(scope="module")
def played():
    return bs.batch(60, SMALL, seed=3, node_limit=20_000, luck=True, threads=1, resume=False)


def test_a_batch_is_its_rounds(played):
    rounds = [
        play_round(["solver", "dealer"], SMALL, seed=(3, number), node_limit=20_000)
        for number in range(60)
    ]
    assert list(played.to_frame().winner) == [str(each.winner) for each in rounds]
    assert played.wins == sum(each.winner is bs.Seat.P1 for each in rounds)
    assert played.mean_quoted == pytest.approx(sum(each.quotes[0].value for each in rounds) / 60)
    decisions = sum(len(each.quotes) for each in rounds)
    assert played.searches == played.calibration_frame().decisions.sum() == decisions


def test_one_thread_two_threads_and_dask_agree(played, job_folder, monkeypatch):
    again = {"seed": 3, "node_limit": 20_000, "luck": True, "resume": False}
    assert bs.batch(60, SMALL, threads=2, **again) == played
    position = "p1=2/2[mg] p2=2/2[beer] tube=2L2B"
    rolled = bs.rollout(position, STORY1, rounds=20, threads=1, resume=False)
    monkeypatch.undo()  # Workers need the usual cache, which holds the compiled kernels.
    loopback = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, scheduler_kwargs=scheduler, **loopback
        ) as cluster,
        Client(cluster) as client,
    ):
        executor = client.get_executor()
        assert executor.submit(os.getpid).result() != os.getpid()
        assert bs.batch(60, SMALL, executor=executor, **again) == played
        assert bs.rollout(position, STORY1, rounds=20, executor=executor, resume=False) == rolled


def test_an_interrupted_batch_resumes_but_not_with_another_horizon(job_folder):
    def interrupt(done, total):
        if done == 2:
            raise KeyboardInterrupt

    def play(**changes):
        return bs.batch(21, SMALL, node_limit=2000, threads=1, **changes)

    with pytest.raises(KeyboardInterrupt):
        play(progress=interrupt)
    # Mark what was kept, to see whether it is used.
    for path in job_folder.glob("*/*.json"):
        chunk = json.loads(path.read_bytes())
        chunk["result"] = [[3, *row[1:]] for row in chunk["result"]]
        path.write_text(json.dumps(chunk), encoding="utf-8")
    horizon = choose_horizon(make_request("p1=2/2 p2=2/2 tube=1L1B", SMALL))
    changed = dataclasses.replace(horizon, weights=horizon.weights + 0.01)
    assert "4" not in play(horizon=changed).winners
    assert play().winners.count("4") == 20
    assert not list(job_folder.iterdir())


def test_luck_adjustment_is_unbiased_under_a_wrong_horizon():
    wrong = STORY1.replace(horizon="charge_share")
    result = bs.batch(1500, wrong, player="baseline", luck=True, resume=False)
    adjusted, raw = result.luck_adjusted, result.estimate
    assert adjusted.value == pytest.approx(raw.value, abs=raw.high - raw.low)
    assert adjusted.high - adjusted.low < 0.8 * (raw.high - raw.low)


def test_luck_adjustment_finds_the_wins_that_a_wrong_horizon_denies():
    result = bs.batch(400, SMALL, horizon=CHARGE_SHARE, node_limit=20_000, luck=True, resume=False)
    width = result.interval.high - result.interval.low
    assert result.luck_adjusted.value == pytest.approx(result.win_rate, abs=width)
    # Subtracting every change in value, the naive way, would leave only the first quote.
    assert result.mean_quoted != pytest.approx(result.win_rate, abs=2 * width)


def test_true_values_take_out_the_dealers_coin_and_every_shell():
    # The round cannot outlast this load, so no luck is left at all.
    position = "p1=2/2[med] p2=2/2[saw,mg] tube=6L2B"
    result = bs.batch(50, STORY1, start=position, luck=True)
    assert 0 < result.wins < 50
    assert result.luck_adjusted == pytest.approx([bs.advise(position, STORY1).value] * 3, abs=1e-6)


def test_searches_that_meet_the_limit_are_counted():
    assert bs.batch(5, STORY1).limited_searches == 0
    assert bs.batch(5, node_limit=10).limited_searches > 0


def test_a_position_met_again_is_not_searched_again(monkeypatch):
    searched = []

    class Counting(SolverPlayer):
        def choose(self, position, moves, rng=None, chooser=None):
            searched.append(position)
            return super().choose(position, moves, rng, chooser)

    def play():
        searched.clear()
        return bs.batch(20, STORY1, player=Counting(STORY1), threads=1, resume=False)

    result = play()
    assert len(set(searched)) == len(searched) < result.searches
    monkeypatch.setattr(lineups, "CACHED_CHOICES", 0)
    assert play() == result
    assert len(searched) == result.searches


def test_only_a_load_that_rounds_share_is_searched_apart_from_their_tables():
    alone = {}

    class Noting(SolverPlayer):
        def choose(self, position, moves, rng=None, chooser=None):
            alone.setdefault(position.load, set()).add(chooser is None)
            return super().choose(position, moves, rng, chooser)

    rules = bs.Rules.game(items_per_load=1)
    bs.batch(5, rules, player=Noting(rules), start="p1=4 p2=4 tube=1L1B", resume=False)
    assert (alone[1], alone[2]) == ({True}, {False})


def test_a_lineup_that_has_played_can_still_go_to_another_process():
    lineup = lineups.line_up(STORY1, node_limit=1000)
    first = lineup.finish(lineup.table(0))
    copy = pickle.loads(pickle.dumps(lineup))
    assert copy.finish(copy.table(0)) == first


def test_a_users_function_plays_at_a_table_of_three():
    def first_move(position, moves, rng):
        return moves[0]

    players = {"player": first_move, "opponent": ["baseline", "random"]}
    result = bs.batch(20, bs.Rules.game("mp"), seat="p2", **players)
    assert result.players == ("baseline", "first_move", "random")
    assert result.wins == result.winners.count("2") < 10
    assert (result.mean_quoted, result.calibration) == (None, ())
    assert result.plot().data[0].x == (result.win_rate,)


def test_a_comparison_pairs_the_rounds(played):
    weaker = bs.batch(60, SMALL, seed=3, player="random")
    comparison = played.compare(weaker)
    assert comparison.only_first - comparison.only_second == played.wins - weaker.wins
    assert comparison.difference.low > 0
    assert comparison.to_frame().value["difference"] == comparison.difference.value
    assert len(comparison.plot().data[0].x) == 2
    with pytest.raises(ValueError, match="same seed"):
        played.compare(dataclasses.replace(weaker, seed=4))


def test_a_saved_batch_is_whole_and_small(played, tmp_path):
    long = dataclasses.replace(played, winners=played.winners * 334)
    long.save(tmp_path / "batch.json")
    loaded = bs.Batch.load(tmp_path / "batch.json")
    assert loaded == long
    assert len(loaded.plot().data[1].x) == len(played.calibration)
    assert (tmp_path / "batch.json").stat().st_size < 30_000


@pytest.mark.parametrize(
    "damage", [{"winners": "12"}, {"winners": 7}, {"mean_quoted": "x"}, {"calibration": [{}]}]
)
def test_a_damaged_batch_is_refused(played, tmp_path, damage):
    path = tmp_path / "batch.json"
    played.save(path)
    path.write_text(json.dumps(json.loads(path.read_bytes()) | damage), encoding="utf-8")
    with pytest.raises(bs.FileFormatError, match="damaged"):
        bs.Batch.load(path)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"rounds": 0}, "rounds"),
        ({"seed": -1}, "seed"),
        ({"threads": 0}, "threads"),
        ({"memory": 0}, "memory"),
        ({"executor": 4}, "executor"),
        ({"player": "wizard"}, "wizard"),
        ({"player": "dealer"}, "only at p2"),
        ({"seats": 3, "opponent": "dealer"}, "table of two"),
        ({"seats": 4, "opponent": ["random"]}, "needs 3 opponents"),
        ({"seat": "p3"}, "no p3"),
        ({"reloads": 1}, "enumerated"),
        ({"start": "p1=0/2 p2=2/2 tube=1L1B turn=p2"}, "already over"),
    ],
)
def test_bad_input_is_refused(arguments, cause):
    with pytest.raises(bs.BuckshotError, match=cause):
        bs.batch(**arguments)
