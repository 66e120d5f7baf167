"""Every command checks its outputs before it works, and keeps the work if a write fails."""

import argparse
import errno
import importlib
import io
import json
import re
from pathlib import Path

import pytest

import buckshot as bs
from buckshot.cli import COMMANDS, paths
from buckshot.common import storage
from buckshot.common.storage import writing
from buckshot.studies.stored import Part, Study

# The options that take free text and name no file.
NOT_PATHS = {
    *("line", "--position", "--title", "--live", "--blank", "--health", "--only", "--clock"),
    *("tournament --resume", "risk match --resume"),
}
OUTPUTS = (paths.OutputFile, paths.OutputFolder, paths.OutputFileOrFolder)
REQUIRED = {"risk match": ["random", "a", "random", "b"]}
STORY = ["--mode", "story1"]
LINE = "p1=1/1 p2=1/1 tube=1L1B"


def options_of(command, parser):
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, inner in action.choices.items():
                yield from options_of(f"{command} {name}", inner)
        elif action.nargs not in (0, argparse.REMAINDER):
            yield command, (action.option_strings or [action.dest])[-1], action


def all_options():
    for command in COMMANDS:
        parser = argparse.ArgumentParser()
        importlib.import_module(f"buckshot.cli.{command}").configure(parser)
        yield from options_of(command, parser)


def typed(*kinds):
    return [(command, flag) for command, flag, action in all_options() if action.type in kinds]


def words(command, flag, path):
    return [*command.split(), *REQUIRED.get(command, []), *([flag] if flag[0] == "-" else []), path]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("BUCKSHOT_CACHE_DIR", str(tmp_path / "cache"))
    Path("mine.csv").write_text("mine", encoding="utf-8")


@pytest.fixture
def refusal(buckshot, monkeypatch):
    """Run a command that must be refused before its work starts, and return the message."""

    def run(*argv):
        monkeypatch.setattr(f"buckshot.cli.{argv[0]}.run", lambda args: pytest.fail("it started"))
        before = sorted(Path().rglob("*"))
        code, out, err = buckshot(*argv)
        assert (code, out, sorted(Path().rglob("*"))) == (2, "", before)
        return err

    return run


def test_every_option_that_could_name_a_file_says_what_it_does_with_it():
    undeclared = [
        f"{command} {flag}"
        for command, flag, action in all_options()
        if action.type not in (paths.Input, *OUTPUTS)
        and (
            (action.type in (None, str, Path) and not action.choices)
            or re.search("FILE|DIR|PATH|FOLDER", str(action.metavar))
        )
        and NOT_PATHS.isdisjoint([flag, f"{command} {flag}"])
    ]
    assert undeclared == []
    assert ("risk match", "--logs") in typed(*OUTPUTS)


@pytest.mark.parametrize(("command", "flag"), typed(*OUTPUTS))
@pytest.mark.parametrize("path", ["mine.csv/x.csv", "new/" + "x" * 300, ""], ids=range(3))
def test_an_impossible_output_is_refused(refusal, command, flag, path):
    assert re.search("cannot write|not a file name", refusal(*words(command, flag, path)))


@pytest.mark.parametrize(("command", "flag"), typed(paths.OutputFile, paths.OutputFileOrFolder))
def test_a_read_only_output_is_refused(refusal, command, flag):
    Path("mine.csv").chmod(0o444)
    assert "mine.csv: it is read-only" in refusal(*words(command, flag, "mine.csv"))


@pytest.mark.parametrize(("command", "flag"), typed(paths.OutputFile))
@pytest.mark.parametrize("alias", ["./mine.csv", "new/../mine.csv", "soft.csv", "hard.csv"])
def test_no_input_is_overwritten_under_any_name(refusal, command, flag, alias):
    Path("soft.csv").symlink_to("mine.csv")
    Path("hard.csv").hardlink_to("mine.csv")
    inputs = [each for owner, each in typed(paths.Input) if owner == command]
    assert inputs
    for read in inputs:
        err = refusal(*words(command, flag, alias), read, "mine.csv")
        assert "would overwrite the input mine.csv" in err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--out v.json --versus --seat p1 --out ./v.json", "overwrite the output v.json"),
        ("--load mine.csv --versus --seat p1 --out mine.csv", "overwrite the input"),
        ("--out mine.csv --versus --rules mine.csv", "overwrite the input"),
        ("--out v --versus --out v/w.json", "its folder would be the output v"),
        ("--out v/w.json --versus --out v", "needs it as a folder"),
        ("--out new/", "it names a folder"),
        ("--out .", "it is a folder"),
    ],
)
def test_outputs_that_clash_are_refused(refusal, line, cause):
    assert cause in refusal("batch", *line.split())


def test_a_redirected_stream_is_not_overwritten():
    with Path("mine.csv").open("rb") as file, pytest.raises(ValueError, match="overwrite stdin"):
        storage.check_outputs(["mine.csv"], [(file.fileno(), "stdin")])


def test_saving_from_python_spares_a_read_only_file():
    Path("mine.csv").chmod(0o444)
    with pytest.raises(bs.FileFormatError, match="read-only"):
        bs.Rules.game().save("mine.csv")


@pytest.fixture
def full_disk(monkeypatch):
    """Make every write fail at the last step, except in the folder of rescued results."""
    replace = writing._replace

    def fail(temporary, target):
        if "rescued" not in target.parts:
            raise OSError(errno.ENOSPC, "No space left on device")
        replace(temporary, target)

    monkeypatch.setattr(writing, "_replace", fail)


@pytest.mark.parametrize(
    ("argv", "count"),
    [
        (["batch", *STORY, "--rounds", 2, "--out", "a", "--versus", "--out", "b"], 2),
        (["odds", "--items-per-load", 1, "--rounds", 5, "--out", "a"], 1),
        (["fit", "--quick", "--samples", 100, "--node-limit", 100, "--out", "a"], 1),
        (["fit", "--quick", "--samples", 100, "--node-limit", 100], 1),
        (["advise", "--file", "mine.csv", "--out", "a.csv"], 1),
        (["watch", *STORY, "--save", "a"], 1),
        (["play", *STORY, "--seed", 1], 1),
        (["tournament", "--live", 1, "--trials", 0, "--out", "a.csv"], 1),
        (["risk", "match", "random", "a", "random", "b", "-n", 1, "--action-limit", 9, "-w"], 2),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_work_is_kept_when_its_write_fails(buckshot, full_disk, monkeypatch, argv, count):
    Path("mine.csv").write_text(LINE, encoding="utf-8")
    monkeypatch.setattr("sys.stdin", io.StringIO("q\n"))
    err = buckshot(*argv).err
    kept = list(Path("data/rescued").absolute().glob("*/*"))
    assert len(kept) == count
    assert all(str(path) in err and path.stat().st_size for path in kept)


def test_a_study_checks_its_file_first_and_keeps_its_work(full_disk):
    calls = []
    study = Study("tiny", {"one": Part(lambda rules, **_: calls.append(1) or 7, bs.Rules.game())})
    with pytest.raises(storage.SavedElsewhereError) as raised:
        study.recompute()
    assert json.loads(raised.value.path.read_bytes())["parts"]["one"]["result"] == 7
    Path("data/studies").rmdir()
    Path("data/studies").touch()
    with pytest.raises(bs.FileFormatError, match="is a file, not a folder"):
        study.recompute()
    assert calls == [1]
