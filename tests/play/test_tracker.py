import json
import re
from pathlib import Path

import pytest

import buckshot as bs
from buckshot import Item, Rules, Seat, Tracker
from buckshot.play import saves

ROOT = Path(__file__).resolve().parents[2]
START = "p1=3/4[mg,phone,saw,beer,saw] p2=3/4[mg,beer,saw,inv] tube=2L3B turn=p1"
WIN = ("hp p2 1", "load 1L1B", "shot p2 live")


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path))


def told(*lines, start=START, **options):
    tracker = Tracker(start=start, **options)
    tracker.tell(*lines)
    return tracker


def test_phone_knowledge_moves_forward():
    tracker = told("phone 3 live", "beer blank")
    assert tracker.chances == pytest.approx([1 / 3, 1, 1 / 3, 1 / 3])
    tracker.tell("shot self blank")
    assert "p1 shot p2 live" in tracker.possible()
    assert "p1 shot p2 blank" not in tracker.possible()


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (["mg live", "shot p2 blank"], "known to be the other type"),
        (["beer live", "shot p2 live", "shot p1 live"], "0 live and 3 blank are left"),
        (["use cig"], "p1 has no Cigarettes"),
        (["use adr p2 saw"], "p1 has no Adrenaline"),
        (["use saw #3"], "no Hand Saw #3"),
        (["use saw", "use saw"], "cannot use Hand Saw now"),
        (["phone 1 live"], "can name shell 2, 3, 4, 5"),
        (["phone"], "say what the phone said"),
        (["p2 shot p1 live"], "p1's turn"),
        (["shot p3 live"], "cannot shoot p3"),
        (["shot p2"], "live or blank is missing"),
        (["shot p2 live twice"], "'twice' is more"),
        (["load 5L4B"], "1 to 8 shells"),
        (["give p1 saw saw saw saw"], "at most 8"),
        (["give p3 saw"], "no p3"),
        (["order p1 saw"], "exactly what p1 holds"),
        (["hp p1 5"], "0 to 4"),
        (["reloads 1"], "deal that can be enumerated"),
        (["next"], "not over"),
        (["sohot p2 live"], "did you mean sho"),
    ],
)
def test_a_refusal_gives_its_reason_and_changes_nothing(lines, reason):
    tracker = Tracker(start=START)
    with pytest.raises(ValueError, match=reason):
        tracker.tell(*lines)
    assert (str(tracker.position), tracker.log, tracker.can_undo) == (START, (), False)


def test_a_copy_can_be_picked():
    assert told("use saw").position.seats[0].hand[2:] == (Item.BEER, Item.SAW)
    assert told("use saw #2").position.seats[0].hand[2:] == (Item.SAW, Item.BEER)


def test_nothing_is_asked_about_the_dealers_looks():
    tracker = told("shot p2 blank")
    assert [line for line in tracker.possible() if "mg" in line] == ["p2 use mg unseen"]


def test_the_dealers_acts_show_his_memory():
    looked = ("shot p2 blank", "mg unseen")
    assert "dealer=seen" in str(told(*looked).position)
    assert told(*looked, "use saw").chances[0] == 1
    assert "dealer=aim:self" in str(told(*looked, "beer blank").position)
    story = told(*looked, "beer blank", rules=Rules.game("story2"))
    assert "dealer=believes:B" in str(story.position)


def test_a_type_that_only_another_seat_saw_gives_way():
    tracker = told("shot p2 live", start="p1=2 p2=2 tube=2L2B known=p2:0B")
    assert str(tracker.position) == "p1=2/2 p2=1/2 tube=1L2B turn=p2"


@pytest.mark.parametrize(
    ("hand", "lines", "note"),
    [
        ("mg,beer", ["beer live"], "expected him to use Magnifying Glass"),
        ("mg,saw", ["mg", "use saw", "shot p1 blank"], "contradicts"),
        ("mg,phone", ["phone"], "expected him"),
        ("mg,inv", ["mg", "use inv", "shot p1 blank"], "inverted a live shell"),
    ],
)
def test_the_real_dealer_is_the_authority(hand, lines, note, tmp_path):
    tracker = told(*lines, start=f"p1=4 p2=4[{hand}] tube=1L1B turn=p2")
    assert note in tracker.log[-1].note
    assert 0 <= tracker.advise().value <= 1
    tracker.record().save(tmp_path / "round.json")
    assert Tracker.resume(bs.Record.load(tmp_path / "round.json")).position == tracker.position


def test_fixing_an_earlier_line_keeps_the_later_ones():
    tracker = told("beer live", "use saw", "shot p2 live")
    before = tracker.position
    tracker.fix(1, "beer blank")
    assert tracker.position == told("beer blank", "use saw", "shot p2 live").position
    with pytest.raises(ValueError, match="line 3, 'p1 shot p2 live', could not follow"):
        tracker.insert(3, "mg blank")
    tracker.undo()
    assert tracker.position == before
    tracker.redo()
    tracker.fix(2)
    assert tracker.position.seats[1].charges == 2


def test_a_deal_can_be_mended_until_the_first_move():
    tracker = told("give p1 mg saw", "load 2L2B p2=cig", "give p2 beer", start=None)
    tracker.tell("order p2 beer cig", "take p1 saw")
    _, loaded = tracker.record().events
    assert loaded.dealt == ((Item.GLASS,), (Item.BEER, Item.CIGARETTES))


@pytest.mark.parametrize(
    "edit",
    [
        *("hp p1 1", "hp p2 0", "give p2 cig", "take p1 saw #2", "order p2 inv saw beer", "saw"),
        *("turn p1", "cuff p1", "cuff p2", "uncuff p1", "invert", "load 1L2B", "seat p2"),
        *("mode story", "mode mp", "opponent solver", "rule med-heal 1", "seats 3", "charges 2"),
    ],
)
def test_a_record_opens_and_resumes_after_any_edit(edit, tmp_path):
    tracker = told("phone 4 live", "shot p2 blank", "mg unseen", edit)
    tracker.advise(node_limit=1000)
    tracker.record().save(tmp_path / "round.json")
    record = bs.Record.load(tmp_path / "round.json")
    assert record == tracker.record()
    assert Tracker.resume(record).position == tracker.position


def test_items_carry_over_only_after_doubling():
    tracker = told("give p1 saw", *WIN, "next 3", start=None)
    assert str(tracker.position).startswith("p1=3/3 p2=3/3")
    tracker.tell(*WIN)
    with pytest.raises(ValueError, match="third round"):
        tracker.tell("double")
    tracker.tell("next", "give p1 saw", "give p2 cig", *WIN, "double 2")
    assert str(tracker.position).startswith("p1=2/2[saw] p2=2/2[cig]")


def test_a_won_stage_leads_on_with_the_typed_rules_and_a_lost_one_repeats():
    tracker = told("rule saw-survives no", "mode story2", *WIN, "next", start=None)
    assert tracker.rules == Rules.game("story3", saw_survives=False)
    tracker.tell("load 1L2B", "hp p1 0", "next")
    assert (tracker.rules.mode, tracker.possible()) == ("story3", ("load 1L2B",))


def test_the_first_seat_out_opens_the_next_multiplayer_round():
    assert told("mode mp", *WIN, "next", start=None).position.turn is Seat.P2


def test_each_round_saves_itself_and_two_windows_both_keep_theirs():
    first = told(*WIN, start=None, autosave=True)
    first.tell("next", "load 2L2B")
    rounds = saves.list_saved("tracked").saves
    [name] = (saved.name for saved in rounds if saved.record.winner is None)
    second = Tracker.resume(name)
    assert (len(rounds), second.log) == (2, first.log)
    first.tell("shot p2 live")
    second.tell("shot p2 blank")
    kept = [saved.record for saved in saves.list_saved("tracked").saves]
    assert first.record() in kept
    assert second.record() in kept


@pytest.mark.parametrize("lines", [["p1 shot p2 blank"], ["nonsense"], [3]])
def test_a_narration_that_does_not_fit_its_record_is_refused(lines, tmp_path):
    path = tmp_path / "round.json"
    told("shot p2 live").record().save(path)
    stored = json.loads(path.read_text(encoding="utf-8"))
    stored["narration"]["lines"] = lines
    path.write_text(json.dumps(stored), encoding="utf-8")
    with pytest.raises(bs.FileFormatError, match="narration"):
        Tracker.resume(bs.Record.load(path))


def test_the_stored_sample_resumes():
    tracker = Tracker.resume(bs.Record.load(ROOT / "tests/formats/tracked-round-v1.json"))
    assert str(tracker.position) == "p1=3/3 p2=2/3[beer] tube=1L3B turn=p2 known=p1:1L"


def test_the_manuals_example_runs():
    page = (ROOT / "docs/guide/rounds.md").read_text(encoding="utf-8")
    names = {}
    exec(re.findall(r"^```python\n(import buckshot.*?)^```", page, re.M | re.S)[0], names)
    assert names["tracker"].position.seats[1].charges == 2


MISTYPED = ("load 3L4B", "shot p2 blank", "shot self blank", "shot p1 live", "shot p2 live")


def test_a_fix_names_the_later_line_that_cannot_follow_and_can_drop_from_there():
    tracker = told(*MISTYPED, start=None)
    log = tracker.log
    with pytest.raises(bs.IllegalMoveError, match="line 3, 'p2 shot self blank'") as refusal:
        tracker.fix(2, "shot self blank", "shot self live", "shot p1 blank")
    assert (refusal.value.number, tracker.log) == (3, log)
    tracker.fix(1, "load 1L4B", drop_later=True)
    assert [entry.line for entry in tracker.log[1:]] == [entry.line for entry in log[1:4]]
    tracker.undo()
    assert tracker.log == log


def test_two_shells_of_a_finished_load_are_swapped_together():
    tracker = told("load 1L1B", "shot p2 live", "shot p1 blank", "load 2L2B", start=None)
    with pytest.raises(bs.IllegalMoveError, match="line 3"):
        tracker.fix(2, "shot p2 blank")
    with pytest.raises(bs.NotationError, match="at line 3, 'shot p1' is refused"):
        tracker.rewrite({2: "shot p2 blank", 3: "shot p1"})
    tracker.rewrite({2: "shot p2 blank", 3: ["shot p1 live"]})
    assert str(tracker.position).startswith("p1=3/4 p2=4/4 tube=2L2B")


def test_a_certain_shell_has_a_chance_of_exactly_one():
    tracker = told("set p1=4/4 p2=4/4 tube=3L3B known=p1:1L phoned=p2@6", "shot p2 live")
    assert tracker.chances[0] == 1


@pytest.mark.parametrize(
    ("lines", "note"),
    [
        (["mode mp", "give p1 cuff"], "deal no Handcuffs"),
        (["load 2L2B p2=jam,rem"], "deal no Jammer or Remote"),
        (["load 2L2B p1=med", "mode mp"], "deal no Expired Medicine"),
        (["mode story1", "set p1=2[saw] p2=2 tube=1L2B"], "deal no Hand Saw"),
        (["charges 2", "mode mp"], "starts afresh, with 2 seats on 4 charges"),
    ],
)
def test_what_the_mode_lacks_or_resets_is_noted_once(lines, note):
    *_, entry, following = told(*lines, "turn p1", start=None).log
    assert note in entry.note
    assert not following.note


def test_a_fatal_shot_costs_nobody_a_turn_even_in_an_old_file(tmp_path):
    assert (
        "p2 loses a turn"
        in told("shot self live", start="p1=2 p2=2 tube=1L1B cuffed=p2").log[0].text
    )
    record = told("shot self live", start="p1=1 p2=2 tube=1L1B cuffed=p2").record()
    assert "loses a turn" not in str(record)
    record.save(path := tmp_path / "round.json")
    stored = json.loads(path.read_text(encoding="utf-8"))
    stored["events"][1]["skipped"] = ["p2"]
    path.write_text(json.dumps(stored), encoding="utf-8")
    assert Tracker.resume(bs.Record.load(path)).record() == record
