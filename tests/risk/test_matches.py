import bdb
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import buckshot.risk
from buckshot import BuckshotError
from buckshot.cli import main
from buckshot.risk import AGENTS, Action, Map, Phase, Rules, match, read_log


def attacker(state, rng):
    return AGENTS["attacker"](state, rng)


def test_every_player_takes_every_seat_in_each_cycle():
    result = match(["attacker", "attacker", "random"], cycles=4)
    assert result.names == ("attacker", "attacker 2", "random")
    for cycle in range(4):
        seatings = [game.seats for game in result.games[3 * cycle : 3 * cycle + 3]]
        assert all(set(seat) == set(result.names) for seat in zip(*seatings, strict=True))
    assert sum(result.scores.values()) == pytest.approx(12)
    for name, points in result.scores.items():
        assert sum(result.by_seat[name]) == pytest.approx(points)
        assert result.share(name).interval.covers(points / 12)
    assert result.to_frame().groupby("name").points.sum().to_dict() == pytest.approx(result.scores)
    assert len(result.plot().data[0].x) == 3


@pytest.mark.parametrize(("agent", "cycles"), [("attacker", 60), (attacker, 2)])
def test_results_depend_on_the_seed_alone(agent, cycles):
    def games(**options):
        return match([agent, "attacker"], cycles=cycles, **options).games

    with ThreadPoolExecutor(3) as pool:
        assert games(threads=1) == games(executor=pool) == games() != games(seed=1)


def test_a_logged_game_is_the_same_game(tmp_path):
    plain = match(["attacker", "attacker"], cycles=2).games[3]
    [logged] = match(["attacker", "attacker"], cycles=2, game=3, logs=tmp_path).games
    assert logged._replace(log=None) == plain
    assert list(tmp_path.iterdir()) == [logged.log]
    assert read_log(logged.log).result.scores == plain.scores


def test_games_at_the_action_limit_are_shared_and_counted():
    result = match(["random", attacker], cycles=1, action_limit=50)
    assert (result.at_action_limit, result.scores) == (2, {"random": 1, "attacker": 1})
    assert [game.actions for game in result.games] == [50, 50]
    assert "At the action limit: 2" in str(result)


def test_a_function_runs_in_the_calling_thread_and_sees_only_its_view():
    threads, seen = set(), set()

    def spy(state, rng):
        threads.add(threading.current_thread())
        seen.update(state.hands[1 - state.mover])
        return attacker(state, rng)

    match([spy, "attacker"], cycles=2, rules=Rules.board_game())
    assert threads == {threading.current_thread()}
    assert seen == {buckshot.risk.HIDDEN}


@pytest.mark.parametrize(
    ("agent", "reason"),
    [
        (lambda state, rng: 1 / 0, "raised ZeroDivisionError"),
        (lambda state, rng: None, "expected an Action"),
        (lambda state, rng: Action(Phase.ATTACK), "played illegally"),
        (lambda state, rng: time.sleep(0.3) or attacker(state, rng), "ran out of time"),
    ],
)
def test_a_faulty_function_forfeits(agent, reason):
    result = match({"bad": agent, "a": "random", "b": "random"}, cycles=1, clock=0.25)
    assert result.scores == {"bad": 0, "a": 1.5, "b": 1.5}
    assert [reason in forfeit.reason for forfeit in result.forfeits] == [True] * 3


def test_a_forfeit_quotes_the_call_that_replays_it():
    def flaky(state, rng):
        if rng.random() < 0.01:
            raise RuntimeError("unlucky")
        return attacker(state, rng)

    forfeit = match([flaky, "attacker"], seed=5).forfeits[-1]
    assert "unlucky" in forfeit.traceback
    assert eval(forfeit.replay, {"match": match, "flaky": flaky}).forfeits == (forfeit,)


def test_quitting_the_debugger_ends_the_match():
    def debugged(state, rng):
        raise bdb.BdbQuit

    with pytest.raises(bdb.BdbQuit):
        match([debugged, "random"])


def test_the_command_prints_json_and_writes_logs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    words = "risk match attacker a/b random <c> --num 1 --write --verbose --action-limit 9 --json"
    assert main(words.split()) == 0
    out, err = capsys.readouterr()
    assert json.loads(out).items() >= {"games": 2, "scores": {"a/b": 1, "<c>": 1}}.items()
    assert err.count(": claim ") == 18
    assert len(list(tmp_path.glob("logs/RISKGAME_*.log"))) == 2


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("attacker a random", "an agent and then a name"),
        ("attacker a random a", "two players are called 'a'"),
        ("atacker a random b", "'atacker' is not an agent"),
        ("attacker a random b -n 0", "-n/--num"),
        ("attacker a random b --clock nan", "clock: expected seconds"),
        ("attacker a random b --game 10", "game: expected a whole number from 0 to 9"),
        (" ".join(f"random p{n}" for n in range(9)), "2 to 8 agents"),
    ],
)
def test_bad_input_exits_2(capsys, words, message):
    assert main(["risk", "match", *words.split()]) == 2
    assert message in capsys.readouterr().err


def test_an_unknown_player_has_no_share():
    with pytest.raises(BuckshotError, match="the players are"):
        match(["random", "attacker"], cycles=1).share("nobody")


def test_the_command_plays_on_a_large_map_and_sets_the_starting_troops(tmp_path, capsys):
    lands = range(101)
    ring = [((land - 1) % 101, (land + 1) % 101) for land in lands]
    Map([f"T{land}" for land in lands], ring, [("Ring", 1, lands)]).save(tmp_path / "ring.json")
    words = ["risk", "match", "random", "a", "random", "b", "-n", "1", "--action-limit", "200"]
    words += ["--map", str(tmp_path / "ring.json")]
    for options, troops in (([], 51), (["--starting-troops", "60"], 60)):
        logs = tmp_path / str(troops)
        assert main([*words, *options, "--logs", str(logs)]) == 0
        assert read_log(min(logs.iterdir())).states[0].reserves == (troops, troops)
    assert main([*words, "--starting-troops", "50"]) == 2
    assert "each needs at least 51" in capsys.readouterr().err
