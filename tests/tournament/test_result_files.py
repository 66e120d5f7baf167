"""No row or cell of a tournament's CSV is dropped or guessed silently."""

import pytest

from buckshot import FileFormatError, tournament


@pytest.fixture
def saved(tmp_path):
    duels = [tournament.Duel(live=live, blank=1, health=1) for live in (1, 2)]
    result = tournament.run(["greedy"], duels, trials=0, seed=77)
    result.save(tmp_path / "t.csv")
    return result, (tmp_path / "t.csv").read_text(encoding="utf-8").splitlines()


def load(folder, *lines):
    (folder / "t.csv").write_text("\n".join(lines), encoding="utf-8")
    return tournament.Tournament.load(folder / "t.csv")


@pytest.mark.filterwarnings("error")
def test_a_row_above_the_header_is_read(saved, tmp_path):
    result, (header, first, second) = saved
    assert load(tmp_path, "Mine", first, header, "# a, note", second).cells == result.cells


def test_a_row_that_starts_with_a_hash_is_read_and_unread_cells_are_named(saved, tmp_path):
    result, (header, first, second) = saved
    with pytest.warns(UserWarning, match="does not keep column 1"):
        assert load(tmp_path, f"id,{header}", f"#1,{first}", f"2,{second}").cells == result.cells


def test_nothing_is_guessed(saved, tmp_path):
    _, (header, first, second) = saved
    with pytest.raises(FileFormatError, match="different seeds"):
        load(tmp_path, header, first, second.replace(",77,", ",78,"))
    with pytest.raises(FileFormatError, match="two columns are named live"):
        load(tmp_path, f"{header},live", f"{first},5")
