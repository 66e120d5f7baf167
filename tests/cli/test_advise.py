import argparse
import io
import json
import shlex
import sys

import pytest

import buckshot as bs
from buckshot.cli import options

pytestmark = pytest.mark.usefixtures("compiled_kernels")

LINE = "p1=2/4[saw,mg] p2=4/4[beer,cuff] tube=2L3B turn=p1"
QUICK = ("--classic", "--reloads", "0")
ROWS = f"# openings\n\n{LINE}  # mine\np1=1 p2=1 tube=9L\np1=1 p2=1 tube=1L0B\n"


def parsed_rules(*argv):
    parser = argparse.ArgumentParser()
    options.add_rules(parser)
    return options.rules(parser.parse_args(argv))


@pytest.mark.parametrize("words", [[LINE], ["--position", LINE], LINE.split()])
def test_it_prints_the_report(buckshot, words):
    advice = bs.advise(LINE, bs.Rules.classic(), reloads=0)
    assert buckshot("advise", *words, *QUICK) == (0, f"{advice}\n", "")


def test_it_answers_a_link_whose_settings_give_way_to_options(buckshot):
    rules = bs.Rules.classic("mp", saw_damage=3)
    link = bs.link(LINE, rules, seat="p2", reloads=0, site="https://example.org/")
    assert buckshot("advise", link).out == f"{bs.advise(LINE, rules, seat='p2', reloads=0)}\n"
    changed = bs.advise(LINE, rules.replace(med_heal=1), reloads=0)
    assert buckshot("advise", link, "--seat", "p1", "--med-heal", 1).out == f"{changed}\n"


@pytest.mark.parametrize("command", ["advise", "app"])
@pytest.mark.parametrize("text", ["p1=2[axe] p2=2", "#position=p1=2[axe]+p2=2"])
def test_a_bad_position_or_link_stops_the_command(buckshot, command, text):
    code, out, err = buckshot(command, text)
    assert (code, out) == (2, "")
    assert "axe" in err


def test_assumptions_in_full(buckshot):
    advice = bs.advise(LINE, bs.Rules.classic(), reloads=0)
    out = buckshot("advise", LINE, "--assumptions", *QUICK).out
    assert out == advice.report(full=True) + "\n"
    assert len(out) > len(f"{advice}\n")


def test_json_for_a_position_worked_by_hand(buckshot):
    # On one charge each, shooting p2 wins if the chamber is live (2/3), and else p2 fires a live
    # shell. Shooting oneself survives the blank (1/3), and then wins with a live shell.
    answer = json.loads(buckshot("advise", "p1=1 p2=1 tube=2L1B", "--json", *QUICK).out)
    assert answer.keys() >= {"position", "value", "moves", "states", "assumptions"}
    assert answer["position"] == "p1=1/1 p2=1/1 tube=2L1B turn=p1"
    assert answer["value"] == pytest.approx(2 / 3)
    moves = {row["move"]: row["value"] for row in answer["moves"]}
    assert moves == pytest.approx({"shoot p2": 2 / 3, "shoot self": 1 / 3})


@pytest.mark.parametrize(
    "setting", [{"opponent": "dealer"}, {"seat": "p2"}, {"node_limit": 50}, {"reloads": 1}]
)
def test_search_options_reach_the_solver(buckshot, setting):
    [(name, value)] = setting.items()
    flag = "--" + name.replace("_", "-")
    out = buckshot("advise", LINE, *QUICK, "--memory", 16, "--threads", 1, flag, value).out
    options = {"reloads": 0, "memory": 16, "threads": 1} | setting
    assert out == f"{bs.advise(LINE, bs.Rules.classic(), **options)}\n"
    assert out != buckshot("advise", LINE, *QUICK).out


def test_the_eight_flags_set_the_rules():
    flags = (
        "--classic --mode story2 --reload-turn keep --saw-survives no --clear-cuffs off "
        "--items-per-load 1-3 --item-limit 5 --med-success 0 --med-heal 0 --heal-floor 3"
    )
    assert parsed_rules() == bs.Rules.game()
    assert parsed_rules(*flags.split()) == bs.Rules.classic(
        "story2",
        reload_turn="keep",
        saw_survives=False,
        clear_cuffs=False,
        items_per_load=(1, 3),
        item_limit=5,
        med_success=0,
        med_heal=0,
        heal_floor=3,
    )


def test_options_override_a_rules_file(tmp_path):
    path = tmp_path / "rules.json"
    bs.Rules.game("story2", med_heal=3, saw_damage=3).save(path)
    rules = parsed_rules("--rules", str(path), "--classic", "--med-heal", "1")
    assert rules == bs.Rules.classic("story2", med_heal=1, saw_damage=3)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([LINE, "--resume"], "give one position"),
        ([LINE, "--file", "x"], "give one position"),
        ([f"{LINE} sawed=no"], "sawed=no: sawed takes no value"),
        ([LINE, "--class"], "unrecognized arguments: --class"),
        ([LINE, "--mode", "easy"], "--mode: expected don"),
        ([LINE, "--med-success", "2"], "--med-success: expected a chance from 0 to 1"),
        ([LINE, "--reloads", "7"], "--reloads: expected a whole number from 0 to 6"),
        ([LINE, "--node-limit", "0"], "--node-limit: expected"),
        ([LINE, "--memory", "1GB"], "--memory: expected"),
        ([LINE, "--opponent", "me"], "--opponent: expected dealer, rivals or minimiser"),
        ([LINE, "--seat", "1"], "--seat: '1' is not a seat"),
        ([LINE, "--seat", "p3", *QUICK], "p3"),
        ([f"{LINE} p3=2", "--opponent", "dealer", *QUICK], "dealer"),
        ([LINE, "--rules", "missing.json"], "cannot read missing.json"),
        (["--file", "missing.txt"], "cannot read missing.txt"),
        ([LINE, "--out", "out.csv"], "--out saves the answers to a --file"),
        ([LINE, "--node-limit", "9" * 5000], "--node-limit: expected"),
    ],
)
def test_bad_input_exits_2_with_one_line(buckshot, words, cause):
    code, out, err = buckshot("advise", *words)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert cause in err


@pytest.mark.parametrize("words", [[LINE], ["--", LINE], ["--file", "rows.txt"]])
def test_reloads_through_a_random_deal_suggest_a_command_that_works(
    buckshot, tmp_path, monkeypatch, words
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rows.txt").write_text(f"{LINE}\n{LINE}\n", encoding="utf-8")
    code, out, err = buckshot("advise", "--reloads", "1", *words)
    assert (code, out, err.count("buckshot advise")) == (2, "", 1)
    suggested = shlex.split(err.splitlines()[-1])
    assert sorted(suggested) == sorted(
        ["buckshot", "advise", "--reloads", "1", *words, "--classic"]
    )
    assert buckshot(*suggested[1:]).code == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_bad_row_is_reported_while_the_others_are_answered(buckshot, tmp_path, encoding):
    path = tmp_path / "rows.txt"
    path.write_text(ROWS, encoding=encoding, newline="\r\n")
    code, out, err = buckshot("advise", "--file", path, "--json", *QUICK)
    answers = [json.loads(line) for line in out.splitlines()]
    assert [answer["line"] for answer in answers] == [3, 5]
    assert (answers[0]["position"], answers[1]["value"]) == (LINE, 1)
    assert err == f"buckshot: {path}, line 4: tube=9L0B: the tube holds at most 8 shells\n"
    assert code == 2


def test_positions_from_standard_input(buckshot, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(f"\n{LINE}".encode()), "utf-8"))
    advice = bs.advise(LINE, bs.Rules.classic(), reloads=0)
    assert buckshot("advise", "--file", "-", *QUICK) == (0, f"# line 2: {LINE}\n{advice}\n\n", "")


def test_answers_go_back_to_a_spreadsheet(buckshot, tmp_path):
    path, out = tmp_path / "rows.csv", tmp_path / "out.csv"
    path.write_text("Mine\nid;position\na;p1=1 p2=1 tube=1L\nb;p1=1\n", encoding="utf-8")
    code, printed, err = buckshot("advise", "--file", path, "--out", out, *QUICK)
    assert (code, printed.count("# line"), err.count("line 4: p2 is missing")) == (2, 1, 1)
    header, good, bad = out.read_text(encoding="utf-8").splitlines()
    assert header.startswith("line,position,id,value,best,")
    assert good.startswith("3,p1=1/1 p2=1/1 tube=1L0B turn=p1,a,1.0,shoot p2,")
    assert bad.startswith('4,p1=1,b,,,,,,"p2 is missing')


@pytest.mark.parametrize(("out", "cause"), [("rows.csv", "overwrite"), ("out.json", "end in .csv")])
def test_a_bad_out_is_refused_before_any_search(buckshot, tmp_path, out, cause):
    path = tmp_path / "rows.csv"
    path.write_text(LINE, encoding="utf-8")
    code, printed, err = buckshot("advise", "--file", path, "--out", tmp_path / out)
    assert (code, printed, path.read_text(encoding="utf-8")) == (2, "", LINE)
    assert cause in err


def test_each_answer_is_printed_before_the_next_is_sought(buckshot, tmp_path, monkeypatch, capsys):
    def advise(position, *args, **kwargs):
        printed.append(capsys.readouterr().out.count("\n"))
        return bs.advise(position, *args, **kwargs)

    printed = []
    monkeypatch.setattr("buckshot.cli.first_look.advise_with_first_look", advise)
    (tmp_path / "rows.txt").write_text(f"{LINE}\n" * 3, encoding="utf-8")
    buckshot("advise", "--file", tmp_path / "rows.txt", "--json", *QUICK)
    assert printed[-3:] == [0, 1, 1]


def test_a_file_without_positions_is_refused(buckshot, tmp_path):
    path = tmp_path / "rows.txt"
    path.write_text("# nothing yet\n", encoding="utf-8")
    assert buckshot("advise", "--file", path) == (2, "", f"buckshot: {path} holds no positions\n")


def test_a_slow_search_shows_a_first_look_and_progress_on_stderr_alone(buckshot, monkeypatch):
    monkeypatch.setattr("buckshot.cli.first_look._PATIENT_SLICES", 2)
    monkeypatch.setattr("buckshot.common.jobs.progress.QUIET_SECONDS", 0)
    hand = "4/4[saw,mg,beer,cuff,inv,phone,adr,med]"
    line = f"p1={hand} p2={hand} tube=4L4B"
    code, out, err = buckshot("advise", line, "--json", "--node-limit", 600_000)
    assert (code, json.loads(out)) == (0, bs.advise(line, node_limit=600_000).to_dict())
    assert all(words in err for words in ("A first look", "use Beer", "Searching, at the longest"))
    assert "first look" not in buckshot("advise", "p1=1/1 p2=1/1 tube=1L1B").err
