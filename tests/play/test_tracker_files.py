"""The autosaves of a tracked run always hold its rounds as the log now tells them."""

import json
import random
import shutil
from pathlib import Path

import pytest

import buckshot as bs
from buckshot import Tracker
from buckshot.play import saves
from buckshot.play.tracking.tracker import state_of

SAMPLES = Path(__file__).parents[1] / "formats"
WIN = ("load 2L2B", "shot self blank", "shot p2 live")
A_SET = ("charges 1", *WIN, "next 1", *WIN, "next 1", "give p1 saw", *WIN)


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path))


def tracked(*lines):
    tracker = Tracker(autosave=True)
    for line in lines:
        tracker.tell(line)
    return tracker


def saved():
    listing = saves.FOLDER.list_saves(limit=None)
    assert not listing.notes
    return listing.saves


def on_disk():
    return sorted((each.record.round_number, str(each.record)) for each in saved())


def rounds_of(tracker):
    """Return what `on_disk` should give, from a new tracker that is told the same lines."""
    fresh, rounds = Tracker(), {}
    for entry in tracker.log:
        fresh.tell(entry.line)
        rounds[state_of(fresh).serial] = state_of(fresh)
    kept = [run for run in rounds.values() if run.has_begun or run is state_of(fresh)]
    return sorted((run.round, str(run.record())) for run in kept)


@pytest.mark.parametrize("resumes", [False, True])
def test_fixing_an_earlier_round_mends_its_file(resumes):
    tracker = tracked(*A_SET)
    tracker = Tracker.resume(tracker.save_name) if resumes else tracker
    tracker.fix(3, "shot self blank", "shot self blank")
    assert on_disk() == rounds_of(tracker)
    assert on_disk()[0][1].count("shoot self") == 2
    assert saved()[0].name == tracker.save_name
    tracker.undo()
    assert on_disk()[0][1].count("shoot self") == 1


@pytest.mark.parametrize("resumes", [False, True])
def test_a_round_that_is_taken_back_loses_its_file_until_it_is_brought_back(resumes):
    tracker = tracked(*A_SET)
    tracker, whole = Tracker.resume(tracker.save_name) if resumes else tracker, on_disk()
    tracker.fix(4, "shot p2 blank", drop_later=True)
    assert [each.record for each in saved()] == [tracker.record()]
    tracker.undo()
    assert on_disk() == whole
    for _ in range(5):
        tracker.undo()
    assert on_disk() == whole[:2]
    assert Tracker.resume(tracker.save_name).log == tracker.log


@pytest.mark.parametrize("line", ["double 3", "new", "new 2", "mode mp", "reloads 0", "hp p2 1"])
def test_a_run_resumes_exactly_where_it_was(line):
    tracker = tracked(*A_SET, line)
    resumed = Tracker.resume(saved()[0].name)
    assert (resumed.log, resumed.record()) == (tracker.log, tracker.record())
    assert resumed.save_name == tracker.save_name


def test_each_earlier_round_resumes_by_itself():
    tracker = tracked(*A_SET, "double 1", *WIN, "set p1=1 p2=1 tube=1L0B", "shot p2 live", "next")
    for each in saved():
        resumed = Tracker.resume(each.name, autosave=False)
        assert resumed.record() == each.record
        assert state_of(resumed).may_double == (each.record.round_number == 3)
    assert on_disk() == rounds_of(tracker)


def test_the_files_grow_in_proportion_to_the_run():
    tracker, sizes = tracked("charges 1"), []
    for _ in range(2):
        for _ in range(40):
            tracker.tell(*WIN, "next 1")
        sizes.append(sum(path.stat().st_size for path in saves.FOLDER.path.iterdir()))
    assert sizes[1] < 2.05 * sizes[0]


def test_a_failed_save_is_made_up_for(tmp_path):
    (tmp_path / "rounds").write_text("in the way")
    tracker = tracked(*A_SET)
    assert "not being saved" in tracker.save_fault
    (tmp_path / "rounds").unlink()
    tracker.tell("double")
    assert (tracker.save_fault, on_disk()) == (None, rounds_of(tracker))


@pytest.mark.parametrize("seed", [0, 3])
def test_the_files_follow_any_changes(seed):
    rng, tracker = random.Random(seed), tracked(*A_SET)
    changes = [
        lambda at: tracker.tell("next 1", *WIN),
        lambda at: tracker.tell(
            rng.choice(["new 1", "hp p2 0", "give p1 mg", *tracker.possible()])
        ),
        lambda at: tracker.insert(at, *WIN, "new 1"),
        lambda at: tracker.rewrite(dict.fromkeys(range(at, at + 4), ())),
        lambda at: tracker.fix(at, drop_later=True),
        lambda at: tracker.undo(),
        lambda at: tracker.redo(),
    ]
    for _ in range(60):
        if tracker.save_name and rng.random() < 0.2:
            tracker = Tracker.resume(tracker.save_name)
        try:
            rng.choice(changes)(rng.randint(1, len(tracker.log) + 1))
        except bs.BuckshotError:
            continue
        assert on_disk() == rounds_of(tracker)


def test_a_resumed_file_of_version_1_is_replaced_by_its_mended_copy():
    saves.FOLDER.path.mkdir()
    shutil.copy(SAMPLES / "tracked-round-v1.json", saves.FOLDER.path / "tracked-1-2-a-b.json")
    tracker = Tracker.resume("tracked-1-2-a-b.json")
    tracker.fix(5, "shot p2 blank")
    assert [each.record for each in saved()] == [tracker.record()]


def test_the_sample_of_version_2_opens_whole(tmp_path):
    path = SAMPLES / "tracked-round-v2.json"
    record = bs.Record.load(path)
    assert (record.round_number, record.seat, len(record.parts)) == (4, bs.Seat.P1, 2)
    assert record.narration.carry.hands == ((bs.Item.SAW,), ())
    assert Tracker.resume(record).record() == record
    stored = json.loads(path.read_text(encoding="utf-8"))
    stored["earlier"][0]["events"][2]["seat"] = "p2"
    (tmp_path / "bad.json").write_text(json.dumps(stored), encoding="utf-8")
    with pytest.raises(bs.FileFormatError, match="before correction 1: event 3"):
        bs.Record.load(tmp_path / "bad.json")
