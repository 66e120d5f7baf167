import os

import pytest

import buckshot as bs
from buckshot.play import saves
from buckshot.play.saves import autosave, list_saved, open_saved


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path / "data"))
    return tmp_path / "data"


def after(*moves):
    table = bs.Table(bs.Rules.game("story1", charges=6), seed=1, opponent="solver")
    for move in moves:
        table.play(move)
    return table.record()


def on_disk():
    return {saved.record for saved in list_saved().saves}


def two_windows():
    first = autosave("played")
    first.save(after())
    return first, autosave("played", open_saved(first.path.name))


def test_rounds_are_listed_by_kind_newest_first():
    writers = [autosave(kind) for kind in ("played", "tracked", "played", "played")]
    for writer, second in zip(writers, (2000, 4000, 3000, 1000), strict=True):
        writer.save(after())
        os.utime(writer.path, (10**9 + second,) * 2)
    listed = [saved.path for saved in list_saved("played", limit=2).saves]
    assert listed == [writers[2].path, writers[0].path]
    assert len(list_saved().saves) == 4


def test_a_damaged_file_is_skipped_with_a_note_and_kept():
    sound, damaged = autosave("played"), autosave("played")
    sound.save(after())
    damaged.path.write_text(sound.path.read_text(encoding="utf-8")[:200], encoding="utf-8")
    listing = list_saved("played")
    assert [saved.path for saved in listing.saves] == [sound.path]
    [note] = listing.notes
    assert damaged.path.name in note and "cut off" in note
    assert damaged.path.exists()


def test_going_on_with_a_round_leaves_one_file_that_its_old_name_still_finds():
    first, second = two_windows()
    second.save(after("shoot p2"))
    assert list(saves.FOLDER.path.iterdir()) == [second.path]
    assert open_saved(first.path.name).record == after("shoot p2")


@pytest.mark.parametrize("order", [1, -1])
def test_two_windows_on_one_round_both_keep_their_moves(order):
    records = after("shoot p2"), after("shoot self")
    for window, record in list(zip(two_windows(), records, strict=True))[::order]:
        assert window.save(record) is None
    assert on_disk() == set(records)


def test_a_resumed_round_that_is_taken_back_keeps_the_original():
    first = autosave("tracked")
    first.save(after("shoot p2"))
    autosave("tracked", open_saved(first.path.name)).save(after())
    assert on_disk() == {after("shoot p2"), after()}


def test_a_failed_save_is_reported_and_tried_again(data_folder):
    data_folder.write_text("in the way", encoding="utf-8")
    writer = autosave("played")
    assert "not being saved" in writer.save(after())
    assert list_saved() == ((), ())
    data_folder.unlink()
    assert writer.save(after()) is None
    assert on_disk() == {after()}


@pytest.mark.parametrize("name", ["../played-1-2.json", "played-1/../x-2.json", "", "notes.txt"])
def test_only_names_of_saved_rounds_are_opened(name):
    with pytest.raises(ValueError, match="not the name of a saved round"):
        open_saved(name)
