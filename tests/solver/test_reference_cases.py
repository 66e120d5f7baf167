import json
from pathlib import Path

import pytest

import buckshot as bs

CASES = Path(__file__).parent.parent / "cases"
ROWS = [
    pytest.param(json.loads(line), id=f"{path.stem}:{number}")
    for path in sorted(CASES.glob("classic-*.jsonl"))
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
]


@pytest.mark.parametrize("row", ROWS)
def test_matches_the_cpp_solver(row):
    rules = bs.Rules.from_dict({"preset": "classic", "mode": row["mode"], **row["flags"]})
    advice = bs.advise(row["position"], rules, opponent=row["opponent"], reloads=row["reloads"])
    assert advice.complete
    assert advice.value == pytest.approx(row["value"], abs=1e-9)
    assert {str(r.move): r.value for r in advice.moves} == pytest.approx(row["moves"], abs=1e-9)
    assert {str(r.move) for r in advice.moves if r.spends_only} == set(row["spends_only"])
    if "ties" in row.get("published", {}):
        assert sum(r.is_best for r in advice.moves) == row["published"]["ties"]
