"""Each page's Python and `buckshot` lines run in order in an empty folder, with less work to do."""

import functools
import inspect
import io
import re
import shlex
from pathlib import Path

import ipywidgets
import nbformat
import pytest

import buckshot as bs
from buckshot import envs, risk, tournament
from buckshot.analysis.sensitivity import adapting
from buckshot.cli import main
from buckshot.web.site.runtime import Runtime
from tests.docs.manual import PAGES, ROOT, blocks

FEW_STATES = {"node_limit": 2000}
CALLS_CUT_DOWN = [
    (bs, "batch", {"rounds": 4, **FEW_STATES}),
    (bs, "rollout", {"rounds": 4, **FEW_STATES}),
    (bs, "sensitivity", {"rounds": 4, **FEW_STATES}),
    (bs, "fit", {"samples": 100, "node_limit": 200}),
    (adapting, "fit", {"samples": 100, "node_limit": 200}),
    (envs, "train_policy", {"rounds": 20}),
    (bs, "review", FEW_STATES),
    (bs, "set_odds", {"rounds": 4}),
    (bs, "story_odds", {"rounds": 4}),
    (tournament, "run", {"trials": 20}),
    (risk, "match", {"cycles": 1, "action_limit": 150}),
]
COMMANDS_CUT_DOWN = {
    "batch": "--rounds 4 --node-limit 2000",
    "rollout": "--rounds 4 --node-limit 2000",
    "odds": "--rounds 4",
    "fit": "--samples 100 --node-limit 200",
    "play": "--seed 1 --node-limit 2000",
    "risk match": "--action-limit 150",
}


def command_lines(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    return [line.removeprefix("buckshot ") for line in lines if line.startswith("buckshot ")]


def cut_down(line):
    line = re.sub(r"(?<= )(--rounds|--selfplay) \d+", r"\1 4", re.sub(r" -n \d+", " -n 1", line))
    for command, options in COMMANDS_CUT_DOWN.items():
        # A batch that is loaded takes no settings.
        if line.startswith(command) and "--load" not in line:
            line = line.replace(command, f"{command} {options}", 1)
    return shlex.split(line, comments=True)


def overriding(function, settings):
    @functools.wraps(function)
    def call(*args, **keywords):
        given = inspect.signature(function).bind(*args, **keywords)
        return function(**given.arguments | settings)

    return call


def type_in(monkeypatch, text):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8"))


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path / "user"))


@pytest.fixture
def less_work(monkeypatch):
    for module, name, settings in CALLS_CUT_DOWN:
        # Through the dictionary, or undoing it would leave a lazy name bound for good.
        monkeypatch.setitem(vars(module), name, overriding(getattr(module, name), settings))
    yield
    ipywidgets.Widget.close_all()


@pytest.fixture
def no_servers(monkeypatch):
    """Stop short of serving, and of building the runtime, which tests/browser/ does."""
    monkeypatch.setattr("buckshot.web.server.serve", lambda *args, **keywords: None)
    monkeypatch.setattr("buckshot.cli.lab.run", lambda args: 0)
    for module in ("publish.site", "web.site.build"):
        monkeypatch.setattr(f"buckshot.{module}.build_runtime", lambda _: Runtime("runtime-0", {}))


@pytest.fixture
def the_readers_files():
    """What the pages take the reader to have."""
    for folder in ("logs", "data/batches", "data/odds"):
        Path(folder).mkdir(parents=True)
    Path("logs/GAME.log").write_bytes((ROOT / "tests/formats/risk-log-v1.log").read_bytes())
    report = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell("# A house rule")])
    nbformat.write(report, "house-rule.ipynb")


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_the_python_runs(page, less_work, monkeypatch):
    names = {"__name__": "example"}
    for number, block in enumerate(blocks(page, "python")):
        if "from distributed import Client" in block:
            from distributed import Client

            in_threads = functools.partial(Client, processes=False, protocol="tcp://")
            monkeypatch.setattr("distributed.Client", in_threads)
        if "from risktools import" in block:
            Path("my_ai.py").write_text(block, encoding="utf-8")
            assert not risk.match(["my_ai.py", "random"]).forfeits
        else:
            # `cached` reads a function's source, so the block needs a file.
            file = Path(f"block{number}.py").absolute()
            file.write_text(block, encoding="utf-8")
            exec(compile(block, file, "exec"), names)


@pytest.mark.parametrize("page", [page for page in PAGES if command_lines(page)])
def test_the_commands_run(page, no_servers, the_readers_files, monkeypatch, capsys):
    for line in command_lines(page):
        type_in(monkeypatch, "1\nq\n" if line.startswith("play") else "")
        assert main(cut_down(line)) == 0, f"{line}\n{capsys.readouterr().err}"


def test_getting_started_shows_what_is_printed(monkeypatch, capsys):
    page = "docs/guide/getting-started.md"
    ranking, narration = blocks(page, "text")
    assert main(shlex.split(command_lines(page)[0])) == 0
    assert ranking in capsys.readouterr().out

    type_in(monkeypatch, narration)
    assert main(["advise"]) == 0
    assert "* use Hand Saw" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("number", "printed"),
    [
        (0, r"dealer_priority=mg beer"),
        (1, r"(instead of .*\n.*tube=.*\n.*){3}"),
        (2, r"95% interval"),
    ],
)
def test_each_of_the_three_studies_stands_alone_in_ten_lines(number, printed, less_work, capsys):
    study = blocks("docs/guide/studies.md", "python")[number]
    assert len(study.strip().splitlines()) <= 10
    exec(study, {})
    assert re.search(printed, capsys.readouterr().out)
