import os
from dataclasses import dataclass

import pytest

from buckshot.common import storage
from buckshot.common.autosave import Autosave, SaveFolder


@dataclass(frozen=True)
class Game:
    moves: str

    def save(self, path):
        storage.write_document(path, "game", 1, {"moves": self.moves})

    def continues(self, earlier):
        return self.moves.startswith(earlier.moves)


GAMES = SaveFolder(
    "games", "game", lambda path: Game(**storage.read_document(path, "game", 1).body)
)


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path / "data"))
    return tmp_path / "data"


def on_disk():
    return sorted(saved.record.moves for saved in GAMES.list_saves().saves)


def resume(path):
    return Autosave(GAMES, resumed=GAMES.read(path))


@pytest.mark.parametrize("name", ["20260101-120000-0a1b2c3d", "played-20260101-1-a-b", "mine"])
@pytest.mark.parametrize(("moves", "kept"), [("abc", ["abc"]), ("a", ["a", "ab"])])
def test_the_original_is_deleted_only_if_the_copy_contains_it(name, moves, kept):
    Game("ab").save(GAMES.path / f"{name}.json")
    assert resume(GAMES.path / f"{name}.json").save(Game(moves)) is None
    assert on_disk() == kept


@pytest.mark.parametrize("order", [1, -1])
def test_two_windows_on_one_game_both_keep_their_moves(order):
    first = Autosave(GAMES)
    first.save(Game("a"))
    for window, moves in [(first, "ab"), (resume(first.path), "ac")][::order]:
        window.save(Game(moves))
    assert on_disk() == ["ab", "ac"]


def test_a_file_from_elsewhere_is_copied_and_kept(tmp_path):
    Game("a").save(tmp_path / "mine.json")
    resume(tmp_path / "mine.json").save(Game("a"))
    assert on_disk() == ["a"] and (tmp_path / "mine.json").exists()


def test_listing_is_newest_first_and_notes_damaged_files():
    for second, name in enumerate(["x-a", "x-b", "x-c", "y-d", "x-e"]):
        Game(name).save(GAMES.path / f"{name}.json")
        os.utime(GAMES.path / f"{name}.json", (10**9 + second,) * 2)
    (GAMES.path / "x-f.json").write_bytes(b"")
    saves, notes = GAMES.list_saves("x-.*", 2, lambda game: game.moves != "x-c")
    assert [saved.name for saved in saves] == ["x-e.json", "x-b.json"]
    assert notes == ("Skipped: x-f.json is empty",)


def test_a_failed_save_is_reported_and_tried_again(data_folder):
    data_folder.write_bytes(b"in the way")
    autosave = Autosave(GAMES)
    assert autosave.save(Game("a")).startswith("This game is not being saved")
    assert on_disk() == []
    data_folder.unlink()
    assert autosave.save(Game("a")) is None and on_disk() == ["a"]


def test_a_finished_game_is_deleted_only_once_it_is_archived(tmp_path):
    autosave, game = Autosave(GAMES), Game("a")
    autosave.save(game)
    assert "it is a folder" in autosave.finish(game, lambda: game.save(tmp_path))
    assert on_disk() == ["a"]
    assert autosave.finish(game, lambda: game.save(tmp_path / "log.json")) is None
    assert on_disk() == []
