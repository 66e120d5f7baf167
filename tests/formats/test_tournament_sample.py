from pathlib import Path

import pytest

from buckshot.tournament import Duel, Tournament


@pytest.mark.parametrize("name", ["tournament-v1.json", "tournament-v1.csv"])
def test_tournament_version_1(name):
    result = Tournament.load(Path(__file__).parent / name)
    assert (result.strategies, result.duels, result.seed) == (("safe", "=mine"), (Duel(),), 7)
    assert result.cell("safe", "=mine")[-3:] == (100, 53, None)
    assert result.cell("safe", "safe").exact == pytest.approx(0.60857143)
