"""The manual's equivalents of the C++ solver's commands run, and give the values that it states."""

import io
import json
import re
import shlex

import pytest

from buckshot.cli import main
from buckshot.studies.cpp_solver import published_values, replication
from tests.docs.manual import section

PAGE = section("docs/reference/commands.md", "Coming from the C++ solver")
ADVICE = re.findall(r"\| `buckshot (advise .*)` \| (\S+) \|", PAGE)
ROUNDS = re.findall(r"\| `play (.*)` \| `buckshot (.*)` \|", PAGE)


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path))

    def run(line, typed=""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed.encode()), "utf-8"))
        assert main(shlex.split(line)) == 0
        return capsys.readouterr().out

    return run


def test_no_row_escapes_these_tests():
    assert len(ADVICE) + len(ROUNDS) == PAGE.count("| `buckshot ") > 0


@pytest.mark.parametrize(("line", "value"), ADVICE)
def test_advice(run, line, value):
    if "--reloads" in line:
        assert f"{json.loads(run(f'{line} --json'))['value']:.4f}" == value
        return
    # Two reloads are slow, so check that it asks the question whose answer is stored.
    asked = json.loads(run(f"{line} --json --node-limit 1000"))
    assert (asked["position"], asked["opponent"], asked["reloads"]) == (
        published_values.RELOAD_TURN_POSITION,
        "solver",
        2,
    )
    name = f"chair {asked['rules'].get('reload_turn', 'p1')}"
    assert asked["rules"] == replication.STUDY.parts[name].rules.to_dict()
    assert f"{replication.STUDY.load()[name][2]['value']:.4f}" == value


def test_the_narration(run):
    before, after, script = re.search(
        r"(?s)gives (\S+), and then (\S+):\s+```text\n(.*?)```", PAGE
    ).groups()
    answers = run("advise --classic --json", script).splitlines()
    assert [f"{json.loads(answer)['value']:.4f}" for answer in answers] == [before, after]


@pytest.mark.parametrize(("theirs", "line"), ROUNDS)
def test_rounds(run, theirs, line):
    for option in re.findall(r"--(?!watch|dealer)\S+ \S+", theirs):
        assert option in line
    small = f"{line} --node-limit 5000"
    if line.startswith("batch"):
        played = json.loads(run(f"{small} --rounds 3 --json"))
        rival = {"--dealer": "dealer", "--selfplay": "solver", "--baseline": "baseline"}
        assert played["players"] == ["solver", rival[theirs.split()[0]]]
        assert (played["rounds"], played["rules"]["preset"]) == (3, "classic")
    else:
        assert " wins" in run(small, "1\n" * 200)
