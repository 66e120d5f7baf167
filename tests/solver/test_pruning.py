"""The oracle knows no fitted horizon, so the shortcuts that rely on one are checked here."""

import dataclasses
from pathlib import Path

import pytest

import buckshot as bs
from buckshot.solver.horizon_store import horizon_for

OPENINGS = Path(__file__).parents[2] / "benchmarks" / "openings.txt"


@pytest.mark.parametrize(("mode", "opponent"), [("don", "dealer"), ("mp", "solver")])
def test_skipping_wasted_items_changes_no_value_under_a_fitted_horizon(mode, opponent):
    rules = bs.Rules.game(mode)
    wary = dataclasses.replace(horizon_for(rules, opponent, 2))
    wary.record.worth_keeping[:] = 0
    positions = map(bs.Position.parse, OPENINGS.read_text(encoding="utf-8").splitlines())
    small = [p for p in positions if sum(len(seat.hand) for seat in p.seats) <= 7][:120]
    saved = 0
    for position in small:
        pruned, whole = (bs.advise(position, rules, horizon=horizon) for horizon in (None, wary))
        assert {r.move: r.value for r in pruned.moves} == pytest.approx(
            {r.move: r.value for r in whole.moves}, abs=1e-12
        )
        saved += whole.states - pruned.states
    assert saved > 0
