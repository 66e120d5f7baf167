import pytest


@pytest.mark.parametrize("command", [("view",), ("play", "--resume")])
def test_a_bad_file_is_refused_before_any_server_starts(buckshot, tmp_path, command):
    (tmp_path / "notes.txt").write_text("not a game", encoding="utf-8")
    result = buckshot("risk", *command, str(tmp_path / "notes.txt"), "--no-browser")
    assert result.code == 2 and "notes.txt is not" in result.err
