from pathlib import Path

import pytest

from buckshot import FileFormatError
from buckshot.tournament import Duel, Tournament


@pytest.mark.parametrize("name", ["tournament-v1.json", "tournament-v1.csv"])
def test_tournament_version_1(name):
    result = Tournament.load(Path(__file__).parent / name)
    assert (result.strategies, result.duels, result.seed) == (("safe", "=mine"), (Duel(),), 7)
    assert result.cell("safe", "=mine")[-3:] == (100, 53, None)
    assert result.cell("safe", "safe").exact == pytest.approx(0.60857143)


def test_the_csv_after_a_spreadsheet_has_saved_it(tmp_path):
    sample = Path(__file__).parent / "tournament-v1.csv"
    text = sample.read_text(encoding="utf-8").replace(",", ";").replace(".", ",")
    saved = "My results\n\n" + text.replace("live;", "Live ;").replace("\n", ";\n") + ";;;\n"
    saved = saved.replace(";safe;", "; safe ;", 1)
    (tmp_path / "saved.csv").write_text(saved, encoding="utf-16", newline="\r\n")
    assert Tournament.load(tmp_path / "saved.csv") == Tournament.load(sample)


def test_a_damaged_row_is_named_by_its_line(tmp_path):
    text = (Path(__file__).parent / "tournament-v1.csv").read_text(encoding="utf-8")
    (tmp_path / "saved.csv").write_text(text.replace(",53,", ",#REF!,"), encoding="utf-8")
    with pytest.raises(FileFormatError, match="damaged at line 3: first_wins: expected"):
        Tournament.load(tmp_path / "saved.csv")
