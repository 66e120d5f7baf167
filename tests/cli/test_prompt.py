import io
import json
import sys

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

import buckshot as bs
from buckshot.cli.prompt import prompt_session
from buckshot.play.tracking import acts, commands, manual

SET = "set p1=4/4[mg,saw] p2=4/4[beer,cuff] tube=2L2B turn=p1"


@pytest.fixture
def narrate(buckshot, monkeypatch, tmp_path, compiled_kernels):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path))

    def run(script, *options, encoding="utf-8"):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(script.encode(encoding))))
        return buckshot("advise", *options)

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_script_goes_on_past_a_refused_line(narrate, encoding):
    script = f"{SET}\r\n# a remark\r\nuse cig\r\nmg blank # seen\r\n\r\nquit\r\nadvise\r\n"
    code, out, err = narrate(script, "--json", encoding=encoding)
    assert code == 2
    assert "line 3: p1 has no Cigarettes" in err
    seen = "p1=4/4[saw] p2=4/4[beer,cuff] tube=2L2B turn=p1 known=p1:0B"
    assert json.loads(out)["value"] == bs.advise(seen).value


def test_the_published_narration(narrate):
    _, out, _ = narrate(f"reloads 1\n{SET}\nmg blank\ngo\n", "--classic")
    assert "* shoot self    0.6328" in out


def test_looking_around_and_rewriting(narrate):
    script = "state\nshot p2 live\nundo\nredo\nfix 1 shot p2 blank\ninsert 1 hp p1 2\nlog\nstate\n"
    code, out, _ = narrate(script + "delete 2\nrules\nopponent\nboard\nhelp\n")
    assert code == 0
    assert out.startswith("p1=4/4 p2=4/4 tube=2L2B turn=p1\n")
    assert "  2  p1 shot p2 blank\np1=2/4 p2=4/4 tube=2L1B turn=p2\n" in out
    assert "med-success" in out
    assert "opponent dealer" in out


def test_a_saved_round_resumes(narrate, tmp_path):
    assert "no tracked round" in narrate("", "--resume").err
    narrate(f"shot p2 live\nsave {tmp_path / 'My Round.json'}\n")
    assert "p2=3/4" in narrate("state\n", "--resume", tmp_path / "My Round.json").out
    assert "p2=3/4" not in narrate("undo\nstate\n", "--resume", tmp_path / "My Round.json").out
    bs.Tracker(autosave=True).tell("load 3L4B")
    assert "tube=3L4B" in narrate("state\n", "--resume").out


def test_help_names_every_command():
    words = manual.HELP.replace(",", " ").split()
    assert {*commands.COMMANDS, *acts.VERBS} - {*words} == {"shoot"}


def test_completion_offers_only_what_can_happen():
    tracker = bs.Tracker(start="p1=2[beer,saw] p2=2 tube=2L0B")
    assert manual.next_words(tracker, "use ") == ["beer", "saw"]
    assert manual.next_words(tracker, "eject ") == ["live"]


def test_the_prompt_remembers_earlier_runs(tmp_path, monkeypatch):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path))
    with create_pipe_input() as keys, create_app_session(keys, DummyOutput()):
        keys.send_text("load 2L3B\r")
        assert prompt_session(bs.Tracker()).prompt() == "load 2L3B"
        history = prompt_session(bs.Tracker()).history
        assert list(history.load_history_strings()) == ["load 2L3B"]


def test_several_lines_are_changed_together_or_the_later_ones_dropped(narrate):
    script = [
        *("shot p2 live", "shot p1 blank", "shot p2 live"),
        "fix 1 shot self blank",
        "fix 1 shot p2 blank; Fix 2 shot p1 live; insert 2 give p2 jam; saw",
        "log",
        "fix 1 shot self blank; drop",
        "delete 1; fix 1 saw",
    ]
    _, out, err = narrate("\n".join(script))
    assert "line 2, 'p2 shot p1 blank', could not follow" in err
    assert "Add '; fix 2 LINE' to change it too, or '; drop'" in err
    assert "Note on line 2: These rules deal no Jammer" in out
    assert "  3  saw\n  4  p2 shot p1 live\n  5  p1 shot p2 live\n" in out
    assert "Dropped the last 2 lines" in out
    assert "line 1 is changed twice" in err


def test_resuming_an_autosave_by_its_path_replaces_it_and_names_ignored_options(narrate, tmp_path):
    bs.Tracker(autosave=True).tell("load 2L2B")
    [path] = (tmp_path / "rounds").iterdir()
    code, _, err = narrate("fix 1 load 1L1B\n", "--resume", str(path), "--mode", "mp")
    [path] = (tmp_path / "rounds").iterdir()
    assert (code, bs.Record.load(path).events[1].live) == (0, 1)
    assert "those options are ignored" in err
