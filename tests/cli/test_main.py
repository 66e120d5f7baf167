import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from buckshot import __version__
from buckshot.cli import COMMANDS, advise

ROOT = Path(__file__).resolve().parents[2]
COMMAND = [sys.executable, "-m", "buckshot"]


def test_no_arguments_list_the_commands(buckshot):
    result = buckshot()
    assert result.code == 0
    assert all(name in result.out for name in COMMANDS)


def test_version():
    printed = subprocess.check_output([*COMMAND, "--version"], encoding="utf-8")
    assert printed == f"buckshot {__version__}\n"


@pytest.mark.parametrize("command", COMMANDS)
def test_help_imports_nothing_heavy_and_is_all_in_the_manual(command):
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "buckshot", command, "--help"],
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "argparse" in imported
    assert not imported & {"numba", "numpy", "pandas", "plotly", "jupyterlab", "ipywidgets"}

    manual = (ROOT / "docs/reference/commands.md").read_text(encoding="utf-8")
    options = re.findall(r"^  (--[a-z-]+)", run.stdout, re.MULTILINE)
    assert [word for word in [f"buckshot {command}", *options] if f"`{word}" not in manual] == []


def test_an_unknown_command_is_refused_in_one_line(buckshot):
    code, out, err = buckshot("advice")
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert "'advice'" in err


def test_ctrl_c_exits_quietly(buckshot, monkeypatch):
    def interrupted(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(advise, "run", interrupted)
    assert buckshot("advise") == (130, "", "")


def test_a_closed_pipe_exits_quietly(compiled_kernels):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        argv = [*COMMAND, "advise", "--classic", "--reloads=0", "p1=1 p2=1 tube=1L1B"]
        run = subprocess.run(argv, stdout=pipe, stderr=subprocess.PIPE)
    assert (run.returncode, run.stderr) == (141, b"")


def test_a_console_that_is_not_utf8_gets_escapes():
    run = subprocess.run(
        [*COMMAND, "advise", "p1=1[\u9152] p2=1"],
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
    )
    assert run.returncode == 2
    assert rb"unknown item '\u9152'" in run.stderr


def test_control_characters_do_not_reach_the_terminal(buckshot):
    assert r"\x1bc: unknown token" in buckshot("advise", "p1=1 p2=1 \x1bc").err
