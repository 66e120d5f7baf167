import pytest

from buckshot.risk.session import Session


@pytest.mark.parametrize("command", [("view",), ("play", "--resume")])
def test_a_bad_file_is_refused_before_any_server_starts(buckshot, tmp_path, command):
    (tmp_path / "notes.txt").write_text("not a game", encoding="utf-8")
    result = buckshot("risk", *command, str(tmp_path / "notes.txt"), "--no-browser")
    assert result.code == 2 and "notes.txt is not" in result.err


@pytest.mark.parametrize(
    ("seat", "error"), [(("Cy", "person"), "has no player 'Cy'"), (("Bo", "x.py"), "not an agent")]
)
def test_a_bad_seat_is_refused_before_any_server_starts(buckshot, tmp_path, seat, error):
    Session({"Ann": "person", "Bo": "random"}).saved().save(path := tmp_path / "game.json")
    result = buckshot("risk", "play", "--resume", str(path), "--seat", *seat, "--no-browser")
    assert result.code == 2 and error in result.err
