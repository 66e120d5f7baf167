import json
import random
import re

import pytest

import buckshot as bs
from buckshot.play import saves
from buckshot.play.tracking.tracker import state_of
from buckshot.views.base.display import Display
from buckshot.views.base.tasks import SerialRunner
from buckshot.views.track import keys
from buckshot.views.track.view import TrackView
from tests.views.page import Page, click
from tests.views.random_input import use_at_random


@pytest.fixture
def track():
    view = TrackView(SerialRunner(), bs.Tracker())
    yield view
    view.ranking.wait()


def press(track, sequence):
    for key in sequence:
        track.receive("key", key)


def lines(track):
    return [entry.line for entry in track.tracker.log]


def saving_track():
    return TrackView(SerialRunner(), bs.Tracker(autosave=True))


def restored(track):
    again = saving_track()
    again.restore(json.loads(json.dumps(track.saved_state())))
    return again


def drawing_number(display):
    return int(re.search(r'data-drawing="(\d+)"', display.drawing)[1])


def test_a_key_an_item_and_a_key_for_the_load(track):
    reviewed = []
    track.on_review = reviewed.append
    press(track, "gsBA5" + "gl" + "s" + "2l" + "uy")
    assert str(track.tracker.position) == "p1=4/4 p2=2/4[beer,adr] tube=1L3B turn=p2"
    assert track.ranking.wait().value == track.tracker.advise().value
    click(track, "Review")
    assert reviewed == [track.tracker.record()]
    assert str(track.tracker.position) in track.still()


def test_no_item_has_the_key_of_a_command():
    assert not {item.traits.key for item in bs.Item} & {keys.UNDO, keys.REDO, keys.NEXT_RIVAL}


def test_an_earlier_event_is_fixed_with_the_same_keys(track):
    press(track, "b5bl2l")
    click(track, "Fix line 3: p1 use beer live")
    assert "What did you do?" in Page(track).text
    press(track, "bb")
    assert str(track.tracker.position) == "p1=4/4 p2=3/4 tube=1L2B turn=p2"


def test_a_line_is_inserted_or_deleted_while_fixing(track):
    press(track, "b5")
    click(track, "Fix line 1: give p1 beer")
    click(track, "Insert before it")
    press(track, "s")
    click(track, "Fix line 2: give p1 beer")
    assert "Choose what replaces" in Page(track).text
    click(track, "Delete it")
    assert [entry.line for entry in track.tracker.log] == ["give p1 saw", "load 2L3B"]


@pytest.mark.parametrize(
    ("before", "refused"),
    [
        ("asPG6", "p2l"),  # No phone.
        ("sPG6", "P2L"),
        ("asPG6", "p22l"),
        ("asPG6", "px2l"),
        ("sbP6", "ap2l"),  # No adrenaline.
        ("sbP6", "aP2l"),
        ("sbP6", "P2l"),
        ("sbS6", "as"),
        ("aS6", "aP2l"),  # Nothing of that kind to steal.
        ("aS6", "a2l"),
        ("aS6", "aa"),
        ("aP6", "ao2l"),
        ("p6", "o2l"),  # A slip for the key beside it.
        ("p6", "p92l"),
        ("p6", "px2l"),
        ("g6", "gp2l"),
        ("b6", "b2l"),
        ("b6", "21l"),
        ("b6", "gb"),
        ("b6", "3b"),
        ("b", "1b"),  # A shot, when the deal is still going on.
        ("", "5"),
        ("2s6s2l", "p2l"),  # The round is over.
    ],
)
def test_the_rest_of_a_refused_events_keys_records_nothing(track, before, refused):
    press(track, before)
    log = track.tracker.log
    assert "Not recorded" not in Page(track).text
    press(track, refused)
    assert track.tracker.log == log and "bs-armed" not in track.markup()
    assert f"Not recorded: {' '.join(map(keys.key_name, refused))}." in Page(track).text


def test_a_refused_theft_at_a_larger_table_takes_its_seat_numbers_with_it(track):
    click(track, "A line of narration", "mode mp; seats 3; load 3L3B p1=saw p2=phone,jam")
    for refused in ("aP23l", "J23", "j2"):
        press(track, refused)
        assert "Not recorded" in Page(track).text and "bs-armed" not in track.markup()
    assert len(track.tracker.log) == 3


def test_a_refusal_stays_until_it_is_dismissed_or_a_whole_event_is_entered(track):
    press(track, "asPG6" + "p2l" + "2")
    click(track, "Correct, remove items")
    assert "You hold no Burner Phone" in Page(track).text
    press(track, "2b")
    assert lines(track)[-1] == "p1 shot p2 blank" and "Not recorded" not in Page(track).text
    for dismiss in (lambda: press(track, ["Escape"]), lambda: click(track, "Dismiss")):
        press(track, "h")
        assert "The dealer holds no Handcuffs" in Page(track).text
        dismiss()
        assert "Not recorded" not in Page(track).text


@pytest.mark.parametrize("theft", ["aP2l", "ap2l", "P2l", "AP2L"])
def test_a_theft_is_entered_with_or_without_its_adrenaline_and_shift(track, theft):
    press(track, "asPG6" + theft)
    assert lines(track)[5:] == ["p1 use adr p2 phone 2 live"]


def test_wasting_adrenaline_takes_a_key_of_its_own(track):
    press(track, "aP6a")
    assert len(lines(track)) == 3 and "What did you steal?" in Page(track).text
    press(track, "0")
    assert lines(track)[3:] == ["p1 use adr"]


def test_shift_may_stay_down_for_a_result_or_a_command(track):
    press(track, "aB6" + "BB" + "2L" + "UY")
    assert lines(track)[3:] == ["p1 use adr p2 beer blank", "p1 shot p2 live"]


def test_a_digit_is_the_charges_until_an_item_is_dealt_and_then_the_load(track):
    press(track, "233" + "s3")
    assert str(track.tracker.position).startswith("p1=3/3[saw] p2=3/3 tube=1L2B")


def test_shots_after_a_refused_load_do_not_change_the_charges(track):
    press(track, "3" + "5" + "2l" + "2b")
    assert [entry.line for entry in track.tracker.log] == ["charges 3"]
    track.receive("key", "Escape")
    press(track, "2")
    assert track.tracker.log[-1].line == "charges 2"


def test_where_no_items_are_dealt_the_digit_after_the_charges_is_the_load():
    track = TrackView(SerialRunner(), bs.Tracker(bs.Rules.game().replace(items_per_load=0)))
    press(track, "33")
    assert lines(track) == ["charges 3", "load 1L2B"]


def test_a_refused_line_and_those_typed_after_it_are_kept_and_not_entered(track):
    display = Display(track, lambda _: None)
    for line in ("load 2L3B", "shot p2 lvie", "shot self blank"):
        display.receive(1, ["line", line])
    display.receive(drawing_number(display) - 1, ["line", "shot p1 live"])
    kept = Page(track).controls["A line of narration"]["value"]
    assert kept == "shot p2 lvie; shot self blank; shot p1 live; " and len(lines(track)) == 1
    display.receive(drawing_number(display), ["line", kept.replace("lvie", "live")])
    assert len(lines(track)) == 4 and not Page(track).controls["A line of narration"]["value"]


def test_two_shells_of_a_finished_load_are_swapped_as_one_change(track):
    press(track, "s3" + "1b2l1b")
    before = lines(track)
    click(track, "Fix line 4: p1 shot p2 live")
    press(track, "2b")
    assert lines(track) == before and "Not applied yet: line 4" in Page(track).text
    assert "Choose what replaces line 5" in Page(track).text
    press(track, "1l")
    assert lines(track)[3:] == ["p1 shot p2 blank", "p2 shot p1 live"]
    press(track, "u")
    assert lines(track) == before


def test_the_lines_that_cannot_follow_a_fix_are_dropped_on_request(track):
    press(track, "s7" + "2b" + "1l2l2b1b")
    click(track, "Fix line 3: p1 shot p2 blank")
    press(track, "1b")
    assert "line 4, 'p2 shot p1 live', could not follow" in Page(track).text
    assert "4The dealer shoots you: live. You lose 1." in Page(track).text
    track.receive("fix", 6, "")
    assert "Choose what replaces line 4" in Page(track).text
    click(track, "Drop lines 4 to 7")
    assert lines(track) == ["give p1 saw", "load 3L4B", "p1 shot self blank"]


@pytest.mark.parametrize("label", ["Remove your Beer", "The barrel is sawed"])
def test_a_correction_aimed_at_an_old_table_is_ignored(track, label):
    press(track, "bb5")
    click(track, "Correct, remove items")
    display, message = Display(track, lambda _: None), Page(track).controls[label]["data-message"]
    for aimed_at in (1, 1, 2):
        display.receive(aimed_at, json.loads(message))
    assert len(lines(track)) == 4


def test_the_screen_says_you_and_the_dealer(track):
    press(track, "3gB5gl2l")
    assert not re.search(r"\bp[12]\b", re.sub(r"(You|The dealer)p[12]", "", Page(track).text))


def test_a_reload_just_after_doubling_shows_the_new_round():
    track = saving_track()
    click(track, "A line of narration", "round 3; give p1 saw; hp p2 1; load 1L1B; shot p2 live")
    press(track, "2")
    again = restored(track)
    assert lines(again)[-1] == "double 2" and "Set 2, round 1" in Page(again).text


def test_a_reload_keeps_an_unfinished_fix_and_refused_text():
    track = saving_track()
    press(track, "s3" + "1b2l1b")
    click(track, "A line of narration", "oops")
    click(track, "Fix line 4: p1 shot p2 live")
    press(track, "2b")
    again = restored(track)
    assert Page(again).controls["A line of narration"]["value"] == "oops; "
    assert "could not follow" in Page(again).text
    press(again, "1l")
    assert lines(again)[3:] == ["p1 shot p2 blank", "p2 shot p1 live"]


@pytest.mark.parametrize(
    "damage",
    [
        {"round": "tracked-1-2.json"},
        {"round": 3},
        {"tool": "hammer"},
        {"fix": {"number": 9, "inserting": False, "changes": []}},
    ],
)
def test_a_damaged_state_is_reported(track, damage):
    saving = saving_track()
    press(saving, "s5")
    track.try_restore(saving.saved_state() | damage)
    click(track, "Look")
    assert "The last screen was not restored" in Page(track).text


def test_a_deleted_round_is_said_to_be_gone(track):
    saving = saving_track()
    press(saving, "s5")
    saves.open_saved(saving.tracker.save_name).path.unlink()
    track.try_restore(saving.saved_state())
    assert "It may have been deleted" in Page(track).text


def test_a_finished_round_shows_no_chances_for_its_unfired_shells(track):
    click(track, "A line of narration", "hp p2 1; load 1L1B")
    assert "Live?" in Page(track).text
    press(track, "2l")
    assert "You won" in Page(track).text and "Live?" not in Page(track).text


def test_a_round_is_listed_once_it_is_saved_and_offered_by_the_next_screen():
    track = saving_track()
    press(track, "3")
    assert "Saved rounds" in Page(track).text
    assert "Resume" in Page(saving_track()).text.partition("Saved rounds")[0]


def odds_in_slices(position, _rules):
    yield
    return f"odds {position}"


@pytest.mark.parametrize("seed", range(2))
def test_random_input_leaves_the_saved_run_equal_to_the_shown_one(seed, monkeypatch):
    monkeypatch.setattr("buckshot.views.ranking.RankingView.ask", lambda *_, **__: None)
    monkeypatch.setattr("buckshot.views.track.view.doubling_advice", odds_in_slices)
    track, seen = saving_track(), {()}

    def check():
        if (log := track.tracker.log) not in seen:
            seen.add(log)
            again = restored(track)
            assert again.tracker.record() == track.tracker.record()
            assert again.still() == track.still()

    def avoid(message):
        return message[0] == "delete saved"

    texts = ["load 2L2B p1=adr,phone p2=mg,beer", "shot self blank; shot p2 live", "new 2"]
    use_at_random(track, seed, 150, check, texts, avoid)
    assert len(seen) > 10


def test_typed_text_stays_text(track):
    click(track, "A line of narration", "<img src=x>")
    assert "unknown command" in track.markup() and "<img" not in track.markup()


def test_a_change_made_in_python_is_drawn_only_after_a_refresh(track):
    press(track, "b5")
    click(track, "Fix line 2: load 2L3B")
    before = track.markup()
    track.tracker.fix(2)
    assert "Choose what replaces" in track.markup() and track.markup() == before
    track.refresh()
    assert "Choose what replaces" not in track.markup()


def test_the_cash_out_prompt_shows_the_odds(track, monkeypatch):
    monkeypatch.setattr("buckshot.views.track.view.doubling_advice", odds_in_slices)
    lines = "round 3; give p1 saw; hp p2 1; load 1L1B; shot p2 live"
    click(track, "A line of narration", lines)
    assert "Working out the odds" in track.markup()
    track.runner.wait()
    assert "odds p1=" in track.markup()
    press(track, "2")
    assert str(track.tracker.position).startswith("p1=2/2[saw] p2=2/2")


def test_an_item_without_a_key_has_only_its_buttons(track, monkeypatch):
    traits = {item: item.traits for item in bs.Item}
    traits[bs.Item.BEER] = traits[bs.Item.BEER]._replace(key="")
    monkeypatch.setattr(bs.Item, "traits", property(traits.get))
    click(track, "Deal you Beer")
    press(track, "5l")
    assert track.errors
    click(track, "Beer: live")
    assert track.tracker.log[-1].line == "p1 use beer live"


@pytest.mark.parametrize(("mode", "seats"), [("don", 2), ("mp", 4)])
def test_every_event_has_keys_of_its_own(mode, seats):
    rng, tracker = random.Random(1), bs.Tracker(bs.Rules.game(mode))
    tracker.tell(f"seats {seats}")
    for _ in range(150):
        lines = keys.lines_by_keys(state_of(tracker), bs.Seat.P2)
        assert not [(a, b) for a in lines for b in lines if a != b and b.startswith(a)]
        if not keys.charge_options(state_of(tracker)):
            assert {line for line in tracker.possible() if "#" not in line} <= set(lines.values())
        room = all(len(seat.hand) < 8 for seat in tracker.position.seats)
        tracker.tell(rng.choice([line for line in lines.values() if room or "give" not in line]))
