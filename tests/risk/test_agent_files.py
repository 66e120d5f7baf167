"""Each process takes a second to start, so one agent here misbehaves in several ways."""

import importlib.util
import json
import shlex
import textwrap
from random import Random

import pytest

from buckshot import FileFormatError
from buckshot.cli import main
from buckshot.risk import AgentError, Game, Rules, match, read_log, running_agent

HEADER = "from risktools import *\nimport os, sys\n"


@pytest.fixture
def agent_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ai").mkdir()

    def write(source):
        path = tmp_path / "ai" / "mine.py"
        path.write_text(HEADER + textwrap.dedent(source), encoding="utf-8")
        return path

    return write


def test_an_untidy_agent_plays_unchanged(agent_file, tmp_path, capsys):
    (tmp_path / "ai/helper.py").write_bytes(b"from risktools import *\nlegal = getAllowedActions")
    (tmp_path / "ai/risktools.py").write_bytes(b"raise ImportError('the original')")
    (tmp_path / "ai/beside.txt").write_bytes(b"1 2")
    (tmp_path / "here.txt").write_bytes(b"3")
    path = agent_file("""
        from gui.aihelper import *
        from gui.turbohelper import *
        import gui.riskengine, riskgui, copy, pickle, pathlib, helper
        from ai.helper import legal
        import numpy as np

        assert __name__ == "ai" and math.pi and json and zipfile and xml and riskengine
        assert open("beside.txt").read() == open("ai/beside.txt").read() == "1 2"
        assert os.path.exists("beside.txt") and np.loadtxt("beside.txt").sum() == 3
        assert pathlib.Path("here.txt").read_text() == "3" and sys.stdin.read() == ""
        record = open("record.txt", "w")
        calls = 0

        def getAction(state: RiskState, time_left=None) -> RiskAction:
            global calls
            calls += 1
            assert 0 < time_left <= 600
            assert state.players[state.current_player].name == "me|1"
            print("call", calls, "é")
            record.write("x")
            if calls == 1:
                os.write(1, b"below Python")
                assert legal(pickle.loads(pickle.dumps(state))) and legal(copy.deepcopy(state))
            action = helper.legal(state)[0]
            if action.type == "Occupy":
                action.troops = np.int64(action.troops)
            if action.type == "Fortify":
                action = RiskAction("Fortify", None, None, None)
            state.armies[:] = [99] * 42
            state.players.clear()
            return action

        def aiWrapper(function_name, occupying=None):
            return translateAction(createRiskState(createRiskBoard(), function_name, occupying))
    """)
    result = match({"me|1": path, "rival": "attacker"}, cycles=1, verbose=True)
    assert not result.forfeits, result
    out = capsys.readouterr().out
    calls = out.count("me|1: ")
    assert f"call {calls} é\n" in out and f"call {calls + 1} " not in out
    assert "below Python" in out
    assert (tmp_path / "record.txt").stat().st_size == calls
    assert importlib.util.find_spec("risktools") is importlib.util.find_spec("gui") is None


def test_each_fault_costs_one_game(agent_file, tmp_path):
    path = agent_file("""
        def wait_for_ever():
            while True:
                pass

        FAULTS = [
            lambda: 1 / 0,
            lambda: sys.exit(3),
            lambda: input(),
            lambda: None,
            lambda: RiskAction("PreAssign", 5, None, None),
            lambda: RiskAction("Attack", "Peru", "Brazil", None),
            lambda: {}.iteritems(),
            lambda: os._exit(7),
            wait_for_ever,
            lambda: sum(range(10**15)),
        ]

        def getAction(state, time_left):
            with open("faults", "ab") as count:
                done = count.tell()
                count.write(b"x")
            return FAULTS[done]() if done < len(FAULTS) else getAllowedActions(state)[0]
    """)
    result = match([path, "random"], cycles=6, clock=1, action_limit=4, logs=tmp_path / "logs")
    expected = [
        ("raised ZeroDivisionError", "lambda: 1 / 0"),
        ("raised SystemExit", "sys.exit(3)"),
        ("raised EOFError", "input()"),
        ("returned None, which is not a RiskAction", ""),
        ("names, not ids", ""),
        ("cannot attack Peru from Brazil", ""),
        ("raised AttributeError", "Python 2"),
        ("exit code 7", ""),
        ("ran out of time", "in wait_for_ever"),
        ("ran out of time", ""),
    ]
    for forfeit, (reason, traceback) in zip(result.forfeits, expected, strict=True):
        assert reason in forfeit.reason and traceback in forfeit.traceback
        assert "host.py" not in forfeit.traceback
    assert result.scores == {"mine": 1, "random": 11}
    assert read_log(result.games[0].log).result[:2] == (result.games[0].scores, "Time Out")


def test_the_replay_command_meets_the_same_forfeit(agent_file, capsys):
    agent_file("""
        import numpy
        total = random.random()

        def getAction(state, time_left):
            global total
            total += numpy.random.rand() + hash("text") % 7
            assert random.random() > 0.02, total
            return random.choice(getAllowedActions(state))
    """)
    assert main(["risk", "match", "ai/mine.py", "a b", "random", "c", "-n", "2", "--json"]) == 0
    out, err = capsys.readouterr()
    forfeit = json.loads(out)["forfeits"][-1]
    assert forfeit["game"] > 0
    assert forfeit["replay"] in err and "Traceback" in err and "State: " in err
    assert main(shlex.split(forfeit["replay"])[1:]) == 0
    assert json.loads(capsys.readouterr().out)["forfeits"] == [forfeit]


@pytest.mark.parametrize(
    "line", ['print "hello"', "if x <> 1: pass", "raise ValueError, 'no'", "f = lambda (a, b): a"]
)
def test_python_2_is_refused_by_line(agent_file, line):
    with pytest.raises(FileFormatError, match=r"(?s)mine\.py, line 3: .*Python 2"):
        match([agent_file(line), "random"])


def test_another_syntax_error_is_not_blamed_on_python_2(agent_file):
    with pytest.raises(FileFormatError, match="line 3") as refusal:
        match([agent_file("def getAction(state)"), "random"])
    assert "Python 2" not in str(refusal.value)


def test_a_file_with_only_the_window_hooks_is_refused(agent_file):
    with pytest.raises(AgentError, match="defines no getAction"):
        match([agent_file("def Attack(player): pass"), "random"])


def test_the_starters_are_copied_once_and_play(tmp_path, capsys):
    assert main(["risk", "starters", str(tmp_path)]) == 0
    result = match(sorted(tmp_path.iterdir()), cycles=1)
    assert result.scores["random_ai"] == 0 and not result.forfeits
    assert all(game.ending == "conquest" for game in result.games) and len(result.names) == 3
    (tmp_path / "greedy_ai.py").write_bytes(b"mine")
    assert main(["risk", "starters", str(tmp_path)]) == 0
    assert (tmp_path / "greedy_ai.py").read_bytes() == b"mine"


def test_a_running_agent_moves_from_game_to_game(agent_file):
    path = agent_file("getAction = lambda state, time_left: getAllowedActions(state)[-1]")
    with running_agent(path) as agent:
        for game in (Game(seed=0), Game(Rules.board_game(), 5, seed=1)):
            assert agent(game.state, Random(0)) == game.state.actions()[-1]
